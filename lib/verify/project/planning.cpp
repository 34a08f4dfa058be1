#include "verify/project/planning.h"

#include "core/error.h"
#include "core/system/interruption.h"
#include "core/system/parallel.h"
#include "verify/project/scout.h"
#include "verify/python/python_use.h"
#include "verify/run/shared_builds.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

/// The original's build tells what the port must have too.
Target scoutingTarget(const Plan& plan, Kits& kits) {
  std::vector<Target> local;
  std::ranges::copy_if(plan.targets, std::back_inserter(local),
                       [](const Target& target) { return !target.location; });
  if (const auto original = llvm::find_if(local, std::mem_fn(&Target::isOfOriginal));
      original != local.end())
    return *original;
  for (const Target& target :
       {parseTarget("cpu:sm_80"), local.empty() ? parseTarget("cpu:gfx90a") : local.front()}) {
    kits.findFor({target}, plan.method.headers);
    if (!kits.missingFor(target, plan.method.headers))
      return target;
  }
  throw Error("finding what a project runs takes one build of it here, and so a CUDA toolkit or "
              "ROCm; on a machine that has one, --save writes a verify file that needs neither");
}

std::string firstError(const executor::BuildResult& result) {
  if (!result.unsupported.empty())
    return "the CPU executor cannot run " + result.unsupported;
  if (result.built())
    return "it makes nothing for a GPU";
  return StringRef(result.fromFirstError()).split('\n').first.trim().take_front(200).str();
}

/// PyTorch may compile an extension as the program runs, which takes minutes.
void allowForImports(Program& program) {
  constexpr double tenMinutes = 600;
  double& seconds = program.settings.limits.seconds;
  if (seconds == Limits().seconds && PythonUse(program.folder).buildsForTorch)
    seconds = tenMinutes;
}

/// One project, from its port to its runs.
class Project {
public:
  Project(Program program, const Command& command, const Plan& plan)
      : plan_(plan), folder_(plan.scratch / program.buildName()) {
    if (!command.empty())
      llvm::append_range(program.settings.files, command_.emplace(command, program.folder).files);
    subject =
        withPort(program, {plan.port, plan.rocm,
                           std::ranges::any_of(plan.targets, &Target::isPortOnNvidia), folder_});
  }

  /// Returns whether its own build is to be used.
  bool plan(const Target& asked, const Kits& kits, unsigned jobs) {
    const Program& program = subject.program;
    std::vector<BuildChoice> choices = findBuilds(program.folder);
    if (!subject.portFolder.empty())
      fitToPort(choices, program.folder, subject.portFolder);
    addPythonBuild(choices);
    if (choices.empty())
      say("the port has none of its build files");
    std::optional<std::pair<Scouted, Build>> first;
    for (const BuildChoice& choice : choices) {
      Scouted found;
      BuildOrder order = {subject,
                          resolved(asked, kits),
                          plan_.method.headers,
                          folder_ / folderNameOf(asked),
                          BuildVariant::plain,
                          jobs};
      order.drive = [&](const OwnBuild& build) {
        found = scout(program, {build, choice, !asked.isOfOriginal()}, command_);
        return found.result;
      };
      Build build = tryToBuild(order, kits);
      throwIfInterrupted();
      if (found.isOfUse)
        return adopt(choice, std::move(found), asked, std::move(build));
      std::string why = firstError(build.result);
      replaceAll(why, build.codeFolder / "", "");
      say(fmt::format("{} is of no use here: {}", choice.file.string(), why));
      if (!first && !build.result.built() && build.tree)
        first.emplace(std::move(found), std::move(build));
    }
    if (first && (command_ || !hasMain()))
      return adopt(choices[0], std::move(first->first), asked, std::move(first->second));
    if (command_)
      throw Error("{}'{}' has no build that the command could run in", said, program.name);
    say("its sources are compiled directly");
    fs::remove_all(folder_);
    return false;
  }

  Subject subject;
  std::string said;

private:
  bool hasMain() const {
    const Program& program = subject.program;
    return llvm::any_of(program.settings.sources, [&](const fs::path& source) {
      return definesMain(program.folder / source);
    });
  }

