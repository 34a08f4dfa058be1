// The part of the tests that needs a GPU. Each reports itself skipped where its vendor has none.
// Reports that name the device are left in HIPWRIGHT_GPU_REPORTS, if that names a folder.
#include "verify/gpu/devices.h"
#include "verify/report_reader.h"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <llvm/Support/FormatVariadic.h>

#include <cstdlib>
#include <set>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

std::vector<std::string> vendorsHere() {
  std::vector<std::string> vendors;
  std::string whyNone;
  const auto ask = [&](const std::string& vendor, const auto& kit) {
    const gpu::DeviceList list =
        kit ? gpu::listDevices(*kit) : gpu::DeviceList{.whyNone = "no toolchain"};
    if (list.devices.empty())
      whyNone += "\n" + vendor + ": " + list.whyNone;
    else
      vendors.push_back(vendor);
  };
  ask("nvidia", findCuda());
  ask("amd", findRocm());
  if (vendors.empty())
    SKIP("there is no GPU" << whyNone);
  return vendors;
}

/// Against the original on NVIDIA's GPU, and otherwise against expected.txt.
Verified verifyOnGpus(const std::string& folder, Command arguments) {
  const std::vector<std::string> vendors = vendorsHere();
  arguments.push_back(sourcePath(folder));
  for (const std::string& vendor : vendors)
    arguments.insert(arguments.end(), {"--on", vendor});
  if (vendors.front() != "nvidia")
    arguments.emplace_back("--against-expected");
  if (const char* reports = std::getenv("HIPWRIGHT_GPU_REPORTS"))
    for (const char* ending : {".json", ".html"})
      arguments.insert(arguments.end(),
                       {"--report", (reports / fs::path(folder).filename()).string() + ending});
  return Verified(arguments);
}

/// The port's promise: it matches, or porting said where it may not.
void checkPrograms(const Verified& verified, bool allowsFindings) {
  for (size_t index = 0; index < verified.programs().size(); ++index) {
    const llvm::json::Object& program = verified.program(index);
    INFO(llvm::formatv("{0:2}", llvm::json::Value(llvm::json::Object(program))).str());
    const bool isWarnedOf = llvm::any_of(*program.getArray("findings"), [](const auto& finding) {
      return finding.getAsObject()->getString("severity") != "note";
    });
    for (const auto& [target, verdict] : verified.verdicts(index))
      if (target.starts_with("original"))
        CHECK(verdict == "reference");
      else if (!allowsFindings || !isWarnedOf)
        CHECK(verdict == "match");
  }
}

} // namespace

TEST_CASE("on a GPU, every sample matches and is timed") {
  const Verified verified = verifyOnGpus("samples", {});
  checkPrograms(verified, false);
  for (size_t index = 0; index < verified.programs().size(); ++index) {
    const llvm::json::Object* timings = verified.check(0, index).getObject("timings");
    REQUIRE(timings);
    for (const llvm::json::Value& kernel : *timings->getArray("kernels"))
      CHECK(kernel.getAsObject()->getObject("seconds"));
  }
}

TEST_CASE("on a GPU, every case matches or has its finding") {
  // Some cases launch nothing of their own.
  const std::set<fs::path> cases(fs::directory_iterator(sourcePath("test/cases")), {});
  vendorsHere();
  for (const fs::path& folder : cases) {
    DYNAMIC_SECTION(folder.filename().string()) {
      const TemporaryFolder copy;
      const fs::path program = copy / folder.filename();
      fs::copy(folder, program, fs::copy_options::recursive);
      if (!fs::exists(program / "verify.yaml") &&
          readFile(program / "main.cu").find("<<<") == std::string::npos)
        writeFile(program / "verify.yaml", "version: 1\nexpect-kernels: false\n");
      checkPrograms(verifyOnGpus(program, {"--repeats", "0"}), true);
    }
  }
}

TEST_CASE("on a GPU, the executor's conformance programs pass") {
  for (const std::string& vendor : vendorsHere()) {
    // They are CUDA and HIP at once, so the ending says which is meant.
    const TemporaryFolder copy;
    fs::copy(sourcePath("test/executor/programs/gpu.h"), copy.path());
    std::vector<fs::path> sources = {"warp_operations.cu", "barriers.cu", "device_language.cu",
                                     "runtime_api.cu", "libraries.cu"};
    if (vendor == "amd")
      sources.insert(sources.end(), {"amd_instructions.hip", "lockstep.hip"});
    for (const fs::path& source : sources) {
      INFO(vendor << " " << source);
      fs::path file = copy / source;
      fs::copy(sourcePath("test/executor/programs") / source,
               file.replace_extension(vendor == "amd" ? ".hip" : ".cu"));
      const ProcessResult result = runHipwright({"run", file, "--on", vendor});
      INFO(result.err);
      CHECK(result.status == 0);
      CHECK_THAT(result.out, ContainsSubstring(" checks, 0 wrong"));
    }
  }
}

TEST_CASE("on an NVIDIA GPU, the programs of the PTX translation pass") {
  if (vendorsHere().front() != "nvidia")
    SKIP("there is no NVIDIA GPU");
  const char* const source =
      GENERATE("integers.cu", "floats.cu", "small_floats.cu", "threads.cu", "memory_and_calls.cu");
  const ProcessResult result =
      runHipwright({"run", sourcePath("test/executor/nvidia/programs") / source, "--on", "nvidia"});
  INFO(source << "\n" << result.err);
  if (result.err.find("requires .target sm_") != std::string::npos)
    SKIP(source << " uses instructions that this GPU is too old for");
  CHECK(result.out == "PASS\n");
}
