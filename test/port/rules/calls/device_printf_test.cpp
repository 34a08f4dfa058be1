#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright::test;

// CUDA's guide lists the sizes h, l and ll. An H100 printed the first and third as they stand.
TEST_CASE("a format that NVIDIA's kernels do not know is a warning") {
  CHECK(portText(R"(#include <cstdio>
template <class T> __global__ void k(T size, float x) {
  printf("%zu\n", size);
  printf("%d and %-4hhu\n", 1, 257);
  printf("%8.*f\n", 1, x);
  printf("%*d %lld %5.2hd 100%%zu%\n", 4, 7, 1LL, 2);
}
int main() { printf("%zu\n", sizeof(int)); }
)")
            .outline() ==
        "3:warning:behaviour-differs 4:warning:behaviour-differs 5:warning:behaviour-differs");
}
