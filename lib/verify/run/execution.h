// One run of a built program, and everything that it left to compare.
#pragma once

#include "verify/build/builder.h"
#include "verify/compare/memory/memory_comparison.h"
#include "verify/gpu/probe.h"

namespace hipwright::verify {

/// How a run on the CPU differs from the first.
enum class Variation {
  none,
  /// All that is free is otherwise: lanes run in reverse, fresh memory holds rubbish, and streams
  /// do their work late.
  adverse,
  reversed,    ///< Only the lanes' order.
  repeated,    ///< Nothing.
  environment, ///< The clock, the addresses, and what the device says of itself.
  rounded,     ///< It is of another build, with other roundings.
};

struct Execution {
  JobResult process;
  fs::path folder;                    ///< Where its output files are.
  MemoryTrace memory;                 ///< On the CPU.
  std::optional<gpu::ProbeLog> probe; ///< On a GPU.
  /// The files that it made or changed, sorted and relative to `folder`. In the name of one that
  /// it wrote above its own folder, "(parent)" stands for "..".
  std::vector<fs::path> written;
  bool listsWritten = false; ///< A recording does not.
  Variation variation = Variation::none;

  /// Whether it came to its own end, whatever its exit status.
  bool finished() const {
    return process.ending == Ending::exited && !memory.report.fault &&
           (!probe || probe->fault.empty());
  }
  uint64_t launches() const { return probe ? probe->launches() : memory.report.launchCount; }
};

/// One side of a program, built for a target.
struct Runnable {
  const Program& program;
  const Target& target;
  const Build& build;
};

/// Runs an executor's program, with `environment` added to its own. Everything is written below
/// `scratch`. The result's `memory` is left empty.
Execution executeOnCpu(const Runnable& runnable, std::vector<std::string> environment,
                       const fs::path& scratch);

inline fs::path probeLogIn(const fs::path& scratch) {
  return scratch / "launches";
}

Execution executeOnGpu(const Runnable& runnable, const Kits& kits, gpu::ProbeMode mode,
                       const fs::path& scratch);

/// The job that runs the build as the program's settings ask, less its folder.
Job jobFor(const Runnable& runnable);

/// Where to run: a new copy of the program's folder in `scratch`, or the folder of its own build.
fs::path workFolderFor(const Runnable& runnable, const fs::path& scratch);

/// What a job needs to run on the target's GPU, and to be watched there. The probe is put in
/// `probeFolder`, which must outlive the job.
std::vector<std::string> gpuEnvironment(const Target& target, const Kits& kits, gpu::ProbeMode mode,
                                        const fs::path& log, const fs::path& probeFolder);

void replaceAll(std::string& text, const std::string& from, const std::string& to);

} // namespace hipwright::verify
