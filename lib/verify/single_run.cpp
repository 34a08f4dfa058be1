#include "verify/single_run.h"

#include "core/error.h"
#include "core/system/parallel.h"
#include "core/system/stable_folder.h"
#include "port/report/findings.h"
#include "verify/run/trial_gathering.h"

#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

void say(const std::string& message) {
  fmt::print(stderr, "hipwright: {}\n", message);
}

/// A HIP program is its own port, on NVIDIA too.
Subject subjectFor(const Program& program, Target& target, Version rocm, const fs::path& scratch) {
  const SourceTree tree = program.scan();
  const bool isHip = (tree.usesHip() && !tree.usesCuda()) ||
                     std::ranges::count(tree.sources, ".hip", &fs::path::extension) > 0;
  target.isPortOnNvidia |= isHip && target.vendor == Vendor::nvidia;
  if (target.isOfOriginal())
    return {program};
  if (!isHip)
    say(fmt::format("porting {} to HIP first", program.name));
  Program whole = program;
  whole.subfolder.clear();
  Subject subject =
      withPort(whole, {isHip ? program.folder : fs::path(), rocm, target.isPortOnNvidia, scratch});
  if (subject.portFolder.empty())
    throw Error("{}", subject.whyNoPort);
  for (const Finding& finding : subject.findings)
    fmt::print(stderr, "{}", findingAsText(finding, wantsColour(stderr)));
  return subject;
}

using FileTimes = std::map<fs::path, fs::file_time_type>;

FileTimes fileTimesIn(const fs::path& folder) {
  FileTimes times;
  for (const fs::path& file : listFiles(folder))
    times[file] = fs::last_write_time(folder / file);
  return times;
}

/// Copies are dated long ago, so that a write within the clock's step still shows.
FileTimes backdateFilesIn(const fs::path& folder) {
  for (const auto& [file, time] : fileTimesIn(folder))
    fs::last_write_time(folder / file, time - std::chrono::hours(1));
  return fileTimesIn(folder);
}

void mentionLostFiles(const fs::path& folder, const FileTimes& before) {
  std::vector<std::string> written;
  for (const auto& [file, time] : fileTimesIn(folder))
    if (const auto old = before.find(file); old == before.end() || old->second != time)
      written.push_back(file.string());
  constexpr size_t mostNamed = 5;
  if (written.size() > mostNamed) {
    written.resize(mostNamed);
    written.emplace_back("more");
  }
  if (!written.empty())
    say(fmt::format("it wrote {} in a scratch folder; run with --here to keep what it writes",
                    llvm::join(written, ", ")));
}

int statusOf(const JobResult& result, const std::optional<executor::Fault>& fault,
             const Limits& limits) {
  using executor::FaultKind;
  // A program outlives these two on a GPU as well, and chooses its own status.
  if (fault && fault->kind != FaultKind::assertion && fault->kind != FaultKind::trap)
    throw Error("{}", describe(*fault));
  if (fault)
    say(describe(*fault));
  if (result.ending == Ending::exited)
    return result.status;
  if (result.ending != Ending::signalled)
    throw Error("the program {}", describeEnding(result, limits));
  say("the program " + describeEnding(result, limits));
  return 128 + result.status;
}

/// Throws Error unless it was built. Returns whether there is something to run.
bool announceBuild(const Program& program, const Target& target, const Build& build) {
  if (build.result.status == executor::BuildStatus::unsupported)
    throw Error("unsupported: the CPU executor cannot run {}", build.result.unsupported);
  if (!build.result.built()) {
    fmt::print(stderr, "{}", build.result.log);
    throw Error("build failed for {}", target.name());
  }
  std::ranges::for_each(build.notes, say);
  if (!build.hipHeaders.empty())
    say("HIP's headers for NVIDIA: " + build.hipHeaders);
  if (!target.runs())
    say(fmt::format("{} on {}: built, not run", program.name, target.name()));
  return target.runs();
}

std::string placeText(const Target& target, const gpu::Device* device) {
  return device ? fmt::format("on the {} ({})", device->name, device->architecture)
                : fmt::format("on the CPU as {} with {} lanes, not on a GPU", target.architecture,
                              target.lanes());
}

