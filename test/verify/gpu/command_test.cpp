// hipwright itself on GPU targets. The compilers are real, and the drivers and runtimes are mocks.
#include "support/mock_gpus.h"
#include "verify/report_reader.h"

#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

/// A copy of the program that a test may change.
class Copy {
public:
  explicit Copy(const std::string& settings = "") {
    fs::copy(launchesProgram(), path());
    writeFile(path() / "verify.yaml", "version: 1\n" + settings);
  }
  fs::path path() const { return folder / "launches"; }

  TemporaryFolder folder;
};

double ratioOf(const llvm::json::Object& comparison, llvm::StringRef kernel) {
  for (const llvm::json::Value& row : *comparison.getArray("ratios"))
    if (row.getAsObject()->getString("kernel") == kernel)
      return *row.getAsObject()->getNumber("ratio");
  return 0;
}

} // namespace

TEST_CASE("with no --on, the GPUs found run all three, which are timed and reported") {
  const MockGpus mocks;
  const TemporaryFolder out;
  const Verified verified({launchesProgram(), "--max-slowdown", "100", "--report", out / "r.txt",
                           "--report", out / "r.xml", "--report", out / "new/r.html"},
                          {mocks.variable()});
  INFO(verified.text());
  CHECK(verified.process.status == 0);
  CHECK_THAT(verified.process.err, ContainsSubstring("using the Mock AMD 0 as amd"));
  CHECK(verified.verdicts() == Verdicts{{"original nvidia", "reference"},
                                        {"port nvidia", "match"},
                                        {"port amd", "match"}});
  const llvm::json::Object& amd = verified.check(2);
  CHECK(amd.getString("ranOn") == "gpu");
  CHECK(amd.getString("architecture") == "gfx90a");
  CHECK(amd.getInteger("launches") == 1001);
  CHECK(amd.getObject("timings")->getObject("seconds")->getArray("samples")->size() == 5);
  CHECK(verified.check(1).getString("hipHeaders"));

  const llvm::json::Array& comparisons = *verified.program().getArray("timingComparisons");
  REQUIRE(comparisons.size() == 2);
  CHECK(comparisons[0].getAsObject()->getString("kind") == "porting");
  CHECK(ratioOf(*comparisons[0].getAsObject(), "scale<float2>") == Approx(1));
  CHECK(comparisons[1].getAsObject()->getString("kind") == "hardware");
  CHECK(ratioOf(*comparisons[1].getAsObject(), "scale<float2>") == Approx(2));

  for (const char* report : {"r.txt", "new/r.html"})
    for (const char* part : {"The cost of porting", "Different hardware", "300 µs ± 0.0%",
                             "Mock NVIDIA 0 (sm_80; ", "Kernels as compiled"})
      CHECK_THAT(readFile(out / report), ContainsSubstring(part));
  CHECK_THAT(readFile(out / "r.xml"), ContainsSubstring(R"(failures="0" errors="0" skipped="0")"));
}

