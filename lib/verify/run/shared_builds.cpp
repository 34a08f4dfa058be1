#include "verify/run/shared_builds.h"

#include "core/system/parallel.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

using executor::BuildStatus;

/// The executor's build says nothing of what the real compiler makes, or of whether that fits.
void addResources(BuildOrder order, const Kits& kits, Build& build) {
  order.target.mode = Mode::build;
  order.folder /= "for-gpu";
  const Build real = buildProgram(order, kits);
  build.resources = real.resources;
  if (real.result.built())
    return;
  if (real.result.log.find(") exceeds limit (") != std::string::npos)
    build.result = real.result;
  else
    build.notes.push_back(fmt::format("it does not build for the real GPU; --on build:{} says why",
                                      order.target.architecture));
}

std::vector<fs::path> missingOf(const std::vector<fs::path>& programs, const Build& build) {
  std::vector<fs::path> missing;
  for (const fs::path& program : programs)
    if (!llvm::is_contained(build.programs, program))
      missing.push_back(program);
  return missing;
}

} // namespace

unsigned jobsForEach(size_t builds, unsigned jobs) {
  return llvm::divideCeil(jobCount(jobs), std::max<size_t>(builds, 1));
}

SharedBuilds::SharedBuilds(const TrialOrder& order, const Kits& kits) : order_(order), kits_(kits) {
  for (const Subject& subject : order.subjects)
    rows_[subject.program.buildName()].push_back(&subject.program);
}

Build SharedBuilds::buildFor(const Subject& subject, const Target& asked, BuildVariant variant) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[{subject.program.buildName(), folderNameOf(asked), variant}];
  lock.unlock();
  const std::scoped_lock building(entry.mutex);
  if (!entry.build)
    entry.build = make(subject, asked, variant);
  Build build = *entry.build;
  if (build.tree)
    narrowTo(subject.program, build);
  return build;
}

Build SharedBuilds::make(const Subject& subject, const Target& asked, BuildVariant variant) const {
  const Program& program = subject.program;
  const Method& method = order_.method;
  BuildOrder order = {subject,        resolveTarget(asked, program, kits_),
                      method.headers, order_.scratch / program.buildName() / folderNameOf(asked),
                      variant,        jobsForEach(rows_.size(), method.jobs)};
  const bool isPlain = variant == BuildVariant::plain;
  if (!isPlain)
    order.folder /= variant == BuildVariant::otherRoundings ? "other-roundings" : "checked-host";
  // A row that only reports on the build shares that of the rows that run.
  if (llvm::any_of(rows_.at(program.buildName()),
                   [](const Program* row) { return row->settings.runsOnCpu; }))
    order.target.mode = asked.mode;

  const bool isReady = subject.ready && subject.ready->target == asked && isPlain &&
                       (order.target.mode == asked.mode || asked.isOfOriginal());
  Build build = isReady ? subject.ready->build : buildProgram(order, kits_);
  const bool wantsResources = build.tree ? method.resourcesOfProjects : method.resources;
  if (order.target.mode == Mode::cpu && wantsResources && build.result.built() && isPlain)
    addResources(order, kits_, build);
  writeFile(order.folder / "build.log", build.result.log);
  return build;
}

/// One program that fails to build does not hide the others, so long as it shows in some row.
void SharedBuilds::narrowTo(const Program& program, Build& build) const {
  executor::BuildResult& result = build.result;
  const std::vector<fs::path> missing = missingOf(program.settings.programs, build);
  if (result.built() && missing.empty())
    return;
  const auto isStopped = [&](const Program* row) {
    return row->ownPrograms.empty() || !missingOf(row->ownPrograms, build).empty();
  };
  if (!isStopped(&program) && llvm::any_of(rows_.at(program.buildName()), isStopped)) {
    result = {};
    return;
  }
  if (result.built())
    result = {BuildStatus::failed};
  for (const fs::path& file : missing)
    result.log += fmt::format("error: the build made no '{}'\n", file.string());
}

} // namespace hipwright::verify
