// One run of a built program, and everything that it left to compare.
#pragma once

#include "verify/memory_comparison.h"
#include "verify/program.h"

namespace hipwright::verify {

struct Execution {
  JobResult process;
  fs::path folder; ///< Where it ran, and so where its output files are.
  MemoryTrace memory;

  /// Whether it came to its own end, whatever its exit status.
  bool finished() const { return process.ending == Ending::Exited && !memory.report.fault; }
};

/// Runs an executor's program on one host thread, so that a second run does exactly the same.
/// Everything is written below `scratch`.
Execution executeOnCpu(const Program& program, const fs::path& executable,
                       executor::LaneOrder order, const fs::path& scratch);

/// The job that runs `executable` as the program's settings ask, less its folder and environment.
Job jobFor(const Program& program, const fs::path& executable);

} // namespace hipwright::verify
