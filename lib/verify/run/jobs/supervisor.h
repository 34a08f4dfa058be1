// Runs a program that may run away. However it ends, every process that it started ends too.
#pragma once

#include "core/system/process.h"
#include "verify/run/jobs/memory_pool.h"

#include <cstdint>

namespace hipwright::verify {

inline constexpr uint64_t mebibyte = uint64_t{1} << 20;

/// A third of the machine's, and at least 4 GiB.
uint64_t usualMemoryLimit();
/// Its allowance is the usual limit.
MemoryPool& usualMemoryPool();

/// Zero means no limit.
struct Limits {
  double seconds = 60;                       ///< By the clock, less waits for memory.
  uint64_t memoryBytes = usualMemoryLimit(); ///< Resident, in all its processes together.
  uint64_t outputBytes = 64 * mebibyte;      ///< Both streams, and the growth of a scratch folder.

  bool operator==(const Limits&) const = default;
};

struct Job {
  fs::path executable;
  Command arguments;                    ///< The program's name for itself comes first.
  std::vector<std::string> environment; ///< NAME=VALUE, over this process's own.
  fs::path folder;
  bool folderIsScratch = true;
  fs::path input; ///< With none, standard input is empty, or ours if `passThrough`.
  /// Sends the output on to our own streams instead of keeping it.
  bool passThrough = false;
  Limits limits;
};

enum class Ending { exited, signalled, timeLimit, memoryLimit, outputLimit };

struct JobResult {
  Ending ending = Ending::exited;
  int status = 0; ///< The exit status, or the signal.
  std::string out;
  std::string err;
  double seconds = 0; ///< By the clock, less waits for memory.
};

/// Safe to call concurrently; jobs that have a memory limit then share `pool`. Throws Error if the
/// program cannot start, or on an interruption.
JobResult supervise(const Job& job, MemoryPool& pool = usualMemoryPool());

/// "exited with status 3", "was killed at the time limit of 60 s"
std::string describeEnding(const JobResult& result, const Limits& limits);

} // namespace hipwright::verify
