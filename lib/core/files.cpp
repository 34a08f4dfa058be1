#include "core/files.h"

#include "core/error.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hipwright {
namespace {

Error failure(std::string_view action, const fs::path& path, int cause) {
  return Error("cannot {} '{}': {}", action, path.string(), std::strerror(cause));
}

/// A free name beside `path`, since a rename is atomic only within one file system.
fs::path prepareSibling(const fs::path& path) {
  static std::atomic<unsigned> counter = 0;
  const fs::path folder = path.parent_path();
  std::error_code error;
  if (!folder.empty())
    fs::create_directories(folder, error);
  if (error)
    throw failure("create the folder", folder, error.value());
  fs::path sibling = folder / fmt::format(".hipwright-{}-{}.tmp", getpid(), counter++);
  unlink(sibling.c_str());
  return sibling;
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

[[noreturn]] void abandon(const fs::path& sibling, const fs::path& path, int cause) {
  unlink(sibling.c_str());
  throw failure("write", path, cause);
}

} // namespace

std::string readFile(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    throw failure("read", path, errno);
  std::string bytes;
  std::array<char, 1 << 16> block;
  ssize_t count = 0;
  while ((count = read(descriptor, block.data(), block.size())) != 0) {
    if (count > 0)
      bytes.append(block.data(), count);
    else if (errno != EINTR)
      break;
  }
  const int cause = errno;
  close(descriptor);
  if (count < 0)
    throw failure("read", path, cause);
  return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes, std::optional<fs::perms> mode) {
  struct stat old = {};
  const bool replaces = lstat(path.c_str(), &old) == 0 && S_ISREG(old.st_mode);
  if (!mode && replaces)
    mode = static_cast<fs::perms>(old.st_mode) & fs::perms::mask;

  const fs::path sibling = prepareSibling(path);
  const int descriptor =
      open(sibling.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ? 0600 : 0666);
  if (descriptor < 0)
    throw failure("write", path, errno);
  // Only root may keep another user's ownership; for everyone else the file becomes theirs.
  if (replaces)
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
  const bool written =
      writeAll(descriptor, bytes) && (!mode || fchmod(descriptor, static_cast<mode_t>(*mode)) == 0);
  const int cause = errno;
  const bool closed = close(descriptor) == 0;
  if (!written)
    abandon(sibling, path, cause);
  if (!closed || rename(sibling.c_str(), path.c_str()) != 0)
    abandon(sibling, path, errno);
}

void writeSymlink(const fs::path& path, const fs::path& target) {
  const fs::path sibling = prepareSibling(path);
  if (symlink(target.c_str(), sibling.c_str()) != 0 || rename(sibling.c_str(), path.c_str()) != 0)
    abandon(sibling, path, errno);
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

fs::path cacheFolder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
    return fs::path(cache) / "hipwright";
  if (const char* home = std::getenv("HOME"); home && *home)
    return fs::path(home) / ".cache/hipwright";
  return fs::temp_directory_path() / fmt::format("hipwright-{}", getuid());
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "hipwright-XXXXXX";
  if (!mkdtemp(pattern.data()))
    throw failure("create the folder", pattern, errno);
  path_ = fs::canonical(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace hipwright
