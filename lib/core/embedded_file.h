#pragma once

#include <span>
#include <string_view>

namespace hipwright {

/// A file compiled into the program by CMake's hipwright_embed(). A NUL follows its bytes.
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

} // namespace hipwright
