#include "verify/project/build_choice.h"

#include "core/system/shell.h"
#include "port/buildfiles/cmake/cmake_syntax.h"
#include "port/buildfiles/evaluation/evaluation.h"
#include "verify/programs/source_tree.h"
#include "verify/python/python_use.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::verify {
namespace {

using llvm::StringRef;
using Kind = BuildChoice::Kind;
/// Switches that are off, each with the value that turns it on.
using Switches = std::map<std::string, std::string>;

constexpr const char* cmakeFolder = "verify-build";

bool hasWord(StringRef name, std::initializer_list<StringRef> words) {
  const std::string upper = name.upper();
  return llvm::any_of(llvm::split(upper, '_'),
                      [&](StringRef word) { return llvm::is_contained(words, word); });
}

bool isForCuda(StringRef name) {
  return builds::isWantedOption(name) && hasWord(name, {"CUDA", "GPU"}) &&
         !hasWord(name, {"DEBUG", "MULTI", "STATIC", "PROFILE", "CLANG"});
}

bool isForTests(StringRef name) {
  return builds::isWantedOption(name) && hasWord(name, {"TEST", "TESTS", "TESTING"});
}

bool isForExamples(StringRef name) {
  return builds::isWantedOption(name) && hasWord(name, {"EXAMPLES", "SAMPLES"});
}

bool isForHip(StringRef name) {
  const std::string asCuda =
      llvm::join(llvm::map_range(
                     llvm::split(name, '_'),
                     [](StringRef word) { return hasWord(word, {"HIP", "ROCM"}) ? "CUDA" : word; }),
                 "_");
  return asCuda != name && isForCuda(asCuda);
}

Command chosen(const Switches& switches, bool (*isWanted)(StringRef)) {
  Command words;
  for (const auto& [name, value] : switches)
    if (isWanted(name))
      words.push_back(fmt::format("{}={}", name, value));
  return words;
}

struct CMakeFacts {
  /// Deeper files are mostly those of other projects.
  explicit CMakeFacts(const fs::path& top) {
    read(top / "CMakeLists.txt");
    if (!isProject)
      return;
    for (const fs::path& file : listFiles(top))
      if (std::distance(file.begin(), file.end()) <= 2 &&
          (file.filename() == "CMakeLists.txt" || file.extension() == ".cmake"))
        read(top / file);
  }

  void read(const fs::path& file) {
    const std::string text = readFile(file);
    for (const builds::CMakeCommand& command : builds::parseCMake({0, text}).commands) {
      isProject |= command.name == "project";
      hasTests |= command.name == "add_test" || command.name == "enable_testing" ||
                  (command.name == "include" && command[0] == "CTest");
      const bool isOption = command.name == "option" || command.name == "cmake_dependent_option";
      if (!isOption && !(command.name == "set" && command.has("CACHE") && command.has("BOOL")))
        continue;
      const bool isOn = hasWord(command[isOption ? 2 : 1], {"ON", "TRUE", "YES", "1"});
      if (!StringRef(command[0]).contains('$'))
        (isOn ? on : off).emplace(command[0], isOn ? "OFF" : "ON");
    }
  }

