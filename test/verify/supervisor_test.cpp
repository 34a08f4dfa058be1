#include "verify/run/jobs/supervisor.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <csignal>
#include <future>

using namespace hipwright;
using namespace hipwright::verify;

namespace {

struct Shell {
  TemporaryFolder folder;

  JobResult run(const std::string& script, const Limits& limits = {},
                MemoryPool& pool = usualMemoryPool()) const {
    return supervise({.executable = "/bin/sh",
                      .arguments = {"sh", "-c", script},
                      .environment = {"HOME=elsewhere"},
                      .folder = folder.path(),
                      .limits = limits},
                     pool);
  }

  bool isAlive(const char* idFile) const {
    return kill(std::stoi(readFile(folder / idFile)), 0) == 0;
  }
};

/// Leaves behind an orphan in a session of its own, which holds standard output open.
const std::string startDaemon = "(setsid sleep 600 & echo $! > daemon); ";

} // namespace

TEST_CASE("a supervised program's streams and ending are kept") {
  const Shell shell;
  const JobResult result = shell.run("echo $HOME; cat; echo trouble >&2; exit 7");
  CHECK(result.ending == Ending::exited);
  CHECK(result.status == 7);
  CHECK(result.out == "elsewhere\n");
  CHECK(result.err == "trouble\n");
  CHECK(shell.run("head -c 1000000 /dev/zero").out.size() == 1000000);

  const JobResult crashed = shell.run("kill -SEGV $$");
  CHECK(crashed.ending == Ending::signalled);
  CHECK(crashed.status == SIGSEGV);
}

TEST_CASE("a supervised program reads its input file") {
  const TemporaryFolder folder;
  writeFile(folder / "in", "some input");
  const Job job{.executable = "/bin/cat",
                .arguments = {"cat"},
                .folder = folder.path(),
                .input = folder / "in"};
  CHECK(supervise(job).out == "some input");
}

TEST_CASE("a program that cannot start is an error") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(
      supervise(
          {.executable = folder / "absent", .arguments = {"absent"}, .folder = folder.path()}),
      Catch::Matchers::ContainsSubstring("No such file"));
}

TEST_CASE("the time limit kills the whole process tree") {
  const Shell shell;
  const JobResult result =
      shell.run(startDaemon + "sleep 600 & echo $! > child; wait", {.seconds = 3});
  CHECK(result.ending == Ending::timeLimit);
  CHECK_FALSE(shell.isAlive("child"));
  CHECK_FALSE(shell.isAlive("daemon"));
}

TEST_CASE("nothing outlives a program that ends by itself") {
  const Shell shell;
  CHECK(shell.run(startDaemon + "exit 0").ending == Ending::exited);
  CHECK_FALSE(shell.isAlive("daemon"));
}

TEST_CASE("the memory limit counts a program's children") {
  // With no line feed in its input, tail holds all of it.
  const std::string script = "(head -c 100000000 /dev/zero; sleep 600) | tail -n 1";
  CHECK(Shell().run(script, {.memoryBytes = 50 * mebibyte}).ending == Ending::memoryLimit);
}

TEST_CASE("younger runs wait while they hold more than the allowance together") {
  MemoryPool pool(100);
  std::optional<MemoryPool::Member> oldest(std::in_place, pool);
  MemoryPool::Member second(pool), third(pool);
  CHECK_FALSE(oldest->mustWait(1000));
  CHECK_FALSE(second.mustWait(60));
  CHECK_FALSE(third.mustWait(40));
  CHECK(third.mustWait(41));
  CHECK(second.mustWait(60));
  CHECK_FALSE(oldest->mustWait(2000));
  oldest.reset();
  CHECK_FALSE(second.mustWait(1000));
  CHECK_FALSE(third.mustWait(41));
}

TEST_CASE("a run that waits for memory goes on afterwards, with its time left") {
  MemoryPool pool(20 * mebibyte);
  const Shell shell;
  const Limits limits{.seconds = 8};
  std::future<JobResult> younger;
  {
    const MemoryPool::Member older(pool);
    younger = std::async(std::launch::async, [&] {
      return shell.run("(head -c 40000000 /dev/zero; sleep 3) | tail -n 1 > /dev/null; echo done",
                       limits, pool);
    });
    CHECK(younger.wait_for(std::chrono::duration<double>(limits.seconds + 1)) ==
          std::future_status::timeout);
  }
  const JobResult result = younger.get();
  CHECK(result.ending == Ending::exited);
  CHECK(result.out == "done\n");
}

TEST_CASE("the output limit counts both streams and new files") {
  const Limits limits{.outputBytes = mebibyte};
  const JobResult flood = Shell().run("yes", limits);
  CHECK(flood.ending == Ending::outputLimit);
  CHECK(flood.out.size() < 2 * mebibyte);
  CHECK(describeEnding(flood, limits) == "was killed at the output limit of 1 MiB");
  CHECK(Shell().run("yes >&2", limits).ending == Ending::outputLimit);
  CHECK(Shell().run("head -c 2000000 /dev/zero > big; sleep 600", limits).ending ==
        Ending::outputLimit);

  const Shell withData;
  writeFile(withData.folder / "data", std::string(2 * mebibyte, 'x'));
  CHECK(withData.run("true", limits).ending == Ending::exited);
}
