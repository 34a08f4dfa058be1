// Writes the report that run_report.h reads. docs/internals/executor.md gives the format. But for
// faults, the caller holds the runtime's lock.
#pragma once

#include "executor/runtime/checks/faults.h"
#include "executor/runtime/checks/snapshots.h"
#include "executor/runtime/launch.h"

#include <memory>

namespace hipwright::runtime {

/// The name of each launch that setWorkUnpaired() covers.
inline constexpr char unpairedKernel[] = "hipwright::unpaired";

/// A launch or a library call, as it was submitted. It is named by that, since streams may run
/// their work in another order, and a graph runs its own many times.
class Submission {
public:
  Submission(const char* name, bool fromLibrary);

private:
  friend class RunningLaunch;

  const char* name_;
  uint64_t order_; ///< Among the program's own, from 1; 0 for a kernel of CUB or Thrust.
  uint64_t thread_;
  std::shared_ptr<uint64_t> runs_ = std::make_shared<uint64_t>(0);
};

/// Lasts while one runs.
class RunningLaunch {
public:
  RunningLaunch(const Submission& submission, const LaunchShape& shape, ParameterWords parameters);
  ~RunningLaunch();
  RunningLaunch(const RunningLaunch&) = delete;
  RunningLaunch& operator=(const RunningLaunch&) = delete;

  static RunningLaunch* current();

  /// Counts from 1, in the order in which they run.
  uint64_t number() const { return number_; }
  const char* name() const { return submission_.name_; }
  bool takesSnapshot() const;

  void noteClockRead() { readsClock_ = true; }
  /// A slow launch may not end within the time limit, so its first blocks are reported by
  /// themselves.
  void noteBlocksDone(uint64_t blocks) const;
  void finish(std::span<const Piece> pieces) const;
  void finishAsRepeatOf(uint64_t launch) const;

private:
  void write(const char* type, const std::string& members) const;

  const Submission& submission_;
  const LaunchShape shape_;
  const ParameterWords parameters_;
  const uint64_t number_;
  const uint64_t replay_;
  const uint64_t nth_; ///< Of its kernel.
  const bool isListed_;
  const double startSeconds_;
  bool readsClock_ = false;
};

void reportKernel(const Kernel& kernel);
/// The host is about to see what CUB or Thrust left in these bytes.
void reportLibraryResult(const Allocation& allocation, uint64_t offset, uint64_t size);

/// Names the launch in progress, if there is one. With no report file, it tells standard error.
void reportFault(FaultKind kind, bool stops, const std::string& message, const void* code);

} // namespace hipwright::runtime
