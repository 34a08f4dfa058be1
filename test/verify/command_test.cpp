// Runs hipwright itself, on the programs in programs/ and on copies of them made wrong on purpose.
#include "support/environment.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <llvm/Support/JSON.h>

using namespace hipwright;
using Catch::Matchers::ContainsSubstring;
using test::runHipwright;

namespace {

/// A copy of a program in `cuda`, and of its hand-made port in `hip`.
class Pair {
public:
  explicit Pair(const std::string& name) {
    test::requireCuda();
    test::requireRocm();
    fs::copy(test::sourcePath("test/verify/programs") / name, cuda());
    fs::copy(test::sourcePath("test/verify/programs") / (name + "-hip"), hip());
  }

  fs::path cuda() const { return folder_ / "cuda"; }
  fs::path hip() const { return folder_ / "hip"; }

  Pair& changeOriginal(const std::string& from, const std::string& to) {
    return change(cuda() / "main.cu", from, to);
  }
  Pair& changePort(const std::string& from, const std::string& to) {
    return change(hip() / "main.hip", from, to);
  }

  ProcessResult verify(Command options = {"--on", "cpu:gfx90a"}) const {
    options.insert(options.begin(), {"verify", cuda(), "--port", hip()});
    return runHipwright(options);
  }

  /// Saves building the original.
  ProcessResult verifyAgainstRecording(Command options = {}) const {
    options.insert(options.end(), {"--on", "cpu:gfx90a", "--against-expected"});
    return verify(options);
  }

private:
  Pair& change(const fs::path& file, const std::string& from, const std::string& to) {
    std::string text = readFile(file);
    const size_t at = text.find(from);
    REQUIRE(at != std::string::npos);
    writeFile(file, text.replace(at, from.size(), to));
    return *this;
  }

  TemporaryFolder folder_;
};

void checkReport(const ProcessResult& result, int status, const std::vector<std::string>& parts) {
  INFO(result.out << result.err);
  CHECK(result.status == status);
  for (const std::string& part : parts)
    CHECK_THAT(result.out, ContainsSubstring(part));
}

} // namespace

TEST_CASE("a right port matches at both widths") {
  checkReport(Pair("quiet-kernels").verify({"--on", "cpu:gfx90a,cpu:gfx1100", "--resources"}), 0,
              {"port, 64 lanes", "port, 32 lanes", "1 program: 1 match.", "Nothing ran on a GPU",
               "relative 1e-05", "Kernels as compiled"});
}

TEST_CASE("a full-width shuffle is caught on 64 lanes, and only there") {
  const ProcessResult result = Pair("quiet-kernels")
                                   .changePort(", 3, 32)", ", 3)")
                                   .verify({"--on", "cpu:sm_80", "--format", "json"});
  INFO(result.out << result.err);
  CHECK(result.status == 1);
  auto report = llvm::json::parse(result.out);
  REQUIRE(static_cast<bool>(report));
  CHECK(report->getAsObject()->getInteger("version") == 1);
  const auto& program = *report->getAsObject()->getArray("programs")->front().getAsObject();
  const auto& checks = *program.getArray("checks");
  REQUIRE(checks.size() == 3);

  const auto& wide = *checks[1].getAsObject();
  CHECK(wide.getString("target") == "cpu:gfx90a");
  CHECK(wide.getString("ranOn") == "cpu");
  REQUIRE(wide.getString("verdict") == "mismatch");
  CHECK(wide.getObject("place")->getString("kernel") == "broadcast");
  CHECK(wide.getObject("place")->getInteger("launch") == 2);
  CHECK(wide.getObject("place")->getInteger("offset") == 32 * 4);
  CHECK(checks[2].getAsObject()->getString("verdict") == "match");
  CHECK(checks[2].getAsObject()->getInteger("launchesCompared") == 5);
}

TEST_CASE("a truncated ballot is caught") {
  checkReport(Pair("quiet-kernels").changePort(" >> (__lane_id() & 32)", "").verify(), 1,
              {"cpu:gfx90a: mismatch", "kernel vote (launch 3)", "byte offset 4,"});
}

TEST_CASE("a lost atomic is caught") {
  Pair pair("quiet-kernels");
  pair.changePort("atomicAdd(&counts[values[threadIdx.x] % 4], 1)",
                  "counts[values[threadIdx.x] % 4] += 1");
  checkReport(pair.verify(), 1, {"cpu:gfx90a: schedule-dependent", "kernel tally (launch 4)"});
}

