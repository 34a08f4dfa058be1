#include "verify/compare/run_checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {

using llvm::append_range;

std::optional<Reference> checkOriginalOnGpu(const Program& program,
                                            const std::vector<Execution>& runs, Check& check) {
  const Execution& first = runs.front();
  noteRun(first, check);
  for (const Execution& run : runs) {
    if (!run.finished()) {
      explainStop(run, program.settings.limits, check);
      return std::nullopt;
    }
    if (Lines changes = compareOutputs(first, run, program.settings, {"one run", "another"});
        !changes.empty()) {
      blameChange(std::move(changes), check);
      return std::nullopt;
    }
  }
  if (!isSound(program, first, check)) {
    append_range(check.details, refusedLaunches(first));
    return std::nullopt;
  }
  if (launchedNothing(program, first, check))
    return std::nullopt;
  append_range(check.warnings, refusedLaunches(first));
  return Reference{.run = first, .others = {runs.begin() + 1, runs.end()}};
}

void compareGpuRuns(const Reference& reference, const Program& program,
                    const std::vector<Execution>& runs, Check& check) {
  noteMissingRecordings(reference, program, check);
  std::vector<Check> checks;
  checks.reserve(runs.size());
  for (const Execution& run : runs)
    checks.push_back(compareRun(reference, program, run, check));
  check = *std::ranges::max_element(checks, {}, &Check::verdict);
  if (check.verdict == Verdict::mismatch &&
      std::ranges::count(checks, Verdict::match, &Check::verdict) > 0)
    blameSchedule("it agrees with the original only in some runs, as a race would; in another:",
                  check);
}

} // namespace hipwright::verify
