// Whole-file reads and writes. Failures throw Error, naming the path and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hipwright {

namespace fs = std::filesystem;

std::string readFile(const fs::path& path);

/// Replaces `path` in one step, so that a reader or a crash sees the old bytes or the new ones.
/// Makes missing folders. Without `mode`, a new file follows the umask and an old one keeps its
/// own.
void writeFile(const fs::path& path, std::string_view bytes,
               std::optional<fs::perms> mode = std::nullopt);

/// Makes or replaces a symbolic link in one step.
void writeSymlink(const fs::path& path, const fs::path& target);

/// Whether `path` is `folder` or lies below it. Compares names only: resolve links first.
bool isWithin(const fs::path& path, const fs::path& folder);

/// $XDG_CACHE_HOME/hipwright or ~/.cache/hipwright. It may not exist yet.
fs::path cacheFolder();

/// A new private folder, removed with everything in it on destruction.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& relative) const { return path_ / relative; }

private:
  fs::path path_;
};

} // namespace hipwright
