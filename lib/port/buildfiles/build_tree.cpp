#include "port/buildfiles/build_tree.h"

#include "core/error.h"
#include "port/support/support_headers.h"
#include "source/units/include_resolver.h"
#include "toolkit/nvcc/table_rows.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace hipwright::builds {

std::optional<BuildSystem> buildSystemOf(const fs::path& path) {
  static const nvcc::Texts other = nvcc::split(
      "setup.py meson.build BUILD BUILD.bazel WORKSPACE WORKSPACE.bazel MODULE.bazel *.bzl "
      ".bazelrc "
      "configure.ac configure.in Makefile.am Makefile.in SConstruct SConscript wscript build.rs "
      "xmake.lua "
      "premake5.lua BUILD.gn binding.gyp *.pro *.pri *.vcxproj build.sh compile.sh make.sh "
      "CMakePresets.json",
      ' ');
  static const nvcc::Texts cmake = nvcc::split("CMakeLists.txt *.cmake *.cmake.in", ' ');
  static const nvcc::Texts make = nvcc::split(
      "makefile makefile.* makefile_* makefile-* gnumakefile make.* *.mk *.mak *.make *.makefile",
      ' ');
  static const nvcc::Texts notMake =
      nvcc::split("*.sh *.bat *.py *.md *.rst *.log *.html *.m *.js", ' ');
  static const nvcc::Texts scripts = nvcc::split("*.sh *.bash *.bat *.yaml *.yml *.toml", ' ');
  const std::string name = path.filename();
  if (nvcc::matchesAny(other, name))
    return BuildSystem::other;
  if (name.ends_with(".py") || name.ends_with(".ipynb"))
    return BuildSystem::python;
  if (nvcc::matchesAny(cmake, name))
    return BuildSystem::cmake;
  if (nvcc::matchesAny(make, llvm::StringRef(name).lower()) && !nvcc::matchesAny(notMake, name))
    return BuildSystem::make;
  return nvcc::matchesAny(scripts, name) ? std::optional(BuildSystem::script) : std::nullopt;
}

BuildTree::BuildTree(const InputTree& tree, const Project& project, bool renames)
    : tree_(tree), project_(project), renames_(renames) {
  for (const TreeEntry& entry : tree.entries) {
    if (entry.type != fs::file_type::regular || languageOf(entry.relative) ||
        llvm::is_contained(entry.relative, supportFolderName))
      continue;
    candidates_.insert(candidates_.end(), entry.relative);
    if (entry.relative.filename() == "CMakeCache.txt")
      buildFolders_.insert(entry.relative.parent_path());
  }
  noteNeeds();
}

void BuildTree::noteNeeds() {
  std::vector<SourceNeeds> byFile(project_.sources.size());
  for (const SourceFile& file : project_.sources)
    for (const IncludeTarget& include : project_.includes[file.id])
      if (include.toolkitHeader) {
        byFile[file.id].hostCodeUsesToolkit = true;
        byFile[file.id].tracesRanges |= contains(include.toolkitHeader->hip, "roctx");
        byFile[file.id].usesBlasLt |= contains(include.toolkitHeader->cuda, "cublasLt");
      }
  for (const SourceFile& file : project_.sources)
    byFile[file.id].usesCxx17Library =
        llvm::any_of(file.lexed.includes(), needsCxx17) || launchesInDeviceCode(file.lexed);
  for (const Unit& unit : project_.units) {
    const fs::path& path = project_.sources[unit.file].path;
    const bool isHostCode = unit.language == Language::c || unit.language == Language::cxx;
    SourceNeeds needs;
    for (const FileId reached : unit.reached) {
      needs.hostCodeUsesToolkit |= isHostCode && byFile[reached].hostCodeUsesToolkit;
      needs.tracesRanges |= unit.language != Language::header && byFile[reached].tracesRanges;
      needs.usesCxx17Library |= unit.language == Language::cuda && byFile[reached].usesCxx17Library;
      needs.usesBlasLt |= byFile[reached].usesBlasLt;
    }
    if (!isWithin(path, tree_.root))
      continue;
    for (fs::path folder = path.lexically_relative(tree_.root); !folder.empty();) {
      folder = folder.parent_path();
      needsByFolder_[folder].hostCodeUsesToolkit |= needs.hostCodeUsesToolkit;
      needsByFolder_[folder].tracesRanges |= needs.tracesRanges;
      needsByFolder_[folder].usesCxx17Library |= needs.usesCxx17Library;
      needsByFolder_[folder].usesBlasLt |= needs.usesBlasLt;
    }
  }
}

