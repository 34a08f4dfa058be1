#include "verify/programs/program.h"

#include "core/cache/digest.h"
#include "core/error.h"
#include "toolkit/installed/compiler_call.h"
#include "verify/project/build_choice.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using Paths = std::vector<fs::path>;

constexpr const char* verifyFileName = "verify.yaml";
constexpr const char* expectedFileName = "expected.txt";

bool isTopLevel(const fs::path& relative) {
  return !relative.has_parent_path();
}

/// What lies below a folder, relative to it.
struct Contents {
  Paths mains;
  Paths otherSources;
  bool hasVerifyFiles = false;
  std::set<fs::path> describedFolders; ///< Those with a verify file or a recording, by any name.

  explicit Contents(const fs::path& folder) {
    for (const fs::path& file : listFiles(folder)) {
      hasVerifyFiles |= file.filename() == verifyFileName;
      if (file.native().ends_with(verifyFileName) || file.native().ends_with(expectedFileName))
        describedFolders.insert(file.parent_path());
      if (isSourceFile(file))
        (definesMain(folder / file) ? mains : otherSources).push_back(file);
    }
  }

  bool hasPrograms() const { return !mains.empty() || hasVerifyFiles; }

  /// Whether it was laid out for `verify`, whose meaning a build file beside it must not change.
  bool isDescribed() const {
    return hasVerifyFiles || describedFolders.contains({}) ||
           llvm::any_of(mains, [&](const fs::path& main) {
             return describedFolders.contains(main.parent_path());
           });
  }

  Paths topLevelMains() const {
    Paths found;
    std::ranges::copy_if(mains, std::back_inserter(found), isTopLevel);
    return found;
  }

  /// Only a program's own build knows which of them it compiles.
  Paths allSources() const {
    Paths sources = mains;
    llvm::append_range(sources, otherSources);
    return sources;
  }

  /// The main file, and the sources that are neither another program's nor included by one.
  Paths sourcesOfOneProgram(const fs::path& folder, const Command& flags) const {
    const Paths candidates = topLevelMains().empty() ? mains : topLevelMains();
    if (candidates.size() > 1)
      throw Error("both '{}' and '{}' in '{}' define main(); list the program's 'sources' in {}",
                  candidates[0].string(), candidates[1].string(), folder.string(), verifyFileName);
    Paths sources = candidates;
    for (const fs::path& source : otherSources)
      if (llvm::none_of(mains, [&](const fs::path& main) {
            return !isTopLevel(main) && !llvm::is_contained(candidates, main) &&
                   isWithin(source, main.parent_path());
          }))
        sources.push_back(source);

    std::set<fs::path> included;
    for (const fs::path& source : sources)
      for (const fs::path& file : scanSources(folder, {source}, flags).files)
        if (file != folder / source)
          included.insert(file);
    std::erase_if(sources, [&](const fs::path& file) { return included.contains(folder / file); });
    return sources;
  }
};

bool holdsOneProgram(const fs::path& folder, const Contents& contents) {
  if (fs::exists(folder / verifyFileName) || contents.topLevelMains().size() == 1)
    return true;
  if (contents.mains.size() != 1 || contents.hasVerifyFiles)
    return false;
  return llvm::is_contained({"src", "source", "app"}, *contents.mains.front().begin()) ||
         llvm::any_of(Paths{"CMakeLists.txt", "Makefile", "include", expectedFileName},
                      [&](const fs::path& sign) { return fs::exists(folder / sign); });
}

bool isOnlySourceOfItsFolder(const fs::path& source) {
  return std::ranges::none_of(fs::directory_iterator(source.parent_path()), [&](const auto& entry) {
    return entry.path() != source && isSourceFile(entry.path());
  });
}

class Discoverer {
public:
  Discoverer(fs::path root, fs::path shownRoot, UsesBuildOf usesBuildOf)
      : root_(std::move(root)), shownRoot_(std::move(shownRoot)),
        usesBuildOf_(std::move(usesBuildOf)) {}

