#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright::test;

TEST_CASE("a conversion that HIP's types lack is written out, and no other") {
  const Ported ported = portText(R"(#include <cuda_bf16.h>
__device__ uint3 whole() { return threadIdx; }
__device__ unsigned part() { return threadIdx.x; }
__device__ __nv_bfloat16 wide(long long n) { return n; }
__device__ __nv_bfloat16 narrow(float x) { return x; }
)");
  CHECK(ported.body() == R"(#include <hip/hip_bf16.h>
__device__ uint3 whole() { return make_uint3(threadIdx.x, threadIdx.y, threadIdx.z); }
__device__ unsigned part() { return threadIdx.x; }
__device__ __hip_bfloat16 wide(long long n) { return __ll2bfloat16_rn(n); }
__device__ __hip_bfloat16 narrow(float x) { return x; }
)");
  CHECK(ported.outline() == "");
}

TEST_CASE(
    "a 64-bit integer that a template makes a bfloat16 unasked is converted for each instance") {
  CHECK(portText(R"(#include <cuda_bf16.h>
template <class T> __device__ T convert(long long n) { return n; }
__device__ __nv_bfloat16 f(long long n) { return convert<__nv_bfloat16>(n); }
)")
            .body()
            .find("{ return hipwright::saturated<T>(n); }") != std::string::npos);
}
