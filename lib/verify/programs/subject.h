// A program with its HIP side: a port that the user made, or one made here.
#pragma once

#include "core/finding.h"
#include "core/version.h"
#include "verify/programs/program.h"
#include "verify/targets/target.h"

namespace hipwright::verify {

struct ReadyBuild;

struct Subject {
  Program program;
  fs::path portFolder;               ///< Stands for the program's. Empty if there is no port.
  std::vector<fs::path> portSources; ///< Relative to it.
  fs::path generatedHeaders;         ///< HIP's headers for NVIDIA, if a target may need them.
  std::string whyNoPort;
  std::vector<Finding> findings;
  /// hipwright made the port and found no error, so a mismatch needs some other cause.
  bool isVouchedFor = false;
  /// The build that was made to learn what its project has to run, if any.
  std::shared_ptr<const ReadyBuild> ready;

  /// The code of the side that `target` takes.
  SourceTree codeFor(const Target& target) const;
  /// The program as if it lay in the port's folder.
  Program portAsProgram() const;
};

struct PortOrder {
  fs::path given; ///< Stands for the path that the user named. With none, hipwright ports.
  Version rocm;
  bool forNvidia = false;
  fs::path scratch;
};

/// Porting takes in the files that the sources include, wherever those lie. What goes wrong is left
/// in `whyNoPort`. Call it while no other thread runs: it forks workers.
Subject withPort(const Program& program, const PortOrder& order);

} // namespace hipwright::verify
