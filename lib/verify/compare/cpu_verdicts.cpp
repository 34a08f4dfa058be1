// run/cpu_runs.h says which runs each side has.
#include "verify/compare/run_checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

using executor::Fault;
using executor::FaultKind;
using llvm::append_range;

constexpr size_t mostHazardsShown = 3;
const Labels laneOrders = {"forward", "reverse"};

/// Those of these kinds that `other` lacks. Two compilers place one access on different lines, so
/// the kernel has to do.
Lines hazardsOf(const Execution& run, std::initializer_list<FaultKind> kinds,
                const Execution* other = nullptr) {
  Lines lines;
  std::set<std::tuple<FaultKind, std::string, unsigned>> shown;
  for (const Fault& hazard : run.memory.report.hazards) {
    const auto isAlike = [&](const Fault& known) {
      return known.kind == hazard.kind && known.kernel == hazard.kernel;
    };
    if (llvm::is_contained(kinds, hazard.kind) && lines.size() < mostHazardsShown &&
        (!other || llvm::none_of(other->memory.report.hazards, isAlike)) &&
        shown.emplace(hazard.kind, hazard.file, hazard.line).second)
      lines.push_back(describe(hazard));
  }
  return lines;
}

Lines missingWaits(const Execution& adverse) {
  const Lines certain = hazardsOf(adverse, {FaultKind::missingWait});
  return certain.empty() ? hazardsOf(adverse, {FaultKind::unorderedWork}) : certain;
}

/// Why the adverse run may have gone otherwise than the first.
Lines causesOfAdversity(const Execution& first, const Execution& adverse,
                        const Execution* original) {
  Lines lines = hazardsOf(first, {FaultKind::unwrittenRead}, original);
  append_range(lines, missingWaits(adverse));
  return lines.empty() ? hazardsOf(first, {FaultKind::unwrittenRead, FaultKind::unwrittenCopy})
                       : lines;
}

bool givesSameOutput(const Reference& reference, const Execution& run, const Settings& settings) {
  return run.finished() && compareOutputs(reference.run, run, settings, {},
                                          reference.outputEvidence(settings.text.tolerance))
                               .empty();
}

/// Says why, if the original's two lane orders disagree.
bool ordersDisagree(const Reference& reference, const Settings& settings, Check& check) {
  const Execution* reverse = findRun(reference.others, Variation::reversed);
  if (!reverse || wasCutShort(*reverse) || givesSameOutput(reference, *reverse, settings))
    return false;
  if (!reverse->finished()) {
    explainStop(*reverse, settings.limits, check);
    blameSchedule("it finishes only in one of two lane orders", check);
    return true;
  }
  const OutputEvidence evidence = reference.outputEvidence(settings.text.tolerance);
  if (const Execution* again = findRun(reference.others, Variation::repeated);
      again && again->finished() && !givesSameOutput(reference, *again, settings)) {
    blameChange(compareOutputs(reference.run, *again, settings, {"one run", "the next"}, evidence),
                check);
    return true;
  }
  check.verdict = Verdict::scheduleDependent;
  check.details = {"two lane orders disagree"};
  addMemoryDifference(
      compareMemory({reference.run.memory, settings.text.tolerance}, reverse->memory), laneOrders,
      check);
  append_range(check.details,
               compareOutputs(reference.run, *reverse, settings, laneOrders, evidence));
  if (!settings.lockstep)
    check.details.emplace_back("if it relies on a warp's lanes moving together, try --lockstep");
  return true;
}

bool failsInAdversity(const Reference& reference, const Settings& settings) {
  const Execution* adverse = findRun(reference.others, Variation::adverse);
  return adverse && !givesSameOutput(reference, *adverse, settings);
}

void warnOfOriginalsFaults(const Reference& reference, const Settings& settings, Check& check) {
  Lines faults = hazardsOf(
      reference.run, {FaultKind::strayAccess, FaultKind::devicePointer, FaultKind::unwrittenRead});
  append_range(faults, hazardsOf(reference.run, {FaultKind::undefinedOnHost}));
  if (const Execution* adverse = findRun(reference.others, Variation::adverse);
      failsInAdversity(reference, settings) && !wasCutShort(*adverse)) {
    check.warnings.emplace_back(
        "the original's results depend on memory that it never wrote, or on "
        "work that it does not wait for; ports are not held to that");
    for (const std::string& cause : causesOfAdversity(reference.run, *adverse, nullptr))
      if (!llvm::is_contained(faults, cause))
        faults.push_back(cause);
  }
  for (const std::string& fault : faults)
    check.warnings.push_back("the original's own fault: " + fault);
}

