#include "core/version.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;

TEST_CASE("a version whose number is too large is refused, and does not wrap around") {
  CHECK(Version::parse("6.4.3") == Version{6, 4});
  CHECK(Version::parse("999999999.999999999") == Version{999'999'999, 999'999'999});
  for (const char* text : {"4294967302.4", "6.2147483652", "2147483648"}) {
    CAPTURE(text);
    CHECK_FALSE(Version::parse(text).has_value());
  }
}
