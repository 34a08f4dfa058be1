#include "port/buildfiles/built_sources.h"

#include "core/error.h"
#include "core/path_lookup.h"
#include "port/buildfiles/build_file.h"
#include "port/buildfiles/evaluation/evaluation.h"
#include "toolkit/nvcc/toolkit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright {

using namespace builds;

namespace {

/// Each set of flags costs a parse and a compile. A source that many targets share has few.
constexpr size_t mostFlagSets = 3;

class BuildReader {
public:
  explicit BuildReader(const InputTree& tree) : tree_(tree), files_(tree) {}

  BuiltSources read() {
    Strings projects, makefiles;
    for (const auto& [path, type] : files_.all()) {
      const StringRef name = StringRef(path).rsplit('/').second;
      if (name == "CMakeLists.txt")
        projects.push_back(folderOf(path).str());
      else if ((name == "Makefile" || name == "makefile" || name == "GNUmakefile") &&
               !files_.isFolder(folderOf(path).str() + "/CMakeFiles"))
        makefiles.push_back(path);
    }
    // Outermost first, since those run the others.
    for (Strings* paths : {&projects, &makefiles})
      std::ranges::sort(*paths, {},
                        [](StringRef path) { return std::pair(path.count('/'), path); });
    for (const std::string& folder : projects)
      if (!entered_.contains(folder) && startsProject(folder))
        evaluate(folder, [&] { return evaluateCMake(folder, files_); });
    entered_.clear();
    for (const std::string& path : makefiles)
      if (!entered_.contains(folderOf(path).str()) && mayBearOnFocus(path))
        evaluate(folderOf(path).str(), [&] { return evaluateMake(path, files_); });
    result_.compiled.merge(borrowed_);
    noteLeftOut();
    result_.buildFiles = files_.filesRead();
    return std::move(result_);
  }

private:
  bool startsProject(const std::string& folder) {
    const std::string* text = files_.read(folder + "/CMakeLists.txt");
    return text &&
           (folder == files_.root() ||
            StringRef(*text).contains_insensitive("cmake_minimum_required")) &&
           mayBearOnFocus(folder + "/CMakeLists.txt");
  }

  /// A tree of many small programs has a build for each, and the hook asks about one.
  bool mayBearOnFocus(const std::string& buildFile) {
    if (!tree_.focus)
      return true;
    const fs::path folder = folderOf(buildFile).str();
    const std::string* text = files_.read(buildFile);
    return llvm::any_of(*tree_.focus, [&](const fs::path& path) {
      // A header may be included from anywhere. A source is named by what compiles it.
      return languageOf(path).value_or(Language::header) == Language::header ||
             isWithin(path, folder) ||
             (text && contains(*text, "..") &&
              (contains(*text, path.parent_path().filename().native()) ||
               isWithin(folder, path.parent_path())));
    });
  }

  template <typename Evaluate>
  void evaluate(const fs::path& folder, const Evaluate& evaluateBuild) {
    EvaluatedBuild build;
    try {
      build = evaluateBuild();
    } catch (const TooMuchWork&) {
      return; // Its sources get the flags of a tree with no build.
    }
    CompileDatabase compiled;
    const Compilation* previous = nullptr;
    CompileFlags flags;
    for (const Compilation& compilation : build.compilations) {
      if (!previous || previous->command != compilation.command ||
          previous->folder != compilation.folder ||
          (compilation.generated && folderOf(previous->source) != folderOf(compilation.source)))
        flags = flagsOf(compilation);
      previous = &compilation;
      if (compilation.isUnused) {
        unused_.try_emplace(compilation.source, flags);
        continue;
      }
      std::vector<CompileFlags>& known = compiled[compilation.source];
      if (known.size() < mostFlagSets && !llvm::is_contained(known, flags))
        known.push_back(flags);
    }
    // One that seems to compile no CUDA was not understood, and says nothing of what it leaves out.
    if (llvm::any_of(compiled, [](const auto& entry) {
          return entry.second.front().compiledAsCuda || languageOf(entry.first) == Language::cuda;
        }))
      described_.insert(build.folders.begin(), build.folders.end());
    entered_.merge(build.folders);
    for (auto& [source, choices] : compiled)
      (isWithin(source, folder) ? result_.compiled : borrowed_)
          .try_emplace(source, std::move(choices));
  }

