#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;
using test::portText;

TEST_CASE("Bazel, and what Meson cannot do for AMD, are reported where they use CUDA") {
  CHECK(portText("project('p', 'cpp', 'cuda')\nnvcc = meson.get_compiler('cuda')\n", "meson.build")
            .outline() == "2:error:unported-build");
  CHECK(portText("cc_library(name = 'cuda_free')\ncuda_library(name = 'k')\n", "BUILD").outline() ==
        "2:error:unported-build");
  CHECK(portText("project('p', 'cpp')\n", "meson.build").findings.empty());
}

TEST_CASE("a source that runs NVIDIA's programs is reported") {
  CHECK(portText(R"(#include <cstdio>
void f(char* line) {
  popen("nvidia-smi", "r");
  sprintf(line, "cd /tmp && /usr/local/cuda/bin/nvcc -ptx %s", "a");
  puts("nvcc -V failed");
  const char* message = "nvidia-smi is not installed";
}
)",
                 "main.cpp")
            .outline() == "3:warning:toolkit-program 4:warning:toolkit-program");
}

TEST_CASE("the toolkit's switches get their equivalents") {
  const std::string cuda = "__CUDA_NO_HALF_OPERATORS__", hip = "__HIP_NO_HALF_OPERATORS__";
  CHECK(portText("F = -U" + cuda + " -U__CUDA_NO_HALF2_OPERATORS__\n", "Makefile")
            .files.at("Makefile") ==
        "F = -U" + cuda + " -U" + hip + " -U__CUDA_NO_HALF2_OPERATORS__\n");
  const auto cmake = [](const std::string& text) {
    return portText(text, "CMakeLists.txt").files.at("CMakeLists.txt");
  };
  CHECK(cmake("add_compile_definitions(" + cuda + ")") ==
        "add_compile_definitions(" + cuda + " " + hip + ")");
  CHECK(cmake("set(CMAKE_CUDA_FLAGS -D" + cuda + ")") ==
        "set(CMAKE_HIP_FLAGS \"-D" + cuda + " -D" + hip + "\")");
  CHECK(cmake("add_compile_options($<$<BOOL:1>:-D" + cuda + "=1>)") ==
        "add_compile_options($<$<BOOL:1>:-D" + cuda + "=1;-D" + hip + "=1>)");
}
