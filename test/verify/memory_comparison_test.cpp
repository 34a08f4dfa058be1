#include "snapshots.h"

#include <catch2/catch_test_macros.hpp>

#include <bit>
#include <cmath>

using namespace hipwright::verify;
using hipwright::test::bytesOf;
using hipwright::test::FakeTrace;

namespace {

const std::string takesFloats = "_Z1kPf";
const std::string takesIntegers = "_Z1kPi";
const std::string takesAnything = "_Z1kPv";

MemoryComparison compare(FakeTrace& expected, FakeTrace& actual, FakeTrace* reordered = nullptr) {
  MemoryStandard standard = {expected.trace(), defaultTolerance};
  if (reordered)
    standard.reordered = {&reordered->trace()};
  return compareMemory(standard, actual.trace());
}

/// `rounded` is the original again, with other roundings.
template <typename Value>
bool agreeGiven(const std::string& symbol, const std::vector<Value>& expected,
                const std::vector<Value>& rounded, const std::vector<Value>& actual) {
  FakeTrace first, other, port;
  first.launch("k", symbol, {{bytesOf(expected), 0}});
  other.launch("k", symbol, {{bytesOf(rounded), 0}});
  port.launch("k", symbol, {{bytesOf(actual), 0}});
  return !compareMemory({first.trace(), defaultTolerance, {}, {&other.trace()}}, port.trace())
              .difference;
}

template <typename Value>
bool agree(const std::string& symbol, const std::vector<Value>& expected,
           const std::vector<Value>& actual) {
  return !compare(FakeTrace().launch("k", symbol, {{bytesOf(expected), 0}}),
                  FakeTrace().launch("k", symbol, {{bytesOf(actual), 0}}))
              .difference;
}

std::string integers(const std::vector<int>& values) {
  return bytesOf(values);
}

} // namespace

TEST_CASE("a signature gives the type behind each pointer") {
  // k<2>(float4 const*, Pair<int, float>*, int, double*, unsigned char*, __half2*, float**)
  const auto types = pointeeTypes("_Z1kILi2EEvPK6float4P4PairIifEiPdPhP7__half2PPf");
  REQUIRE(types.size() == 7);
  CHECK(types[0] == ElementType::floating(Precision::float32));
  CHECK_FALSE(types[1]);
  CHECK_FALSE(types[2]);
  CHECK(types[3] == ElementType::floating(Precision::float64));
  CHECK(types[4] == ElementType{.size = 1});
  CHECK(types[5] == ElementType::floating(Precision::float16));
  CHECK_FALSE(types[6]);
  CHECK(pointeeTypes("unmangled").empty());
}

TEST_CASE("the same bits may differ as floats but not as integers") {
  const std::vector<int> expected = {std::bit_cast<int>(1.5f)};
  const std::vector<int> actual = {expected[0] + 1};
  CHECK(agree(takesFloats, expected, actual));
  CHECK_FALSE(agree(takesIntegers, expected, actual));
}

TEST_CASE("a port may be about as far off as the original moves, and no further") {
  // A sum that cancels moved in the original, and so may its neighbour.
  CHECK(agreeGiven<float>(takesFloats, {5, 1e-7f, 2e-3f, 4},
                          {5.0000005f, 1e-7f, 2.0004e-3f, 4.0000005f}, {5, -1e-7f, 2e-3f, 4}));
  CHECK_FALSE(agreeGiven<float>(takesFloats, {5, 1e-7f, 4}, {5, 1e-7f, 4}, {5, -1e-7f, 4}));
  CHECK_FALSE(agreeGiven<float>(takesFloats, {5, 1e-7f, 4}, {5, 3e-7f, 4}, {5, 1e-3f, 4}));
  // Huge numbers lend a small one nothing, whether they move or not.
  CHECK_FALSE(
      agreeGiven<float>(takesFloats, {1e9f, 1e9f, 2.5f}, {1e9f, 1e9f, 2.5f}, {1e9f, 1e9f, -500}));
  CHECK_FALSE(agreeGiven<float>(takesFloats, {1e9f, 2e9f, 2.5f}, {1e9f + 64, 2e9f + 128, 2.5f},
                                {1e9f + 64, 2e9f, 3.5f}));
  // Where a few integers flip in the original, a few may in the port.
  const std::vector<int> levels(20, 7);
  std::vector<int> rounded = levels, few = levels;
  rounded[3] = few[5] = few[9] = 8;
  CHECK(agreeGiven(takesIntegers, levels, rounded, few));
  CHECK_FALSE(agreeGiven(takesIntegers, levels, levels, few));
  CHECK_FALSE(agreeGiven(takesIntegers, levels, rounded, std::vector<int>(20, 8)));
  few[5] = 70;
  CHECK_FALSE(agreeGiven(takesIntegers, levels, rounded, few));
}

