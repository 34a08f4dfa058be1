#pragma once

#include <string>
#include <vector>

namespace hipwright {

/// Adds the names in a file of git's gitformat-index(5). A damaged one gives those ahead of the
/// damage.
void readGitIndex(std::string_view index, size_t hashSize, std::vector<std::string>& names);

} // namespace hipwright
