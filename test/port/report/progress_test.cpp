#include "core/files.h"
#include "port/report/progress.h"

#include <catch2/catch_test_macros.hpp>

using namespace std::chrono_literals;
using hipwright::timeLeft;

TEST_CASE("the time left follows the pace so far, once there is one") {
  CHECK(timeLeft(2s, 10, 1000).empty());
  CHECK(timeLeft(60s, 0, 1000).empty());
  CHECK(timeLeft(60s, 10, 0).empty());
  CHECK(timeLeft(10s, 20, 42) == ", about 30 s left");
  CHECK(timeLeft(60s, 10, 100) == ", about 10 min left");
}

TEST_CASE("a log gets plain lines of progress, and none from short work") {
  const hipwright::TemporaryFolder folder;
  std::FILE* log = std::fopen((folder / "log").c_str(), "w");
  REQUIRE(log);
  hipwright::ProgressLine(log, 24h).show(1, 3, "early.cu");
  hipwright::ProgressLine(log, 0s).show(2, 3, "late.cu");
  std::fclose(log);
  CHECK(hipwright::readFile(folder / "log") == "hipwright: [2/3] late.cu\n");
}