  void addFile(const fs::path& subfolder, const fs::path& file) {
    Program program = programIn(subfolder);
    program.name = (subfolder / file).string();
    const std::string prefix = file.stem().string() + ".";
    const bool isAlone = isOnlySourceOfItsFolder(program.folder / file);
    const auto companion = [&](const std::string& name) {
      return isAlone && !fs::exists(program.folder / (prefix + name)) ? name : prefix + name;
    };
    readSettings(program, companion(verifyFileName), companion(expectedFileName));
    if (program.settings.sources.empty())
      program.settings.sources = {file};
    program.ownsFolder = program.settings.hasOwnBuild();
    programs_.push_back(std::move(program));
  }

  void addFolder(const fs::path& subfolder) {
    const fs::path folder = programIn(subfolder).folder;
    const Contents contents(folder);
    if (subfolder.empty())
      allSources_ = contents.otherSources;
    const auto hasBuild = [&] {
      return (!contents.allSources().empty() && !findBuilds(folder).empty()) ||
             (subfolder.empty() && findPythonBuild(folder));
    };
    if (usesBuildOf_ && !contents.isDescribed() && hasBuild() && usesBuildOf_(folder))
      return addProject(subfolder, contents);
    // A macro or a library may supply main(): leave it to the linker.
    const bool hasHiddenMain =
        subfolder.empty() && !contents.hasPrograms() && !contents.otherSources.empty();
    if (hasHiddenMain || holdsOneProgram(folder, contents))
      return addProgramFolder(subfolder, contents);
    if (!contents.hasPrograms() && (!usesBuildOf_ || contents.otherSources.empty()))
      return;

    for (const fs::path& main : contents.topLevelMains())
      addFile(subfolder, main);
    std::set<fs::path> children;
    for (const fs::path& file : listFiles(folder))
      if (!isTopLevel(file))
        children.insert(*file.begin());
    for (const fs::path& child : children)
      addFolder(subfolder / child);
  }

  Discovery finish() && {
    std::set<fs::path> used;
    for (const Program& program : programs_)
      if (program.isUnplanned)
        for (const fs::path& source : program.settings.sources)
          used.insert(program.folder / source);
      else
        used.merge(program.scan().files);
    Paths strays;
    for (const fs::path& source : allSources_)
      if (llvm::is_contained({".cu", ".hip"}, source.extension()) && !used.contains(root_ / source))
        strays.push_back(shownRoot_ / source);
    return {std::move(programs_), std::move(strays)};
  }

private:
  Program programIn(const fs::path& subfolder) const {
    if (subfolder.empty())
      return {root_.filename(), root_, shownRoot_, subfolder};
    return {subfolder, root_ / subfolder, shownRoot_ / subfolder, subfolder};
  }

  void addProject(const fs::path& subfolder, const Contents& contents) {
    Program& program = programs_.emplace_back(programIn(subfolder));
    program.isUnplanned = true;
    program.settings.sources = contents.allSources();
    program.settings.build.original = "false";
  }

  void addProgramFolder(const fs::path& subfolder, const Contents& contents) {
    Program program = programIn(subfolder);
    readSettings(program, verifyFileName, expectedFileName);
    Settings& settings = program.settings;
    if (settings.sources.empty())
      settings.sources = settings.hasOwnBuild()
                             ? contents.allSources()
                             : contents.sourcesOfOneProgram(program.folder, settings.flags);
    if (settings.sources.empty() && !(settings.hasOwnBuild() && findPythonBuild(program.folder)))
      throw Error("'{}' has a {} but no source file", program.shownFolder.string(), verifyFileName);
    // Another main() below a program is not verified with it, and the user should know.
    for (const fs::path& main : contents.mains)
      allSources_.push_back(subfolder / main);
    programs_.push_back(std::move(program));
  }

  static void readSettings(Program& program, const fs::path& verifyFile, const fs::path& expected) {
    if (fs::exists(program.folder / verifyFile))
      program.settings = readVerifyFile(program.shownFolder / verifyFile);
    if (program.settings.expected.empty() && fs::exists(program.folder / expected))
      program.settings.expected = expected;
  }

