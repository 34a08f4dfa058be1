#include "port/plan/parsed_facts.h"

#include <catch2/catch_test_macros.hpp>

using namespace hipwright;

TEST_CASE("units that find the same in a header hold it once") {
  const NameUse inHeader{{0, 10}, Owner::cuda, "cudaFree"};
  const NameUse later{{0, 30}, Owner::cuda, "cudaMalloc"};
  const NameUse usersOwn{{0, 10}, Owner::userScoped};
  FactPool pool;
  ParsedFacts first, second, third;
  pool.share({.names = {inHeader, {{1, 5}}, later, inHeader}, .enteredFiles = {1, 0, 0}}, first);
  pool.share({.names = {later, inHeader}, .enteredFiles = {0, 2}, .missedHeader = true}, second);
  pool.share({.names = {usersOwn, later}, .enteredFiles = {0}}, third);

  REQUIRE(first.parts.size() == 2);
  REQUIRE(second.parts.size() == 2);
  REQUIRE(third.parts.size() == 1);
  CHECK(first.parts[0] == second.parts[0]);
  CHECK(first.parts[0]->names == std::vector{inHeader, later});
  CHECK(third.parts[0]->names == std::vector{usersOwn, later});
  CHECK(first.parts[1]->enteredFiles == std::vector<FileId>{1});
  CHECK(second.parts[1]->enteredFiles == std::vector<FileId>{2});
  CHECK(!first.missedHeader);
  CHECK(second.missedHeader);
}
