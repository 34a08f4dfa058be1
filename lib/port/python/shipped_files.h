// The Python in shipped/, which a port takes along.
#pragma once

#include "core/embedded_file.h"

#include <algorithm>

namespace hipwright {

std::span<const EmbeddedFile> shippedPythonFiles();

inline std::string_view shippedFile(std::string_view name) {
  return std::ranges::find(shippedPythonFiles(), name, &EmbeddedFile::name)->bytes;
}

} // namespace hipwright
