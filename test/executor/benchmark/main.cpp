// executor_benchmark [ARCHITECTURE...]: how long kernels take on the CPU executor, as ratios.
// executor_benchmark --hip-cpu FOLDER: the same against a checkout of ROCm/HIP-CPU.
#include "core/error.h"
#include "executor/build.h"
#include "executor/run_report.h"

#include <cmath>
#include <sstream>

using namespace hipwright;
using namespace hipwright::executor;

namespace {

struct Timing {
  std::string name;
  double kernelCpu = 0;
  double kernelWall = 0;
  double loopCpu = 0;
};

fs::path programPath(const char* name) {
  return fs::path(PROGRAMS) / name;
}

void build(const fs::path& source, const std::string& architecture, const fs::path& output) {
  const BuildRequest request{{source}, {"-O3", "-std=c++17"}, architecture, output};
  const auto cuda = findCuda();
  const auto rocm = findRocm();
  const bool isCuda = architecture.starts_with("sm_");
  if (isCuda ? !cuda : !rocm)
    throw Error("no toolkit for {} was found", architecture);
  const BuildResult result =
      isCuda ? executor::buildCudaProgram(request, *cuda) : buildHipProgram(request, *rocm);
  if (!result.built())
    throw Error("{}{}", result.log, result.unsupported);
}

std::istringstream outputOf(const fs::path& program, unsigned threads) {
  Command command = environmentFor({.threads = threads});
  command.insert(command.begin(), "env");
  command.push_back(program);
  const ProcessResult result = runProcess(command);
  if (result.status != 0)
    throw Error("the benchmark's results are wrong:\n{}{}", result.out, result.err);
  return std::istringstream(result.out);
}

std::vector<Timing> measure(const fs::path& program, unsigned threads) {
  std::vector<Timing> timings;
  std::istringstream lines = outputOf(program, threads);
  for (Timing next; lines >> next.name >> next.kernelCpu >> next.kernelWall >> next.loopCpu;)
    timings.push_back(next);
  return timings;
}

void compareWithHipCpu(const fs::path& checkout) {
  const TemporaryFolder folder;
  const fs::path source = programPath("cooperating.hip");
  build(source, "gfx90a", folder / "ours");
  const ProcessResult built = runProcess({"c++", "-std=c++17", "-O3", "-march=x86-64-v3",
                                          "-DNDEBUG", "-w", "-I", checkout / "include", "-x", "c++",
                                          source, "-o", folder / "theirs", "-ltbb", "-pthread"});
  if (built.status != 0)
    throw Error("cannot build with HIP-CPU, which needs TBB:\n{}", built.err);
  std::istringstream ours = outputOf(folder / "ours", 1), theirs = outputOf(folder / "theirs", 1);
  fmt::print("{:14} {:>11} {:>11} {:>14}\n", "kernel", "executor ms", "HIP-CPU ms",
             "times as fast");
  double logarithms = 0, own = 0, other = 0;
  int count = 0;
  for (std::string name; ours >> name >> own && theirs >> name >> other; ++count) {
    fmt::print("{:14} {:11.2f} {:11.2f} {:14.1f}\n", name, 1000 * own, 1000 * other, other / own);
    logarithms += std::log(other / own);
  }
  fmt::print("geometric mean {:38.1f}\n", std::exp(logarithms / count));
}

} // namespace

int main(int count, char** arguments) try {
  Command architectures(arguments + 1, arguments + count);
  if (architectures.size() == 2 && architectures[0] == "--hip-cpu") {
    compareWithHipCpu(architectures[1]);
    return 0;
  }
  if (architectures.empty())
    architectures = {"gfx90a", "gfx1100", "sm_80"};
  fmt::print("{:8} {:19} {:>9} {:>9} {:>13} {:>11}\n", "target", "work", "loop ms", "kernel ms",
             "kernel / loop", "two threads");
  for (const std::string& architecture : architectures) {
    const TemporaryFolder folder;
    build(programPath("speed.cu"), architecture, folder / "speed");
    const std::vector<Timing> one = measure(folder / "speed", 1);
    const std::vector<Timing> two = measure(folder / "speed", 2);
    for (size_t row = 0; row < one.size(); ++row)
      fmt::print("{:8} {:19} {:9.2f} {:9.2f} {:13.2f} {:10.2f}x\n", architecture, one[row].name,
                 1000 * one[row].loopCpu, 1000 * one[row].kernelCpu,
                 one[row].kernelCpu / one[row].loopCpu,
                 one[row].kernelWall / two.at(row).kernelWall);
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