  /// Without what is unknown, and the options files that the tree does not hold.
  Strings knownWords(const Compilation& compilation) const {
    Strings words;
    const Strings& command = compilation.command;
    for (size_t at = 0; at < command.size(); ++at) {
      const auto flag = nvcc::readFlag(
          command[at], at + 1 < command.size() ? std::optional<std::string_view>(command[at + 1])
                                               : std::nullopt);
      const auto own = llvm::ArrayRef(command).slice(at, flag ? flag->words : 1);
      at += own.size() - 1;
      const bool namesFile =
          own[0].starts_with('@') || (flag && flag->row && flag->row->reads == nvcc::Reads::file);
      if (!contains(own.back(), unknownText) &&
          (!namesFile ||
           files_.isFile(pathFrom(compilation.folder, flag ? flag->value : own[0].substr(1)))))
        llvm::append_range(words, own);
    }
    return words;
  }

  CompileFlags flagsOf(const Compilation& compilation) const {
    CompileFlags flags;
    try {
      flags = readCompileFlags(knownWords(compilation), compilation.folder);
    } catch (const Error&) {
      return flags; // The real build fails on this options file too.
    }
    if (compilation.generated)
      addGenerated(compilation, flags);
    std::set<fs::path> seen;
    for (fs::path& folder : flags.includeFolders)
      folder = pathFrom("/", folder.native());
    std::erase_if(flags.includeFolders, [&](const fs::path& folder) {
      return !seen.insert(folder).second ||
             (isWithin(folder, tree_.root) ? !isFolder(folder) : isSystems(folder));
    });
    // The parse must see what assert() holds.
    if (std::erase_if(flags.definitions,
                      [](StringRef flag) { return flag.split('=').first == "-DNDEBUG"; }))
      flags.compileOptions.emplace_back("-DNDEBUG");
    return flags;
  }

  /// An unset $(CUDA_HOME)/include is /include.
  static bool isSystems(const fs::path& folder) {
    return nvcc::toolkitRootLength(folder.native()) > 0 || folder == "/include" ||
           folder == "/usr/include" || folder == "/";
  }

  static void addGenerated(const Compilation& compilation, CompileFlags& flags) {
    for (const auto& [path, text] : *compilation.generated) {
      for (const fs::path& folder : flags.includeFolders)
        if (isWithin(path, folder))
          flags.generatedHeaders.emplace(fs::path(path).lexically_relative(folder), text);
      if (folderOf(path) == folderOf(compilation.source))
        flags.generatedHeaders.emplace(fs::path(path).filename(), text);
    }
  }

  /// The compiled source that shares most of its path. They are sorted, so it lies next to it.
  const CompileFlags& neighbourOf(const fs::path& path) const {
    auto after = result_.compiled.lower_bound(path);
    const auto shared = [&](const fs::path& other) {
      return std::distance(
          path.begin(), std::mismatch(path.begin(), path.end(), other.begin(), other.end()).first);
    };
    if (after == result_.compiled.end() || (after != result_.compiled.begin() &&
                                            shared(std::prev(after)->first) > shared(after->first)))
      --after;
    return after->second.front();
  }

  void noteLeftOut() {
    for (const auto& [path, type] : files_.all()) {
      if (described_.empty() || type != fs::file_type::regular)
        continue;
      StringRef folder = folderOf(path);
      while (!folder.empty() && !described_.contains(folder.str()))
        folder = folderOf(folder);
      if (folder.empty() || !isCompiledSource(path) || result_.compiled.contains(path))
        continue;
      if (const auto known = unused_.find(path); known != unused_.end()) {
        result_.leftOut[path] = known->second;
        continue;
      }
      CompileFlags& flags = result_.leftOut[path] = neighbourOf(path);
      flags.compiledAsCuda = false;
      flags.forcedIncludes.clear();
    }
  }

  const InputTree& tree_;
  TreeFiles files_;
  std::set<std::string> entered_;
  std::set<std::string> described_;
  /// From outside the folder of the build that compiles them, which counts only if no other does.
  CompileDatabase borrowed_;
  std::map<std::string, CompileFlags> unused_;
  BuiltSources result_;
};

} // namespace

BuiltSources readBuiltSources(const InputTree& tree) {
  return BuildReader(tree).read();
}

} // namespace hipwright
