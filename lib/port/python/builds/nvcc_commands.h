#pragma once

#include "port/python/script.h"

namespace hipwright::python {

/// Ports the commands by which a script runs nvcc itself, and reports whatever else in it builds
/// for CUDA. With `leavesFlagsToTorch`, flags that stand alone are only checked, since
/// hipwright_torch translates them.
void portNvccCommands(Script& script, bool leavesFlagsToTorch);

/// Whether the call runs `nvcc -V`.
bool asksNvccsVersion(const Node& call);

} // namespace hipwright::python