TEST_CASE("with no other roundings to be had, only values that differ set an array's scale") {
  const auto agreeByScale = [](const std::vector<float>& expected,
                               const std::vector<float>& actual) {
    FakeTrace first, port;
    first.launch("k", takesFloats, {{bytesOf(expected), 0}});
    port.launch("k", takesFloats, {{bytesOf(actual), 0}});
    return !compareMemory({first.trace(), defaultTolerance, {}, {}, true}, port.trace()).difference;
  };
  CHECK(agreeByScale({5, 1e-7f, 4}, {5.000001f, -1e-7f, 4.000001f}));
  CHECK_FALSE(agreeByScale({1e9f, 1e9f, 1e9f, 2.5f}, {1e9f, 1e9f, 1e9f, -500}));
}

TEST_CASE("each word of an arena has the type that was stored in it") {
  using enum hipwright::runtime::Stored;
  const int one = std::bit_cast<int>(1.5f);
  const auto agreeIn = [&](const std::vector<int>& actual) {
    // One side may know what the other does not.
    return !compare(
                FakeTrace().launch("k", takesIntegers,
                                   {{integers({one, one, 1}), 0, true, {bytes, integer, opaque}}}),
                FakeTrace().launch("k", takesIntegers,
                                   {{integers(actual), 0, true, {float32, integer, opaque}}}))
                .difference;
  };
  CHECK(agreeIn({one + 1, one, 2}));
  CHECK_FALSE(agreeIn({one, one + 1, 1}));
}

TEST_CASE("floats in memory compare by their own size") {
  CHECK_FALSE(agree<float>(takesFloats, {5e-9f, 1e-9f, 4e-9f}, {0, 0, 0}));
  CHECK_FALSE(agree<float>(takesFloats, {3e38f, 3e38f, 3e38f, 1}, {3e38f, 3e38f, 3e38f, 2}));
  CHECK(agree<float>(takesFloats, {NAN, 0}, {-NAN, -0.0f}));
  CHECK_FALSE(agree<float>(takesFloats, {1}, {NAN}));
  CHECK(agree<uint16_t>("_Z1kP6__half", {0x3c00}, {0x3c01}));
  CHECK_FALSE(agree<uint16_t>("_Z1kP6__half", {0x3c00}, {0x3c02}));
}

TEST_CASE("memory with no declared type is guessed at with care") {
  struct Item {
    int index;
    float weight;
  };
  CHECK(agree<Item>(takesAnything, {{7, 1.5f}}, {{7, 1.5000001f}}));
  CHECK_FALSE(agree<Item>(takesAnything, {{1000000, 1.5f}}, {{1000001, 1.5f}}));
  CHECK_FALSE(agree<Item>(takesAnything, {{-1, 1.5f}}, {{-2, 1.5f}}));
  CHECK(agree<float>(takesAnything, {3e20f, 1e25f}, {3.000001e20f, 1e25f}));
  CHECK_FALSE(agree<float>(takesAnything, {1.1f, 2.2f}, {9.9f, 2.2f}));
  CHECK(agree<double>(takesAnything, {0.1, 0.7, 1e-3}, {0.1, 0.7 + 1e-15, 1e-3}));

  std::vector<uint32_t> hashes(64);
  uint32_t state = 1;
  for (uint32_t& hash : hashes)
    hash = state = state * 1664525 + 1013904223;
  std::vector<uint32_t> changed = hashes;
  ++changed[0];
  CHECK_FALSE(agree(takesAnything, hashes, changed));
}

TEST_CASE("pointers in device memory may differ") {
  constexpr uint64_t here = uint64_t{1} << 40, there = uint64_t{3} << 40;
  FakeTrace expected, actual, null;
  expected.launch("k", takesAnything, {{bytesOf<uint64_t>({here + 4096})}}, here);
  actual.launch("k", takesAnything, {{bytesOf<uint64_t>({there + 4096})}}, there);
  null.launch("k", takesAnything, {{bytesOf<uint64_t>({0})}}, there);
  CHECK_FALSE(compare(expected, actual).difference);
  CHECK(compare(expected, null).difference);
}

TEST_CASE("the first launch and offset that part are named") {
  FakeTrace expected, actual;
  expected.launch("first", takesIntegers, {{integers({1, 2, 3}), 0}})
      .launch("second", takesIntegers, {{integers({4, 5, 6}), 0}})
      .launch("third", takesIntegers, {{integers({7, 8, 9}), 0}});
  actual.launch("first", takesIntegers, {{integers({1, 2, 3}), 0}})
      .launch("cub::sort", takesAnything, {{integers({0, 0, 0})}, {"scratch"}})
      .launch("second", takesIntegers, {{"scratch"}, {integers({4, -5, 0}), 0}})
      .launch("third", takesIntegers, {{integers({0, 0, 0}), 0}});

  const auto difference = compare(expected, actual).difference;
  REQUIRE(difference);
  CHECK(difference->kernel == "second");
  CHECK(difference->launch == 2);
  CHECK(difference->values.offset == 4);
  CHECK(difference->values.expected == "5");
  CHECK(difference->values.actual == "-5");
  CHECK(difference->values.differing == 2);
  CHECK(difference->values.total == 3);
}

