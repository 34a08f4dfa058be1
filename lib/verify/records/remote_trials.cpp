#include "verify/records/remote_trials.h"

#include "core/error.h"
#include "core/system/interruption.h"
#include "verify/compare/run_comparison.h"
#include "verify/records/job_files.h"
#include "verify/records/trial_line.h"
#include "verify/remote/job.h"

#include <llvm/ADT/STLExtras.h>

#include <csignal>
#include <mutex>
#include <thread>

namespace hipwright::verify {
namespace {

unsigned gpusFor(const std::vector<Target>& targets) {
  unsigned count = 0;
  for (const Target& target : targets)
    if (target.mode == Mode::gpu)
      count = std::max(count, target.device.value_or(0) + 1);
  return count;
}

Absence absenceOf(remote::Ending ending) {
  if (ending == remote::Ending::neverStarted)
    return Absence::unavailable;
  return ending == remote::Ending::cancelled ? Absence::cancelled : Absence::lost;
}

/// Whoever ends a job signals its processes one by one, and may come to this one last.
void waitOutCancellation(const Trial& trial) {
  const bool wasSignalled = llvm::any_of(trial.runs, [](const Execution& run) {
    return run.process.ending == Ending::signalled || run.process.status > 128;
  });
  if (wasSignalled || trial.build.result.status == executor::BuildStatus::failed)
    std::this_thread::sleep_for(std::chrono::seconds(1));
  throwIfInterrupted();
}

} // namespace

void tryElsewhere(const TrialOrder& order, const remote::Options& options, const TrialSink& sink,
                  const std::function<bool()>& mustStop) {
  const remote::Location& location = *order.targets.front().location;
  JobDescription description = {order.method,
                                {order.targets.begin(), order.targets.end()},
                                {order.subjects.begin(), order.subjects.end()}};
  for (Target& target : description.targets)
    target.location.reset();
  const remote::Job job = {location,
                           options.at(location),
                           gpusFor(order.targets),
                           [&](const AddFile& add) { addJobFiles(description, add); },
                           {"verify", "--job"}};
  std::set<std::pair<size_t, size_t>> received;
  const fs::path inbox = order.scratch / (".from-" + folderNameOf(order.targets.front()));
  std::string damage;
  const auto onLine = [&](std::string_view line) {
    if (!line.starts_with('{'))
      return;
    try {
      auto [subject, target, trial] = readTrialLine(line, inbox);
      if (subject >= order.subjects.size() || target >= order.targets.size())
        throw Error("a trial is out of place");
      // Only the line says whose files those are.
      const fs::path home = order.scratch / order.subjects[subject].program.scratchName() /
                            folderNameOf(order.targets[target]);
      fs::create_directories(home.parent_path());
      fs::rename(inbox, home);
      for (Execution& run : trial.runs)
        for (fs::path* path : {&run.folder, &run.memory.snapshots})
          *path = home / path->lexically_relative(inbox);
      received.emplace(subject, target);
      sink(subject, target, std::move(trial));
    } catch (const Error& error) {
      damage = fmt::format("a result came back damaged: {}", error.what());
      fs::remove_all(inbox);
    }
  };
  const remote::Outcome outcome = remote::runJob(job, onLine, mustStop);
  throwIfInterrupted();

  Trial absent = {absenceOf(outcome.ending)};
  for (const std::string& reason : outcome.reasons)
    absent.reasons.push_back(shortened(reason, 400));
  if (absent.reasons.empty())
    absent.reasons = {damage.empty() ? "the job ended without this result" : damage};
  for (size_t subject = 0; subject < order.subjects.size(); ++subject)
    for (size_t target = 0; target < order.targets.size(); ++target)
      if (!received.contains({subject, target}))
        sink(subject, target, absent);
}

void serveJob(const fs::path& folder) {
  const JobDescription job = readJobFiles(folder);

  std::signal(SIGHUP, SIG_DFL); // Even under nohup, this job is of no use once its sender is gone.
  const InterruptionGuard guard;
  remote::hangUpWithInput();
  std::mutex output;
  const auto print = [&](size_t subject, size_t target, const Trial& trial) {
    const std::string line =
        trialLine(subject, target, trial, job.subjects[subject].program.settings);
    const std::scoped_lock lock(output);
    fmt::print("{}", line);
    std::fflush(stdout);
  };

  const TemporaryFolder scratch;
  TrialOrder order = {job.subjects, {}, job.method, fs::canonical(scratch.path())};
  std::vector<size_t> places;
  Kits kits = Kits::find();
  for (const auto& [place, target] : llvm::enumerate(job.targets)) {
    kits.findFor({target}, job.method.headers);
    if (const auto missing = kits.missingFor(target, job.method.headers)) {
      for (size_t subject = 0; subject < job.subjects.size(); ++subject)
        print(subject, place, {Absence::unavailable, {"that machine needs " + *missing}});
    } else {
      order.targets.push_back(target);
      places.push_back(place);
    }
  }
  if (places.empty())
    return;
  const auto sink = [&](size_t subject, size_t target, Trial trial) {
    waitOutCancellation(trial);
    const Subject& own = job.subjects[subject];
    if (!own.portFolder.empty())
      replacePaths(trial, own.portFolder, "port");
    replacePaths(trial, own.program.folder, own.program.shownFolder);
    replacePaths(trial, order.scratch / own.program.buildName(), "");
    print(subject, places[target], trial);
    fs::remove_all(order.scratch / own.program.scratchName() / folderNameOf(order.targets[target]));
  };
  tryHere(order, kits, sink, isInterrupted);
  throwIfInterrupted();
}

} // namespace hipwright::verify
