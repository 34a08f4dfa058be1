#include "verify/project/scout.h"

#include "core/error.h"
#include "verify/project/database_build.h"
#include "verify/python/python_use.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using Kind = BuildChoice::Kind;
/// Gives a shell command for the original or for the port.
using Step = std::function<std::string(bool isPort)>;

void makeNamesUnique(std::vector<ProjectRun>& runs) {
  std::set<std::string> taken;
  for (ProjectRun& run : runs) {
    const std::string name = run.name;
    for (unsigned number = 2; !taken.insert(run.name).second; ++number)
      run.name = fmt::format("{}-{}", name, number);
  }
}

class Scout {
public:
  Scout(const Program& program, const BuiltProject& project,
        const std::optional<GivenCommand>& command)
      : program_(program), project_(project), choice_(project.choice), command_(command) {}

  Scouted look() && {
    if (choice_.kind == Kind::python)
      return std::move(*this).lookAtPython();
    if (choice_.kind == Kind::cmake)
      found_.result = project_.build.build(choice_.configure(project_.isPort));
    if (found_.result.built() && !buildOnlyWhatIsAskedFor())
      take([this](bool isPort) {
        return choice_.kind == Kind::database
                   ? buildFromDatabase(program_, choice_.file, choice_.builtFolder(), isPort)
                   : choice_.build(isPort);
      });
    if (!steps_.empty() && !command_)
      findTests();
    finish(project_.build.files());
    found_.build = {wholeCommand(false), wholeCommand(true), std::string(asOriginal)};
    return std::move(found_);
  }

private:
  Scouted lookAtPython() && {
    take([this](bool isPort) { return choice_.build(isPort); });
    // The port's script serves both vendors.
    found_.build = {wholeCommand(false), wholeCommand(true), wholeCommand(true)};
    found_.isOfUse = true;
    if (command_ && found_.result.built()) {
      useCommand(project_.build.files());
    } else if (found_.result.built() && PythonUse(program_.folder).hasTests) {
      found_.runs = {{"pytest", fmt::format("exec {} -m pytest", choice_.interpreter)}};
      found_.origin = "its tests";
    } else if (choice_.file.empty()) {
      throw Error("say what to run, as in: hipwright verify {} -- python3 main.py",
                  program_.shownFolder.string());
    } else {
      found_.runs = {{"(build)"}};
    }
    return std::move(found_);
  }

  void take(const Step& step) {
    steps_.push_back(step);
    const executor::BuildResult before = found_.result;
    found_.result.absorb(project_.build.build(step(project_.isPort)));
    if (!before.built())
      found_.result = {before.status, found_.result.log, before.unsupported};
  }

  std::string wholeCommand(bool isPort) const {
    if (choice_.kind == Kind::cmake)
      return choice_.configure(isPort) + " && " +
             (steps_.empty() ? choice_.build(isPort) : steps_[0](isPort));
    if (steps_.size() == 1)
      return steps_[0](isPort);
    std::string command;
    for (const Step& step : steps_)
      command += step(isPort) + " || failed=1; ";
    return command + "exit ${failed-0}";
  }

  /// The project's other programs may take far longer to build than the one that is to run.
  bool buildOnlyWhatIsAskedFor() {
    if (!command_ || choice_.kind == Kind::database)
      return false;
    const fs::path makefile =
        choice_.kind == Kind::make ? choice_.file : choice_.builtFolder() / "Makefile";
    Command goals;
    for (const fs::path& program : command_->programs()) {
      if (hasRuleFor(project_.folder() / makefile, program.filename().native()))
        goals.push_back(program.filename());
      else if (program.has_parent_path()) // A script may run any of them.
        return false;
    }
    if (goals.empty())
      return false;
    const executor::BuildResult before = found_.result;
    take([this, goals](bool isPort) { return choice_.build(isPort, goals); });
    const BuiltFiles files = project_.build.files();
    if (llvm::all_of(goals, [&](const fs::path& goal) {
          return std::ranges::count(files.programs, goal, &fs::path::filename) > 0;
        }))
      return true;
    steps_.clear();
    found_.result = before;
    return false;
  }

  void findTests() {
    if (choice_.kind == Kind::cmake) {
      found_.runs = ctestRuns(project_, project_.build.files());
      found_.origin = "its CTest tests";
    }
    for (const char* goal : {"test", "check", "run"}) {
      if (choice_.kind != Kind::make || !found_.runs.empty())
        return;
      const MakeRecipe recipe = readRecipe(project_, goal);
      for (const auto& [folder, goals] : recipe.toBuild)
        take([this, folder, goals](bool isPort) { return choice_.build(isPort, goals, folder); });
      found_.runs = recipeRuns(recipe, project_.build.files());
      found_.origin = fmt::format("what `make {}` would", goal);
    }
  }

  ProjectRun runOf(const fs::path& program) const {
    const fs::path home = program.parent_path();
    const bool runsAtHome =
        choice_.kind == Kind::cmake ||
        (choice_.kind == Kind::make && (fs::exists(project_.folder() / home / "Makefile") ||
                                        fs::exists(project_.folder() / home / "makefile")));
    const fs::path place =
        runsAtHome ? home : (choice_.kind == Kind::make ? choice_.builtFolder() : fs::path());
    const fs::path path =
        (project_.folder() / program).lexically_relative(project_.folder() / place);
    return {program.filename(), commandIn(place, "exec " + asCommandWord(path)), {program}};
  }

  void finish(const BuiltFiles& files) {
    std::set<fs::path> forGpu;
    for (const fs::path& program : files.programs)
      if (files.usesGpu(program))
        forGpu.insert(program);
    const auto usesGpu = [&](const fs::path& file) { return files.usesGpu(file); };
    found_.programs = files.programs;
    found_.isOfUse = !forGpu.empty() ||
                     (found_.result.built() && (llvm::any_of(files.sharedLibraries, usesGpu) ||
                                                llvm::any_of(files.others, usesGpu)));
    std::vector<ProjectRun>& runs = found_.runs;
    const auto reachesGpu = [&](const ProjectRun& run) {
      return run.programs.empty() ||
             llvm::any_of(run.programs, [&](const fs::path& own) { return forGpu.contains(own); });
    };
    if (command_) {
      useCommand(files);
    } else if (llvm::any_of(runs, reachesGpu)) {
      for (ProjectRun& run : runs)
        run.expectsKernels = reachesGpu(run);
    } else {
      runs.clear();
      for (const fs::path& program : forGpu)
        runs.push_back(runOf(program));
      found_.origin = "its programs";
    }
    if (!found_.isOfUse)
      runs.clear();
    if (runs.empty() || !found_.result.built())
      runs.push_back({"(build)"});
    makeNamesUnique(runs);
  }

  void useCommand(const BuiltFiles& files) {
    found_.origin = "the command that was given";
    try {
      if (found_.isOfUse)
        found_.runs = {command_->runIn(files)};
    } catch (const Error&) {
      // The failed build is why its program is not there.
      if (found_.result.built())
        throw;
    }
  }

  const Program& program_;
  const BuiltProject& project_;
  const BuildChoice& choice_;
  const std::optional<GivenCommand>& command_;
  std::vector<Step> steps_;
  Scouted found_;
};

} // namespace

Scouted scout(const Program& program, const BuiltProject& project,
              const std::optional<GivenCommand>& command) {
  return Scout(program, project, command).look();
}

} // namespace hipwright::verify
