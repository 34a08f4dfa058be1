// Feeds arbitrary bytes to the project's parsers. Each function returns if the parser takes the
// bytes or refuses them with an Error, and otherwise crashes or throws.
#pragma once

#include "core/error.h"

#include <string_view>

namespace hipwright::fuzz {

void feedPtx(std::string_view bytes);
void feedInlinePtx(std::string_view bytes);
void feedConditions(std::string_view bytes);
void feedIncludes(std::string_view bytes);
void feedTable(std::string_view bytes);
void feedNvcc(std::string_view bytes);
void feedMake(std::string_view bytes);
void feedCmake(std::string_view bytes);
void feedConfiguration(std::string_view bytes);
void feedBaseline(std::string_view bytes);
void feedIgnore(std::string_view bytes);
void feedMerge(std::string_view bytes);
void feedGitIndex(std::string_view bytes);
void feedMeson(std::string_view bytes);
void feedShell(std::string_view bytes);
void feedPresets(std::string_view bytes);
void feedPython(std::string_view bytes);
void feedNotebook(std::string_view bytes);

struct Parser {
  std::string_view name; ///< Its inputs are in programs/NAME.
  void (*feed)(std::string_view bytes);

  /// Whether the parser took the bytes.
  bool takes(std::string_view bytes) const {
    try {
      feed(bytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }
};

inline constexpr Parser parsers[] = {
    {"ptx", feedPtx},
    {"inline-ptx", feedInlinePtx},
    {"conditions", feedConditions},
    {"includes", feedIncludes},
    {"table", feedTable},
    {"nvcc", feedNvcc},
    {"make", feedMake},
    {"cmake", feedCmake},
    {"configuration", feedConfiguration},
    {"baseline", feedBaseline},
    {"ignore", feedIgnore},
    {"merge", feedMerge},
    {"git-index", feedGitIndex},
    {"meson", feedMeson},
    {"shell", feedShell},
    {"presets", feedPresets},
    {"python", feedPython},
    {"notebook", feedNotebook},
};

inline void demand(bool holds, const char* what) {
  if (!holds)
    throw std::logic_error(what);
}

} // namespace hipwright::fuzz
