#include "source/units/includers.h"

#include "core/error.h"
#include "core/system/parallel.h"
#include "source/tokens/include_scan.h"
#include "source/tree/limits.h"
#include "source/units/include_resolver.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace hipwright {
namespace {

using llvm::StringRef;

StringRef lastPart(StringRef path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

class IncludeGraph {
public:
  IncludeGraph(const InputTree& tree, const ProjectOptions& options)
      : root_(tree.root), start_(tree.root / "") {
    for (const TreeEntry& entry : tree.entries) {
      if (entry.type == fs::file_type::directory || entry.size > maxSourceBytes)
        continue;
      std::string path = start_ + entry.relative.native();
      if (entry.type == fs::file_type::regular && languageOf(entry.relative))
        add(path);
      else
        others_[lastPart(entry.relative.native())].push_back(std::move(path));
    }
    sources_ = pending_;
    addFlags(options.flags, sources_);
    for (const CompileDatabase* database : {&options.database, &options.built.compiled})
      for (const auto& [file, choices] : *database)
        for (const CompileFlags& flags : choices)
          addFlags(flags, {file.native()});
    for (const auto& [file, flags] : options.built.leftOut)
      addFlags(flags, {file.native()});
    while (!pending_.empty()) {
      const std::vector<std::string> paths = std::exchange(pending_, {});
      std::vector<std::vector<std::string>> names(paths.size());
      inParallel(paths.size(), options.jobs,
                 [&](size_t index) { names[index] = namesIn(paths[index]); });
      for (size_t index = 0; index < paths.size(); ++index)
        addIncludes(paths[index], names[index]);
    }
  }

  /// Shows `files`, and each that may include one, until `visit` returns false.
  void walkUp(const std::vector<fs::path>& files, llvm::function_ref<bool(StringRef)> visit) const {
    llvm::DenseSet<StringRef> found;
    std::vector<StringRef> pending;
    const auto add = [&](StringRef file) {
      if (found.insert(file).second)
        pending.push_back(file);
    };
    for (const fs::path& file : files)
      add(file.native());
    while (!pending.empty() && visit(pending.back())) {
      const auto named = includers_.find(lastPart(pending.back()));
      pending.pop_back();
      if (named != includers_.end())
        std::ranges::for_each(named->second, add);
    }
  }

  std::set<std::string> includersOf(const std::vector<fs::path>& focus) const {
    std::set<std::string> found;
    walkUp(focus, [&](StringRef file) { return found.emplace(file).second; });
    return found;
  }

private:
  StringRef add(StringRef path) {
    const auto [known, isNew] = files_.insert(path);
    if (isNew)
      pending_.emplace_back(path);
    return known->first();
  }

  /// A link counts as a file that includes its target.
  void addIfPresent(const fs::path& path) {
    if (!tried_.insert(path.native()).second)
      return;
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) || fs::file_size(path, ignored) > maxSourceBytes)
      return;
    const fs::path real = fs::canonical(path, ignored);
    add(real.native());
    if (real.filename() != path.filename())
      includers_[real.filename().native()].push_back(files_.insert(path.native()).first->first());
  }

  void addFlags(const CompileFlags& flags, const std::vector<std::string>& compiled) {
    for (const fs::path& folder : flags.includeFolders)
      if (folders_.insert(folder.native()).second && !isWithin(folder, root_) &&
          !isWithin(folder, "/usr/include") && !isToolkitFolder(folder))
        outerFolders_.push_back(folder);
    for (const fs::path& forced : flags.forcedIncludes) {
      addIfPresent(forced);
      for (const std::string& file : compiled)
        includers_[forced.filename().native()].push_back(files_.insert(file).first->first());
    }
  }

  void addIncludes(const std::string& path, std::vector<std::string>& names) {
    const StringRef includer = add(path);
    const bool isOutside = !includer.starts_with(start_);
    for (std::string& name : names) {
      std::ranges::replace(name, '\\', '/');
      includers_[lastPart(name)].push_back(includer);
      // Files that are not listed as sources can pass an include on all the same.
      if (isOutside || name.starts_with("/") || name.starts_with("../"))
        addIfPresent(fs::path(path).parent_path() / name);
      if (!names_.insert(name).second)
        continue;
      for (const std::string& other : others_.lookup(lastPart(name)))
        addIfPresent(other);
      for (const fs::path& folder : outerFolders_)
        addIfPresent(folder / name);
    }
  }

  static std::vector<std::string> namesIn(const std::string& path) {
    try {
      std::string bytes = readFile(path);
      if (bytes.find('\0') == std::string::npos)
        return scanIncludes(bytes);
      const std::optional<SourceText> text = SourceText::decode(std::move(bytes));
      return text ? scanIncludes(text->text()) : std::vector<std::string>();
    } catch (const Error&) {
      return {}; // It is reported if it is asked about.
    }
  }

  fs::path root_;
  std::string start_; ///< Of each path in the tree.
  llvm::StringSet<> files_;
  llvm::StringSet<> tried_;
  llvm::StringSet<> names_;
  llvm::StringSet<> folders_;
  std::vector<std::string> pending_;
  std::vector<std::string> sources_;
  std::vector<fs::path> outerFolders_;
  /// The tree's links, and its files that are no sources, by name.
  llvm::StringMap<std::vector<std::string>> others_;
  /// By the last part of what they include.
  llvm::StringMap<std::vector<StringRef>> includers_;
};

} // namespace

std::set<std::string> possibleIncluders(const InputTree& tree, const ProjectOptions& options) {
  return IncludeGraph(tree, options).includersOf(options.focus);
}

std::set<fs::path> affordableHeaders(const InputTree& tree, const ProjectOptions& options,
                                     const std::set<fs::path>& headers, size_t mostUnits) {
  const IncludeGraph graph(tree, options);
  const std::set<std::string> known = graph.includersOf(options.focus);
  std::vector<std::pair<const fs::path*, std::set<std::string>>> costs;
  for (const fs::path& header : headers) {
    std::set<std::string>& units = costs.emplace_back(&header, std::set<std::string>()).second;
    graph.walkUp({header}, [&](StringRef file) {
      if (languageOf(file.str()).value_or(Language::header) != Language::header &&
          !known.contains(file.str()))
        units.emplace(file);
      return units.size() <= mostUnits;
    });
  }
  std::ranges::sort(costs, {},
                    [](const auto& cost) { return std::pair(cost.second.size(), *cost.first); });
  std::set<fs::path> affordable;
  std::set<std::string> added;
  for (auto& [header, units] : costs) {
    units.insert(added.begin(), added.end());
    if (units.size() > mostUnits)
      continue;
    added = std::move(units);
    affordable.insert(*header);
  }
  return affordable;
}

} // namespace hipwright
