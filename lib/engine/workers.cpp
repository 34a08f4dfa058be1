#include "engine/workers.h"

#include "core/error.h"

#include <llvm/Support/raw_ostream.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace hipwright {
namespace {

struct Worker {
  size_t index;
  pid_t process;
  int pipe;
  std::string bytes;
};

[[noreturn]] void work(int pipe, const WorkerLimits& limits,
                       const std::function<std::string()>& job) noexcept {
  const auto seconds = static_cast<rlim_t>(limits.processorTime.count());
  const rlimit time{seconds, seconds + 1};
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &noCore);
  // A job blocked on a pipe or a device uses no processor time.
  alarm(10 * seconds);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGXCPU, SIGALRM})
    std::signal(signal, SIG_DFL);
  // What Clang says as it dies is no use to the user, who gets a finding instead.
  const int nothing = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(nothing, stream);

  llvm::raw_fd_ostream out(pipe, false, true);
  out << job();
  _exit(out.has_error() ? 1 : 0);
}

Worker start(size_t index, const WorkerLimits& limits, const std::function<std::string()>& job) {
  std::array<int, 2> ends{};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process < 0)
    throw Error("cannot start a worker process: {}", std::strerror(errno));
  if (process == 0) {
    close(ends[0]);
    work(ends[1], limits, job);
  }
  close(ends[1]);
  return {index, process, ends[0], ""};
}

/// False at the end of the worker's output.
bool readSome(Worker& worker) {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(worker.pipe, block.data(), block.size());
  if (count > 0)
    worker.bytes.append(block.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

JobOutcome finish(Worker& worker, const WorkerLimits& limits) {
  close(worker.pipe);
  int status = 0;
  while (waitpid(worker.process, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status))
    return {std::move(worker.bytes), WEXITSTATUS(status) == 0 ? "" : "gave up"};
  if (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM)
    return {"", fmt::format("ran past its limit of {} s", limits.processorTime.count())};
  return {"", fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
}

} // namespace

void runInWorkers(size_t count, const WorkerLimits& limits,
                  const std::function<std::string(size_t)>& job,
                  const std::function<void(size_t, JobOutcome)>& onOutcome) {
  std::vector<Worker> workers;
  for (size_t next = 0; next < count || !workers.empty();) {
    for (; next < count && workers.size() < limits.workers; ++next)
      workers.push_back(start(next, limits, [&] { return job(next); }));

    std::vector<pollfd> pipes;
    pipes.reserve(workers.size());
    for (const Worker& worker : workers)
      pipes.push_back({worker.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), -1);
    for (size_t at = workers.size(); at-- > 0;) {
      if (pipes[at].revents == 0 || readSome(workers[at]))
        continue;
      onOutcome(workers[at].index, finish(workers[at], limits));
      workers.erase(workers.begin() + static_cast<long>(at));
    }
  }
}

} // namespace hipwright
