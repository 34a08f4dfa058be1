#include "support/porting.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a static device variable is named at once if a kernel uses it before the host") {
  const std::string kernel = "__global__ void k(int* p) { *p = a + b; }\n";
  const std::string host = "const void* f() { return &a; }\n";
  const std::string variables = "static __device__ int a, b;\n";
  const Ported ported = portText(variables + kernel + host);
  CHECK_THAT(ported.body(), ContainsSubstring(variables + "HIPWRIGHT_HOST_SYMBOL(a)\n" + kernel));
  CHECK(ported.files.contains("hipwright-support/host_symbols.h"));

  const std::string others[] = {variables + host + kernel, variables + kernel,
                                "__device__ int a, b;\n" + kernel + host};
  for (const std::string& unchanged : others)
    CHECK(portText(unchanged).body() == unchanged);
}
