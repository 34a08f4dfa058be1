#include "source/units/project.h"

#include "core/path_lookup.h"
#include "core/system/parallel.h"
#include "source/tree/source_reader.h"
#include "source/units/include_resolver.h"
#include "source/units/includers.h"

#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace hipwright {
namespace {

bool hasOldStandard(const Unit& unit) {
  return unit.language == Language::cuda &&
         (unit.flags.standard.ends_with("++11") || unit.flags.standard.ends_with("++14"));
}

/// As the ported build does.
void raiseStandard(Unit& unit) {
  if (hasOldStandard(unit))
    unit.flags.standard.replace(unit.flags.standard.size() - 2, 2, "17");
}

/// What one file's #include lines lead to.
struct Included {
  std::vector<const SourceFile*> files;
  bool needsCxx17 = false;
};
using KnownIncludes = std::map<FileId, Included>;

class ProjectLoader {
public:
  ProjectLoader(const InputTree& tree, const MappingTable& table, const ProjectOptions& options)
      : tree_(tree), options_(options), resolver_(tree, table) {}

  Project load() {
    if (!options_.embedded.empty())
      return loadEmbedded();
    openInputs();
    const size_t named = project_.sources.size();
    for (FileId file = 0; file < named; ++file)
      if (project_.sources[file].language != Language::header)
        addUnits(file);
    // Outermost first, so that a header which needs its includer is read through it.
    std::vector<FileId> headers;
    for (FileId file = 0; file < named; ++file)
      if (project_.unitsReaching[file].empty() && project_.sources[file].ported)
        headers.push_back(file);
    std::vector<long> reach(named);
    for (const FileId header : headers)
      reach[header] = follow({header, Language::header, options_.flags}).reached.size();
    std::ranges::sort(headers, {}, [&](FileId file) { return std::pair(-reach[file], file); });
    for (const FileId header : headers)
      if (project_.unitsReaching[header].empty())
        addUnits(header);
    return std::move(project_);
  }

private:
  Project loadEmbedded() {
    for (const EmbeddedSource& source : options_.embedded) {
      SourceFile& file =
          add(source.path, true, std::make_unique<const LexedFile>(SourceText(source.text)));
      file.isEmbedded = true;
      file.isOnlyForRtc = source.isOnlyForRtc;
    }
    for (FileId file = 0; file < options_.embedded.size(); ++file)
      for (const CompileFlags& flags : options_.embedded[file].variants)
        addUnit({file, Language::cuda, flags});
    return std::move(project_);
  }

  void openInputs() {
    const std::string root = tree_.root / "";
    const std::set<std::string> wanted =
        options_.focus.empty() ? std::set<std::string>() : possibleIncluders(tree_, options_);
    std::vector<fs::path> paths;
    for (const TreeEntry& entry : tree_.entries) {
      const std::string path = root + entry.relative.native();
      if (entry.type == fs::file_type::regular && inputs_.insert(path).second &&
          (wanted.empty() || wanted.contains(path)) && languageOf(entry.relative))
        paths.emplace_back(path);
    }
    std::vector<ReadSource> read(paths.size());
    inParallel(paths.size(), options_.jobs,
               [&](size_t index) { read[index] = readSource(paths[index]); });
    for (size_t index = 0; index < paths.size(); ++index)
      add(paths[index], std::move(read[index]));
  }

  const SourceFile* open(const fs::path& path) {
    if (const SourceFile* known = project_.sources.find(path))
      return known;
    return refused_.contains(path.native()) ? nullptr : add(path, readSource(path));
  }

  const SourceFile* add(const fs::path& path, ReadSource read) {
    const bool ported =
        inputs_.contains(path.native()) &&
        (options_.generatedFolder.empty() || !isWithin(path, options_.generatedFolder));
    if (path == options_.blankHeader)
      read = {std::make_unique<const LexedFile>(SourceText(""))};
    for (Finding& finding : read.findings) {
      finding.path = tree_.shown(path);
      if (ported)
        project_.findings.push_back(std::move(finding));
    }
    if (!read.text) {
      refused_.insert(path.native());
      return nullptr;
    }
    return &add(path, ported, std::move(read.text));
  }

  SourceFile& add(const fs::path& path, bool ported, std::unique_ptr<const LexedFile> text) {
    project_.includes.emplace_back(text->includes().size());
    project_.unitsReaching.emplace_back();
    return project_.sources.add(path, ported, std::move(text));
  }