TEST_CASE("lines that the original prints in its threads' order may come in any, but not change") {
  test::requireCuda();
  test::requireRocm();
  const TemporaryFolder folder;
  writeFile(folder / "cuda/main.cu", R"(#include <cstdio>
__global__ void collect(int* list) {
  if (threadIdx.x % 7 == 0) list[1 + atomicAdd(list, 1)] = threadIdx.x * 3;
}
int main() {
  int* list;
  cudaMallocManaged(&list, 64 * sizeof(int));
  list[0] = 0;
  collect<<<1, 128>>>(list);
  cudaDeviceSynchronize();
  for (int at = 1; at <= list[0]; ++at) printf("found %d\n", list[at]);
}
)");
  REQUIRE(runHipwright({"port", folder / "cuda", "-o", folder / "hip", "--no-compile"}).status ==
          0);
  const Command verify = {"verify",       folder / "cuda", "--port",
                          folder / "hip", "--on",          "cpu:sm_80,cpu:gfx90a"};
  checkReport(runHipwright(verify), 0, {"1 match"});
  std::string port = readFile(folder / "hip/main.cu");
  writeFile(folder / "hip/main.cu", port.replace(port.find("list[at])"), 8, "list[at] | 1"));
  checkReport(runHipwright(verify), 1, {"cpu:gfx90a: mismatch"});
}

TEST_CASE("an emptied kernel is caught") {
  Pair pair("quiet-kernels");
  pair.changePort("  levels[threadIdx.x] =", "#if __CUDA_ARCH__ >= 700\n  levels[threadIdx.x] =")
      .changePort("0.03f * values[threadIdx.x]);", "0.03f * values[threadIdx.x]);\n#endif");
  checkReport(pair.verify(), 1, {"cpu:gfx90a: mismatch", "kernel decay (launch 5)"});
}

TEST_CASE("a wrong output file is a mismatch, and the user's tree stays as it was") {
  Pair pair("squares");
  pair.changePort("\"%d\\n\", squares[i]", "\"%d\\n\", squares[i] % 100");
  checkReport(pair.verify(), 1, {"cpu:gfx90a: mismatch", "file squares.txt differs at line 11"});
  CHECK(std::distance(fs::directory_iterator(pair.cuda()), {}) == 3);
  CHECK(std::distance(fs::directory_iterator(pair.hip()), {}) == 1);
}

TEST_CASE("a recorded output stands in for the original") {
  Pair pair("squares");
  checkReport(pair.verifyAgainstRecording(), 0,
              {"1 match", "The original did not run", "squares.txt was not compared"});
  fs::remove(pair.cuda() / "expected.txt");
  const ProcessResult refused = pair.verifyAgainstRecording();
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, ContainsSubstring("has no recorded output"));
}

TEST_CASE("a port that does not compile is 'build failed'") {
  checkReport(Pair("squares").changePort("hipMalloc", "cudaMalloc").verifyAgainstRecording(), 1,
              {"cpu:gfx90a: build failed", "main.hip:18", "Nothing was run"});
}

TEST_CASE("a port that overruns an allocation is 'crashed'") {
  Pair pair("squares");
  pair.changePort("squares[i] = i * i", "squares[i * 100] = i * i");
  checkReport(pair.verifyAgainstRecording(), 1, {"cpu:gfx90a: crashed", "kernel square"});
}

TEST_CASE("a port that never ends is 'timed out'") {
  Pair pair("squares");
  pair.changePort("int sum = 0;", "int sum = 0; for (volatile bool forever = true; forever;) {}");
  checkReport(pair.verifyAgainstRecording({"--time-limit", "1"}), 1,
              {"cpu:gfx90a: timed out", "time limit of 1 s"});
}

TEST_CASE("a port that calls a library which the executor lacks is 'unsupported'") {
  Pair pair("squares");
  pair.changePort("#include <cstdio>", "#include <cstdio>\n#include <miopen/miopen.h>")
      .changePort("int sum = 0;",
                  "int sum = 0; miopenRNNDescriptor_t net; miopenCreateRNNDescriptor(&net);");
  checkReport(pair.verifyAgainstRecording(), 2,
              {"cpu:gfx90a: unsupported", "miopenCreateRNNDescriptor"});
}

TEST_CASE("a port with a race is 'schedule-dependent'") {
  Pair pair("squares");
  pair.changePort("squares[i] = i * i", "squares[i] = i == 0 ? 0 : squares[i - 1] + 2 * i - 1");
  checkReport(pair.verifyAgainstRecording(), 1, {"cpu:gfx90a: schedule-dependent"});
}

