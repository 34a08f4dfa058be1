#include "verify/run/jobs/process_tree.h"

#include "core/error.h"

#include <llvm/Support/Errno.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace hipwright::verify {
namespace {

using llvm::sys::RetryAfterSignal;

struct Process {
  pid_t id = 0;
  uint64_t residentPages = 0;
};

std::vector<Process> descendantsOf(pid_t ancestor) {
  std::multimap<pid_t, Process> children;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    std::string line;
    if (id == 0 || !std::getline(std::ifstream(entry->path() / "stat"), line, '\0'))
      continue;
    // proc(5) numbers the fields from 1. The second is a name, which may hold anything.
    constexpr size_t firstField = 3, parentField = 4, residentField = 24;
    std::istringstream afterName(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(afterName), {});
    if (fields.size() > residentField - firstField)
      children.emplace(std::stoi(fields[parentField - firstField]),
                       Process{id, std::stoull(fields[residentField - firstField])});
  }

  std::vector<Process> found = {{ancestor, 0}};
  for (size_t next = 0; next < found.size(); ++next)
    while (const auto child = children.extract(found[next].id))
      found.push_back(child.mapped());
  found.erase(found.begin());
  return found;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& overrides) {
  std::vector<std::string> entries = overrides;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(overrides, [&](const auto& added) { return added.starts_with(name); }))
      entries.emplace_back(text);
  }
  return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// Made ready before the fork: after it, other threads' locks stay locked, so nothing may allocate.
struct Start {
  const char* executable;
  const char* folder;
  char* const* arguments;
  char* const* environment;
  std::array<int, 3> streams;
  int failureNotice;
  int endNotice;
};

template <typename Value>
void send(int descriptor, Value value) {
  [[maybe_unused]] const ssize_t written = write(descriptor, &value, sizeof value);
}

template <typename Value>
std::optional<Value> receive(int descriptor) {
  Value value{};
  if (RetryAfterSignal(-1, read, descriptor, &value, sizeof value) != sizeof value)
    return std::nullopt;
  return value;
}

[[noreturn]] void failToStart(const Start& start) {
  send(start.failureNotice, errno);
  _exit(EXIT_FAILURE);
}

[[noreturn]] void becomeProgram(const Start& start) {
  const rlimit noCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  for (int stream = 0; stream < 3; ++stream)
    dup2(start.streams[stream], stream);
  if (chdir(start.folder) == 0)
    execve(start.executable, start.arguments, start.environment);
  failToStart(start);
}

/// The keeper never calls exec, so it would otherwise hold other jobs' pipes open.
void closeAllBut(int kept) {
  dup2(kept, 0);
  closefrom(1);
}

[[noreturn]] void becomeKeeper(const Start& start) {
  // With no controlling terminal, the program can read ours without being stopped for it.
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // If hipwright is killed outright, at least the process group goes with it.
  std::signal(SIGUSR1, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGUSR1);

  // Timed here, since hipwright itself may be busy when the program ends.
  const auto begun = std::chrono::steady_clock::now();
  const pid_t program = _Fork();
  if (program < 0)
    failToStart(start);
  if (program == 0)
    becomeProgram(start);
  closeAllBut(start.endNotice);
  int status = 0;
  for (pid_t ended = 0; ended >= 0;) {
    ended = RetryAfterSignal(-1, wait, &status);
    if (ended == program)
      send(0, ProcessEnd{status, std::chrono::steady_clock::now() - begun});
  }
  _exit(EXIT_SUCCESS);
}

} // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0)
    close(number_);
  number_ = number;
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw Error("cannot make a pipe: {}", llvm::sys::StrError());
  reader.reset(ends[0]);
  writer.reset(ends[1]);
}

ProcessTree::ProcessTree(const Job& job) {
  Descriptor input;
  if (!job.input.empty() || !job.passThrough) {
    input.reset(open(job.input.empty() ? "/dev/null" : job.input.c_str(), O_RDONLY | O_CLOEXEC));
    if (input.get() < 0)
      throw Error("cannot read '{}': {}", job.input.string(), llvm::sys::StrError());
  }

  Command arguments = job.arguments;
  std::vector<std::string> environment = environmentWith(job.environment);
  const std::vector<char*> argumentPointers = pointersTo(arguments);
  const std::vector<char*> environmentPointers = pointersTo(environment);
  Pipe failure;
  const Start start = {job.executable.c_str(),
                       job.folder.c_str(),
                       argumentPointers.data(),
                       environmentPointers.data(),
                       {std::max(input.get(), STDIN_FILENO), out_.writer.get(), err_.writer.get()},
                       failure.writer.get(),
                       ended_.writer.get()};
  keeper_ = fork();
  if (keeper_ == 0)
    becomeKeeper(start);
  if (keeper_ < 0)
    throw Error("cannot start a process: {}", llvm::sys::StrError());

  for (Pipe* pipe : {&out_, &err_, &ended_, &failure})
    pipe->writer.reset();
  if (const auto cause = receive<int>(failure.reader.get())) {
    kill();
    throw Error("cannot run '{}': {}", job.executable.string(), llvm::sys::StrError(*cause));
  }
}

ProcessEnd ProcessTree::waitForEnd() const {
  // No status comes if the program killed its whole process group, and the keeper with it.
  return receive<ProcessEnd>(endNotice()).value_or(ProcessEnd{W_EXITCODE(0, SIGKILL)});
}

uint64_t ProcessTree::residentBytes() const {
  uint64_t pages = 0;
  for (const Process& process : descendantsOf(keeper_))
    pages += process.residentPages;
  return pages * getpagesize();
}

void ProcessTree::signalAll(int signal) const {
  for (const Process& process : descendantsOf(keeper_))
    ::kill(process.id, signal);
}

void ProcessTree::pause() const {
  signalAll(SIGSTOP);
}
void ProcessTree::resume() const {
  signalAll(SIGCONT);
}

void ProcessTree::kill() {
  // The keeper ends when it has no child left. Until then, the dying may have started more.
  while (keeper_ > 0 && waitpid(keeper_, nullptr, WNOHANG) == 0) {
    signalAll(SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  keeper_ = 0;
}

} // namespace hipwright::verify
