// The ways in which a folder may be built, going by its build files, and their commands.
#pragma once

#include "verify/programs/verify_file.h"

namespace hipwright::verify {

struct BuildChoice {
  enum class Kind { cmake, make, database, python };

  Kind kind;
  fs::path file;     ///< From the project's folder, like the other paths.
  fs::path portFile; ///< Another, if the project has its own for HIP.
  Command switches;  ///< NAME=VALUE
  Command portSwitches;
  std::string interpreter = "python3";

  /// Where the build puts what it makes, and where that runs.
  fs::path builtFolder() const;

  // Shell commands, for the original or for the port.
  std::string configure(bool isPort) const;
  /// With no goals, the default ones. It goes on after an error.
  std::string build(bool isPort, const Command& goals = {}, const fs::path& folder = {}) const;
  /// Make, with its file and its switches, in the current folder.
  std::string make(bool isPort) const;
};

/// The likeliest first. None if `folder` is no project.
std::vector<BuildChoice> findBuilds(const fs::path& folder);

/// Nothing if the folder does not use a GPU from Python. Its `file` is setup.py, or else empty.
std::optional<BuildChoice> findPythonBuild(const fs::path& folder);

/// Fits the choices to the port. Where porting left a build file as it was, the project's own way
/// to build for HIP is used, and a choice that has none comes last. One that the port lacks goes.
void fitToPort(std::vector<BuildChoice>& choices, const fs::path& folder, const fs::path& port);

/// Whether the Makefile spells out a rule for this goal.
bool hasRuleFor(const fs::path& makefile, std::string_view goal);

} // namespace hipwright::verify