  fs::path root_;
  fs::path shownRoot_;
  UsesBuildOf usesBuildOf_;
  std::vector<Program> programs_;
  Paths allSources_;
};

std::optional<Paths> portedNames(const Paths& sources, const fs::path& folder) {
  Paths found;
  for (const fs::path& source : sources) {
    const Paths spellings = {source, fs::path(source).replace_extension(".hip"),
                             source.string() + ".hip", fs::path(source).replace_extension(".cpp")};
    const auto present =
        llvm::find_if(spellings, [&](const fs::path& name) { return fs::exists(folder / name); });
    if (present == spellings.end())
      return std::nullopt;
    found.push_back(*present);
  }
  return found;
}

} // namespace

Command Program::flags() const {
  Command all = projectFlags;
  llvm::append_range(all, settings.flags);
  return all;
}

fs::path Program::buildName() const {
  return plainName(project.empty() ? name : project);
}

fs::path Program::scratchName() const {
  if (project.empty())
    return buildName();
  // A test may have any name.
  constexpr size_t longest = 80;
  std::string shown = name.substr(0, longest);
  std::ranges::replace_if(shown, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  return buildName() / "runs" /
         (shown == name ? shown : shown + "." + digestOf(name).hex().substr(0, 8));
}

std::vector<Program> runsOf(Program program) {
  const std::vector<ProjectRun> runs = std::exchange(program.settings.runs, {});
  if (runs.empty())
    return {program};
  std::vector<Program> programs;
  for (const ProjectRun& run : runs) {
    Program& row = programs.emplace_back(program);
    if (runs.size() > 1) {
      row.project = program.name;
      row.name = program.subfolder.empty() ? run.name : program.name + "/" + run.name;
    }
    row.ownPrograms = run.programs;
    llvm::append_range(row.settings.programs, llvm::make_filter_range(run.programs, [&](auto& own) {
                         return !llvm::is_contained(program.settings.programs, own);
                       }));
    row.settings.run = {run.command, run.command, run.command};
    row.settings.expectsKernels &= run.expectsKernels;
    row.settings.runsOnCpu &= !run.command.empty();
  }
  return programs;
}

Discovery discoverPrograms(const fs::path& path, const UsesBuildOf& usesBuildOf) {
  if (!fs::exists(path))
    throw Error("'{}' does not exist", path.string());
  const bool isFolder = fs::is_directory(path);
  if (path.extension() == ".py")
    throw Error("for Python, name the project's folder and then the command: -- python3 {}",
                path.filename().string());
  if (!isFolder && !isSourceFile(path))
    throw Error("'{}' is not a source file (.cu, .hip, .cpp, .cc, .cxx or .c)", path.string());

  const fs::path shown = isFolder ? path : path.parent_path();
  Discoverer discoverer(fs::canonical(shown.empty() ? "." : shown), shown, usesBuildOf);
  if (isFolder)
    discoverer.addFolder({});
  else
    discoverer.addFile({}, path.filename());
  Discovery discovery = std::move(discoverer).finish();
  if (discovery.programs.empty())
    throw Error("there is no source file in '{}'", path.string());
  return discovery;
}

SourceTree findPort(const Program& program, const fs::path& port) {
  const Settings& settings = program.settings;
  const Command flags = settings.portFlags();
  if (fs::is_regular_file(port))
    return scanSources(fs::canonical(port).parent_path(), {fs::canonical(port)}, flags);

  const fs::path shown = program.subfolder.empty() ? port : port / program.subfolder;
  if (!fs::is_directory(shown))
    throw Error("the port has no folder '{}'", shown.string());
  const fs::path folder = fs::canonical(shown);
  Paths sources = portedNames(settings.sources, folder).value_or(Paths());
  if (sources.empty() && program.ownsFolder)
    sources = settings.hasOwnBuild() ? Contents(folder).allSources()
                                     : Contents(folder).sourcesOfOneProgram(folder, flags);
  if (sources.empty() && !settings.sources.empty())
    throw Error("there is no port of '{}' in '{}'", settings.sources.front().string(),
                shown.string());
  return scanSources(folder, sources, flags);
}

} // namespace hipwright::verify
