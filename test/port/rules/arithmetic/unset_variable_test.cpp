#include "port/rules/arithmetic/statements.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("an unset variable gets braces in a template, and nothing if large or on the host") {
  const std::string untouched = R"(
__host__ __device__ int use(int);
__device__ int large(int n) { int v[65]; if (n) v[0] = 1; return use(v[0]); }
int onHost(int n) { int x; if (n) x = 1; return use(x); }
)";
  const Ported ported = portText(untouched + R"(
template <class T> __device__ T any(T n) { T x; if (n) x = 1; return use(x); }
__device__ int f(int n) { return any(n); }
)");
  CHECK_THAT(ported.body(), ContainsSubstring(untouched) &&
                                ContainsSubstring("{ T x HIPWRIGHT_ON_AMD(= {}); if (n)"));
  CHECK(ported.outline() == "");
}

TEST_CASE("a variable that may be passed on unset gets a value") {
  checkStatements({
      {"int x, y; if (n) x = y = 1; use(x);",
       "int x HIPWRIGHT_ON_AMD(= 0), y; if (n) x = y = 1; use(x);"},
      {"int v[2]; if (n) v[0] = 1; use(v[0]);",
       "int v[2] HIPWRIGHT_ON_AMD(= {}); if (n) v[0] = 1; use(v[0]);"},
      {"int x; if (n) x = 1; else x = 2; use(x);", ""},
      {"int v[2]; for (int i = 0; i < 2; ++i) v[i] = n; use(v[0]);", ""},
      {"switch (n) { case 0: int x; if (a) x = 1; use(x); case 1:; }", ""},
  });
}
