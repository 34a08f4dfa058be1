#include "port/parse/workers.h"

#include "core/error.h"

#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <list>
#include <malloc.h>
#include <optional>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace hipwright {
namespace {

using Job = std::function<std::string(size_t)>;

/// A worker keeps the memory that it frees, for the next job, up to this much.
constexpr size_t keptMemory = 192 << 20;
constexpr int exitOutOfMemory = 3;

struct ReplyHeader {
  size_t size = 0;
  size_t isLast = 0;
};

/// Moves all `size` bytes with `move`, which is as send() or recv().
template <typename Byte, typename Move>
bool moveAll(int socket, Byte* data, size_t size, Move move) {
  while (size > 0) {
    const ssize_t count = move(socket, data, size, MSG_NOSIGNAL);
    if (count == 0 || (count < 0 && errno != EINTR))
      return false;
    data += std::max<ssize_t>(count, 0);
    size -= std::max<ssize_t>(count, 0);
  }
  return true;
}

bool sendAll(int socket, const void* data, size_t size) {
  return moveAll(socket, static_cast<const char*>(data), size, send);
}

bool receiveAll(int socket, void* data, size_t size) {
  return moveAll(socket, static_cast<char*>(data), size, recv);
}

/// The process's writable memory, in bytes.
size_t dataSize() {
  std::array<size_t, 6> pages{};
  std::ifstream sizes("/proc/self/statm");
  for (size_t& field : pages)
    sizes >> field;
  return pages.back() * getpagesize();
}

void setTimer(int timer, std::chrono::microseconds time) {
  const itimerval once{{}, {time.count() / std::micro::den, time.count() % std::micro::den}};
  setitimer(timer, &once, nullptr);
}

std::chrono::microseconds lengthOf(timeval time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

/// Zero if the job has no limit.
std::chrono::microseconds processorTimeLeft() {
  itimerval timer{};
  getitimer(ITIMER_PROF, &timer);
  return lengthOf(timer.it_value);
}

void chargeJob(const rusage& usage) {
  const auto left = processorTimeLeft();
  const auto used = lengthOf(usage.ru_utime) + lengthOf(usage.ru_stime);
  if (left > used)
    setTimer(ITIMER_PROF, left - used);
  else if (left.count() > 0)
    raise(SIGPROF);
}

void limitMemory(size_t bytes) {
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur = std::min<rlim_t>(data.rlim_cur, bytes);
  setrlimit(RLIMIT_DATA, &data);
  std::set_new_handler([] { _exit(exitOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(exitOutOfMemory); });
  // Handing memory back after each job, and faulting it in again, costs a tenth of a parse.
  mallopt(M_TRIM_THRESHOLD, keptMemory);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

void detach(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGPROF, SIGALRM})
    std::signal(signal, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, SIG_DFL) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  // A limit on file sizes may cost the cache an entry, but not the job.
  std::signal(SIGXFSZ, SIG_IGN);
  // What Clang says as it dies is no use to the user, who gets a finding instead.
  const int nothing = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(nothing, stream);
}

[[noreturn]] void serve(int socket, const WorkerLimits& limits, const Job& job) noexcept {
  const size_t inherited = dataSize();
  if (limits.memory && inherited)
    limitMemory(inherited + limits.memory);
  for (size_t index = 0; receiveAll(socket, &index, sizeof index);) {
    renewTimeLimit(limits);
    const std::string bytes = job(index);
    setTimer(ITIMER_PROF, {});
    setTimer(ITIMER_REAL, {});
    const ReplyHeader header{bytes.size(), dataSize() > inherited + keptMemory};
    if (!sendAll(socket, &header, sizeof header) || !sendAll(socket, bytes.data(), bytes.size()))
      break;
  }
  _exit(0);
}

[[noreturn]] void help(int socket, const std::function<std::string()>& work) noexcept {
  const std::string bytes = work();
  const ReplyHeader header{bytes.size()};
  sendAll(socket, &header, sizeof header);
  sendAll(socket, bytes.data(), bytes.size());
  _exit(0);
}

std::optional<std::string> receiveReply(int socket, ReplyHeader& header) {
  if (!receiveAll(socket, &header, sizeof header))
    return std::nullopt;
  std::string bytes(header.size, '\0');
  return receiveAll(socket, bytes.data(), bytes.size()) ? std::optional(std::move(bytes))
                                                        : std::nullopt;
}

class Worker {
public:
  Worker(const WorkerLimits& limits, const Job& job) : limits_(limits) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Error("cannot start a worker process: {}", std::strerror(errno));
    process_ = fork();
    if (process_ == 0) {
      close(ends[0]);
      detach(parent);
      serve(ends[1], limits, job);
    }
    const int cause = errno;
    close(ends[1]);
    socket_ = ends[0];
    if (process_ < 0) {
      close(socket_);
      throw Error("cannot start a worker process: {}", std::strerror(cause));
    }
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    dismiss();
    if (process_ > 0)
      wait();
    close(socket_);
  }

  int socket() const { return socket_; }
  size_t job() const { return job_; }
  bool isOnFirstJob() const { return jobsGiven_ == 1; }
  bool isSpent() const { return isSpent_; }
  bool hasCrashed() const { return hasCrashed_; }

  void give(size_t index) {
    job_ = index;
    ++jobsGiven_;
    // If the worker has died, collect() finds that out.
    sendAll(socket_, &index, sizeof index);
  }

  /// Lets it end while the others work on.
  void dismiss() const {
    if (process_ > 0)
      kill(process_, SIGKILL);
  }

  JobOutcome collect() {
    ReplyHeader header;
    if (std::optional<std::string> bytes = receiveReply(socket_, header)) {
      isSpent_ = header.isLast;
      return {std::move(*bytes), ""};
    }
    isSpent_ = true;
    return {"", describe(wait())};
  }

private:
  int wait() {
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status;
  }

  std::string describe(int status) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == exitOutOfMemory)
      return fmt::format("ran out of memory (its limit is {} MB)", limits_.memory >> 20);
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
      throw Error("interrupted");
    if (signal == SIGPROF || signal == SIGALRM)
      return fmt::format("ran past its limit of {:g} s",
                         std::chrono::duration<double>(limits_.processorTime).count());
    hasCrashed_ = true;
    return signal ? fmt::format("crashed ({})", strsignal(signal)) : "gave up";
  }

  const WorkerLimits& limits_;
  pid_t process_ = 0;
  int socket_ = -1;
  size_t job_ = 0;
  size_t jobsGiven_ = 0;
  bool isSpent_ = false;
  bool hasCrashed_ = false;
};

} // namespace

