// Ports, built by nvcc for NVIDIA.
#include "verify/report_reader.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include <cstdlib>
#include <set>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

std::set<fs::path> samples() {
  std::set<fs::path> folders(fs::directory_iterator(sourcePath("samples")), {});
  folders.erase(sourcePath("samples/python")); // test/python has those.
  REQUIRE(folders.size() >= 12);
  return folders;
}

Command realHeaders(bool withTheirCuda) {
  const fs::path hip = cacheFolder() / "hip-5.7", cuda = cacheFolder() / "cuda-12.6";
  if (!std::getenv("CI") && (!fs::exists(hip) || !fs::exists(cuda)))
    SKIP("HIP 5.7 and CUDA 12.6 were not found");
  Command environment = {"HIP_PATH=" + hip.string(), "ROCM_PATH=" + hip.string()};
  if (withTheirCuda)
    environment.push_back("CUDA_PATH=" + cuda.string());
  return environment;
}

} // namespace

TEST_CASE("every sample builds with nvcc, and so does its port with the generated headers") {
  requireCuda();
  for (const fs::path& folder : samples()) {
    DYNAMIC_SECTION(folder.filename().string()) {
      const Verified verified({folder, "--on", "build:sm_80", "--port-on-nvidia", "generated"});
      INFO(verified.text());
      CHECK(verified.verdicts() == Verdicts{{"original build:sm_80", "built-not-run"},
                                            {"port build:sm_80", "built-not-run"}});
      CHECK(verified.check(1).getString("hipHeaders") == "generated");
      // On NVIDIA the port is the original again, down to each kernel's registers.
      for (const llvm::json::Value& kernel : *verified.check(0).getArray("resources"))
        CHECK(llvm::is_contained(*verified.check(1).getArray("resources"), kernel));
    }
  }
}

TEST_CASE("the ports that HIP 5.7 can express build with its real headers") {
  // Those headers lack hipCUB, hipBLAS, hipRAND, and on NVIDIA the hipMallocPitch that takes a
  // typed pointer.
  const std::set<fs::path> beyondThem = {"cub-row-medians", "cublas-gram-matrix", "heat-stencil",
                                         "monte-carlo"};
  const Command environment = realHeaders(true);
  for (const fs::path& folder : samples()) {
    if (beyondThem.contains(folder.filename()))
      continue;
    DYNAMIC_SECTION(folder.filename().string()) {
      const ProcessResult result = runHipwrightWith(
          environment, {"run", folder, "--on", "build:sm_80", "--port-on-nvidia", "hip"});
      INFO(result.err);
      CHECK(result.status == 0);
      CHECK_THAT(result.err, ContainsSubstring("headers for NVIDIA: HIP 5.7"));
    }
  }
}

TEST_CASE("real headers that do not fit the installed CUDA are not used") {
  if (requireCuda().version.major < 13)
    SKIP("HIP 5.7 fits this CUDA");
  const ProcessResult result =
      runHipwrightWith(realHeaders(false), {"verify", sourcePath("samples/vector-add"), "--on",
                                            "build:sm_80", "--port-on-nvidia", "hip"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("do not compile with CUDA 13"));
}

TEST_CASE("a port that merges the runtime's and the driver's names runs as its original does") {
  requireCuda();
  const Verified verified({sourcePath("test/verify/hip_on_nvidia/programs/two_apis.cu"), "--on",
                           "cpu:sm_80", "--port-on-nvidia", "generated"});
  INFO(verified.text());
  CHECK(verified.verdicts() ==
        Verdicts{{"original cpu:sm_80", "reference"}, {"port cpu:sm_80", "match"}});
}

TEST_CASE("calls that a support header supplies for AMD are CUDA's own on NVIDIA") {
  requireCuda();
  const Verified verified({sourcePath("test/port/rules/runtime/programs/gaps"), "--on", "cpu:sm_80",
                           "--port-on-nvidia", "generated"});
  INFO(verified.text());
  CHECK(verified.verdicts() ==
        Verdicts{{"original cpu:sm_80", "reference"}, {"port cpu:sm_80", "match"}});
}

TEST_CASE("a HIP program with no original runs on NVIDIA's target") {
  requireCuda();
  const ProcessResult result = runHipwright(
      {"run", sourcePath("test/verify/programs/squares-hip"), "--on", "cpu:sm_80", "--", "4"});
  INFO(result.err);
  CHECK(result.out == "sum: 14\n");
}
