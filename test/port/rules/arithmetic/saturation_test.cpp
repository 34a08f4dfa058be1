#include "port/rules/arithmetic/statements.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a compound assignment from floating point saturates on the device, not on the host") {
  const Ported ported = portText(R"(
__device__ void onDevice(long& count) { count *= 1.5; }
void onHost(long& count) { count *= 1.5; }
)");
  CHECK(ported.body() == R"(
__device__ void onDevice(long& count) { count *= hipwright::saturatedOperand(1.5); }
void onHost(long& count) { count *= 1.5; }
)");
  CHECK(ported.outline() == "");
}

TEST_CASE("a compound assignment to a bit-field cannot saturate, and is reported") {
  CHECK(portText("struct Bits { long count : 40; };\n"
                 "__device__ void f(Bits& bits, double d) { bits.count *= d; }\n")
            .outline() == "2:warning:behaviour-differs");
}

TEST_CASE("a conversion to an integer saturates where the two GPUs differ") {
  checkStatements({
      {"a = (unsigned char) h;", "a = hipwright::cast<unsigned char>(h);"},
      {"a = static_cast<long>(f);", "a = hipwright::cast<long>(f);"},
      {"n = (short)f;", "n = hipwright::cast<short>(f);"},
      {"a = short(h) + (size_t)(f * 2);",
       "a = hipwright::cast<short>(h) + hipwright::cast<size_t>(f * 2);"},
      {"n = d;", "n = hipwright::saturated<int>(d);"},
      {"n = f; a = (unsigned)f; n = 2.5; n = floor(a * 0.5); n = (bool)h;", ""},
  });
}

TEST_CASE("a macro that a C file shares keeps to C") {
  const Ported port = portFiles(
      {{"shared.h", "#define BIT(n) (1 << (n))\n#define SIZE(x) ((long)(x) + 1)\n"},
       {"kernel.cu",
        "#include \"shared.h\"\n__device__ long f(int n, float x) { return BIT(n) + SIZE(x); }\n"},
       {"host.c", "#include \"shared.h\"\nlong g(int n) { return BIT(n) + SIZE(n); }\n"}});
  CHECK(
      port.files.at("shared.h") ==
      "#define BIT(n) (1 << HIPWRIGHT_SHIFT(n))\n#define SIZE(x) (HIPWRIGHT_CAST(long)(x) + 1)\n");
  CHECK_THAT(port.files.at("host.c"),
             ContainsSubstring("shifts.h") && ContainsSubstring("saturation.h"));
  CHECK(port.outline().empty());
}