  std::pair<std::vector<CompileFlags>, FlagSource> flagsOf(const SourceFile& source) const {
    const BuiltSources& built = options_.built;
    if (const auto listed = options_.database.find(source.path); listed != options_.database.end())
      return {listed->second, FlagSource::database};
    if (const auto listed = built.compiled.find(source.path); listed != built.compiled.end())
      return {listed->second, FlagSource::buildFiles};
    if (const auto listed = built.leftOut.find(source.path); listed != built.leftOut.end())
      return {{listed->second}, FlagSource::leftOut};
    return {std::vector<CompileFlags>(1),
            options_.database.empty() ? FlagSource::guessed : FlagSource::leftOut};
  }

  void addUnits(FileId file) {
    const SourceFile& source = project_.sources[file];
    auto [choices, flagSource] = flagsOf(source);
    for (CompileFlags& flags : choices) {
      flags.append(options_.flags);
      const Language language = flags.compiledAsCuda ? Language::cuda : source.language;
      addUnit({file, language, std::move(flags), {}, {}, flagSource});
    }
  }

  void addUnit(Unit unit) {
    project_.units.push_back(follow(std::move(unit)));
    for (const FileId reached : project_.units.back().reached)
      project_.unitsReaching[reached].push_back(project_.units.size() - 1);
  }

  /// Follows the unit's includes, noting the files and folders that it needs.
  Unit follow(Unit unit) {
    std::vector<FileId> pending;
    const auto reach = [&](const SourceFile* file) {
      if (file && unit.reached.insert(file->id).second)
        pending.push_back(file->id);
    };
    reach(&project_.sources[unit.file]);
    for (const fs::path& forced : unit.flags.forcedIncludes)
      if (isFile(forced))
        reach(open(fs::canonical(forced)));

    KnownIncludes* known = &knownIncludesOf(unit);
    while (!pending.empty()) {
      const SourceFile& includer = project_.sources[pending.back()];
      pending.pop_back();
      if (hasOldStandard(unit) && launchesInDeviceCode(includer.lexed))
        raiseStandard(unit);
      const size_t folders = folderCountOf(unit);
      const auto [entry, isNew] = known->try_emplace(includer.id);
      if (isNew)
        entry->second = resolveIncludes(includer, unit);
      if (entry->second.needsCxx17)
        raiseStandard(unit);
      std::ranges::for_each(entry->second.files, reach);
      // Another unit must infer the new folders too.
      if (folderCountOf(unit) != folders) {
        known->erase(entry);
        known = &knownIncludesOf(unit);
      }
    }
    return unit;
  }

  Included resolveIncludes(const SourceFile& includer, Unit& unit) {
    Included included;
    const std::span<const Include> includes = includer.lexed.includes();
    for (size_t index = 0; index < includes.size(); ++index) {
      const ResolvedInclude resolved = resolver_.resolve(includes[index], includer.path, unit);
      const SourceFile* file = resolved.file.empty() ? nullptr : open(resolved.file);
      IncludeTarget& target = project_.includes[includer.id][index];
      if (file) {
        target.files.insert(file->id);
        included.files.push_back(file);
      }
      if (resolved.toolkitHeader)
        target.toolkitHeader = resolved.toolkitHeader;
      included.needsCxx17 |= !file && needsCxx17(includes[index]);
    }
    return included;
  }

  static size_t folderCountOf(const Unit& unit) {
    return unit.flags.includeFolders.size() + unit.inferredFolders.size();
  }

  KnownIncludes& knownIncludesOf(const Unit& unit) {
    return knownIncludes_[{unit.flags.includeFolders, unit.inferredFolders, unit.flagSource}];
  }

  const InputTree& tree_;
  const ProjectOptions& options_;
  IncludeResolver resolver_;
  llvm::StringSet<> inputs_;
  llvm::StringSet<> refused_;
  Project project_;
  /// Units that search the same folders find the same files.
  std::map<std::tuple<std::vector<fs::path>, std::vector<fs::path>, FlagSource>, KnownIncludes>
      knownIncludes_;
};

} // namespace

Project loadProject(const InputTree& tree, const MappingTable& table,
                    const ProjectOptions& options) {
  return ProjectLoader(tree, table, options).load();
}

} // namespace hipwright
