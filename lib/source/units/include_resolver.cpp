#include "source/units/include_resolver.h"

#include "source/tokens/syntax.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>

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

/// The C library has these too, but few programs mean its own. One that holds such a header is
/// built with a -I for it.
bool isRareLibcHeader(const fs::path& name) {
  static const std::set<fs::path> names = {
      "aio.h",    "aliases.h", "ar.h",     "argp.h",   "argz.h",    "byteswap.h", "crypt.h",
      "elf.h",    "endian.h",  "envz.h",   "err.h",    "error.h",   "features.h", "fts.h",
      "glob.h",   "grp.h",     "link.h",   "nss.h",    "obstack.h", "paths.h",    "poll.h",
      "printf.h", "regex.h",   "sched.h",  "search.h", "shadow.h",  "spawn.h",    "syscall.h",
      "tar.h",    "threads.h", "values.h", "wait.h"};
  return names.contains(name);
}

/// Its headers supply another system with what Linux has.
bool isCompatibilityFolder(const fs::path& folder) {
  const std::string name = llvm::StringRef(folder.filename().native()).lower();
  return std::ranges::any_of(std::array{"win", "msvc", "mingw", "compat", "mac", "stub"},
                             [&](const char* start) { return name.starts_with(start); });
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

bool needsCxx17(const Include& include) {
  return include.name.starts_with("thrust/") || include.name.starts_with("cub/") ||
         include.name.starts_with("cuda/");
}

bool launchesInDeviceCode(const LexedFile& file) {
  size_t bodyEnd = 0;
  bool isInDeviceHead = false;
  for (size_t at = 0; at < file.tokens().size(); ++at) {
    const Token& token = file[at];
    if (at < bodyEnd) {
      if (token.is("<<<") || (token.is("<<") && file.neighbour(at, 1).is("<")))
        return true;
    } else if (token.is("{") || token.is(";")) {
      if (std::exchange(isInDeviceHead, false) && token.is("{"))
        bodyEnd = closingBracket(file, at).value_or(at);
    } else {
      isInDeviceHead |= token.is("__global__") || token.is("__device__");
    }
  }
  return false;
}

IncludeResolver::IncludeResolver(const InputTree& tree, const MappingTable& table) : table_(table) {
  for (const TreeEntry& entry : tree.entries)
    // A port's own copy of HIP's headers for NVIDIA must not pass for HIP's.
    if (entry.type != fs::file_type::directory &&
        !entry.relative.native().starts_with("hipwright-support/nvidia/") &&
        !entry.relative.native().starts_with("hipwright-support/compat/"))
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
    return {*file, nullptr, includer.parent_path()};
  for (const fs::path& folder : unit.flags.includeFolders)
    if (const fs::path* file = foundIn(folder))
      return isSystemFolder(folder) ? ResolvedInclude{{}, toolkit}
                                    : ResolvedInclude{*file, nullptr, folder};

  if (include.angled && (toolkit || isStandardHeader(name)))
    return {{}, toolkit};
  if (include.angled && isRareLibcHeader(name)) {
    const std::optional<fs::path> folder = inferFolder(name, includer);
    if (!folder || !foundIn(*folder) || isCompatibilityFolder(*folder) ||
        unit.flagSource == FlagSource::database || unit.flagSource == FlagSource::buildFiles)
      return {};
    // An inferred folder is searched after the system's.
    unit.flags.includeFolders.push_back(*folder);
    return {*foundIn(*folder), nullptr, *folder};
  }
  for (const fs::path& folder : unit.inferredFolders)
    if (const fs::path* file = foundIn(folder))
      return {*file, nullptr, folder};
  if (toolkit || isStandardHeader(name))
    return {{}, toolkit};

  const std::optional<fs::path> folder = inferFolder(name, includer);
  if (!folder || !foundIn(*folder))
    return {};
  unit.inferredFolders.push_back(*folder);
  return {*foundIn(*folder), nullptr, *folder};
}

} // namespace hipwright