  /// A script may also load what Make or CMake builds.
  void addPythonBuild(std::vector<BuildChoice>& choices) const {
    std::optional<BuildChoice> python = findPythonBuild(subject.program.folder);
    const std::string interpreter = command_ ? interpreterOf(command_->words) : "";
    if (!python || (interpreter.empty() && hasMain()))
      return;
    if (!interpreter.empty())
      python->interpreter = interpreter;
    const bool isFirst = !python->file.empty() || subject.program.settings.sources.empty();
    choices.insert(isFirst ? choices.begin() : choices.end(), std::move(*python));
  }

  static Target resolved(Target target, const Kits& kits) {
    if (const gpu::Device* device = kits.deviceOf(target))
      target.architecture = device->architecture;
    return target;
  }

  /// What keeps one project from its own build must not stop the others, or a direct compile.
  Build tryToBuild(const BuildOrder& order, const Kits& kits) const {
    try {
      return buildProgram(order, kits);
    } catch (const Error& error) {
      if (command_)
        throw;
      return {{executor::BuildStatus::failed, fmt::format("error: {}\n", error.what())}};
    }
  }

  void say(const std::string& text) {
    said += fmt::format("hipwright: {}: {}\n", subject.program.name, text);
  }

  bool adopt(const BuildChoice& choice, Scouted found, const Target& target, Build build) {
    const auto sayBuild = [&](const char* side, const std::string& command) {
      say(fmt::format("building {} with: {}", side,
                      choice.kind == BuildChoice::Kind::database ? choice.file.string() : command));
    };
    if (choice.kind == BuildChoice::Kind::python)
      allowForImports(subject.program);
    const bool isSame =
        found.build.original == found.build.portOnAmd || choice.kind == BuildChoice::Kind::database;
    if (!choice.file.empty())
      sayBuild(isSame ? "both sides" : "the original", found.build.original);
    if (!isSame)
      sayBuild("the port", found.build.portOnAmd);
    if (found.runs.front().command.empty())
      say("there is nothing to run");
    else
      say("running " + found.origin + ":");
    for (const ProjectRun& run : found.runs)
      if (!run.command.empty())
        said += fmt::format("  {}: {}\n", run.name, run.command);

    Settings& settings = subject.program.settings;
    settings.build = std::move(found.build);
    settings.runs = std::move(found.runs);
    settings.programs = std::move(found.programs);
    subject.program.isUnplanned = false;
    subject.ready = std::make_shared<const ReadyBuild>(ReadyBuild{target, std::move(build)});
    return true;
  }

  const Plan& plan_;
  fs::path folder_;
  std::optional<GivenCommand> command_;
};

void checkCommand(const Discovery& discovery) {
  if (discovery.programs.size() > 1)
    throw Error("a command needs one project, and there are {} programs or projects here",
                discovery.programs.size());
  if (!discovery.programs[0].isUnplanned)
    throw Error("a command needs a folder with a Makefile, a CMakeLists.txt, a compile database or "
                "Python that uses a GPU, no verify file or expected.txt, and no -I or -D; for any "
                "other program, give "
                "'arguments' or 'run' in its verify file");
}

} // namespace

Discovery planProjects(const LoadPrograms& load, const Command& command, Plan& plan,
                       const Kits& kits) {
  std::set<fs::path> passedOver;
  const auto loadAll = [&] {
    return load([&](const fs::path& folder) { return !passedOver.contains(folder); });
  };
  Discovery discovery = loadAll();
  if (!command.empty())
    checkCommand(discovery);
  for (size_t known = 0;; known = passedOver.size(), discovery = loadAll()) {
    std::deque<Project> projects;
    for (const Program& program : discovery.programs)
      if (throwIfInterrupted(); program.isUnplanned && !plan.prepared.contains(program.buildName()))
        projects.emplace_back(program, command, plan);
    if (projects.empty())
      break;
    Kits ownKits = kits;
    const Target target = scoutingTarget(plan, ownKits);
    std::mutex mutex;
    inParallel(projects.size(), plan.method.jobs, [&](size_t index) {
      Project& project = projects[index];
      const bool isUsed =
          project.plan(target, ownKits, jobsForEach(projects.size(), plan.method.jobs));
      const std::scoped_lock lock(mutex);
      fmt::print(stderr, "{}", project.said);
      if (isUsed)
        plan.prepared.emplace(project.subject.program.buildName(), std::move(project.subject));
      else
        passedOver.insert(project.subject.program.folder);
    });
    if (passedOver.size() == known)
      break;
  }
  for (Program& program : discovery.programs)
    if (program.isUnplanned)
      program = plan.prepared.at(program.buildName()).program;
  return discovery;
}

} // namespace hipwright::verify