void BuildTree::leaveBuildOf(const std::vector<fs::path>& served) {
  const auto knowsHip = [](const BuildFile* file) {
    return isOneOf(llvm::StringRef(file->source.text()).lower(),
                   "*hipcc* *rocm* *(hip* *_hip* *amdclang* *offload-arch*");
  };
  // Its ending makes this one pass for a source.
  const auto isMakefileForHip = [](const TreeEntry& entry) {
    return llvm::StringRef(entry.relative.filename().native()).equals_insensitive("makefile.hip");
  };
  if (served.empty() ||
      (llvm::none_of(tree_.entries, isMakefileForHip) &&
       llvm::none_of(std::array{BuildSystem::cmake, BuildSystem::make, BuildSystem::other},
                     [&](BuildSystem system) { return llvm::any_of(filesOf(system), knowsHip); })))
    return;
  std::set<fs::path> portedFolders;
  const auto forFoldersAbove = [&](const fs::path& path, const auto& visit) {
    for (fs::path folder = path.lexically_relative(tree_.root); !folder.empty();)
      visit(folder = folder.parent_path());
  };
  for (const SourceFile& file : project_.sources)
    if (file.ported && file.language == Language::cuda)
      forFoldersAbove(file.path, [&](const fs::path& folder) { portedFolders.insert(folder); });
  for (const fs::path& path : served)
    forFoldersAbove(path, [&](const fs::path& folder) { portedFolders.erase(folder); });
  std::erase_if(candidates_, [&](const fs::path& path) {
    const BuildSystem system = buildSystemOf(path).value_or(BuildSystem::make);
    return system != BuildSystem::python && !portedFolders.contains(path.parent_path());
  });
}

BuildFile* BuildTree::read(const fs::path& relative) {
  if (const auto known = files_.find(relative); known != files_.end())
    return &known->second;
  if (project_.sources.find(tree_.root / relative))
    return nullptr;
  std::optional<SourceText> text;
  try {
    text = SourceText::decode(readFile(tree_.root / relative));
  } catch (const Error&) {
    return nullptr; // Copying it reports the failure.
  }
  if (!text || llvm::StringRef(text->text()).starts_with_insensitive("# CMake generated"))
    return nullptr;
  BuildFile& file = files_.try_emplace(relative, relative, std::move(*text)).first->second;
  file.renames = renames_;
  if (const auto needs = needsByFolder_.find(relative.parent_path()); needs != needsByFolder_.end())
    file.needs = needs->second;
  return &file;
}

std::vector<BuildFile*> BuildTree::filesOf(BuildSystem system) {
  std::vector<BuildFile*> found;
  for (const fs::path& path : candidates_) {
    // A project's CI builds on machines of its own choice.
    if (buildSystemOf(path) != system || llvm::is_contained(path, "CMakeFiles") ||
        (system != BuildSystem::make && llvm::is_contained(path, ".github")))
      continue;
    // A build made among its sources has a cache beside the CMakeLists.txt.
    const bool isGenerated = llvm::any_of(buildFolders_, [&](const fs::path& folder) {
      return !folder.empty() && isWithin(path, folder) &&
             !candidates_.contains(folder / "CMakeLists.txt");
    });
    if (BuildFile* file = isGenerated ? nullptr : read(path))
      found.push_back(file);
  }
  return found;
}

std::vector<BuildFile*> BuildTree::open(const fs::path& pattern) {
  const std::string leaf = pattern.filename();
  const auto [before, after] = llvm::StringRef(leaf).split('*');
  const fs::path folder = pattern.parent_path();
  std::vector<BuildFile*> found;
  for (auto path = candidates_.lower_bound(folder / before.str()); path != candidates_.end();
       ++path) {
    if (contains(leaf, "*") ? !path->native().starts_with((folder / before.str()).native())
                            : *path != pattern)
      break;
    if (path->parent_path() == folder && path->native().ends_with(after))
      if (BuildFile* file = read(*path))
        found.push_back(file);
  }
  return found;
}

} // namespace hipwright::builds
