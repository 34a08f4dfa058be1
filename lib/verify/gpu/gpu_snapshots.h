// Device memory after each of a program's own launches on a GPU, in the form that the executor's
// has.
//
// Beside the probe's log, LOG.kernels lists the kernels to watch, each with a mask of the
// parameters that are pointers. The probe puts samples of every allocation in LOG.snapshots, and
// their places in one line of the log for each launch.
#pragma once

#include "verify/compare/memory/memory_comparison.h"
#include "verify/gpu/probe.h"

namespace hipwright::gpu {

/// Prepares a run in ProbeMode::memory. Returns false if `earlier` launched nothing to watch.
bool askForSnapshots(const ProbeLog& earlier, const fs::path& log);

/// `counts` are of the same run.
verify::MemoryTrace readSnapshots(const fs::path& log, const ProbeLog& counts);

} // namespace hipwright::gpu
