#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a branch that no option turns on is reported if it needs types") {
  const Ported ported = portText(R"(#include <cuda_fp16.h>
#define STRICT 0
__global__ void k(__half* h, int* out, int n) {
#if STRICT
  const __half first = h[0];
  out[1] = n <= 3;
  out[0] = first <= 1;
#endif
#ifdef _WIN32
  out[2] = n >= 2;
#endif
#if 0
  out[0] = h[0] <= h[1];
#endif
}
)");
  CHECK(ported.outline() == "7:note:inactive-code");
}

TEST_CASE("a local variable's type bears on its own function and on macros, not on other code") {
  const Ported ported = portText(R"(#include <cuda.h>
#define STRICT 0
void release(CUdeviceptr p) {
#if STRICT
  p += 16;
#endif
  cuMemFree(p);
}
#if STRICT
const char* skip(const char* p) { return p + 16; }
#endif
#if STRICT
#define ADVANCE p += 16
#endif
)");
  CHECK(ported.outline() == "5:note:inactive-code 13:note:inactive-code");
}

TEST_CASE("a statement that the parse drops is reported if it needs types") {
  CHECK(portText(R"(#include <cuda_fp16.h>
#include "missing.h"
__global__ void k(__half* h, int n) {
  library::store(h[0] <= h[1]);
  library::store(n <= 3);
}
)")
            .outline() == "4:warning:not-analysed");
}

TEST_CASE("the lambdas given to Thrust's algorithms are analysed") {
  const Ported ported = portText(R"(#include <cuda_fp16.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
int f(__half* h, __half limit) {
  return thrust::count_if(thrust::device, h, h + 9, [=] __device__(__half x) { return x <= limit; });
}
)");
  CHECK(ported.outline().empty());
  CHECK_THAT(ported.body(), ContainsSubstring("__hle(x, limit)"));
}