TEST_CASE("an original that overruns an allocation is 'fault in the original'") {
  Pair pair("squares");
  pair.changeOriginal("squares[i] = i * i", "squares[i * 100] = i * i");
  checkReport(pair.verify(), 2,
              {"the original's own fault: ", "main.cu:10: access out of bounds",
               "1 program: 1 fault in the original;"});
  pair.changeOriginal("i * 100", "i * 10000000");
  checkReport(pair.verify(), 2, {"cpu:sm_80: crashed", "1 program: 1 fault in the original."});
}

TEST_CASE("a build target is never a match") {
  checkReport(Pair("squares").verify({"--on", "build:gfx942"}), 0,
              {"1 program: 1 built, not run.", "Nothing was run"});
}

TEST_CASE("the port's findings come with the verdict") {
  Pair pair("squares");
  pair.changeOriginal("#include <cstdio>",
                      "#include <cstdio>\n#if 0\ncudaGetExportTable();\n#endif");
  checkReport(runHipwright({"verify", pair.cuda(), "--on", "cpu:gfx90a", "--against-expected"}), 1,
              {"1 match; 1 error finding", (pair.cuda() / "main.cu:6:1: error").string()});
}

TEST_CASE("run passes on a program's output and status, and labels the run") {
  const Pair pair("squares");
  const ProcessResult ported = runHipwright({"run", pair.cuda(), "--on", "cpu:gfx90a", "--", "4"});
  CHECK(ported.status == 0);
  CHECK(ported.out == "sum: 14\n");
  CHECK_THAT(ported.err, ContainsSubstring("on the CPU as gfx90a with 64 lanes, not on a GPU"));
  CHECK_THAT(ported.err, ContainsSubstring("it wrote squares.txt in a scratch folder"));
  CHECK(runHipwright({"run", pair.cuda() / "main.cu", "--on", "cpu:sm_80", "--", "65"}).status ==
        3);
}

TEST_CASE("run keeps 125 for its own failures") {
  Pair pair("squares");
  pair.changePort("squares[i] = i * i", "squares[i * 100] = i * i");
  const ProcessResult stopped = runHipwright({"run", pair.hip(), "--on", "cpu:gfx1100"});
  CHECK(stopped.status == 125);
  CHECK_THAT(stopped.err, ContainsSubstring("kernel square"));
  CHECK(runHipwright({"run", pair.hip(), "--on", "amd:99"}).status == 125);
  CHECK(runHipwright({"run", pair.hip()}).status == 125);
}

TEST_CASE("verify refuses what it cannot do before it builds anything") {
  const Pair pair("squares");
  for (const Command& options : std::vector<Command>{{"--on", "nvidia:99,amd:99"},
                                                     {"--report", "results.pdf"},
                                                     {"--on", "cpu:gfx90a", "--max-slowdown", "2"},
                                                     {"--port-on-nvidia", "yes"},
                                                     {"--format", "sarif"},
                                                     {"--ignore", "("},
                                                     {"--time-limit", "soon"},
                                                     {"--keep", pair.hip()}}) {
    const ProcessResult result = pair.verify(options);
    INFO(options.front());
    CHECK(result.status == 2);
    CHECK(result.out.empty());
  }
}

TEST_CASE("doctor finds the toolchains that the tests use") {
  checkReport(runHipwright({"doctor"}), 0,
              {test::requireCuda().root, test::requireRocm().root, "yes: runs HIP on the CPU"});
}

TEST_CASE("a header outside the program's folder is ported with it") {
  Pair pair("squares");
  const fs::path common = pair.cuda().parent_path() / "common";
  writeFile(common / "allocate.h", "#include <cuda_runtime.h>\n#define ALLOCATE cudaMalloc\n");
  pair.changeOriginal("<cuda_runtime.h>", "\"allocate.h\"")
      .changeOriginal("cudaMalloc", "ALLOCATE");
  checkReport(runHipwright({"verify", pair.cuda(), "-I", common, "--on", "build:gfx90a"}), 0,
              {"1 built, not run"});
}

TEST_CASE("runs that are made together on spare cores give the report of one core") {
  test::requireCuda();
  test::requireRocm();
  // It has a race that only the adverse run shows.
  const TemporaryFolder folder;
  writeFile(folder.path() / "main.cu", R"(#include <cstdio>
__managed__ int last;
__global__ void k() { last = threadIdx.x; }
int main() { k<<<1, 32>>>(); cudaDeviceSynchronize(); printf("%d\n", last); }
)");
  const auto reportWith = [&](const std::string& jobs) {
    return test::runHipwright({"verify", folder.path(), "--on", "cpu:sm_80,cpu:gfx90a", jobs}).out;
  };
  const std::string alone = reportWith("-j1");
  CHECK_THAT(alone, Catch::Matchers::ContainsSubstring("order"));
  CHECK(reportWith("-j4") == alone);
}
