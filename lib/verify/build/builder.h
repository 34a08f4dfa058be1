// Builds one side of a program for one target: through the executor for `cpu:`, and otherwise with
// the vendor's own toolchain, or with the program's own build command.
#pragma once

#include "executor/steps/steps.h"
#include "verify/gpu/resources.h"
#include "verify/programs/subject.h"
#include "verify/targets/kits.h"

namespace hipwright::verify {

class BuiltTree;
class OwnBuild;

/// The others are further builds of the original, as executor::CodeOptions has them.
enum class BuildVariant { plain, otherRoundings, checkedHost };

struct BuildOrder {
  const Subject& subject;
  Target target; ///< With its architecture.
  HipHeaders headers = HipHeaders::automatic;
  fs::path folder; ///< Takes the program and the intermediate files.
  BuildVariant variant = BuildVariant::plain;
  unsigned jobs = 1; ///< For a build of its own.
  /// Takes the place of the program's `build` command, and may run any number of its own.
  std::function<executor::BuildResult(const OwnBuild&)> drive;
};

struct Build {
  executor::BuildResult result;
  std::vector<gpu::KernelResources> resources; ///< None for the CPU.
  std::string compiler;                        ///< "nvcc 13.0"
  std::string hipHeaders; ///< For the port on NVIDIA: "generated" or "HIP 5.7".
  std::vector<std::string> notes;

  fs::path executable; ///< Empty after a program's own build.
  fs::path
      codeFolder;    ///< The program's folder as the compiler saw it; an own build also runs there.
  fs::path codeRoot; ///< That folder or one above it, which holds all of the program's code.
  std::vector<std::string> environment; ///< NAME=VALUE entries that its runs need.

  // After a program's own build.
  std::shared_ptr<BuiltTree> tree;
  std::vector<fs::path> programs; ///< Relative to `codeFolder`.
  std::set<fs::path> libraryFolders;
  std::shared_ptr<const OwnBuild> compilers; ///< Kept for runs that compile.
};

struct ReadyBuild {
  Target target; ///< As it was asked for.
  Build build;
};

executor::CpuTarget cpuTargetOf(const BuildOrder& order, const Kits& kits);

/// `kits` must allow the target. Safe to call concurrently.
Build buildProgram(const BuildOrder& order, const Kits& kits);

} // namespace hipwright::verify
