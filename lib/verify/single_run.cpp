#include "verify/single_run.h"

#include "core/error.h"
#include "report/findings.h"
#include "verify/builder.h"
#include "verify/execution.h"
#include "verify/porting.h"
#include "verify/scratch_copy.h"

#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

void say(const std::string& message) {
  fmt::print(stderr, "hipwright: {}\n", message);
}

SourceTree codeFor(const Program& program, const Target& target, const Kits& kits,
                   const fs::path& scratch) {
  SourceTree tree = program.scan();
  const bool isHip = tree.usesHip() && !tree.usesCuda();
  if (target.vendor == Vendor::Nvidia && isHip)
    throw Error("'{}' is a HIP program, and {} builds only CUDA; try cpu:gfx90a", program.name,
                target.name());
  if (target.vendor == Vendor::Nvidia)
    return tree;
  if (isHip)
    return scanSources(program.folder, program.settings.sources, program.settings.portFlags());

  say(fmt::format("porting {} to HIP first", program.name));
  Port port = portProgram(program, kits, scratch);
  for (const Finding& finding : port.findings)
    fmt::print(stderr, "{}", findingAsText(finding, wantsColour(stderr)));
  return std::move(port.tree);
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
  if (fault && fault->kind != FaultKind::Assertion && fault->kind != FaultKind::Trap)
    throw Error("{}", describe(*fault));
  if (fault)
    say(describe(*fault));
  if (result.ending == Ending::Exited)
    return result.status;
  if (result.ending != Ending::Signalled)
    throw Error("the program {}", describeEnding(result, limits));
  say("the program " + describeEnding(result, limits));
  return 128 + result.status;
}

} // namespace

int buildAndRun(const Program& program, const RunOrder& order, const Kits& kits) {
  const Target& target = order.target;
  kits.require(target);
  const TemporaryFolder scratch;
  const SourceTree tree = codeFor(program, target, kits, scratch.path());
  const fs::path executable = scratch / "build/program";
  const auto build = buildProgram({tree, target, program.settings.lockstep, executable}, kits);
  if (build.status == executor::BuildStatus::Unsupported)
    throw Error("unsupported: the CPU executor cannot run {}", build.unsupported);
  if (!build.built()) {
    fmt::print(stderr, "{}", build.log);
    throw Error("build failed for {}", target.name());
  }
  if (target.mode == Mode::Build) {
    say(fmt::format("{} on {}: built, not run", program.name, target.name()));
    return 0;
  }

  const executor::RunSettings steering = {order.threads,
                                          order.reverseLanes ? executor::LaneOrder::Reverse
                                                             : executor::LaneOrder::Forward,
                                          scratch / "report"};
  Job job = jobFor(program, executable);
  job.environment = executor::environmentFor(steering);
  job.passThrough = true;
  job.folderIsScratch = !order.inCurrentFolder;
  job.folder = job.folderIsScratch ? makeScratchCopy(program, scratch / "files") : ".";
  const FileTimes before = job.folderIsScratch ? backdateFilesIn(job.folder) : FileTimes();

  say(fmt::format("running {} on the CPU as {} with {} lanes, not on a GPU", program.name,
                  target.architecture, target.lanes()));
  const JobResult result = supervise(job);
  if (job.folderIsScratch)
    mentionLostFiles(job.folder, before);
  return statusOf(result, executor::readRunReport(steering.report, executable).fault, job.limits);
}

} // namespace hipwright::verify
