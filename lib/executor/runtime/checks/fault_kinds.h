// What can go wrong in a run. The report and stored records use these names.
#pragma once

#include <array>

namespace hipwright::runtime {

/// The exit status of a program that the executor stopped. The report's fault says why.
inline constexpr int faultExitStatus = 125;

enum class FaultKind {
  deadlock,
  overrun,       ///< Of a device allocation.
  sharedOverrun, ///< Of a shared variable, or of dynamic shared memory.
  hostPointer,
  badAccess, ///< A null, freed or wild pointer, or a stack overflow.
  assertion, ///< As on a GPU, HIP then aborts, and CUDA carries on with a lasting error.
  trap,      ///< Likewise.
  unsupported,
  // Hazards, which need not stop the program.
  unwrittenRead,
  unwrittenCopy,   ///< To the host, which need not look at the bytes.
  missingWait,     ///< Memory was used while a stream still had work to do on it.
  devicePointer,   ///< The host used device memory.
  strayAccess,     ///< Just outside an allocation or an array, where a GPU would seldom stop.
  unorderedWork,   ///< Two pieces of work share a page, and nothing orders them. A suspicion only.
  undefinedOnHost, ///< Found by the host compiler's sanitizers, and not by the executor.
};

inline constexpr std::array faultKindNames = {
    "deadlock",     "overrun",        "shared-overrun", "host-pointer",   "bad-access",
    "assertion",    "trap",           "unsupported",    "unwritten-read", "unwritten-copy",
    "missing-wait", "device-pointer", "stray-access",   "unordered-work", "undefined-on-host"};

} // namespace hipwright::runtime
