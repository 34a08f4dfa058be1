// Finds the build files of a tree, and reads each once.
#pragma once

#include "port/buildfiles/build_file.h"
#include "source/units/project.h"

namespace hipwright::builds {

enum class BuildSystem {
  make,
  cmake,
  other,  ///< One that is reported, not ported.
  python, ///< Any but setup.py. port/python ports them all.
  script, ///< No build file, but it may name sources.
};

/// Going by the file's name. Nothing for a file that is no build file.
std::optional<BuildSystem> buildSystemOf(const fs::path& path);

class BuildTree {
public:
  BuildTree(const InputTree& tree, const Project& project, bool renames);

  /// If the build knows HIP, keeps from the port all of it but the folders whose CUDA sources are
  /// all ported.
  void leaveBuildOf(const std::vector<fs::path>& served);

  /// In the order of their paths. Those that CMake generated are left out.
  std::vector<BuildFile*> filesOf(BuildSystem system);
  /// The files of any name that fit `pattern`, whose last part may have a `*`, other than sources.
  std::vector<BuildFile*> open(const fs::path& pattern);

  /// Those that have been opened.
  const std::map<fs::path, BuildFile>& files() const { return files_; }
  /// The folders that hold a CMakeCache.txt.
  const std::set<fs::path>& buildFolders() const { return buildFolders_; }

private:
  BuildFile* read(const fs::path& relative);
  void noteNeeds();

  const InputTree& tree_;
  const Project& project_;
  const bool renames_;
  /// The regular files that are no sources.
  std::set<fs::path> candidates_;
  std::set<fs::path> buildFolders_;
  std::map<fs::path, SourceNeeds> needsByFolder_;
  std::map<fs::path, BuildFile> files_;
};

} // namespace hipwright::builds
