// Finds the kernels that C and C++ sources hold in strings, for NVRTC.
#pragma once

#include "port/strings/string_port.h"

namespace hipwright::strings {

void findCxxKernels(const InputTree& tree, const Project& project, FoundKernels& found);

} // namespace hipwright::strings
