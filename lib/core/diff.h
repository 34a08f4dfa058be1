#pragma once

#include "core/edit.h"

namespace hipwright {

/// The unified diff of making `edits` to `text`, for `patch -p1` and `git apply`.
std::string unifiedDiff(std::string_view path, std::string_view text, std::span<const Edit> edits);

std::string newFileDiff(std::string_view path, std::string_view text);

} // namespace hipwright
