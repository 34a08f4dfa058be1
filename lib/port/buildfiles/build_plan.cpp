#include "port/buildfiles/build_plan.h"

#include "port/buildfiles/build_tree.h"
#include "port/buildfiles/cmake/cmake_port.h"
#include "port/buildfiles/make/make_port.h"
#include "port/buildfiles/other_builds.h"
#include "port/buildfiles/renaming.h"

#include <algorithm>

namespace hipwright {

using namespace builds;

namespace {

void portBuildFiles(const InputTree& tree, BuildTree& files, BuildPlan& plan) {
  const OldNames renamed = oldNames(plan);
  const auto open = [&](const fs::path& pattern) { return files.open(pattern); };
  for (const Makefile& makefile : readMakefiles(files.filesOf(BuildSystem::make), open)) {
    portMakefile(makefile);
    if (!renamed.empty())
      followRenaming(makefile, renamed);
  }

  const CMakeProject project(files.filesOf(BuildSystem::cmake));
  for (const CMakeFile& file : project.files()) {
    // A module that the tree holds already may have been edited.
    if (portCMakeFile(project, file) && !fs::exists(tree.root / cmakeModulePath()))
      plan.newFiles.try_emplace(cmakeModulePath(), cmakeModuleText());
    if (!renamed.empty())
      followRenaming(file, renamed);
  }

  for (BuildFile* file : files.filesOf(BuildSystem::other))
    if (file->relative.filename() != "setup.py")
      reportOtherBuild(*file);
  for (const fs::path& folder : files.buildFolders())
    for (BuildFile* cache : files.open(folder / "CMakeCache.txt"))
      if (contains(cache->source.text(), "nvcc"))
        plan.findings.push_back(
            {"build-folder", Severity::warning, tree.shown(tree.root / cache->relative), 0, 0,
             "this folder was configured for CUDA, and its copy still builds the original",
             "Configure the port in a new build folder."});
}

void reportOldNames(BuildTree& files, bool buildFilesFollow, const OldNames& names) {
  for (const BuildSystem system : {BuildSystem::make, BuildSystem::cmake, BuildSystem::other,
                                   BuildSystem::python, BuildSystem::script})
    if (!buildFilesFollow || (system != BuildSystem::make && system != BuildSystem::cmake))
      for (BuildFile* file : files.filesOf(system))
        reportOldNames(*file, names);
}

} // namespace

BuildPlan planBuild(const InputTree& tree, const Project& project, const MappingTable&,
                    const BuildPlanOptions& options) {
  BuildPlan plan;
  if (options.rename && options.served.empty())
    planRenaming(tree, project, plan);
  else if (options.rename)
    plan.findings.push_back(
        {"renamed-file", Severity::warning, tree.shown(options.served.front()), 0, 0,
         "the project's own HIP build knows this file by its name, so no file was renamed",
         "To rename the other sources, port their folders apart."});
  const bool isAskedFor = !tree.focus || std::ranges::any_of(*tree.focus, [](const fs::path& path) {
    return !languageOf(path);
  });
  if (plan.renamed.empty() && !(options.buildFiles && isAskedFor))
    return plan;

  BuildTree files(tree, project, !plan.renamed.empty());
  files.leaveBuildOf(options.served);
  if (options.buildFiles)
    portBuildFiles(tree, files, plan);
  if (!plan.renamed.empty())
    reportOldNames(files, options.buildFiles, oldNames(plan));
  for (const auto& [relative, file] : files.files()) {
    if (std::vector<Edit> edits = file.edits(); !edits.empty())
      plan.files.emplace(relative, PlannedBuildFile{file.source, std::move(edits)});
    for (const Finding& finding : file.findings())
      plan.findings.emplace_back(finding).path = tree.shown(tree.root / relative);
  }
  return plan;
}

} // namespace hipwright
