#include "commands.h"
#include "core/error.h"
#include "program_arguments.h"
#include "verify/interruption.h"
#include "verify/single_run.h"

#include <memory>

namespace hipwright {
namespace {

/// As with env and timeout, this leaves the usual statuses to the program.
constexpr int runFailedStatus = 125;

struct RunArguments {
  ProgramArguments program;
  std::string target;
  std::vector<std::string> words;
  verify::RunOrder order;
};

/// A word that names a file from here would name another, or none, from the scratch copy.
std::string reachableFromScratch(const std::string& word, const verify::Program& program) {
  std::error_code ignored;
  if (fs::is_regular_file(word, ignored) && !fs::equivalent(word, program.folder / word, ignored))
    return fs::absolute(word);
  return word;
}

int run(RunArguments arguments) {
  arguments.order.target = verify::parseTarget(arguments.target);
  std::vector<verify::Program> programs = arguments.program.loadPrograms();
  if (programs.size() > 1)
    throw Error("'{}' holds {} programs, and `run` takes one, such as '{}'", arguments.program.path,
                programs.size(), (fs::path(arguments.program.path) / programs[0].name).string());

  verify::Program& program = programs.front();
  if (!arguments.words.empty())
    program.settings.arguments.clear();
  for (const std::string& word : arguments.words)
    program.settings.arguments.push_back(
        arguments.order.inCurrentFolder ? word : reachableFromScratch(word, program));

  const verify::InterruptionGuard guard;
  return verify::buildAndRun(program, arguments.order, verify::Kits::find());
}

std::function<int()> declare(Arguments& arguments) {
  const auto values = std::make_shared<RunArguments>();
  values->program.declare(arguments);
  arguments.option("ARGS", "", values->words, "The program's arguments, after --");
  arguments.option("--on", "TARGET", values->target, "Such as cpu:sm_80, cpu:gfx90a, build:gfx942");
  arguments.require("--on");
  arguments.option("-j,--jobs", "N", values->order.threads, "Threads for kernels (one per core)");
  arguments.flag("--reverse-lanes", values->order.reverseLanes, "Use the second lane order");
  arguments.flag("--here", values->order.inCurrentFolder,
                 "Run in the current folder, not in a scratch copy of the program's");
  arguments.examples("  hipwright run samples/histogram --on cpu:sm_80\n"
                     "  hipwright run samples/warp-reduction --on cpu:gfx90a -- 5000\n");
  return [values] { return run(*values); };
}

} // namespace

Subcommand runCommand() {
  return {"run", "Build and run one CUDA or HIP program", declare, runFailedStatus};
}

} // namespace hipwright
