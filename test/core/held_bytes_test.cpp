#include "core/system/held_bytes.h"
#include "core/system/parallel.h"

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <sys/resource.h>
#include <vector>

using namespace hipwright;

TEST_CASE("lasting bytes past the budget go to a file, and read the same") {
  const auto bytesOf = [](size_t index) {
    return std::string((1 << 20) + index, static_cast<char>('a' + index % 26));
  };
  std::vector<HeldBytes> held(100);
  inParallel(held.size(), 2,
             [&](size_t index) { held[index] = HeldBytes::lasting(bytesOf(index)); });
  CHECK(!held.front().isInScratchFile());
  CHECK(held.back().isInScratchFile());

  // A view that was taken before its pages were given back still holds.
  std::vector<std::string_view> views(held.begin(), held.end());
  for (size_t index = 0; index < views.size(); ++index) {
    CHECK((views[index] == bytesOf(index)));
    CHECK(*views[index].end() == '\0');
  }
  held.clear();
  CHECK(!HeldBytes::lasting(bytesOf(0)).isInScratchFile());
}

TEST_CASE("bytes that are used in turn, and do not fit together, are not fetched at each use") {
  const HeldBytes text = HeldBytes::lasting(std::string(25 << 20, 't'));
  const HeldBytes tokens = HeldBytes::lasting(std::string(25 << 20, 'k'));
  REQUIRE((text.isInScratchFile() && tokens.isInScratchFile()));
  const auto pageFaults = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
  };
  const long before = pageFaults();
  int matches = 0;
  for (size_t at = 0; at < 10000; ++at)
    matches += text.view()[at] == 't' && tokens.view()[at] == 'k';
  CHECK(matches == 10000);
  CHECK(pageFaults() - before < 1000);
}
