#include "source/tree/repository.h"

#include "core/error.h"
#include "source/tree/git_index.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace hipwright {
namespace {

using llvm::StringRef;

/// Empty for anything but a readable file: a pipe would never end.
std::string readIfFile(const fs::path& path) {
  std::error_code ignored;
  try {
    return fs::is_regular_file(fs::symlink_status(path, ignored)) ? readFile(path) : "";
  } catch (const Error&) {
    return "";
  }
}

/// The folder that worktrees share.
fs::path commonFolder(const fs::path& gitFolder) {
  return gitFolder / StringRef(readIfFile(gitFolder / "commondir")).trim().str();
}

std::vector<std::string> trackedNames(const fs::path& gitFolder) {
  const std::string settings = readIfFile(commonFolder(gitFolder) / "config");
  const size_t hashSize =
      StringRef(settings).contains_insensitive("objectformat = sha256") ? 32 : 20;
  std::vector<std::string> names;
  std::error_code error;
  // A split index keeps most of its names in a shared one.
  for (fs::directory_iterator file(gitFolder, error); !error && file != fs::end(file);
       file.increment(error))
    if (const std::string name = file->path().filename();
        name == "index" || name.starts_with("sharedindex."))
      readGitIndex(readIfFile(file->path()), hashSize, names);
  std::ranges::sort(names);
  return names;
}

} // namespace

std::optional<Repository> Repository::at(const fs::path& folder) {
  Repository repository;
  repository.top_ = folder;
  repository.gitFolder_ = folder / ".git";
  // A worktree or a submodule has a file that names the folder.
  const std::string pointer = readIfFile(repository.gitFolder_);
  if (StringRef target = pointer; target.consume_front("gitdir:"))
    repository.gitFolder_ = folder / target.trim().str();
  std::error_code ignored;
  if (!fs::exists(repository.gitFolder_ / "HEAD", ignored))
    return std::nullopt;
  return repository;
}

std::optional<Repository> Repository::around(const fs::path& folder) {
  std::optional<Repository> repository = at(folder);
  return repository || !folder.has_relative_path() ? repository : around(folder.parent_path());
}

bool Repository::tracks(std::string_view path) {
  if (!tracked_)
    tracked_ = trackedNames(gitFolder_);
  const std::string name = fs::path(path).lexically_relative(top_);
  const auto below = std::ranges::lower_bound(*tracked_, name + '/');
  return std::ranges::binary_search(*tracked_, name) ||
         (below != tracked_->end() && below->starts_with(name + '/'));
}

void Repository::addLocalRules(IgnoreRules& rules) const {
  rules.add(top_.native(), readIfFile(commonFolder(gitFolder_) / "info/exclude"));
}

void addGitignore(const fs::path& folder, IgnoreRules& rules) {
  rules.add(folder.native(), readIfFile(folder / ".gitignore"));
}

IgnoreRules gitignoresAbove(const fs::path& folder, const fs::path& top) {
  IgnoreRules rules;
  if (const std::optional<Repository> repository = Repository::at(top))
    repository->addLocalRules(rules);
  if (folder == top || !isWithin(folder, top))
    return rules;
  fs::path above = top;
  for (const fs::path& name : folder.lexically_relative(top)) {
    addGitignore(above, rules);
    above /= name;
  }
  return rules;
}

} // namespace hipwright
