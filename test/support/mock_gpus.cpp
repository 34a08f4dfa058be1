#include "support/mock_gpus.h"

#include <catch2/catch_test_macros.hpp>
#include <fmt/core.h>

namespace hipwright::test {

MockGpus::MockGpus() {
  const CudaToolkit cuda = requireCuda();
  const RocmKit rocm = requireRocm();
  const auto compile = [&](const char* source, const std::string& name, const fs::path& kit,
                           const char* define) {
    const ProcessResult result =
        runProcess({"cc", "-shared", "-fPIC", define, "-I", kit / "include", "-Wl,-soname," + name,
                    sourcePath("test/verify/gpu/programs") / source, "-o", folder_ / name});
    INFO(result.err);
    REQUIRE(result.status == 0);
  };
  compile("mock_driver.c", "libcuda.so.1", cuda.root, "-DCUDA");
  compile("mock_runtime.c", fmt::format("libcudart.so.{}", cuda.version.major), cuda.root,
          "-DCUDA");
  compile("mock_runtime.c", fmt::format("libamdhip64.so.{}", rocm.version.major), rocm.root,
          "-D__HIP_PLATFORM_AMD__");
}

fs::path launchesProgram() {
  return sourcePath("test/verify/gpu/programs/launches");
}

} // namespace hipwright::test
