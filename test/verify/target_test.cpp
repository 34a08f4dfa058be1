#include "verify/doctor.h"
#include "verify/verification.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright;
using namespace hipwright::verify;
using Catch::Matchers::ContainsSubstring;

namespace {

const Kits everything = {CudaToolkit{"/cuda", "", {13, 0}}, RocmKit{"/rocm", "", {6, 4}}, "/clang"};
const Kits withoutCuda = {std::nullopt, everything.rocm, everything.clang};

std::string chosen(const std::vector<std::string>& asked, const Kits& kits = everything) {
  std::string names;
  for (const Target& target : chooseTargets(parseTargets(asked), false, kits))
    names += (names.empty() ? "" : " ") + target.name();
  return names;
}

} // namespace

TEST_CASE("a target has its GPU's warp width") {
  CHECK(parseTarget("cpu:sm_80").lanes() == 32);
  CHECK(parseTarget("cpu:gfx90a").lanes() == 64);
  CHECK(parseTarget("build:gfx1100").lanes() == 32);
}

TEST_CASE("targets that cannot be served are refused by name") {
  CHECK_THROWS_WITH(parseTarget("amd:1"), ContainsSubstring("'amd:1' is a GPU"));
  CHECK_THROWS_WITH(parseTarget("nvidia@slurm:gpu"), ContainsSubstring("another machine"));
  CHECK_THROWS_WITH(parseTarget("cpu:gfx9000"), ContainsSubstring("no GPU architecture"));
  CHECK_THROWS_WITH(parseTarget("cpu"), ContainsSubstring("no GPU architecture"));
  CHECK_THROWS_WITH(parseTarget("gfx90a"), ContainsSubstring("unknown target"));
  CHECK_THROWS_WITH(chosen({"cpu:sm_80"}, withoutCuda), ContainsSubstring("needs a CUDA toolkit"));
  CHECK_THROWS_WITH(chosen({}, {everything.cuda, std::nullopt, everything.clang}),
                    ContainsSubstring("ROCM_PATH"));
}

TEST_CASE("a side that is not named gets its default targets") {
  CHECK(chosen({}) == "cpu:sm_80 cpu:gfx90a cpu:gfx1100");
  CHECK(chosen({}, withoutCuda) == "cpu:gfx90a cpu:gfx1100");
  CHECK(chosen({"cpu:gfx942,cpu:gfx942"}) == "cpu:sm_80 cpu:gfx942");
  CHECK(chosen({"cpu:gfx942", "cpu:sm_90"}) == "cpu:sm_90 cpu:gfx942");
  CHECK(chosen({"build:gfx942"}) == "build:gfx942");
  CHECK(chosen({"build:sm_80"}) == "build:sm_80 build:gfx90a build:gfx1100");
}

TEST_CASE("doctor says what a missing toolkit costs") {
  CHECK_THAT(doctorText(everything, {}), ContainsSubstring("yes: runs CUDA on the CPU"));
  const std::string text = doctorText(withoutCuda, {});
  CHECK_THAT(text, ContainsSubstring("no: needs a CUDA toolkit"));
  CHECK_THAT(text, ContainsSubstring("yes: runs HIP on the CPU"));
}

TEST_CASE("doctor reads GPUs from the drivers' files") {
  const TemporaryFolder root;
  CHECK(findGpus(root.path()).empty());
  const fs::path nodes = root / "sys/class/kfd/kfd/topology/nodes";
  writeFile(nodes / "0/properties", "simd_count 0\ngfx_target_version 0\n");
  writeFile(nodes / "1/properties", "simd_count 416\ngfx_target_version 90010\n");
  writeFile(root / "proc/driver/nvidia/gpus/0000:01:00.0/information", "Model: \t NVIDIA A100\n");
  const auto gpus = findGpus(root.path());
  REQUIRE(gpus.size() == 2);
  CHECK(gpus[0].name == "NVIDIA A100");
  CHECK(gpus[1].name == "gfx90a");
}
