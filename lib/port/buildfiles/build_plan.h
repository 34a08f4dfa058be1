// What a port changes outside its CUDA code: CMake and Make files, and with --rename the names of
// files. Build files are parsed and edited in place; nothing in them is ever run.
#pragma once

#include "core/text/edit.h"
#include "core/text/source_text.h"
#include "port/buildfiles/build_tree.h"

namespace hipwright {

struct BuildPlanOptions {
  bool buildFiles = true; ///< False for --no-build-files.
  bool rename = false;    ///< Whether .cu files become .hip files.
  /// The sources that the tree's own HIP back end serves.
  std::vector<fs::path> served;
};

struct PlannedBuildFile {
  SourceText source;
  /// Never empty; in the order of the text.
  std::vector<Edit> edits;
  /// Set if the edits are for AMD alone, and the file must keep its own text for NVIDIA.
  std::optional<builds::BuildSystem> doubledAs;
};

/// Every path is relative to the tree's root, and is the original's, before any renaming.
struct BuildPlan {
  /// The build files that change. None of them is in Project::sources.
  std::map<fs::path, PlannedBuildFile> files;
  /// Edits of what no rule edits, such as a string or the name of a project's header.
  std::map<FileId, std::vector<Edit>> sourceEdits;
  /// Files and links that get a new name, which no entry of the tree has.
  std::map<fs::path, fs::path> renamed;
  /// The new targets of links whose old target is renamed.
  std::map<fs::path, fs::path> linkTargets;
  /// Files that the ported build needs and the tree does not hold, with their bytes.
  std::map<fs::path, std::string> newFiles;
  /// Complete, with their paths as they are shown.
  std::vector<Finding> findings;
  bool servesNvidia = false; ///< Whether the build needs HIP's headers for NVIDIA.
  bool isRenamedByTorch = false;

  /// Adds a generated file, which replaces the tree's own.
  void renew(const InputTree& tree, const fs::path& relative, std::string text);
};

BuildPlan planBuild(const InputTree& tree, const Project& project, const MappingTable& table,
                    const BuildPlanOptions& options);

} // namespace hipwright
