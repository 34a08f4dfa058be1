// Runs jobs in child processes, so that a crash or a hang costs one job and nothing else.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace hipwright {

struct JobOutcome {
  std::string bytes;
  /// Empty if the job finished; otherwise how it ended: "crashed (Segmentation fault)".
  std::string failure;
};

struct WorkerLimits {
  unsigned workers = 1;
  std::chrono::seconds processorTime;
};

/// Calls `job` with each index below `count` in a child, and `onOutcome` here as each one ends.
void runInWorkers(size_t count, const WorkerLimits& limits,
                  const std::function<std::string(size_t)>& job,
                  const std::function<void(size_t, JobOutcome)>& onOutcome);

} // namespace hipwright
