#include "verify/compare/text/text_comparison.h"

#include <catch2/catch_test_macros.hpp>

#include <cmath>

using namespace hipwright::verify;

namespace {

bool agree(std::string_view expected, std::string_view actual, const TextRules& rules = {}) {
  return !compareText(expected, actual, rules);
}

} // namespace

TEST_CASE("each bound of a tolerance is enough alone") {
  CHECK(Tolerance{.absolute = 0.5}.accepts(1, 1.5, Precision::float32));
  CHECK_FALSE(Tolerance{.absolute = 0.5}.accepts(1, 1.51, Precision::float32));
  CHECK(Tolerance{.relative = 0.01}.accepts(-200, -202, Precision::float32));
  CHECK_FALSE(Tolerance{.relative = 0.01}.accepts(-200, -202.1, Precision::float32));

  const Tolerance twoUlp{.ulp = 2};
  CHECK(twoUlp.accepts(1, 1 + 0x2p-23, Precision::float32));
  CHECK_FALSE(twoUlp.accepts(1, 1 + 0x3p-23, Precision::float32));
  CHECK_FALSE(twoUlp.accepts(1, 1 + 0x3p-52, Precision::float64));
  CHECK(twoUlp.accepts(1024, 1026, Precision::float16));
  CHECK(twoUlp.accepts(0, 0x2p-149, Precision::float32));
  CHECK_FALSE(twoUlp.accepts(0, 0x3p-149, Precision::float32));
}

TEST_CASE("no tolerance makes a NaN or an infinity equal to a number") {
  const Tolerance huge{.absolute = 1e300, .relative = 1e300, .ulp = 1e300};
  CHECK(Tolerance().accepts(NAN, -NAN, Precision::float32));
  CHECK_FALSE(huge.accepts(NAN, 1, Precision::float32));
  CHECK_FALSE(huge.accepts(1, NAN, Precision::float32));
  CHECK_FALSE(huge.accepts(INFINITY, 1e38, Precision::float32));
  CHECK_FALSE(huge.accepts(INFINITY, -INFINITY, Precision::float32));
  CHECK(agree("x = nan", "x = -nan"));
  CHECK_FALSE(agree("x = nan", "x = 0.0"));
  CHECK_FALSE(agree("x = inf", "x = -inf"));
  CHECK_FALSE(agree("nano", "-nano"));
}

TEST_CASE("printed floats compare within the tolerance") {
  CHECK(agree("sum=1000.000, n=3", "sum=1000.004, n=3"));
  CHECK_FALSE(agree("sum=1000.000", "sum=1000.020"));
  CHECK(agree("1.000000e-09m", "1.000001e-09m"));
  CHECK_FALSE(agree("1.6e-19", "3.2e-19"));
  CHECK(agree("1", "0.999999"));
  CHECK(agree("[  0.000]", "[ -0.000]"));
  CHECK(agree("[  9.99999]", "[ 10.00000]"));
  CHECK_FALSE(agree("1.5", "-1.5"));
  CHECK_FALSE(agree("1.0 2.0", "1.0"));
  CHECK_FALSE(agree("1.5 m", "1.5 km"));
}

TEST_CASE("integers, checksums and versions compare exactly") {
  const TextRules loose{.tolerance = {.absolute = 10, .relative = 0.5}};
  CHECK_FALSE(agree("count 1000000", "count 1000001", loose));
  CHECK_FALSE(agree("18446744073709551615", "18446744073709551614", loose));
  CHECK_FALSE(agree("crc 123456e7", "crc 123457e7", loose));
  CHECK_FALSE(agree("0x10", "0x11", loose));
  CHECK_FALSE(agree("13.0.1", "13.1.1", loose));
  CHECK_FALSE(agree("13.0.1", "13.0.2", loose));
  CHECK_FALSE(agree("v1.5", "v1.6", loose));
  CHECK_FALSE(agree("1 23", "12 3", loose));
}

TEST_CASE("a difference has the line numbers of both outputs") {
  const TextRules rules{.ignore = {"^time: \\d+(\\.[\\d]+)?\\sms"}};
  CHECK(agree("a\ntime: 1.5 ms\nb\n", "time: 20 ms\na\nb\n", rules));

  const auto difference = compareText("time: 1 ms\na\nx 1.5\n", "a\nx 1.75\n", rules);
  REQUIRE(difference);
  CHECK(difference->expected->number == 3);
  CHECK(difference->actual->number == 2);
  CHECK(difference->actual->text == "x 1.75");
  CHECK(difference->distance == "1.5 and 1.75 are 0.25 apart");
}

TEST_CASE("missing and extra lines are differences") {
  CHECK(compareText("a\nb\n", "a\n", {})->expected->text == "b");
  CHECK(compareText("a\n", "a\nb\n", {})->actual->text == "b");
  CHECK_FALSE(agree("a\n", ""));
  CHECK(agree("\xEF\xBB\xBFx\r\ny\r\n", "x\ny\n"));
}

TEST_CASE("unordered lines pair off one to one") {
  const TextRules unordered{.unordered = true};
  CHECK_FALSE(agree("a\nb\n", "b\na\n"));
  CHECK(agree("a\nb\n", "b\na\n", unordered));
  CHECK_FALSE(agree("a\na\nb\n", "a\nb\nb\n", unordered));
  CHECK_FALSE(agree("a\n", "a\na\n", unordered));
  CHECK_FALSE(agree("a\na\n", "a\n", unordered));
  CHECK(
      agree("1.000000 x 2\n1.000001 x 1\nnan\n", "-nan\n1.000000 x 1\n1.000001 x 2\n", unordered));
  CHECK_FALSE(agree("1.0 x 2\n2.0 x 1\n", "1.0 x 1\n2.0 x 2\n", unordered));
}

TEST_CASE("a number may differ only where it is the line of a source that the port has moved") {
  const hipwright::TemporaryFolder top;
  hipwright::writeFile(top / "a/main.cu", "one\ntwo\nLOG(3,\n4);\nfive\n");
  hipwright::writeFile(top / "b/main.cu", "added\none\n2\nLOG(3,\n4);\nfive\n");
  const TextRules rules = {
      .movedLines = std::make_shared<const MovedLines>(
          std::vector<MovedLines::Pair>{{top / "a/main.cu", top / "b/main.cu"}})};
  CHECK_FALSE(compareText("at src/main.cu:2", "at src/main.cu:3", rules));
  CHECK_FALSE(compareText("line 5 of main.cu.", "line 6 of main.cu.", rules));
  CHECK_FALSE(compareText("main.cu(3)", "main.cu(5)", rules));
  CHECK(compareText("main.cu:2", "main.cu:4", rules));
  CHECK(compareText("other.cu:2", "other.cu:3", rules));
  CHECK(compareText("main.cu:1 sum 2", "main.cu:2 sum 3", rules));
  CHECK(compareText("main.cu 2", "main.cu 3", rules));
}
