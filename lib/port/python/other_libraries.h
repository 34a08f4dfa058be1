#pragma once

#include "port/buildfiles/build_plan.h"
#include "port/python/script.h"

namespace hipwright::python {

inline constexpr llvm::StringRef pycudaOnCupy = "hipwright_pycuda";

/// Makes the script import our package in place of PyCUDA, and reports what that lacks. The package
/// is put where the script's imports find it.
void portPycuda(Script& script, const InputTree& tree, BuildPlan& build);

/// Reports the uses of Python libraries that reach only NVIDIA's GPUs.
void reportNvidiaLibraries(Script& script, const InputTree& tree);

} // namespace hipwright::python
