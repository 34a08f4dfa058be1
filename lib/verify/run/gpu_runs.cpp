#include "verify/run/gpu_runs.h"

#include "toolkit/names/kernel_name.h"
#include "verify/gpu/gpu_snapshots.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

std::optional<std::string> contentsOf(const fs::path& file) {
  return fs::is_regular_file(file) ? std::optional(readFile(file)) : std::nullopt;
}

std::map<std::string, std::pair<bool, int>> launchOutcomes(const gpu::ProbeLog& log) {
  std::map<std::string, std::pair<bool, int>> outcomes;
  for (const auto& [name, use] : log.kernels)
    outcomes[name] = {use.launches > 0, use.failure};
  return outcomes;
}

bool areAlike(const Execution& one, const Execution& other, const Settings& settings) {
  return one.finished() == other.finished() && one.process.status == other.process.status &&
         one.process.out == other.process.out &&
         launchOutcomes(*one.probe) == launchOutcomes(*other.probe) &&
         llvm::all_of(settings.outputs, [&](const OutputFile& file) {
           return contentsOf(one.folder / file.path) == contentsOf(other.folder / file.path);
         });
}

/// The vendors' libraries do one job with different kernels, so only their sum can be compared.
std::map<std::string, gpu::KernelUse> grouped(const gpu::ProbeLog& log) {
  std::map<std::string, gpu::KernelUse> groups;
  for (const auto& [name, use] : log.kernels) {
    gpu::KernelUse& group = groups[gpu::isLibraryKernel(name) ? "(library kernels)" : name];
    group = {group.launches + use.launches, group.timed + use.timed, group.seconds + use.seconds};
  }
  return groups;
}

class RunSeries {
public:
  RunSeries(const Program& program, const PendingGpuTrial& pending, const Kits& kits)
      : program_(program), pending_(pending), trial_(pending.trial), kits_(kits) {}

  void runToCompare(bool isTimed) {
    if (!isSound_)
      return;
    Execution run = execute(gpu::ProbeMode::count);
    ++trial_.runCount;
    isSound_ = isSound(run);
    if (isTimed && isSound_)
      trial_.timings.program.push_back(run.process.seconds);
    if (llvm::any_of(trial_.runs,
                     [&](const Execution& old) { return areAlike(old, run, program_.settings); }))
      fs::remove_all(lastFolder());
    else
      trial_.runs.push_back(std::move(run));
  }

  void runToTimeKernels() {
    if (!isSound_ || !timesKernels_)
      return;
    const Execution run = execute(gpu::ProbeMode::time);
    if (!isSound(run)) {
      timesKernels_ = false;
      trial_.timings.kernels.clear();
      trial_.build.notes.push_back("kernels have no timings: with events around its launches, it " +
                                   endingOf(run));
      return;
    }
    for (const auto& [name, use] : grouped(*run.probe)) {
      if (use.launches == 0)
        continue;
      KernelTimes& times = trial_.timings.kernels[name];
      times.launches = std::max(times.launches, use.launches);
      if (use.timed == use.launches)
        times.seconds.push_back(use.seconds);
    }
    fs::remove_all(lastFolder());
  }

  /// These runs are of their own, since waiting for each launch could hide a fault or cause one.
  void runToCopyMemory() {
    if (!isSound_ || !program_.settings.compareMemory)
      return;
    const std::optional<MemoryTrace> trace = takeSnapshots();
    if (!trace || trace->report.launches.empty())
      return;
    for (Execution& run : trial_.runs)
      run.memory = *trace;
    // A second one shows what the original leaves to the order of threads.
    if (const auto other = pending_.target.isOfOriginal() ? takeSnapshots() : std::nullopt) {
      Execution again = trial_.runs.front();
      again.memory = *other;
      again.variation = Variation::repeated;
      trial_.runs.push_back(std::move(again));
    }
  }

private:
  fs::path folderOf(unsigned run) const { return pending_.folder / fmt::format("run-{}", run); }
  fs::path lastFolder() const { return folderOf(started_); }

  std::optional<MemoryTrace> takeSnapshots() {
    const fs::path log = probeLogIn(folderOf(started_ + 1));
    if (!gpu::askForSnapshots(*trial_.runs.front().probe, log))
      return std::nullopt;
    const Execution run = execute(gpu::ProbeMode::memory);
    if (isSound(run))
      return gpu::readSnapshots(log, *run.probe);
    trial_.build.notes.push_back(
        "device memory was not compared: with a wait after each launch, it " + endingOf(run));
    return std::nullopt;
  }

  std::string endingOf(const Execution& run) const {
    return run.probe->fault.empty() ? describeEnding(run.process, program_.settings.limits)
                                    : "ended with " + run.probe->fault;
  }

  Execution execute(gpu::ProbeMode mode) {
    ++started_;
    return executeOnGpu({program_, pending_.target, trial_.build}, kits_, mode, lastFolder());
  }

  bool isSound(const Execution& run) const {
    return run.finished() && run.process.status == program_.settings.exitStatus;
  }

  const Program& program_;
  const PendingGpuTrial& pending_;
  Trial& trial_;
  const Kits& kits_;
  unsigned started_ = 0;
  bool isSound_ = true;
  bool timesKernels_ = true;
};

} // namespace

void runOnGpus(const Program& program, const std::vector<PendingGpuTrial>& pending,
               const Method& method, const Kits& kits) {
  // With no timings, a second run still shows an output that changes.
  const bool isTimed = method.runs == Runs::compared && method.repeats > 0;
  const unsigned untimed = isTimed ? method.warmUps : (method.runs == Runs::compared ? 2 : 1);
  std::vector<RunSeries> all;
  for (const PendingGpuTrial& each : pending) {
    each.trial.timings.warmUps = isTimed ? untimed : 0;
    all.emplace_back(program, each, kits);
  }
  for (unsigned round = 0; round < untimed; ++round)
    for (RunSeries& series : all)
      series.runToCompare(false);
  for (unsigned round = 0; isTimed && round < method.repeats; ++round) {
    for (RunSeries& series : all)
      series.runToCompare(true);
    for (RunSeries& series : all)
      series.runToTimeKernels();
  }
  if (method.runs == Runs::compared)
    for (RunSeries& series : all)
      series.runToCopyMemory();
}

} // namespace hipwright::verify
