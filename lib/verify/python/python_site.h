// Python loads the files in site/ as it starts. They make its runs repeatable, and lead PyTorch,
// CuPy and PyCUDA to the executor. docs/internals/python.md describes them.
#pragma once

#include "verify/build/builder.h"
#include "verify/python/python_use.h"

namespace hipwright::verify {

/// Returns the NAME=VALUE entries that a build in `tree` and its runs need. `runtime` is the folder
/// in which the build's links find the executor's libraries.
std::vector<std::string> setUpPython(const BuildOrder& order, const Kits& kits,
                                     const PythonUse& use, const fs::path& tree,
                                     const fs::path& runtime);

} // namespace hipwright::verify