void runInWorkers(size_t count, const WorkerLimits& limits, const Job& job,
                  const std::function<void(size_t, JobOutcome)>& onOutcome) {
  std::list<Worker> workers;
  std::list<Worker> dismissed;
  for (size_t next = 0; next < count || !workers.empty();) {
    for (; next < count && workers.size() < std::max(limits.workers, 1U); ++next)
      workers.emplace_back(limits, job).give(next);

    std::vector<pollfd> sockets;
    sockets.reserve(workers.size());
    for (const Worker& worker : workers)
      sockets.push_back({worker.socket(), POLLIN, 0});
    poll(sockets.data(), sockets.size(), -1);

    auto following = workers.begin();
    for (const pollfd& socket : sockets) {
      const auto worker = following++;
      if (socket.revents == 0)
        continue;
      const size_t index = worker->job();
      JobOutcome outcome = worker->collect();
      // An earlier job may be to blame, and no outcome may depend on which worker it fell to.
      if (worker->hasCrashed() && !worker->isOnFirstJob()) {
        workers.erase(worker);
        workers.emplace_front(limits, job).give(index);
        continue;
      }
      if (next == count) {
        worker->dismiss();
        dismissed.splice(dismissed.end(), workers, worker);
      } else if (worker->isSpent()) {
        workers.erase(worker);
      } else {
        worker->give(next++);
      }
      onOutcome(index, std::move(outcome));
    }
  }
}

void renewTimeLimit(const WorkerLimits& limits) {
  setTimer(ITIMER_PROF, limits.processorTime);
  // A job that waits for something uses no processor time.
  setTimer(ITIMER_REAL, 20 * limits.processorTime);
}

std::string runWithHelper(const std::function<void()>& own,
                          const std::function<std::string()>& helpers) {
  std::array<int, 2> ends{-1, -1};
  const pid_t worker = getpid();
  const std::chrono::microseconds timeLeft = processorTimeLeft();
  const pid_t helper =
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
  if (helper == 0) {
    detach(worker);
    setTimer(ITIMER_PROF, timeLeft);
    help(ends[1], helpers);
  }
  close(ends[1]);
  own();
  ReplyHeader header;
  std::optional<std::string> reply = helper < 0 ? helpers() : receiveReply(ends[0], header);
  close(ends[0]);

  int status = 0;
  rusage usage{};
  while (helper > 0 && wait4(helper, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  if (!reply) {
    if (WIFSIGNALED(status))
      raise(WTERMSIG(status));
    _exit(WEXITSTATUS(status));
  }
  chargeJob(usage);
  return std::move(*reply);
}

} // namespace hipwright
