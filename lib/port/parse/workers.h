// Runs jobs in child processes, so that a crash or a hang costs one job and nothing else. A worker
// takes one job after another, and is replaced when it dies or has grown large.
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
  /// For each job.
  std::chrono::milliseconds processorTime;
  /// In bytes, beyond what a worker starts with.
  size_t memory = 0;
};

/// Calls `job` with each index below `count` in a child, and `onOutcome` here as each one ends.
/// Throws Error if a worker is interrupted, or none can be started. None outlives the call.
void runInWorkers(size_t count, const WorkerLimits& limits,
                  const std::function<std::string(size_t)>& job,
                  const std::function<void(size_t, JobOutcome)>& onOutcome);

/// For use within a job, between steps that each deserve the whole limit.
void renewTimeLimit(const WorkerLimits& limits);

/// For use within a job: calls `own` here and `helpers` in a child at once, and returns the child's
/// result. The child's processor time counts as the job's, and if it dies, the worker dies alike.
std::string runWithHelper(const std::function<void()>& own,
                          const std::function<std::string()>& helpers);

} // namespace hipwright
