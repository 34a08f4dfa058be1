#include "core/system/held_bytes.h"
#include "core/system/parallel.h"

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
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
