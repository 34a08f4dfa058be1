#include "core/error.h"
#include "port/parse/workers.h"

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <csignal>
#include <set>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace hipwright;
using namespace std::chrono_literals;

namespace {

/// Each job's bytes, or how it failed.
std::vector<std::string> run(size_t count, const WorkerLimits& limits,
                             const std::function<std::string(size_t)>& job) {
  std::vector<std::string> outcomes(count);
  runInWorkers(count, limits, job, [&](size_t index, const JobOutcome& outcome) {
    outcomes[index] += outcome.bytes + outcome.failure;
  });
  return outcomes;
}

size_t distinct(const std::vector<std::string>& outcomes) {
  return std::set(outcomes.begin(), outcomes.end()).size();
}

void leak(size_t bytes) {
  static std::vector<char*> kept;
  kept.push_back(new char[bytes]);
}

} // namespace

TEST_CASE("a worker takes many jobs, until it has grown large") {
  CHECK(distinct(run(20, {2, 10s}, [](size_t) { return std::to_string(getpid()); })) == 2);
  const auto leaking = [](size_t) {
    leak(120 << 20);
    return std::to_string(getpid());
  };
  CHECK(distinct(run(6, {1, 10s}, leaking)) == 3);
}

TEST_CASE("a job is not blamed for what an earlier one did to its worker") {
  bool isPoisoned = false;
  const auto job = [&](size_t) {
    if (std::exchange(isPoisoned, true))
      std::abort();
    return "done";
  };
  CHECK(run(3, {1, 10s}, job) == std::vector<std::string>(3, "done"));
}

TEST_CASE("each job has its own time and memory") {
  const auto job = [](size_t index) {
    if (index == 4)
      leak(size_t{1} << 30);
    for (const clock_t start = clock(); index == 5 || clock() - start < CLOCKS_PER_SEC / 10;) {
    }
    return "done";
  };
  CHECK(run(7, {1, 300ms, 64 << 20}, job) ==
        std::vector<std::string>{"done", "done", "done", "done",
                                 "ran out of memory (its limit is 64 MB)",
                                 "ran past its limit of 0.3 s", "done"});
}

TEST_CASE("a helper works beside its job, and shares its limits and its fate") {
  const auto spin = [](clock_t ticks) {
    for (const clock_t start = clock(); clock() - start < ticks;) {
    }
  };
  const auto job = [&](size_t index) {
    const pid_t worker = getpid();
    const clock_t each = index == 3 ? CLOCKS_PER_SEC / 5 : 0;
    return runWithHelper([&] { spin(each); },
                         [&] {
                           if (index == 1)
                             std::abort();
                           if (index == 2)
                             leak(size_t{1} << 30);
                           spin(index == 4 ? 100 * CLOCKS_PER_SEC : each);
                           return std::string(1 << 20, getpid() == worker ? 'w' : 'h');
                         });
  };
  std::vector<std::string> outcomes = run(5, {1, 300ms, 64 << 20}, job);
  CHECK(std::ranges::count(std::exchange(outcomes[0], ""), 'h') == 1 << 20);
  CHECK(outcomes ==
        std::vector<std::string>{"", "crashed (Aborted)", "ran out of memory (its limit is 64 MB)",
                                 "ran past its limit of 0.3 s", "ran past its limit of 0.3 s"});
}

TEST_CASE("an interrupted worker ends the run, and no other is left behind") {
  const auto job = [](size_t index) {
    index == 1 ? raise(SIGTERM) : pause();
    return "";
  };
  CHECK_THROWS_AS(run(3, {3, 10s}, job), Error);
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("a job may give each of its steps the whole time limit") {
  const WorkerLimits limits{1, 300ms, 0};
  const auto job = [&](size_t renews) {
    for (int step = 0; step < 4; ++step) {
      if (renews)
        renewTimeLimit(limits);
      for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 10;) {
      }
    }
    return "done";
  };
  CHECK(run(2, limits, job) == std::vector<std::string>{"ran past its limit of 0.3 s", "done"});
}