void announceLaunches(const gpu::ProbeLog& log) {
  for (const auto& [name, use] : log.kernels)
    if (use.failure != 0)
      say(fmt::format("the GPU refused to launch {}, with error {}", name, use.failure));
  say(log.launches() == 0 ? "warning: no launch on the GPU was seen"
                          : fmt::format("launches on the GPU: {}", log.launches()));
  if (!log.fault.empty())
    say("a kernel failed with " + log.fault);
}

int runHere(const Subject& subject, const RunOrder& order, const Kits& kits,
            const fs::path& scratch) {
  const Program& program = subject.program;
  const Target target = resolveTarget(order.target, program, kits);
  const Build build = buildProgram(
      {subject, target, order.headers, scratch / "build", BuildVariant::plain, jobCount(0)}, kits);
  if (!announceBuild(program, target, build))
    return 0;

  const bool isOnGpu = target.mode == Mode::gpu;
  const executor::RunSettings steering{
      .threads = order.threads,
      .laneOrder = order.reverseLanes ? executor::LaneOrder::reverse : executor::LaneOrder::forward,
      .report = scratch / "report"};
  Job job = jobFor({program, target, build});
  llvm::append_range(job.environment, isOnGpu ? gpuEnvironment(target, kits, gpu::ProbeMode::count,
                                                               steering.report, scratch)
                                              : executor::environmentFor(steering));
  job.passThrough = true;
  job.folderIsScratch = !order.inCurrentFolder;
  job.folder =
      job.folderIsScratch ? workFolderFor({program, target, build}, scratch / "files") : ".";
  const FileTimes before = job.folderIsScratch ? backdateFilesIn(job.folder) : FileTimes();

  say(fmt::format("running {} {}", program.name, placeText(target, kits.deviceOf(target))));
  const JobResult result = supervise(job);
  if (job.folderIsScratch)
    mentionLostFiles(job.folder, before);
  if (!isOnGpu) {
    const executor::RunReport report = executor::readRunReport(steering.report);
    for (const executor::Fault& hazard : report.hazards)
      if (hazard.kind != executor::FaultKind::unwrittenCopy)
        say("warning: " + describe(hazard));
    return statusOf(result, report.fault, job.limits);
  }
  announceLaunches(gpu::readProbeLog(steering.report));
  return statusOf(result, std::nullopt, job.limits);
}

int runElsewhere(Subject subject, const RunOrder& order, const Kits& kits,
                 const fs::path& scratch) {
  subject.program.settings.compareMemory = false;
  const Method method{.runs = order.reverseLanes ? Runs::oneReversed : Runs::one,
                      .headers = order.headers};
  const Trial trial =
      TrialGathering({{&subject, 1}, {order.target}, method, scratch}, kits, order.remote)
          .take(0)[0];
  if (trial.absence)
    throw Error("target {}: {}", order.target.name(), llvm::join(trial.reasons, "\n"));
  if (!announceBuild(subject.program, order.target, trial.build))
    return 0;

  const Execution& run = trial.runs.at(0);
  say(fmt::format("{} ran at {}, {}", subject.program.name, trial.host,
                  placeText(order.target, trial.device ? &*trial.device : nullptr)));
  fmt::print("{}", run.process.out);
  std::fflush(stdout);
  fmt::print(stderr, "{}", run.process.err);
  if (run.probe)
    announceLaunches(*run.probe);
  return statusOf(run.process, run.memory.report.fault, subject.program.settings.limits);
}

} // namespace

int buildAndRun(Program program, RunOrder order, Kits kits) {
  Target& target = order.target;
  Settings& settings = program.settings;
  if (order.inCurrentFolder && target.location)
    throw Error("--here cannot be used with a target on another machine");
  if (settings.hasOwnBuild() && order.inCurrentFolder &&
      (target.mode == Mode::gpu || (target.mode == Mode::cpu && !settings.listsSources)))
    throw Error("--here cannot be used with a program that has a build of its own");
  // It was asked for by name, and says where it meets what the CPU cannot do.
  settings.runsOnCpu = true;
  order.remote.checkAgainst(target.location ? std::vector{*target.location}
                                            : std::vector<remote::Location>());
  kits.findFor({target}, order.headers);
  kits.require(target, order.headers);

  const StableFolder folder(program.folder.native());
  const fs::path& scratch = folder.path();
  const Subject subject = subjectFor(program, target, order.rocm, scratch / "sources");
  kits.findFor({target}, order.headers);
  return target.location ? runElsewhere(subject, order, kits, scratch / "trials")
                         : runHere(subject, order, kits, scratch);
}

} // namespace hipwright::verify