  bool isProject = false;
  bool hasTests = false;
  Switches off;
  Switches on; ///< With the value that turns each off.
};

/// Variables that the file sets to off, or that it tests and never sets.
Switches makeSwitches(const fs::path& makefile) {
  static const llvm::Regex assignment(
      R"(^(export +)?([[:alnum:]_]+)[[:space:]]*[:?]?=[[:space:]]*([^[:space:]#]*))");
  static const llvm::Regex comparison(
      R"(^ifeq[[:space:]]*\(\$[({]([[:alnum:]_]+)[)}],[[:space:]]*([[:alnum:]]+)\))");
  static const llvm::Regex definedness(R"(^ifdef[[:space:]]+([[:alnum:]_]+))");
  static const Switches opposites = {{"0", "1"},        {"no", "yes"},    {"NO", "YES"},
                                     {"n", "y"},        {"off", "on"},    {"OFF", "ON"},
                                     {"false", "true"}, {"FALSE", "TRUE"}};
  const std::string text = readFile(makefile);
  Switches defaults, tested;
  for (const StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (assignment.match(line.ltrim(' '), &parts))
      defaults.emplace(parts[2], parts[3]);
    else if (comparison.match(line.ltrim(), &parts) &&
             llvm::is_contained(llvm::make_second_range(opposites), parts[2]))
      tested[parts[1].str()] = parts[2];
    else if (definedness.match(line.ltrim(), &parts))
      tested.emplace(parts[1], "1");
  }
  for (const auto& [name, value] : defaults)
    if (const auto opposite = opposites.find(value); opposite != opposites.end())
      tested.emplace(name, opposite->second);
    else if (!value.empty())
      tested.erase(name);
  return tested;
}

std::optional<fs::path> firstOf(const fs::path& folder, const std::vector<fs::path>& files) {
  for (const fs::path& file : files)
    if (std::error_code ignored; fs::is_regular_file(folder / file, ignored))
      return file;
  return std::nullopt;
}

void addBuildsIn(const fs::path& top, const fs::path& place, std::vector<BuildChoice>& choices) {
  // One that CMake wrote holds the paths of the user's own tree.
  auto makefile = firstOf(top, {place / "GNUmakefile", place / "makefile", place / "Makefile"});
  if (fs::exists(top / place / "CMakeCache.txt"))
    makefile.reset();
  const size_t first = choices.size();
  bool cmakeHasTests = false;
  if (const auto file = firstOf(top, {place / "CMakeLists.txt"})) {
    if (const CMakeFacts facts(top / place); facts.isProject) {
      const Command cuda = chosen(facts.off, isForCuda), tests = chosen(facts.off, isForTests);
      Command all = tests.empty() && !facts.hasTests ? chosen(facts.off, isForExamples) : tests;
      llvm::append_range(all, llvm::make_filter_range(cuda, [&](const std::string& word) {
                           return !llvm::is_contained(tests, word);
                         }));
      choices.push_back({Kind::cmake, *file, *file, all, all});
      // Tests often need a package that is not there.
      if (all.size() != cuda.size())
        choices.push_back({Kind::cmake, *file, *file, cuda, cuda});
      cmakeHasTests = facts.hasTests;
    }
  }
  if (!makefile)
    return;
  const Command switches = chosen(makeSwitches(top / *makefile), isForCuda);
  const bool saysWhatToRun =
      llvm::any_of(std::array{"test", "check", "run"},
                   [&](const char* goal) { return hasRuleFor(top / *makefile, goal); });
  choices.insert(saysWhatToRun && !cmakeHasTests ? choices.begin() + static_cast<ptrdiff_t>(first)
                                                 : choices.end(),
                 {Kind::make, *makefile, *makefile, switches, switches});
}

/// Returns whether the port has a way to build for HIP.
bool leadToHip(BuildChoice& choice, const fs::path& folder, const fs::path& port) {
  if (choice.kind == Kind::database ||
      readFile(folder / choice.file) != readFile(port / choice.file))
    return true;
  Command forHip;
  if (choice.kind == Kind::cmake) {
    const CMakeFacts facts((folder / choice.file).parent_path());
    forHip = chosen(facts.off, isForHip);
    if (!forHip.empty())
      llvm::append_range(forHip, chosen(facts.on, [](StringRef name) {
                           return isForCuda(name) && hasWord(name, {"CUDA"});
                         }));
  } else {
    const std::string name = choice.file;
    if (const auto twin =
            firstOf(port, {name + ".hip", name + "_hip", name + ".rocm", name + ".amd"})) {
      choice.portFile = *twin;
      return true;
    }
    forHip = chosen(makeSwitches(folder / choice.file), isForHip);
  }
  if (forHip.empty())
    return false;
  std::erase_if(choice.portSwitches, [](StringRef word) {
    return isForCuda(word.split('=').first) && hasWord(word.split('=').first, {"CUDA"});
  });
  llvm::append_range(choice.portSwitches, forHip);
  return true;
}

std::string inFolder(const fs::path& folder) {
  return folder.empty() || folder == "." ? "" : " -C " + shellWord(folder.native());
}

} // namespace