TEST_CASE("two machines' records are judged together, and only if their sources agree") {
  const MockGpus mocks;
  const Copy copy("hip-flags: -DBLOCKS=450\n");
  const fs::path nvidia = copy.folder / "nvidia.record", amd = copy.folder / "amd.record";
  const Verified first({copy.path(), "--on", "nvidia:1", "--record", nvidia}, {mocks.variable()});
  const Verified second({copy.path(), "--on", "amd:1", "--record", amd, "--repeats", "0", "--keep",
                         copy.folder / "kept"},
                        {mocks.variable(), "HIP_VISIBLE_DEVICES=5,3"});
  INFO(first.text() << second.text());
  CHECK(first.check(0).getString("architecture") == "sm_90");
  CHECK(second.process.status == 0);
  CHECK(second.verdicts() == Verdicts{{"port amd:1", "ran-not-compared"}});
  CHECK_THAT(readFile(copy.folder / "kept/launches/amd-1/run-1/stderr"),
             ContainsSubstring("HIP_VISIBLE_DEVICES=3\n"));

  // With no GPU, no toolchain's help and no sources.
  const Verified joined({"--compare", amd, nvidia});
  CHECK(joined.process.status == 0);
  CHECK(joined.verdicts() == Verdicts{{"original nvidia:1", "reference"},
                                      {"port nvidia:1", "match"},
                                      {"port amd:1", "match"}});
  const Verified slow({copy.path(), "--compare", nvidia, amd, "--max-slowdown", "40%"});
  CHECK(slow.process.status == 1);
  CHECK(slow.verdicts()["port nvidia:1"] == "too-slow");
  CHECK_THAT(slow.text(), ContainsSubstring("kernel scale<float2> takes 1.50x"));

  const auto checkRefused = [&](const Command& arguments, const std::string& why) {
    const Verified refused(arguments);
    CHECK(refused.process.status == 2);
    CHECK(refused.process.out.empty());
    CHECK_THAT(refused.process.err, ContainsSubstring(why));
  };
  checkRefused({"--compare", amd}, "has no recorded output");
  checkRefused({copy.path(), "-DMORE", "--compare", nvidia}, "(flags) differs");
  const fs::path other = copy.folder / "other.record";
  writeFile(copy.path() / "main.cu", readFile(copy.path() / "main.cu") + "// changed\n");
  CHECK(Verified({copy.path(), "--on", "build:gfx90a", "--record", other}).process.status == 0);
  checkRefused({"--compare", nvidia, other}, "is of other sources than the record");
  checkRefused({"--compare", nvidia, other}, "main.cu differs");

  const std::string whole = readFile(nvidia);
  writeFile(other, whole.substr(0, whole.size() - 10));
  checkRefused({"--compare", other}, "cut short");
  writeFile(other, R"({"format": "hipwright-record", "version": 2})");
  checkRefused({"--compare", other}, "of version 2");
  writeFile(other, "hello\n");
  checkRefused({"--compare", other}, "is not a whole record");
}

TEST_CASE("a run that launched no kernel is no match, whatever it printed") {
  const MockGpus mocks;
  const Copy copy("arguments: none\n");
  writeFile(copy.path() / "expected.txt", "done\n");
  const Verified verified({copy.path(), "--on", "amd", "--against-expected"}, {mocks.variable()});
  INFO(verified.text());
  CHECK(verified.process.status == 2);
  CHECK(verified.verdicts() == Verdicts{{"port amd", "no-kernel-ran"}});
}

TEST_CASE("a program's own build and run commands are used, and never a stale program") {
  const MockGpus mocks;
  const Copy copy("build: {original: make, port: make COMPILER=hipcc}\n"
                  "run: ./app\narguments: graph\n");
  writeFile(copy.path() / "Makefile",
            "COMPILER = nvcc -arch=$(GPU_ARCH)\napp: main.o\n\t$(COMPILER) -o $@ $^\n"
            "main.o: main.cu\n\t$(COMPILER) -c $<\n");
  fs::copy("/bin/true", copy.path() / "app");
  fs::copy("/bin/true", copy.path() / "main.o");
  const Verified verified({copy.path(), "--on", "nvidia,amd", "--repeats", "1"},
                          {mocks.variable()});
  INFO(verified.text());
  CHECK(verified.process.status == 0);
  for (const size_t column : {0, 1, 2}) {
    CHECK(verified.check(column).getInteger("launches") == 1303);
    CHECK(verified.check(column).getArray("resources")->size() == 3);
  }
}

TEST_CASE("a program's own CMake build finds the ROCm that verify found") {
  requireRocm();
  const TemporaryFolder folder;
  fs::copy(sourcePath("test/cases/build-files"), folder / "own");
  writeFile(folder / "own/CMakeLists.txt",
            readFile(folder / "own/CMakeLists.txt") +
                "target_link_libraries(tabulate PRIVATE CUDA::cublas CUDA::curand)\n");
  writeFile(folder / "own/verify.yaml",
            "version: 1\nbuild: cmake -B out && cmake --build out\nrun: out/tabulate\n");
  const Verified verified({folder / "own", "--on", "build:gfx90a"});
  INFO(verified.text());
  CHECK(verified.process.status == 0);
  CHECK(verified.check(0).getString("verdict") == "built-not-run");
  CHECK(verified.check(0).getArray("resources")->size() == 1);
}

TEST_CASE("run says which GPU it used, and how much") {
  const MockGpus mocks;
  const ProcessResult result =
      runHipwrightWith({mocks.variable()}, {"run", launchesProgram(), "--on", "amd:1"});
  CHECK(result.status == 0);
  CHECK(result.out == "done\n");
  CHECK_THAT(result.err, ContainsSubstring("on the Mock AMD 1 (gfx1100)") &&
                             ContainsSubstring("launches on the GPU: 1001"));
}
