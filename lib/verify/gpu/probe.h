// Shows what a program launches on a GPU, and how long each kernel takes, with no change to its
// source: a preloaded library stands between the program and the vendor's shared runtime.
#pragma once

#include "toolkit/installed/toolchain.h"

#include <cstdint>
#include <map>
#include <set>

namespace hipwright::gpu {

/// The library, as a file in `folder`. Throws Error if it cannot be compiled.
fs::path compileProbe(const CudaToolkit& cuda, const fs::path& folder);
fs::path compileProbe(const RocmKit& rocm, const fs::path& folder);

enum class ProbeMode {
  count,
  time,   ///< Records an event before and after each launch, which slows the program a little.
  memory, ///< Waits for each launch, and copies what it leaves, as gpu_snapshots.h describes.
};

/// NAME=VALUE entries to add to the program's environment.
std::vector<std::string> probeEnvironment(const fs::path& probe, ProbeMode mode,
                                          const fs::path& log);

struct KernelUse {
  uint64_t launches = 0; ///< Those that the runtime accepted.
  uint64_t timed = 0;
  double seconds = 0; ///< Of those that were timed, together.
  int failure = 0;    ///< The runtime's error code for the first launch that it refused.
};

struct ProbeLog {
  /// Whether the program registered its kernels through the probe, as it cannot with a static
  /// runtime.
  bool attached = false;
  std::map<std::string, KernelUse> kernels; ///< By kernelName().
  std::set<std::string> symbols;            ///< Of those that were launched.
  std::string fault; ///< The error that a kernel left behind: "cudaErrorIllegalAddress".

  uint64_t launches() const;
};

/// A missing file is a program that the probe never saw.
ProbeLog readProbeLog(const fs::path& log);

} // namespace hipwright::gpu
