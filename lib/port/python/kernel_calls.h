#pragma once

#include "port/python/script.h"
#include "port/strings/string_port.h"

namespace hipwright::python {

/// Finds the kernels that the script gives to CuPy, PyCUDA or load_inline(), its other strings that
/// hold kernels, and its cells of CUDA. It ports the calls' options. `usual` compiles the strings
/// of a script that imports none of these; with none, such strings are only reported.
void findKernels(Script& script, std::optional<strings::Compiler> usual,
                 strings::FoundKernels& found);

/// By what the script imports.
std::optional<strings::Compiler> compilerOf(const Script& script);

} // namespace hipwright::python
