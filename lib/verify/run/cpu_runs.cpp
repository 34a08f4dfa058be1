#include "verify/run/cpu_runs.h"

#include "core/system/parallel.h"
#include "verify/compare/run_verdicts.h"
#include "verify/run/host_faults.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

using executor::Clock;
using executor::LaneOrder;

class CpuRunner {
public:
  CpuRunner(const Runnable& runnable, const fs::path& folder, Trial& trial)
      : runnable_(runnable), settings_(runnable.program.settings), folder_(folder), trial_(trial) {}

  /// Returns whether it finished.
  bool run(Variation variation, Clock clock = Clock::imaginary,
           bool otherCapability = false) const {
    return keep(execute(trial_.runCount + 1, variation, clock, otherCapability));
  }

  Execution execute(unsigned number, Variation variation, Clock clock = Clock::imaginary,
                    bool otherCapability = false) const {
    const fs::path scratch = scratchOf(number);
    const bool isAdverse = variation == Variation::adverse;
    const executor::RunSettings steering{
        .threads = 1,
        .laneOrder =
            isAdverse || variation == Variation::reversed ? LaneOrder::reverse : LaneOrder::forward,
        .defersWork = isAdverse,
        .otherDevice = variation == Variation::environment,
        .otherCapability = otherCapability,
        .poisons = isAdverse,
        .goesOn = true,
        .skipsRepeats = true,
        .clock = clock,
        .report = scratch / "report",
        .snapshots = settings_.compareMemory ? scratch / "snapshots" : ""};
    Execution execution = executeOnCpu(runnable_, executor::environmentFor(steering), scratch);
    execution.memory = {executor::readRunReport(steering.report), steering.snapshots};
    execution.variation = variation;
    return execution;
  }

  bool keep(Execution execution) const {
    ++trial_.runCount;
    return trial_.runs.emplace_back(std::move(execution)).finished();
  }

  /// Returns whether the first finished. If not, there is no adverse run, on any number of cores.
  bool runFirstAndAdverse(bool hasSpareCore) const {
    constexpr Variation variations[] = {Variation::none, Variation::adverse};
    std::optional<Execution> made[2];
    // A project's own tree serves one run at a time.
    const size_t together = hasSpareCore && !runnable_.build.tree ? 2 : 1;
    inParallel(together, together, [&](size_t index) {
      made[index] = execute(trial_.runCount + 1 + index, variations[index]);
    });
    if (!keep(std::move(*made[0]))) {
      // Later runs take its number.
      if (made[1])
        fs::remove_all(scratchOf(trial_.runCount + 1));
      return false;
    }
    made[1] ? keep(std::move(*made[1])) : run(Variation::adverse);
    return true;
  }

  void runAll(bool hasSpareCore) const {
    if (!runFirstAndAdverse(hasSpareCore))
      return;
    if (isJustLikeFirst(trial_.runs.back()) || isOnlySlow(trial_.runs.back()))
      return;
    if (!run(Variation::reversed) || !runnable_.target.isOfOriginal() || printsLikeFirst())
      return;
    varyEnvironment();
    if (!printsLikeFirst())
      run(Variation::repeated);
  }

  void varyEnvironment() const {
    if (findRun(trial_.runs, Variation::environment))
      return;
    run(Variation::environment, Clock::other);
    if (!hasSameData(trial_.runs.front(), trial_.runs.back(), settings_.text.tolerance))
      run(Variation::environment);
  }

  /// A program may choose its code by that, so the run counts only if nothing else changes.
  void varyCapability() const {
    const bool clockVaries =
        std::ranges::count(trial_.runs, Variation::environment, &Execution::variation) == 1;
    run(Variation::environment, clockVaries ? Clock::other : Clock::imaginary, true);
    const Execution &first = trial_.runs.front(), &last = trial_.runs.back();
    if (last.process.status != first.process.status ||
        !hasSameData(first, last, settings_.text.tolerance))
      trial_.runs.pop_back();
  }

  Reference reference() const {
    return {trial_.runs.front(), false, {trial_.runs.begin() + 1, trial_.runs.end()}, true};
  }

private:
  fs::path scratchOf(unsigned number) const { return folder_ / fmt::format("run-{}", number); }

  bool isJustLikeFirst(const Execution& other) const {
    const Execution& first = trial_.runs.front();
    return other.finished() && !compareMemory({first.memory}, other.memory).difference &&
           compareOutputs(first, other, settings_, {}, {.borrowsScale = false}).empty();
  }

  /// Another run in reverse would reach the limit too.
  bool isOnlySlow(const Execution& other) const {
    const Execution& first = trial_.runs.front();
    return wasCutShort(other) && 4 * first.process.seconds > settings_.limits.seconds &&
           !compareMemory({first.memory}, other.memory, true).difference;
  }

  bool printsLikeFirst() const {
    const Reference known = reference();
    return compareOutputs(known.run, *findRun(trial_.runs, Variation::reversed), settings_, {},
                          known.outputEvidence(settings_.text.tolerance))
        .empty();
  }

  const Runnable& runnable_;
  const Settings& settings_;
  const fs::path& folder_;
  Trial& trial_;
};

} // namespace

void runOnCpu(const Runnable& runnable, Runs runs, const fs::path& folder, Trial& trial,
              bool hasSpareCore) {
  const CpuRunner runner(runnable, folder, trial);
  if (runs == Runs::compared)
    runner.runAll(hasSpareCore);
  else
    runner.run(runs == Runs::oneReversed ? Variation::reversed : Variation::none, Clock::real);
}

void explainDifferences(const Runnable& original, const fs::path& folder, Trial& trial,
                        std::span<const Trial* const> ports,
                        const std::function<const Build*(BuildVariant)>& rebuild) {
  const Program& program = original.program;
  if (Check ignored; trial.runs.empty() || !checkOriginalOnCpu(program, trial.runs, ignored))
    return;
  const CpuRunner runner(original, folder, trial);
  const auto findsDifference = [&](bool inOutputAlone) {
    const Reference reference = runner.reference();
    return ports.empty() || llvm::any_of(ports, [&](const Trial* port) {
             Check check;
             compareCpuRuns(reference, program, port->runs, check);
             return (check.verdict == Verdict::mismatch ||
                     check.verdict == Verdict::scheduleDependent) &&
                    (!inOutputAlone || !check.place);
           });
  };
  const bool finished = trial.runs.front().finished();
  if (!findsDifference(false))
    return;
  if (!finished)
    runner.run(Variation::reversed);
  if (finished && findsDifference(true))
    runner.varyEnvironment();
  if (!program.settings.text.tolerance.isExact() && findsDifference(false))
    if (const Build* build = rebuild(BuildVariant::otherRoundings))
      CpuRunner({program, original.target, *build}, folder, trial).run(Variation::rounded);
  if (finished && findsDifference(true))
    runner.varyEnvironment();
  if (finished && !ports.empty() && findsDifference(true))
    runner.varyCapability();
  if (!ports.empty() && findsDifference(false))
    if (const Build* build = rebuild(BuildVariant::checkedHost))
      if (auto fault = findHostFault({program, original.target, *build}, folder / "checked-run"))
        trial.runs.front().memory.report.hazards.push_back(std::move(*fault));
}

} // namespace hipwright::verify
