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

TEST_CASE("a kernel's format is followed to its literal") {
  CHECK(portText(R"(#include <cstdio>
__device__ const char inGlobal[] = "%zu";
template <class... T> __device__ void say(const char* format, T... values) { printf(format, values...); }
__host__ __device__ inline void show(int n, const char* format = "%hhd") { printf(format, n); }
__device__ const char* chosen(int n) { if (n) return "%d"; return "%jd"; }
struct Traits { static constexpr const char* format = "%td"; };
__global__ void k(size_t n) {
  const char* local = "%lu";
  if (n) local = "%zx";
  const char* const table[] = {"%lu", "%zo"};
  say(n ? "%lu" : "%zi", n);
  auto tell = [](const char* format) { printf(format, 1, 2.0); };
  tell("%.*f");
  printf(inGlobal, n); printf(local, n); printf(table[n], n); show(1);
  printf(chosen(n), n); printf(Traits::format, n);
}
int main() { show(1, "%hhu"); }
)")
            .outline() == "2:warning:behaviour-differs 4:warning:behaviour-differs "
                          "5:warning:behaviour-differs 6:warning:behaviour-differs "
                          "9:warning:behaviour-differs 10:warning:behaviour-differs "
                          "11:warning:behaviour-differs 13:warning:behaviour-differs");
}

TEST_CASE("formats that both vendors know pass through helpers with no finding") {
  CHECK(portText(R"(#include <cstdio>
template <class... T> __device__ void say(const char* format, T... values) { printf(format, values...); }
template <class T> __device__ void unused(T format) { printf(format, 1); }
__device__ inline void alsoUnused(const char* format) { printf(format, 1); }
__device__ void again(const char* format, int n) { printf(format, n); if (n) again(format, n - 1); }
__global__ void k(const char* text, int n) {
  const char* format = nullptr;
  format = n ? "%d" : "%x";
  say(format, n);
  again("%i", n);
  printf(text);
}
)")
            .outline() == "");
}

TEST_CASE("a kernel's format that cannot be followed is a warning") {
  CHECK(portText(R"(#include <cstdio>
__constant__ char written[8] = "%d";
struct Log { const char* format; __device__ void put(int n) { printf(format, n); } };
__device__ void linked(const char* format) { printf(format, 1); }
__global__ void k(const char* format, int n) {
  printf(format, n);
  printf(written, n);
  char built[] = "%ld";
  built[1] = 'z';
  printf(built, n);
}
)")
            .outline() == "3:warning:behaviour-differs 4:warning:behaviour-differs "
                          "6:warning:behaviour-differs 7:warning:behaviour-differs "
                          "10:warning:behaviour-differs");
}

TEST_CASE("a format for another unit's device function is checked at the call") {
  CHECK(portText(R"(__device__ void say(int level, const char* format, size_t value);
__global__ void k(size_t n) {
  say(1, "%lu", n);
  say(1, "%zu", n);
}
)")
            .outline() == "4:warning:behaviour-differs");
}
