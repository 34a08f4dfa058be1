#include "port/buildfiles/build_plan.h"

#include "port/buildfiles/build_tree.h"
#include "port/buildfiles/cmake/cmake_port.h"
#include "port/buildfiles/make/make_port.h"
#include "port/buildfiles/other_builds.h"
#include "port/buildfiles/renaming.h"
#include "port/buildfiles/scripts/scripts.h"
#include "port/buildfiles/vendors/both_vendors.h"
#include "port/buildfiles/vendors/shipped_files.h"
#include "port/support/support_headers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace hipwright {

using namespace builds;

namespace {

void ship(std::initializer_list<const char*> names, BuildPlan& plan) {
  for (const char* name : names)
    plan.newFiles.try_emplace(fs::path(supportFolderName) / name, shippedBuildFile(name));
  plan.servesNvidia = true;
}

bool isAutomakes(const BuildFile& file) {
  return isOneOf(file.relative.filename().native(), "Makefile.am Makefile.in");
}

/// These keep their commands, and need the stand-in for nvcc.
void portScriptedBuilds(BuildTree& files, BuildPlan& plan) {
  std::vector<BuildFile*> others = files.filesOf(BuildSystem::other);
  std::vector<BuildFile*> meson;
  llvm::SmallVector<BuildFile*> ported;
  const bool hasAutoconf = llvm::any_of(others, [](const BuildFile* file) {
    return file->relative.stem() == "configure" && mayConcernCuda(file->source.text());
  });
  for (BuildFile* file : files.filesOf(BuildSystem::script))
    if (isOneOf(file->relative.native(), "*.sh *.bash"))
      others.push_back(file);
  for (BuildFile* file : others) {
    const fs::path name = file->relative.filename();
    if (name == "setup.py" || servesBothVendors(file->source.text()))
      continue;
    ported.push_back(file);
    if (name == "meson.build")
      meson.push_back(file);
    else if (name == "CMakePresets.json")
      portPresets(*ported.pop_back_val());
    else if (name.stem() == "configure")
      portAutoconf(*file);
    else if (isAutomakes(*file) && hasAutoconf)
      portAutomake(*file);
    else if (name.extension() == ".sh" || name.extension() == ".bash")
      portShellScript(*file);
    else
      reportOtherBuild(*file);
  }
  portMeson(meson);
  for (const BuildFile* file : ported) {
    if (file->edits().empty())
      continue;
    ship({"environment.sh", "nvcc.sh"}, plan);
    if (isAutomakes(*file))
      ship({"environment.mk"}, plan);
    else if (file->relative.filename() == "meson.build")
      ship({"meson.build"}, plan);
    else if (file->relative.stem() == "configure")
      for (BuildFile* made : files.open(file->relative.parent_path() / "configure"))
        made->report("unported-build", Severity::warning, 0,
                     "this was made from the original's configure.ac, and builds only for NVIDIA",
                     "Run autoreconf in the port.");
  }
}

/// Returns the files whose edits are for AMD alone.
std::map<fs::path, BuildSystem> portMakeAndCMake(const InputTree& tree, BuildTree& files,
                                                 bool servesNvidia, BuildPlan& plan) {
  std::map<fs::path, BuildSystem> forAmd;
  const OldNames renamed = oldNames(plan);
  const auto open = [&](const fs::path& pattern) { return files.open(pattern); };
  for (const Makefile& makefile : readMakefiles(files.filesOf(BuildSystem::make), open)) {
    BuildFile& file = *makefile.file;
    if (servesBothVendors(file.source.text()))
      continue;
    if (servesNvidia && leavesCompilerToUser(makefile)) {
      leadMakefileToNvcc(file);
      ship({"environment.sh", "environment.mk", "nvcc.sh"}, plan);
      continue;
    }
    portMakefile(makefile);
    if (!renamed.empty())
      followRenaming(makefile, renamed);
    if (!file.edits().empty())
      forAmd.emplace(file.relative, BuildSystem::make);
  }

  const CMakeProject project(files.filesOf(BuildSystem::cmake));
  for (const CMakeFile& file : project.files()) {
    if (servesBothVendors(file.file->source.text()))
      continue;
    // A module that the tree holds already may have been edited.
    if (portCMakeFile(project, file) && !fs::exists(tree.root / cmakeModulePath()))
      plan.newFiles.try_emplace(cmakeModulePath(), cmakeModuleText());
    if (!renamed.empty())
      followRenaming(file, renamed);
    if (!file.file->edits().empty())
      forAmd.emplace(file.file->relative, BuildSystem::cmake);
  }
  return forAmd;
}

void reportBuildFolders(const InputTree& tree, BuildTree& files, BuildPlan& plan) {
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

void BuildPlan::renew(const InputTree& tree, const fs::path& relative, std::string text) {
  newFiles[relative] = text;
  if (!fs::is_regular_file(tree.root / relative))
    return;
  SourceText old(readFile(tree.root / relative));
  // PyTorch's mark may stand ahead of it.
  if (const unsigned size = old.text().size(); !old.text().ends_with(text))
    files.emplace(relative,
                  PlannedBuildFile{std::move(old), {replacement(0, size, std::move(text))}});
}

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
  // nvcc does not know the ending .hip.
  const bool servesNvidia =
      plan.renamed.empty() && llvm::any_of(tree.entries, [](const TreeEntry& entry) {
        return languageOf(entry.relative).has_value();
      });
  std::map<fs::path, BuildSystem> forAmd;
  if (options.buildFiles) {
    forAmd = portMakeAndCMake(tree, files, servesNvidia, plan);
    portScriptedBuilds(files, plan);
    reportBuildFolders(tree, files, plan);
  }
  if (!plan.renamed.empty())
    reportOldNames(files, options.buildFiles, oldNames(plan));
  for (const auto& [relative, file] : files.files()) {
    if (std::vector<Edit> edits = file.edits(); !edits.empty())
      plan.files.emplace(relative, PlannedBuildFile{file.source, std::move(edits)});
    if (const auto system = forAmd.find(relative); servesNvidia && system != forAmd.end()) {
      plan.files.at(relative).doubledAs = system->second;
      plan.servesNvidia = true;
      if (system->second == BuildSystem::cmake)
        ship({"platform.cmake"}, plan);
    }
    for (const Finding& finding : file.findings())
      plan.findings.emplace_back(finding).path = tree.shown(tree.root / relative);
  }
  return plan;
}

} // namespace hipwright
