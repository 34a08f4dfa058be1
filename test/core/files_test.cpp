#include "core/error.h"
#include "core/files.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;

TEST_CASE("a write makes folders, keeps every byte and leaves no other file") {
  const TemporaryFolder folder;
  const std::string bytes("a\0\r\n\xff", 5);
  writeFile(folder / "a/b/c", bytes);
  CHECK(readFile(folder / "a/b/c") == bytes);
  CHECK(std::distance(fs::directory_iterator(folder / "a/b"), {}) == 1);
}

TEST_CASE("a replaced file keeps its mode") {
  const TemporaryFolder folder;
  writeFile(folder / "script", "old", fs::perms(0750));
  writeFile(folder / "script", "new");
  CHECK(fs::status(folder / "script").permissions() == fs::perms(0750));
}

TEST_CASE("a failed write leaves what was there") {
  const TemporaryFolder folder;
  writeFile(folder / "taken/kept", "old");
  CHECK_THROWS_AS(writeFile(folder / "taken", "new"), Error);
  CHECK(readFile(folder / "taken/kept") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("containment goes by whole names") {
  CHECK(isWithin("/a/b/c", "/a/b"));
  CHECK(isWithin("/a/b", "/a/b"));
  CHECK_FALSE(isWithin("/a/bc", "/a/b"));
  CHECK_FALSE(isWithin("/a", "/a/b"));
}
