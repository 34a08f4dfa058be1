// Detection, against the vendors' real libraries where they have no device, and against mocks.
#include "support/mock_gpus.h"
#include "verify/gpu/devices.h"
#include "verify/report_reader.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include <cstdlib>

using namespace hipwright;
using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

namespace {

void checkRefused(const Command& environment, const std::string& target, const std::string& why) {
  const ProcessResult result =
      runHipwrightWith(environment, {"verify", launchesProgram(), "--on", target});
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err,
             ContainsSubstring("target " + target + " needs") && ContainsSubstring(why));
}

} // namespace

TEST_CASE("the helpers compile cleanly against the vendors' headers") {
  for (const auto& [source, kit] : {std::pair("list_nvidia.c", requireCuda().root),
                                    {"probe_cuda.c", requireCuda().root},
                                    {"list_amd.c", requireRocm().root},
                                    {"probe_hip.c", requireRocm().root}}) {
    const ProcessResult result =
        runProcess({"cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-D__HIP_PLATFORM_AMD__",
                    "-idirafter", kit / "include", sourcePath("lib/verify/gpu/helpers") / source});
    INFO(result.err);
    CHECK(result.status == 0);
  }
}

TEST_CASE("NVIDIA's real stub library is told from a driver") {
  const TemporaryFolder folder;
  fs::create_symlink(requireCuda().libraries() / "stubs/libcuda.so", folder / "libcuda.so.1");
  checkRefused({"LD_LIBRARY_PATH=" + folder.path().string()}, "nvidia",
               "cuInit answers CUDA_ERROR_STUB_LIBRARY");
}

TEST_CASE("HIP's real runtime says that it has no device") {
  const fs::path runtime = cacheFolder() / "hip-runtime/lib";
  const bool fits = requireRocm().version.major == 6;
  if (!fits || (!fs::exists(runtime / "libamdhip64.so.6") && !std::getenv("CI")))
    SKIP("there is no HIP runtime to try");
  checkRefused({"LD_LIBRARY_PATH=" + runtime.string(), "ROCR_VISIBLE_DEVICES=-1"}, "amd",
               "hipGetDeviceCount answers hipErrorNoDevice (100)");
}

TEST_CASE("a GPU that is not there, or that cannot be used, is refused with the reason") {
  const MockGpus mocks;
  checkRefused({mocks.variable(), "MOCK_GPUS=0"}, "nvidia", "CUDA_ERROR_NO_DEVICE");
  checkRefused({mocks.variable()}, "amd:2", "the last one here is amd:1");
  checkRefused({mocks.variable(), "MOCK_DRIVER=11040"}, "nvidia", "this one is for 11.4");
  checkRefused({mocks.variable(), "MOCK_CAPABILITY=30"}, "nvidia:1", "Mock NVIDIA 1 (sm_30)");
}

TEST_CASE("doctor lists each GPU with its architecture") {
  const MockGpus mocks;
  const ProcessResult result = runHipwrightWith({mocks.variable()}, {"doctor"});
  for (const char* part : {"nvidia:1    Mock NVIDIA 1 (sm_90, 40 GiB; ",
                           "amd:0       Mock AMD 0 (gfx90a, 64 GiB; ", "yes: runs HIP on the GPU"})
    CHECK_THAT(result.out, ContainsSubstring(part));
}

TEST_CASE("a GPU's number counts within those that the environment leaves visible") {
  using enum gpu::Vendor;
  unsetenv("CUDA_VISIBLE_DEVICES");
  unsetenv("HIP_VISIBLE_DEVICES");
  CHECK(gpu::isolateDevice(nvidia, 1) == "CUDA_VISIBLE_DEVICES=1");
  setenv("CUDA_VISIBLE_DEVICES", "4,GPU-8932f937", 1);
  CHECK(gpu::isolateDevice(nvidia, 1) == "CUDA_VISIBLE_DEVICES=GPU-8932f937");
  CHECK(gpu::isolateDevice(amd, 0) == "HIP_VISIBLE_DEVICES=4");
  setenv("HIP_VISIBLE_DEVICES", "6,2", 1);
  CHECK(gpu::isolateDevice(amd, 1) == "HIP_VISIBLE_DEVICES=2");
  unsetenv("CUDA_VISIBLE_DEVICES");
  unsetenv("HIP_VISIBLE_DEVICES");
}

TEST_CASE("the kernel's GPUs are read from its drivers' files") {
  const TemporaryFolder root;
  CHECK(gpu::listKernelDevices(root.path()).empty());
  const fs::path nodes = root / "sys/class/kfd/kfd/topology/nodes";
  writeFile(nodes / "0/properties", "simd_count 0\ngfx_target_version 0\n");
  writeFile(nodes / "1/properties", "simd_count 416\ngfx_target_version 90010\n");
  writeFile(root / "proc/driver/nvidia/gpus/0000:01:00.0/information", "Model: \t NVIDIA A100\n");
  const auto gpus = gpu::listKernelDevices(root.path());
  REQUIRE(gpus.size() == 2);
  CHECK(gpus[0].name == "NVIDIA A100");
  CHECK(gpus[1].name == "gfx90a");
}
