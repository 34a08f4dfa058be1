// Asks after a path that is only mentioned or guessed. One that cannot be looked up, for its
// length, a loop of links or a closed folder, is not there.
#pragma once

#include <filesystem>

namespace hipwright {

inline bool isPresent(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

inline bool isFile(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

inline bool isFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

} // namespace hipwright
