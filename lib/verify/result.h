// What a verification found: for each program, one check for each target.
#pragma once

#include "core/finding.h"
#include "verify/target.h"
#include "verify/tolerance.h"

namespace hipwright::verify {

/// From best to worst.
enum class Verdict {
  Reference, ///< The original ran soundly, and the others were compared with it.
  BuiltNotRun,
  Match,
  Unsupported,
  FaultInOriginal,
  ScheduleDependent,
  TimedOut,
  Crashed,
  BuildFailed,
  Mismatch,
};

/// "built, not run"
std::string_view verdictText(Verdict verdict);
/// "built-not-run"
std::string_view verdictKey(Verdict verdict);

/// Where a fault happened, or where two runs first part.
struct Place {
  std::string kernel;
  uint64_t launch = 0;
  std::string memory; ///< Empty unless device memory differs.
  uint64_t offset = 0;
};

struct Check {
  Target target;
  Verdict verdict = Verdict::Unsupported;
  bool ran = false;
  uint64_t launches = 0;
  uint64_t launchesCompared = 0;    ///< Those after which device memory was compared.
  std::vector<std::string> details; ///< Lines that explain the verdict.
  std::optional<Place> place;
  std::vector<std::string> notes; ///< What the verdict does not cover.

  bool isOfOriginal() const { return target.vendor == Vendor::Nvidia; }
};

struct ProgramResult {
  std::string name;
  fs::path folder;
  fs::path recording; ///< The file that stood in for the original, if one did.
  Tolerance tolerance;
  std::vector<Finding> findings;
  std::vector<Check> checks; ///< Parallel to the plan's targets.

  /// The worst of the checks. Whatever stops the original is a fault in the original.
  Verdict verdict() const;
};

enum class Conclusion {
  Verified,  ///< Every port matched or built, with no error finding.
  Refuted,   ///< Some port is at fault, or some result depends on the schedule.
  Unchecked, ///< Neither: something is unsupported, or an original is at fault.
};

Conclusion conclude(const std::vector<ProgramResult>& results);

/// What a check of the original means for everything that was to be compared with it.
Verdict consequenceOf(Verdict ofOriginal);

} // namespace hipwright::verify
