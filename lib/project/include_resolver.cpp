#include "project/include_resolver.h"

#include <algorithm>

namespace hipwright {
namespace {

/// A tree may hold a file of such a name without meaning it to replace the system's.
bool isStandardHeader(const fs::path& name) {
  static const std::set<fs::path> names = {
      "assert.h", "complex.h", "ctype.h",  "errno.h",  "fcntl.h",  "float.h",
      "getopt.h", "limits.h",  "locale.h", "malloc.h", "math.h",   "memory.h",
      "omp.h",    "pthread.h", "signal.h", "stdarg.h", "stddef.h", "stdint.h",
      "stdio.h",  "stdlib.h",  "string.h", "time.h",   "unistd.h", "wchar.h"};
  return names.contains(name) || (!name.has_extension() && !name.has_parent_path());
}

bool isSystemFolder(const fs::path& folder) {
  return isWithin(folder, "/usr/include") || isToolkitFolder(folder);
}

} // namespace

bool isToolkitFolder(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "crt/host_defines.h", ignored) ||
         fs::exists(folder / "../crt/host_defines.h", ignored) ||
         fs::exists(folder / "cuda_device_runtime_api.h", ignored);
}

IncludeResolver::IncludeResolver(const InputTree& tree, const MappingTable& table) : table_(table) {
  for (const TreeEntry& entry : tree.entries)
    if (entry.type != fs::file_type::directory)
      filesByName_[entry.relative.filename()].push_back(tree.root / entry.relative);
}

const fs::path& IncludeResolver::existing(const fs::path& path) {
  const auto [known, isNew] = existing_.try_emplace(path);
  std::error_code ignored;
  if (isNew && fs::is_regular_file(path, ignored))
    known->second = fs::canonical(path, ignored);
  return known->second;
}

std::optional<fs::path> IncludeResolver::inferFolder(const fs::path& name, const fs::path& near) {
  const auto named = filesByName_.find(name.filename());
  if (named == filesByName_.end())
    return std::nullopt;
  const std::string ending = "/" + name.lexically_normal().string();
  std::optional<fs::path> best;
  std::pair<long, long> bestScore;
  for (const fs::path& candidate : named->second) {
    const std::string& text = candidate.native();
    if (!text.ends_with(ending))
      continue;
    // The longest shared start, then the shortest way on from there.
    const std::pair<long, long> score(std::ranges::mismatch(text, near.native()).in1 - text.begin(),
                                      -std::ranges::count(text, '/'));
    if (!best || score > bestScore) {
      best = text.substr(0, text.size() - ending.size());
      bestScore = score;
    }
  }
  return best;
}

ResolvedInclude IncludeResolver::resolve(const Include& include, const fs::path& includer,
                                         Unit& unit) {
  std::string portable(include.name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path name = portable;
  const Mapping* toolkit = table_.find(portable);
  if (toolkit && toolkit->kind != NameKind::header)
    toolkit = nullptr;

  // A wrapper that includes its own name means the header that it wraps.
  const auto foundIn = [&](const fs::path& folder) {
    const fs::path& file = existing(folder / name);
    return file.empty() || (toolkit && file == includer) ? nullptr : &file;
  };
  if (const fs::path* file = include.angled ? nullptr : foundIn(includer.parent_path()))
    return {*file};
  for (const fs::path& folder : unit.flags.includeFolders)
    if (const fs::path* file = foundIn(folder))
      return isSystemFolder(folder) ? ResolvedInclude{{}, toolkit} : ResolvedInclude{*file};

  if (include.angled && (toolkit || isStandardHeader(name)))
    return {{}, toolkit};
  for (const fs::path& folder : unit.inferredFolders)
    if (const fs::path* file = foundIn(folder))
      return {*file};
  if (toolkit || isStandardHeader(name))
    return {{}, toolkit};

  const std::optional<fs::path> folder = inferFolder(name, includer);
  if (!folder || !foundIn(*folder))
    return {};
  unit.inferredFolders.push_back(*folder);
  return {*foundIn(*folder)};
}

} // namespace hipwright
