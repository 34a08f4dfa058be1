#include "verify/run/jobs/supervisor.h"

#include "core/system/interruption.h"
#include "verify/run/jobs/process_tree.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hipwright::verify {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
constexpr std::chrono::milliseconds checkInterval(100);

uint64_t bytesIn(const fs::path& folder) {
  uint64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code notAFile;
    if (const uint64_t size = entry->file_size(notAFile); !notAFile)
      total += size;
  }
  return total;
}

class Supervisor {
public:
  Supervisor(const Job& job, MemoryPool& pool)
      : job_(job), folderBytesAtStart_(folderBytes()), tree_(job), start_(Clock::now()) {
    if (job.limits.memoryBytes > 0)
      place_.emplace(pool);
  }

  JobResult run() {
    std::optional<Ending> limit;
    while (!limit && !readOutput(checkInterval).ended) {
      throwIfInterrupted();
      limit = limitPassed();
    }
    const auto [status, lifetime] = limit ? ProcessEnd() : tree_.waitForEnd();
    result_.seconds = std::max(0.0, (lifetime - waited_).count());
    tree_.kill();
    while (readOutput({}).gotBytes) {
    }
    if (!limit && wroteTooMuch(folderGrowth()))
      limit = Ending::outputLimit;

    result_.ending = limit.value_or(WIFSIGNALED(status) ? Ending::signalled : Ending::exited);
    result_.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return std::move(result_);
  }

private:
  struct Activity {
    bool gotBytes = false;
    bool ended = false;
  };

  Activity readOutput(std::chrono::milliseconds patience) {
    std::array<pollfd, 3> watched = {{{tree_.out().get(), POLLIN, 0},
                                      {tree_.err().get(), POLLIN, 0},
                                      {tree_.endNotice(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
    Activity activity{.ended = watched[2].revents != 0};
    if (watched[0].revents != 0)
      activity.gotBytes |= readStream(tree_.out(), result_.out, stdout);
    if (watched[1].revents != 0)
      activity.gotBytes |= readStream(tree_.err(), result_.err, stderr);
    return activity;
  }

  bool readStream(Descriptor& pipe, std::string& kept, std::FILE* ours) {
    std::array<char, 65536> buffer;
    const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
    if (count <= 0) {
      pipe.reset();
      return false;
    }
    printedBytes_ += count;
    if (job_.passThrough) {
      std::fwrite(buffer.data(), 1, count, ours);
      std::fflush(ours);
    } else {
      kept.append(buffer.data(), count);
    }
    return true;
  }

  std::optional<Ending> limitPassed() {
    if (wroteTooMuch(0))
      return Ending::outputLimit;
    const Clock::time_point now = Clock::now();
    if (now - lastCheck_ < checkInterval)
      return std::nullopt;
    if (isPaused_)
      waited_ += now - lastCheck_;
    lastCheck_ = now;

    const Limits& limits = job_.limits;
    if (limits.seconds > 0 && now - start_ - waited_ > Seconds(limits.seconds))
      return Ending::timeLimit;
    if (place_) {
      const uint64_t resident = tree_.residentBytes();
      if (resident > limits.memoryBytes)
        return Ending::memoryLimit;
      setPaused(place_->mustWait(resident));
    }
    if (now < nextWalk_)
      return std::nullopt;
    // A project's tree may be large, and its walks must stay a small part of the time.
    constexpr int pauseRatio = 20;
    const Clock::time_point walkStart = Clock::now();
    const uint64_t growth = folderGrowth();
    nextWalk_ = now + std::min<Clock::duration>(pauseRatio * (Clock::now() - walkStart),
                                                std::chrono::seconds(1));
    return wroteTooMuch(growth) ? std::optional(Ending::outputLimit) : std::nullopt;
  }

  void setPaused(bool mustWait) {
    // Paused again at each check, since a process may have been started meanwhile.
    if (mustWait)
      tree_.pause();
    else if (isPaused_)
      tree_.resume();
    isPaused_ = mustWait;
  }

  bool wroteTooMuch(uint64_t fileBytes) const {
    return job_.limits.outputBytes > 0 && printedBytes_ + fileBytes > job_.limits.outputBytes;
  }

  uint64_t folderBytes() const { return job_.folderIsScratch ? bytesIn(job_.folder) : 0; }
  uint64_t folderGrowth() const {
    return std::max(folderBytes(), folderBytesAtStart_) - folderBytesAtStart_;
  }

  const Job& job_;
  uint64_t folderBytesAtStart_;
  std::optional<MemoryPool::Member> place_;
  ProcessTree tree_;
  Clock::time_point start_;
  Clock::time_point lastCheck_ = start_;
  Clock::time_point nextWalk_ = start_;
  Seconds waited_{};
  bool isPaused_ = false;
  uint64_t printedBytes_ = 0;
  JobResult result_;
};

} // namespace

uint64_t usualMemoryLimit() {
  static const uint64_t mebibytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / mebibyte / 3;
  return std::max<uint64_t>(mebibytes, 4096) * mebibyte;
}

MemoryPool& usualMemoryPool() {
  static MemoryPool pool(usualMemoryLimit());
  return pool;
}

JobResult supervise(const Job& job, MemoryPool& pool) {
  throwIfInterrupted();
  return Supervisor(job, pool).run();
}

std::string describeEnding(const JobResult& result, const Limits& limits) {
  const auto mebibytes = [](uint64_t bytes) { return static_cast<double>(bytes) / mebibyte; };
  switch (result.ending) {
  case Ending::exited:
    return fmt::format("exited with status {}", result.status);
  case Ending::signalled:
    return fmt::format("died of signal {} ({})", result.status, strsignal(result.status));
  case Ending::timeLimit:
    return fmt::format("was killed at the time limit of {:g} s", limits.seconds);
  case Ending::memoryLimit:
    return fmt::format("was killed at the memory limit of {:g} MiB", mebibytes(limits.memoryBytes));
  case Ending::outputLimit:
    break;
  }
  return fmt::format("was killed at the output limit of {:g} MiB", mebibytes(limits.outputBytes));
}

} // namespace hipwright::verify
