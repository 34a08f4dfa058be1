// Branches that an option turns on are parsed too.
#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a branch that an option turns on gets the rewrites that need types") {
  const Ported ported = portText(R"(#include <cuda_fp16.h>
#ifndef MODE
#define MODE 1
#endif
__device__ float2 operator*(float2 a, float s);
__global__ void k(__half* h, float2* v, int* out) {
#ifdef STRICT
  out[0] = h[0] <= h[1];
#elif MODE > 2
  v[0] = v[1] * 0.5;
#endif
#if defined(WIDE) && defined(FAST)
#ifdef DEEP
  float4 zero{1};
#endif
#endif
}
)");
  CHECK(ported.outline().empty());
  CHECK_THAT(ported.body(), ContainsSubstring("__hle(h[0], h[1])") &&
                                ContainsSubstring("v[1] * static_cast<float>(0.5)") &&
                                ContainsSubstring("zero{1, 0, 0, 0}"));
}

TEST_CASE("a branch that an option turns on gets the findings that need types") {
  CHECK(portText(R"(__global__ void k();
bool f(cudaDeviceProp& p) {
  k<<<1, 1>>>();
#ifdef DEBUG
  cudaDeviceSynchronize();
  if (cudaGetLastError()) return false;
#endif
#if USE_AMPERE
  return p.major >= 8;
#endif
  return true;
}
)")
            .outline() == "6:warning:last-error 9:note:compute-capability");
}

TEST_CASE("a branch that another unit compiles is not reported") {
  const std::string header =
      "#if MINE\ninline bool isNew(cudaDeviceProp p) { return p.major; }\n#endif\n";
  CHECK(portFiles({{"new.h", header},
                   {"a.cu", "#define MINE 0\n#include \"new.h\"\n"},
                   {"b.cu", "#define MINE 1\n#include \"new.h\"\n"}})
            .outline() == "2:note:compute-capability");
}

TEST_CASE("a cast that suits one build and not another is reported") {
  CHECK(portText(R"(#ifdef USE_DOUBLE
typedef double2 real2;
typedef double real;
#else
typedef float2 real2;
typedef float real;
#endif
real2 operator*(real2 a, real s);
real2 tenth(real2 a) { return a * 0.1; }
)")
            .outline() == "9:warning:inactive-code");
}

TEST_CASE("an option that picks the type of real numbers is tried") {
  const std::string alias =
      GENERATE("typedef TYPE real;", "using real = TYPE;", "#define real TYPE");
  const auto as = [&](const char* type) {
    return std::string(alias).replace(alias.find("TYPE"), 4, type) + "\n";
  };
  const Ported ported = portText("#ifdef USE_DOUBLE\n" + as("double") + "#else\n" + as("float") +
                                 "#endif\n__device__ int f(real x) { return (int)x; }\n");
  CHECK(ported.body().find("hipwright::cast<int>(x)") != std::string::npos);
}

TEST_CASE("a header that only a macro includes is ported as its includer reads it") {
  const Ported ported = portFiles(
      {{"a.cu", "#define PART \"part.cuh\"\n#include PART\nvoid g() { cudaFree(0); }\n"},
       {"part.cuh", "__device__ int f(int x) { return __shfl_sync(~0u, x, 0) + warpSize; }\n"
                    "cudaError_t h() { return cudaFree(0); }\n"}});
  CHECK(ported.files.at("part.cuh")
            .ends_with("{ return hipwright::shfl_sync(~0u, x, 0) + hipwright::warpSize; }\n"
                       "hipError_t h() { return hipFree(0); }\n"));
}

TEST_CASE("an option that changes a type in a header outside the tree is still tried") {
  const hipwright::TemporaryFolder outside;
  writeFiles(outside.path(),
             {{"real.h", "#ifdef USE_DOUBLE\ntypedef double2 real2;\ntypedef double real;\n#else\n"
                         "typedef float2 real2;\ntypedef float real;\n#endif\n"}});
  hipwright::PortRequest request;
  request.parse.compilerArguments = {"-I" + outside.path().string()};
  CHECK(portText("#include <real.h>\nreal2 operator*(real2 a, real s);\n"
                 "real2 tenth(real2 v) { return v * 0.1; }\n",
                 "main.cu", request)
            .outline() == "3:warning:inactive-code");
}
