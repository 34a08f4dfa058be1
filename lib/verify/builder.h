// Builds one side of a program for one target: through the executor for `cpu:`, and with the
// vendor's own toolchain for `build:`.
#pragma once

#include "executor/build.h"
#include "verify/source_tree.h"
#include "verify/target.h"

namespace hipwright::verify {

struct BuildOrder {
  const SourceTree& tree;
  Target target;
  bool lockstep = false;
  fs::path executable; ///< Its folder takes the intermediate files too.
};

/// `kits` must allow the target. Safe to call concurrently.
executor::BuildResult buildProgram(const BuildOrder& order, const Kits& kits);

} // namespace hipwright::verify