fs::path BuildChoice::builtFolder() const {
  return kind == Kind::make ? file.parent_path() : cmakeFolder;
}

std::string BuildChoice::configure(bool isPort) const {
  // Optimised, since the CPU has enough to do, but with the assertions that tests lean on.
  std::string command = fmt::format(
      "cmake -S {0} -B {1} -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release "
      "-DCMAKE_C_FLAGS_RELEASE=-O3 "
      "-DCMAKE_CXX_FLAGS_RELEASE=-O3 -DCMAKE_{2}_FLAGS_RELEASE=-O3 -DCMAKE_{2}_ARCHITECTURES={3}",
      shellWord(file.has_parent_path() ? file.parent_path().native() : "."), cmakeFolder,
      isPort ? "HIP" : "CUDA", isPort ? "$GPU_ARCH" : "$CUDAARCHS");
  for (const std::string& word : isPort ? portSwitches : switches)
    command += " " + shellWord("-D" + word);
  return command;
}

std::string BuildChoice::make(bool isPort) const {
  Command words = {"make"};
  if (isPort && portFile != file)
    words.insert(words.end(), {"-f", portFile.filename()});
  llvm::append_range(words, isPort ? portSwitches : switches);
  return shellWords(words);
}

std::string BuildChoice::build(bool isPort, const Command& goals, const fs::path& folder) const {
  const std::string ending = goals.empty() ? "" : " " + shellWords(goals);
  if (kind == Kind::python)
    return file.empty() ? "true" : interpreter + " setup.py build_ext --inplace";
  if (kind == Kind::cmake)
    return fmt::format("make -C {} -k -j$JOBS{}", cmakeFolder, ending);
  // Many a Makefile has never been run in parallel.
  return fmt::format("{0} -k -j$JOBS{1} || {0} -k{1}",
                     make(isPort) + inFolder(folder.empty() ? builtFolder() : folder), ending);
}

std::vector<BuildChoice> findBuilds(const fs::path& folder) {
  std::vector<BuildChoice> choices;
  addBuildsIn(folder, {}, choices);
  for (const char* place : {"src", "source"})
    addBuildsIn(folder, place, choices);
  if (const auto file = firstOf(folder, {"compile_commands.json", "build/compile_commands.json"}))
    choices.push_back({Kind::database, *file, *file});
  return choices;
}

std::optional<BuildChoice> findPythonBuild(const fs::path& folder) {
  const PythonUse use(folder);
  const fs::path file = use.hasSetupScript ? "setup.py" : "";
  return use ? std::optional(BuildChoice{Kind::python, file, file}) : std::nullopt;
}

void fitToPort(std::vector<BuildChoice>& choices, const fs::path& folder, const fs::path& port) {
  std::vector<BuildChoice> fitting, others;
  for (BuildChoice& choice : choices)
    if (choice.kind == Kind::database || fs::is_regular_file(port / choice.file))
      (leadToHip(choice, folder, port) ? fitting : others).push_back(std::move(choice));
  llvm::append_range(fitting, others);
  choices = std::move(fitting);
}

bool hasRuleFor(const fs::path& makefile, std::string_view goal) {
  const std::string text = readFile(makefile);
  return llvm::any_of(llvm::split(text, '\n'), [&](StringRef line) {
    const auto [targets, rest] = line.split(':');
    return !line.starts_with("\t") && line.contains(':') && !rest.starts_with("=") &&
           targets.find_first_of("#=") == StringRef::npos &&
           llvm::is_contained(llvm::split(targets, ' '), StringRef(goal));
  });
}

} // namespace hipwright::verify