TEST_CASE("a launch that one side lacks is a difference") {
  FakeTrace both, one;
  both.launch("first", takesIntegers, {}).launch("second", takesIntegers, {});
  one.launch("first", takesIntegers, {});
  CHECK(compare(both, one).difference->kernel == "second");
  CHECK(compare(one, both).difference->kernel == "second");
  CHECK_FALSE(compareMemory({both.trace(), defaultTolerance}, one.trace(), true).difference);
}

TEST_CASE("what the original leaves to the schedule is not held against a port") {
  FakeTrace forward, reverse, port, emptied;
  forward.launch("compact", takesIntegers, {{integers({1, 2, 3}), 0}});
  reverse.launch("compact", takesIntegers, {{integers({3, 2, 1}), 0}});
  port.launch("compact", takesIntegers, {{integers({2, 1, 3}), 0}});
  emptied.launch("compact", takesIntegers, {{integers({0, 0, 0}), 0, false}});

  CHECK(compare(forward, port).difference);
  CHECK_FALSE(compare(forward, port, &reverse).difference);
  CHECK(compare(forward, port, &reverse).gaps.size() == 1);
  CHECK(compare(forward, emptied, &reverse).difference);
}

TEST_CASE("memory that could not be compared is owned up to") {
  FakeTrace expected, resized, skipped;
  expected.launch("k", takesIntegers, {{integers({1}), 0}});
  resized.launch("k", takesIntegers, {{integers({1, 2}), 0}});
  skipped.launch("k", takesIntegers, {}).trace().report.launches[0].hasSnapshot = false;
  CHECK(compare(expected, expected).gaps.empty());
  CHECK(compare(expected, resized).gaps.size() == 1);
  CHECK(compare(expected, skipped).gaps.size() == 1);
  CHECK(compare(expected, skipped).launchesCompared == 0);
}

TEST_CASE("memory once seen to hold floats still does when they grow huge") {
  FakeTrace expected, actual;
  expected.launch("k", takesAnything, {{bytesOf<float>({1.5f})}})
      .launch("k", takesAnything, {{bytesOf<float>({3e37f})}});
  actual.launch("k", takesAnything, {{bytesOf<float>({1.5000001f})}})
      .launch("k", takesAnything, {{bytesOf<float>({3.000001e37f})}});
  CHECK_FALSE(compare(expected, actual).difference);
}

TEST_CASE("an array may move as far as it did after the same kernel's earlier launches") {
  const auto agrees = [](const std::string& secondKernel, float error) {
    const auto run = [&](FakeTrace& trace, float first, float second) {
      trace.launch("k", "_Z1kPf", {{bytesOf<float>({1 + first, 1.5F}), 0}})
          .launch(secondKernel, "_Z1" + secondKernel + "Pf",
                  {{bytesOf<float>({1.25F + second, 1.75F + second / 100}), 0}});
    };
    FakeTrace original, rounded, port;
    run(original, 0, 0);
    run(rounded, 1e-4F, 2e-7F);
    run(port, -1e-4F, error);
    return !compareMemory({original.trace(), {.relative = 1e-5}, {}, {&rounded.trace()}},
                          port.trace())
                .difference;
  };
  CHECK(agrees("k", 1e-4F));
  CHECK_FALSE(agrees("k", 1e-2F));
  CHECK_FALSE(agrees("m", 1e-4F));
}

TEST_CASE("launches of several host threads may come in any order, but each needs a partner") {
  const auto agrees = [](uint64_t secondThread, int first, int second) {
    FakeTrace original, port;
    original.launch("k", takesIntegers, {{bytesOf<int>({1, 1}), 0}})
        .launch("k", takesIntegers, {{bytesOf<int>({2, 2}), 0}});
    original.trace().report.launches.back().thread = secondThread;
    port.launch("k", takesIntegers, {{bytesOf<int>({first, first}), 0}})
        .launch("k", takesIntegers, {{bytesOf<int>({second, second}), 0}});
    return !compareMemory({original.trace(), defaultTolerance}, port.trace()).difference;
  };
  CHECK(agrees(1, 2, 1));
  CHECK(agrees(1, 1, 2));
  CHECK_FALSE(agrees(1, 1, 1));
  CHECK_FALSE(agrees(1, 2, 3));
  CHECK_FALSE(agrees(0, 2, 1));
}

TEST_CASE("a stopped run is not held to roundings that were stopped sooner") {
  FakeTrace first, rounded, port;
  first.launch("k", takesFloats, {{bytesOf<float>({1e-7f, 1, 2}), 0}});
  port.launch("k", takesFloats, {{bytesOf<float>({0, 1.0000001f, 2.0000002f}), 0}});
  const MemoryStandard standard = {first.trace(), defaultTolerance, {}, {&rounded.trace()}};
  CHECK_FALSE(compareMemory(standard, port.trace(), true).difference);
  CHECK(compareMemory(standard, port.trace(), false).difference);
}
