// Carries the edits of an assembled text back to the literals that it was assembled from.
#pragma once

#include "port/strings/traced_text.h"

namespace hipwright::strings {

struct LiteralEdit {
  builds::BuildFile* file = nullptr;
  Edit edit;
};

/// Nothing if the edit would change a placeholder, or text that no literal holds.
std::optional<std::vector<LiteralEdit>> editsOfLiterals(const Text& text, const Edit& edit);

/// The nearest letter that has an origin, from `offset` on if there is one. Null if none has.
const Letter* letterNear(const Text& text, size_t offset);

} // namespace hipwright::strings
