#include "verify/run/local_trials.h"

#include "core/system/interruption.h"
#include "core/system/parallel.h"
#include "verify/run/cpu_runs.h"
#include "verify/run/gpu_runs.h"
#include "verify/run/refinement.h"
#include "verify/run/shared_builds.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <atomic>
#include <deque>
#include <unistd.h>

namespace hipwright::verify {
namespace {

std::string hostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Messages name the files that were copied for a build by the places that they came from.
void showOwnPlaces(const Subject& subject, const Target& target, Trial& trial) {
  const Build& build = trial.build;
  fs::path own = target.isOfOriginal() ? subject.program.folder : subject.portFolder;
  for (fs::path copy = build.codeFolder; build.tree && copy != build.codeRoot;
       copy = copy.parent_path(), own = own.parent_path())
    replacePaths(trial, copy, own);
}

class TrialRunner {
public:
  TrialRunner(const TrialOrder& order, const Kits& kits, const TrialSink& sink,
              const std::function<bool()>& mustStop)
      : order_(order), kits_(kits), sink_(sink), mustStop_(mustStop),
        jobs_(jobCount(order.method.jobs)), builds_(order, kits) {}

  void run() {
    // A few programs are built together, and then have the machine to themselves in turn.
    const bool usesGpu = std::ranges::count(order_.targets, Mode::gpu, &Target::mode) > 0;
    const size_t count = order_.subjects.size();
    const size_t batch = usesGpu ? llvm::divideCeil(jobs_, order_.targets.size()) : count;
    for (size_t first = 0; first < count; first += batch)
      runBatch(first, std::min(batch, count - first));
  }

private:
  /// One program's trials, parallel to the targets.
  struct Row {
    std::vector<Trial> trials;
    std::atomic<size_t> made = 0;
  };

  static bool waitsForGpu(const Trial& trial) {
    return trial.mode == Mode::gpu && trial.build.result.built();
  }

  void runBatch(size_t first, size_t count) {
    const size_t width = order_.targets.size();
    std::vector<Row> rows(count);
    for (Row& row : rows)
      row.trials.resize(width);
    inParallel(count * width, jobs_, [&](size_t task) {
      if (mustStop_())
        return;
      const size_t subject = first + task / width, target = task % width;
      Row& row = rows[task / width];
      row.trials[target] = buildAndRunOnCpu(order_.subjects[subject], order_.targets[target]);
      if (++row.made == width && llvm::none_of(row.trials, waitsForGpu))
        deliver(subject, std::exchange(row.trials, {}));
    });

    for (auto&& [index, row] : llvm::enumerate(rows)) {
      if (row.trials.empty() || mustStop_())
        continue;
      const Program& program = order_.subjects[first + index].program;
      std::vector<PendingGpuTrial> pending;
      for (const auto& [target, trial] : llvm::zip_equal(order_.targets, row.trials))
        if (waitsForGpu(trial))
          pending.push_back({target, trial, folderOf(program, target)});
      runOnGpus(program, pending, order_.method, kits_);
      deliver(first + index, std::move(row.trials));
    }
  }

  fs::path folderOf(const Program& program, const Target& target) const {
    return order_.scratch / program.scratchName() / folderNameOf(target);
  }

  Trial buildAndRunOnCpu(const Subject& subject, const Target& asked) {
    throwIfInterrupted();
    const Program& program = subject.program;
    const Target target = resolveTarget(asked, program, kits_);
    Trial trial{.mode = target.mode, .architecture = target.architecture, .host = hostName()};
    if (const gpu::Device* device = kits_.deviceOf(target))
      trial.device = *device;

    trial.build = builds_.buildFor(subject, asked);
    if (target.mode == Mode::cpu && trial.build.result.built())
      runOnCpu({program, target, trial.build}, order_.method.runs, folderOf(program, asked), trial,
               2 * order_.subjects.size() * order_.targets.size() <= jobs_);
    return trial;
  }

  void refine(const Subject& subject, std::vector<Trial>& trials) {
    const Program& program = subject.program;
    std::vector<LocalTrial> local;
    for (const auto& [asked, trial] : llvm::zip_equal(order_.targets, trials))
      local.push_back({resolveTarget(asked, program, kits_), trial, folderOf(program, asked)});
    std::deque<Build> others;
    refineOriginal(program, local, order_.method,
                   [&](const LocalTrial& one, BuildVariant variant) -> std::optional<Runnable> {
                     if (variant == BuildVariant::checkedHost && !subject.isVouchedFor)
                       return std::nullopt;
                     const Build& build =
                         others.emplace_back(builds_.buildFor(subject, one.target, variant));
                     return build.result.built()
                                ? std::optional(Runnable{program, one.target, build})
                                : std::nullopt;
                   });
  }

  void deliver(size_t index, std::vector<Trial> trials) {
    const Subject& subject = order_.subjects[index];
    refine(subject, trials);
    // A signal may have reached a compiler or a program too, whose failure then says nothing.
    throwIfInterrupted();
    for (auto&& [column, trial] : llvm::enumerate(trials)) {
      showOwnPlaces(subject, order_.targets[column], trial);
      sink_(index, column, std::move(trial));
    }
  }

  const TrialOrder& order_;
  const Kits& kits_;
  const TrialSink& sink_;
  const std::function<bool()>& mustStop_;
  unsigned jobs_;
  SharedBuilds builds_;
};

} // namespace

void tryHere(const TrialOrder& order, const Kits& kits, const TrialSink& sink,
             const std::function<bool()>& mustStop) {
  TrialRunner(order, kits, sink, mustStop).run();
}

std::string folderNameOf(const Target& target) {
  std::string name = target.name() + (target.isPortOnNvidia ? "-port" : "");
  std::ranges::replace_if(name, [](char c) { return c == ':' || c == '/'; }, '-');
  return name;
}

Target resolveTarget(Target target, const Program& program, const Kits& kits) {
  if (const gpu::Device* device = kits.deviceOf(target))
    target.architecture = device->architecture;
  if (program.onlyBuilds() || (target.mode == Mode::cpu && !program.settings.runsOnCpu))
    target.mode = Mode::build;
  return target;
}

} // namespace hipwright::verify
