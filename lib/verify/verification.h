// Verifies programs: ports each, builds it for every target, runs it and compares.
#pragma once

#include "verify/program.h"
#include "verify/result.h"

#include <functional>

namespace hipwright::verify {

struct Plan {
  /// The original's come first. The first of those that runs is the reference; with none, each
  /// program's recorded output is.
  std::vector<Target> targets;
  fs::path port;     ///< Made by the user. With none, hipwright ports.
  fs::path scratch;  ///< Absolute.
  bool keep = false; ///< Leaves each program's files in `scratch` once it is done.
  unsigned jobs = 1;
};

/// Adds the default targets of a side that `asked` leaves out. Throws Error if the kits do not
/// allow one that is needed.
std::vector<Target> chooseTargets(std::vector<Target> asked, bool againstRecording,
                                  const Kits& kits);

/// Calls `onResult` on this thread, in the order of `programs`, as soon as each is done.
/// Throws Error before anything is built if a program has nothing to be compared with.
std::vector<ProgramResult>
verifyPrograms(const std::vector<Program>& programs, const Plan& plan, const Kits& kits,
               const std::function<void(const ProgramResult&)>& onResult);

} // namespace hipwright::verify
