#pragma once

#include "port/python/string_values.h"

namespace hipwright::python {

/// Turns a list of NVRTC's or nvcc's options into hipRTC's. `options` may be absent.
void portOptions(const Node& options, Script& script, StringValues& values);

/// Puts the flags in place of an element of a list, each in quotes, or removes it with its comma.
void replaceElement(const Node& element, std::span<const std::string> flags,
                    builds::BuildFile& file);

} // namespace hipwright::python
