// Gives a program its HIP side: a port that the user made, or one made here.
#pragma once

#include "core/finding.h"
#include "verify/program.h"
#include "verify/target.h"

namespace hipwright::verify {

struct Port {
  SourceTree tree;
  std::vector<Finding> findings;
};

/// Ports the program's sources and the files that they include, wherever those lie, into
/// `scratch`/port, for the installed ROCm. Call it while no other thread runs: it forks workers.
Port portProgram(const Program& program, const Kits& kits, const fs::path& scratch);

} // namespace hipwright::verify
