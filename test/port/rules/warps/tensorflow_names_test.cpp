#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;
using test::portText;

TEST_CASE("TensorFlow's guard for CUDA also holds in its build for ROCm") {
  CHECK(portText("#if GOOGLE_CUDA\n#endif\n#ifndef GOOGLE_CUDA\n#endif\n").body() ==
        "#if (GOOGLE_CUDA || TENSORFLOW_USE_ROCM)\n#endif\n"
        "#if !(defined(GOOGLE_CUDA) || defined(TENSORFLOW_USE_ROCM))\n#endif\n");
  const std::string knowsRocm = "#if GOOGLE_CUDA\n#elif TENSORFLOW_USE_ROCM\n#endif\n";
  CHECK(portText(knowsRocm).body() == knowsRocm);
}

TEST_CASE("TensorFlow's warp functions keep 32 lanes, and a project's own keep their names") {
  const std::string include = "#include \"tensorflow/core/util/gpu_kernel_helper.h\"\n";
  CHECK(portText(include + "__device__ int f(int x) { return CudaShuffleXorSync(~0u, x, "
                           "TF_RED_WARPSIZE / 2); }\n")
            .body() == include + "__device__ int f(int x) { return hipwright::shfl_xor_sync(~0u, "
                                 "x, (/*TF_RED_WARPSIZE*/ 32) / 2); }\n");
  const std::string own = include + "__device__ int CudaLaneId() { return 0; }\n";
  CHECK(portText(own).body() == own);
}
