#include "commands.h"
#include "core/error.h"
#include "program_arguments.h"
#include "report/findings.h"
#include "verify/interruption.h"
#include "verify/json_report.h"
#include "verify/text_report.h"
#include "verify/verification.h"

#include <llvm/Support/Threading.h>

#include <memory>
#include <utility>

namespace hipwright {
namespace {

struct VerifyArguments {
  ProgramArguments program;
  std::vector<std::string> targets;
  std::vector<std::string> ignore;
  std::string port;
  std::string keep;
  std::string format = "text";
  unsigned jobs = 0;
  bool againstExpected = false;
};

void print(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

std::vector<verify::Program> loadPrograms(const VerifyArguments& arguments) {
  std::vector<verify::Program> programs = arguments.program.loadPrograms();
  for (const std::string& pattern : arguments.ignore) {
    if (const auto why = verify::whyPatternIsInvalid(pattern))
      throw Error("--ignore: '{}' is not a regular expression: {}", pattern, *why);
    for (verify::Program& program : programs)
      program.settings.text.ignore.push_back(pattern);
  }
  return programs;
}

void checkFolders(const VerifyArguments& arguments, size_t programCount) {
  if (!arguments.port.empty() && !fs::exists(arguments.port))
    throw Error("the port '{}' does not exist", arguments.port);
  if (!arguments.port.empty() && programCount > 1 && !fs::is_directory(arguments.port))
    throw Error("there are {} programs, so --port must name a folder", programCount);
  if (arguments.keep.empty())
    return;
  if (fs::exists(arguments.keep) &&
      !(fs::is_directory(arguments.keep) && fs::is_empty(arguments.keep)))
    throw Error("--keep needs a new or empty folder, and '{}' is neither", arguments.keep);
  if (fs::is_directory(arguments.program.path) &&
      isWithin(fs::weakly_canonical(fs::absolute(arguments.keep)),
               fs::canonical(arguments.program.path)))
    throw Error("--keep needs a folder outside '{}'", arguments.program.path);
}

int exitStatusOf(verify::Conclusion conclusion) {
  if (conclusion == verify::Conclusion::Verified)
    return exitDone;
  return conclusion == verify::Conclusion::Refuted ? exitFindings : exitFailed;
}

int run(const VerifyArguments& arguments) {
  const bool json = isJsonFormat(arguments.format);
  const verify::Kits kits = verify::Kits::find();
  verify::Plan plan;
  plan.targets =
      chooseTargets(verify::parseTargets(arguments.targets), arguments.againstExpected, kits);
  const std::vector<verify::Program> programs = loadPrograms(arguments);
  checkFolders(arguments, programs.size());

  const verify::InterruptionGuard guard;
  const TemporaryFolder temporary;
  plan.port = arguments.port;
  plan.keep = !arguments.keep.empty();
  plan.scratch = fs::weakly_canonical(plan.keep ? fs::absolute(arguments.keep) : temporary.path());
  plan.jobs = llvm::hardware_concurrency(arguments.jobs).compute_thread_count();

  const verify::TextReport report(programs, plan.targets, wantsColour(stdout));
  if (isLiveTerminal(stderr))
    fmt::print(stderr, "Verifying {}; each program takes some seconds.\n", arguments.program.path);
  std::string heading = report.heading();
  const auto results = verifyPrograms(programs, plan, kits, [&](const auto& result) {
    if (!json)
      print(std::exchange(heading, {}) + report.row(result));
  });
  print(json ? jsonReport(results) : report.ending(results));
  return exitStatusOf(conclude(results));
}

std::function<int()> declare(Arguments& arguments) {
  const auto values = std::make_shared<VerifyArguments>();
  values->program.declare(arguments);
  arguments.option("--on", "TARGET,...", values->targets,
                   "Where to build and run (cpu:sm_80,cpu:gfx90a,cpu:gfx1100)");
  arguments.option("--port", "DIR", values->port, "Check this port of PATH instead of making one");
  arguments.flag("--against-expected", values->againstExpected,
                 "Compare with the recorded expected.txt, as when there is no CUDA toolkit");
  arguments.option("--ignore", "PATTERN", values->ignore,
                   "Leave out output lines that hold this regular expression");
  arguments.option("--keep", "DIR", values->keep, "Keep the ports, builds and outputs here");
  arguments.option("--format", "text|json", values->format, "The form of the report");
  arguments.option("-j,--jobs", "N", values->jobs, "Builds and runs at once (one per core)");
  arguments.examples("  hipwright verify samples\n"
                     "  hipwright verify solver --port solver-hip --ignore '^time:'\n"
                     "  hipwright verify solver --on build:gfx942\n");
  return [values] { return run(*values); };
}

} // namespace

Subcommand verifyCommand() {
  return {"verify", "Run a CUDA program and its port, and compare them", declare};
}

} // namespace hipwright
