// Device memory on GPU targets. The compilers are real, and the drivers and runtimes are mocks.
#include "support/mock_gpus.h"
#include "verify/report_reader.h"

#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

Verified verifyFills(const std::string& settings, const std::string& targets) {
  const MockGpus mocks;
  const TemporaryFolder folder;
  fs::copy(sourcePath("test/verify/gpu/programs/fills"), folder / "fills");
  writeFile(folder / "fills/verify.yaml", "version: 1\n" + settings);
  return Verified({folder / "fills", "--on", targets, "--repeats", "0", "--port-on-nvidia", "none"},
                  {mocks.variable()});
}

} // namespace

TEST_CASE("on GPUs, memory that differs in its last digit, or was never written, is a match") {
  const Verified verified = verifyFills("hip-flags: -DSECOND=2.5000002f\n", "nvidia,amd");
  INFO(verified.text());
  CHECK(verified.verdicts() == Verdicts{{"original nvidia", "reference"}, {"port amd", "match"}});
  CHECK(verified.check(1).getInteger("launchesCompared") == 3);
}

TEST_CASE("on GPUs, a wrong value is found at its launch, though a later one overwrites it") {
  const Verified verified = verifyFills("hip-flags: -DSECOND=2.6f\n", "nvidia,amd");
  CHECK(verified.verdicts()["port amd"] == "mismatch");
  CHECK_THAT(verified.text(), ContainsSubstring("launch 2") && ContainsSubstring("parameter 1") &&
                                  ContainsSubstring("2.6"));
}

TEST_CASE("launches are seen where the build asks for CUDA's static runtime") {
  const Verified verified =
      verifyFills("build:\n"
                  "  original: nvcc -c main.cu && c++ main.o -L$CUDA_HOME/lib -L$CUDA_HOME/lib64 "
                  "-lcudart_static -o app\n"
                  "  port: hipcc main.cu -o app\n"
                  "run: ./app\n",
                  "nvidia,amd");
  INFO(verified.text());
  CHECK(verified.check(0).getInteger("launches") == 3);
  CHECK(verified.verdicts()["port amd"] == "match");
}
