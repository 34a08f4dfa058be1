#include "port/rules/arithmetic/statements.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a constexpr function's shift is clamped only if device code calls it") {
  const std::string bit = "constexpr unsigned bit(int n) { return 1u << n; }\n";
  const Ported ported = portText(bit + "__device__ unsigned f(int n) { return bit(n); }\n");
  CHECK_THAT(ported.body(), ContainsSubstring("return 1u << HIPWRIGHT_SHIFT(n);"));
  CHECK(ported.files.contains("hipwright-support/shifts.h"));
  CHECK(ported.outline() == "");

  const std::string onHost = bit + "__host__ unsigned f(int n) { return bit(n); }\n";
  CHECK(portText(onHost).body() == onHost);
}

TEST_CASE("a generic lambda's instances are read") {
  const Ported ported =
      portText("__device__ int f(int n) { return [](auto a, auto b) { return a << b; }(1, n); }\n");
  CHECK_THAT(ported.body(), ContainsSubstring("return a << HIPWRIGHT_SHIFT(b);"));
}

TEST_CASE("a shift is clamped unless its count is provably below the width") {
  checkStatements({
      {"a = 1 << n;", "a = 1 << HIPWRIGHT_SHIFT(n);"},
      {"a >>= (32 - n);", "a >>= HIPWRIGHT_SHIFT(32 - n);"},
      {"a = (a << n) ^ (a >> 1);", "a = (a << HIPWRIGHT_SHIFT(n)) ^ (a >> 1);"},
      {"a = b << n % 32;", "a = b << HIPWRIGHT_SHIFT(n % 32);"},
      {"int c = b & 31; ++c; a <<= c;", "int c = b & 31; ++c; a <<= HIPWRIGHT_SHIFT(c);"},
      {"for (int i = 0; i <= 32; ++i) a >>= i;",
       "for (int i = 0; i <= 32; ++i) a >>= HIPWRIGHT_SHIFT(i);"},
      {"for (unsigned i = 31; i >= 0; --i) a >>= i;",
       "for (unsigned i = 31; i >= 0; --i) a >>= HIPWRIGHT_SHIFT(i);"},
      {"if (b < 32) b += 9, a <<= b;", "if (b < 32) b += 9, a <<= HIPWRIGHT_SHIFT(b);"},
      {"a = a >> 5 | b << (n & 31) | b >> 8 * (a % 4);", ""},
      {"int lane = threadIdx.x % warpSize; a = 1 << lane;",
       "int lane = threadIdx.x % hipwright::warpSize; a = 1 << lane;"},
      {"a = 1ull << (threadIdx.x & 63) >> 40;", ""},
      {"for (int i = 0; i < 4; ++i) a |= b >> (24 - 8 * i);", ""},
      {"for (int i = 31; i >= 0; i--) a |= b >> i;", ""},
      {"for (int i = 16; i > 0; i /= 2) a |= a >> i;", ""},
      {"a = b < 32 ? a << b : 0;", ""},
      {"a = a << n | a >> (32 - n);", ""},
  });
  const std::string host = "int f(int n) { return 1 << n; }\n";
  CHECK(portText(host).body() == host);
}

TEST_CASE("a shift in a branch that an option turns on is clamped") {
  CHECK_THAT(
      portText("__device__ int f(int n) {\n#ifdef WIDE\n  n = 1 << n;\n#endif\n  return n;\n}\n")
          .body(),
      ContainsSubstring("1 << HIPWRIGHT_SHIFT(n)"));
}