void blameAdversity(const Reference& reference, const Execution& first, const Execution& adverse,
                    Check& check) {
  const Lines causes = causesOfAdversity(first, adverse, &reference.run);
  check.details.insert(check.details.begin(),
                       "it agrees with the original only while fresh memory holds zeros, and work "
                       "is done as soon as it is submitted; otherwise:");
  append_range(check.details, causes);
  if (causes.empty())
    check.details.emplace_back("it may read shared memory that it never wrote, or lack a wait");
  if (check.verdict == Verdict::mismatch && !missingWaits(adverse).empty())
    check.verdict = Verdict::scheduleDependent;
}

/// The verdict of the first run stands unless another one's is worse.
Check compareOtherRuns(const Reference& reference, const Program& program,
                       const std::vector<Execution>& runs, const Check& blank, Check first) {
  const auto compare = [&](const Execution& run) {
    return compareRun(reference, program, run, blank);
  };
  const Execution* adverse = findRun(runs, Variation::adverse);
  const Execution* reverse = findRun(runs, Variation::reversed);
  if (reverse) {
    Check other = compare(*reverse);
    const bool firstMatches = first.verdict == Verdict::match;
    if (firstMatches != (other.verdict == Verdict::match) &&
        other.verdict != Verdict::partlyCompared) {
      Check& failed = firstMatches ? other : first;
      blameSchedule(fmt::format("it agrees with the original only in the {} lane order, as a race "
                                "or a lost atomic would; in the other:",
                                firstMatches ? "forward" : "reverse"),
                    failed);
      return failed;
    }
    if (firstMatches && other.verdict == Verdict::partlyCompared)
      return other;
  }
  if (!adverse || first.verdict != Verdict::match || failsInAdversity(reference, program.settings))
    return first;
  Check other = compare(*adverse);
  if (other.verdict == Verdict::match)
    return first;
  if (other.verdict != Verdict::partlyCompared)
    blameAdversity(reference, runs.front(), *adverse, other);
  return other;
}

} // namespace

std::optional<Reference> checkOriginalOnCpu(const Program& program,
                                            const std::vector<Execution>& runs, Check& check) {
  const Settings& settings = program.settings;
  Reference reference = {runs.at(0), false, {runs.begin() + 1, runs.end()}};
  const Execution& first = reference.run;
  noteRun(first, check);
  if (first.finished() && ordersDisagree(reference, settings, check))
    return std::nullopt;
  warnOfOriginalsFaults(reference, settings, check);
  if (!first.finished()) {
    explainStop(first, settings.limits, check);
    // What it did until then can still show a port to be wrong.
    const executor::RunReport& report = first.memory.report;
    if (!settings.compareMemory ||
        (report.parts.empty() && report.libraryResults.empty() &&
         llvm::none_of(report.launches, std::mem_fn(&executor::LaunchRecord::hasSnapshot))))
      return std::nullopt;
    if (wasCutShort(first))
      check.verdict = Verdict::partlyCompared;
    return reference;
  }
  if (!isSound(program, first, check) || launchedNothing(program, first, check))
    return std::nullopt;
  return reference;
}

void compareCpuRuns(const Reference& reference, const Program& program,
                    const std::vector<Execution>& runs, Check& check) {
  noteMissingRecordings(reference, program, check);
  const Execution& first = runs.at(0);
  const Execution* original = reference.run.memory.report.started ? &reference.run : nullptr;
  Check result = compareRun(reference, program, first, check);
  if (result.verdict == Verdict::match || result.verdict == Verdict::mismatch)
    result = compareOtherRuns(reference, program, runs, check, result);

  const Lines faults =
      hazardsOf(first, {FaultKind::strayAccess, FaultKind::devicePointer}, original);
  // A recording cannot show that the original has the fault too, so it excuses none.
  if (!faults.empty()) {
    result.details.insert(result.details.begin(), faults.begin(), faults.end());
    result.verdict = Verdict::crashed;
    if (llvm::any_of(faults, [](llvm::StringRef fault) { return fault.contains(" of an array "); }))
      result.notes.emplace_back("nvcc joins a thread's local arrays into one, so the original may "
                                "overrun this one unseen");
  }
  for (const std::string& read : hazardsOf(first, {FaultKind::unwrittenRead}, original))
    if (!llvm::is_contained(result.details, read))
      result.warnings.push_back(read);
  check = std::move(result);
}

} // namespace hipwright::verify
