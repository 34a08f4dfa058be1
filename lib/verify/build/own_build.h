// Runs a program's own build, in a copy of the program or of its port. The environment names the
// compiler and the architecture, in the ways that Make and CMake look for.
#pragma once

#include "verify/build/builder.h"
#include "verify/build/built_files.h"
#include "verify/build/stand_ins/stand_ins.h"

namespace hipwright::verify {

class OwnBuild {
public:
  /// Makes the copy. `hipFlags` lead nvcc to HIP's headers.
  OwnBuild(const BuildOrder& order, const Kits& kits, const Command& hipFlags);

  /// The copy of the program's folder, and the folder that holds all that was copied.
  const fs::path& folder() const { return folder_; }
  const fs::path& root() const { return root_; }

  BuiltFiles files() const { return {root_, folder_}; }

  /// Python compiles as it runs, so its runs need all that the build has.
  bool isForPython() const { return isForPython_; }
  const std::vector<std::string>& environment() const { return environment_; }

  /// Runs a shell command in the copy, with the build's environment.
  JobResult run(const std::string& command) const;
  executor::BuildResult build(const std::string& command) const;

private:
  fs::path root_;
  fs::path folder_;
  std::optional<StandIns> standIns_;
  std::vector<std::string> environment_;
  bool isForPython_ = false;
};

/// Fills in the result and the folders of `build`.
void runOwnBuild(const BuildOrder& order, const Kits& kits, const Command& hipFlags, Build& build);

/// The command for the side that `target` takes. Empty if there is none.
const std::string& commandFor(const SideCommands& commands, const Target& target);

} // namespace hipwright::verify
