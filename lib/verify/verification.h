// Verifies programs: ports each, gathers its trials from this machine, from others and from
// records, and judges them together.
#pragma once

#include "verify/records/job_files.h"
#include "verify/records/record.h"
#include "verify/result.h"

#include <functional>

namespace hipwright::verify {

struct Plan {
  std::vector<Target> targets; ///< Those to try now.
  std::vector<Record> records; ///< Those tried before.
  Method method;
  remote::Options remote;
  fs::path port; ///< Made by the user. With none, hipwright ports, for `rocm`.
  Version rocm;
  /// The projects that were ported, and built once, to find their programs. By Program::buildName.
  std::map<fs::path, Subject> prepared;
  /// In a bundle, the programs come with their ports.
  std::optional<JobDescription> bundled;
  /// Whether the programs come from the records alone, and so have no sources here.
  bool lacksSources = false;
  std::optional<double> maxSlowdown;
  fs::path record;   ///< The file to save the trials in, if any.
  fs::path scratch;  ///< Absolute.
  bool keep = false; ///< Leaves each program's files in `scratch` once it is done.

  /// The targets of the plan and of its records, in the order of each program's checks.
  std::vector<Target> allTargets() const;
};

/// Calls `onResult` on this thread, in the order of `programs`, as soon as each is done. Throws
/// Error before anything is built if a program has nothing to be compared with, or if a record is
/// of other sources.
std::vector<ProgramResult>
verifyPrograms(const std::vector<Program>& programs, const Plan& plan, const Kits& kits,
               const std::function<void(const ProgramResult&)>& onResult);

/// Ports the programs, for a machine that is to record their trials.
JobDescription describeJob(const std::vector<Program>& programs, const Plan& plan);

} // namespace hipwright::verify
