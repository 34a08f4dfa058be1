// Elementwise, reduction and scan kernels are fragments, which the library puts into a kernel of
// its own. They are parsed inside one that declares the same names.
#pragma once

#include "port/python/string_values.h"
#include "port/strings/kernel_string.h"

namespace hipwright::python {

struct GeneratedKernel {
  Texts texts;
  strings::Compiler compiler = strings::Compiler::nvrtc;
  std::optional<strings::SupportSlot> slot;
  size_t options = onlyByKeyword; ///< The position of that argument.
  bool isPartlyUnread = false;
};

/// `name` is like "cupy.ElementwiseKernel". Nothing if it makes no such kernel.
std::optional<GeneratedKernel> generatedKernel(std::string_view name, const Node& call,
                                               StringValues& values);

} // namespace hipwright::python
