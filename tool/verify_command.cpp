#include "commands.h"
#include "core/error.h"
#include "core/system/interruption.h"
#include "core/system/stable_folder.h"
#include "port/report/findings.h"
#include "program_arguments.h"
#include "verify/project/planning.h"
#include "verify/records/remote_trials.h"
#include "verify/remote/bundle.h"
#include "verify/report/json_report.h"
#include "verify/report/report_file.h"
#include "verify/report/text_report.h"
#include "verify/targets/target_choice.h"
#include "verify/verification.h"

#include <llvm/Support/Regex.h>

#include <algorithm>
#include <cstring>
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
  std::vector<std::string> paths;
  std::vector<std::string> reports;
  std::vector<std::string> compare;
  std::string record;
  std::string save;
  std::vector<std::string> command;
  std::string maxSlowdown;
  std::string job;
  std::string bundle;
  std::string bundled;
  verify::Method method;
  bool againstExpected = false;
};

void print(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

/// After --compare, the words that cannot be PATH are more records.
void sortPaths(VerifyArguments& arguments) {
  // With no PATH before it, `--` only ends the options.
  if (arguments.paths.empty())
    arguments.paths = std::exchange(arguments.command, {});
  for (const std::string& path : arguments.paths) {
    if (!arguments.compare.empty() && !fs::is_directory(path) && !verify::isSourceFile(path))
      arguments.compare.push_back(path);
    else if (arguments.program.path.empty())
      arguments.program.path = path;
    else
      throw Error("'{}' and '{}' are two paths, and verify takes one", arguments.program.path,
                  path);
  }
  if (!arguments.bundled.empty() &&
      (!arguments.program.path.empty() || !arguments.compare.empty() || !arguments.port.empty() ||
       !arguments.bundle.empty()))
    throw Error("a bundle runs its own programs, and takes no PATH, --port, --compare or --bundle");
  if (!arguments.program.path.empty() || !arguments.bundled.empty())
    return;
  if (arguments.compare.empty() || !arguments.bundle.empty())
    throw Error("PATH is required, unless --compare names records");
  const ProgramArguments& program = arguments.program;
  if (!arguments.targets.empty() || !arguments.port.empty() || !program.definitions.empty() ||
      !program.includeFolders.empty() || !program.mappings.empty())
    throw Error("--on, --port, -D, -I and --mappings need PATH: records hold no sources");
}

void saveVerifyFile(const fs::path& path, const verify::Discovery& discovery,
                    const verify::Plan& plan) {
  if (discovery.programs.size() != 1 || plan.prepared.size() != 1)
    throw Error(
        "--save needs one project that is built by its own build files, with no verify file");
  const verify::Program& project = discovery.programs.front();
  const std::string text = verify::verifyFileFor(project.settings);
  std::FILE* const file = std::fopen(path.c_str(), "wx");
  if (!file || std::fputs(text.c_str(), file) < 0 || std::fclose(file) != 0)
    throw Error("cannot write '{}': {}", path.string(), std::strerror(errno));
  fmt::print(stderr, "hipwright: saved in '{}', which is read when it is '{}'\n", path.string(),
             (project.shownFolder / "verify.yaml").string());
}

std::vector<verify::Program> loadPrograms(const VerifyArguments& arguments, verify::Plan& plan,
                                          const verify::Kits& kits) {
  for (const std::string& pattern : arguments.ignore)
    if (const auto why = verify::whyPatternIsInvalid(pattern))
      throw Error("--ignore: '{}' is not a regular expression: {}", pattern, *why);
  verify::Discovery discovery;
  if (plan.bundled)
    for (const verify::Subject& subject : plan.bundled->subjects)
      discovery.programs.push_back(subject.program);
  else if (plan.lacksSources)
    for (const verify::RecordedProgram& recorded : plan.records.front().programs)
      discovery.programs.push_back(recorded.program);
  else
    discovery = verify::planProjects(
        [&](const auto& usesBuildOf) { return arguments.program.discover(usesBuildOf); },
        arguments.command, plan, kits);
  for (verify::Program& program : discovery.programs)
    std::ranges::copy(arguments.ignore, std::back_inserter(program.settings.text.ignore));
  if (!arguments.save.empty())
    saveVerifyFile(arguments.save, discovery, plan);
  return programsOf(std::move(discovery));
}

void checkPort(const VerifyArguments& arguments, size_t programCount) {
  if (!arguments.port.empty() && !fs::exists(arguments.port))
    throw Error("the port '{}' does not exist", arguments.port);
  if (!arguments.port.empty() && programCount > 1 && !fs::is_directory(arguments.port))
    throw Error("there are {} programs, so --port must name a folder", programCount);
}

void checkDestinations(const VerifyArguments& arguments) {
  std::ranges::for_each(arguments.reports, verify::checkReportFile);
  if (fs::is_directory(arguments.record) || verify::isSourceFile(arguments.record) ||
      std::ranges::count(arguments.reports, arguments.record) > 0)
    throw Error("--record needs a file of its own, and '{}' is not one", arguments.record);
  if (!arguments.bundle.empty() && (!arguments.targets.empty() || !arguments.record.empty() ||
                                    !arguments.compare.empty() || !arguments.reports.empty()))
    throw Error(
        "--bundle runs nothing here; give --on, --record and --report to the bundle's script");
  if (!arguments.bundle.empty() &&
      !llvm::Regex(R"(\.(tgz|tar(\.(gz|xz|bz2|zst))?)$)").match(arguments.bundle))
    throw Error("--bundle needs the name of an archive, such as bundle.tar.gz");
  if (!arguments.save.empty() && fs::exists(fs::symlink_status(arguments.save)))
    throw Error("--save never replaces a file, and '{}' exists", arguments.save);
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
  if (conclusion == verify::Conclusion::verified)
    return exitDone;
  return conclusion == verify::Conclusion::refuted ? exitFindings : exitFailed;
}

/// A bundle may meet either vendor, and so holds what all of these need.
std::vector<verify::Target> targetsOfAnyBundle() {
  std::vector targets = verify::parseTargets({"nvidia@ssh:elsewhere,amd@ssh:elsewhere"});
  targets.push_back(targets.front());
  targets.back().isPortOnNvidia = true;
  return targets;
}

/// Unlike elsewhere, the CPU does not stand in: a bundle is sent for what only a GPU can show.
std::vector<std::string> usableGpus(verify::Kits& kits) {
  std::vector<std::string> usable;
  std::string reasons;
  for (const char* name : {"nvidia", "amd"}) {
    const verify::Target target = verify::parseTarget(name);
    kits.findGpus(target.vendor);
    if (const auto missing = kits.missingFor(target))
      reasons += fmt::format("\n  {} needs {}", name, *missing);
    else
      usable.emplace_back(name);
  }
  if (usable.empty())
    throw Error("this machine has no GPU that the bundle can use:{}", reasons);
  return usable;
}

std::vector<verify::Target> chooseTargets(const VerifyArguments& arguments, verify::Kits& kits) {
  if (!arguments.bundle.empty())
    return targetsOfAnyBundle();
  const bool isPart = !arguments.record.empty() || !arguments.compare.empty();
  if (!arguments.compare.empty() && arguments.targets.empty())
    return {};
  const verify::TargetChoice choice = verify::chooseTargets(
      {verify::parseTargets(arguments.targets), arguments.againstExpected, isPart,
       arguments.program.wantsPortOnNvidia(), arguments.program.hipHeaders()},
      kits);
  for (const std::string& sentence : choice.sentences)
    fmt::print(stderr, "hipwright: {}\n", sentence);

  std::vector<remote::Location> locations;
  for (const verify::Target& target : choice.targets)
    if (target.location)
      locations.push_back(*target.location);
  arguments.program.remote.checkAgainst(locations);
  return choice.targets;
}

verify::Plan planFor(const VerifyArguments& arguments, verify::Kits& kits) {
  verify::Plan plan{.method = arguments.method,
                    .remote = arguments.program.remote,
                    .port = arguments.port,
                    .rocm = arguments.program.rocmVersion(),
                    .lacksSources = arguments.program.path.empty(),
                    .record = arguments.bundle.empty() ? arguments.record : arguments.bundle,
                    .keep = !arguments.keep.empty()};
  plan.method.headers = arguments.program.hipHeaders();
  plan.method.resourcesOfProjects = plan.method.resources;
  plan.method.resources |= arguments.targets.empty();
  if (constexpr unsigned most = 1000; std::max(plan.method.repeats, plan.method.warmUps) > most)
    throw Error("--repeats and --warm-up take {} at most", most);
  if (!arguments.maxSlowdown.empty())
    plan.maxSlowdown = verify::parseSlowdown(arguments.maxSlowdown);
  if (plan.maxSlowdown && plan.method.repeats < gpu::fewestSamplesForBounds)
    throw Error("--max-slowdown needs --repeats {} or more, to tell a slowdown from noise",
                gpu::fewestSamplesForBounds);
  plan.targets = chooseTargets(arguments, kits);
  return plan;
}

/// What is asked here goes before what was asked when the bundle was made.
verify::JobDescription openBundle(VerifyArguments& arguments, verify::Kits& kits) {
  verify::JobDescription job = verify::readJobFiles(arguments.bundled);
  if (arguments.targets.empty())
    arguments.targets = usableGpus(kits);
  if (arguments.record.empty())
    arguments.record = "hipwright.record";
  for (const auto count : {&verify::Method::warmUps, &verify::Method::repeats})
    if (arguments.method.*count == verify::Method().*count)
      arguments.method.*count = job.method.*count;
  return job;
}

int run(VerifyArguments arguments) {
  if (!arguments.job.empty()) {
    verify::serveJob(arguments.job);
    return exitDone;
  }
  sortPaths(arguments);
  const bool json = isJsonFormat(arguments.format);
  checkDestinations(arguments);
  // So that __DATE__ and __TIME__ are the same on both sides.
  setenv("SOURCE_DATE_EPOCH", "1700000000", 0);
  verify::Kits kits = verify::Kits::find();
  std::optional<verify::JobDescription> bundled;
  if (!arguments.bundled.empty())
    bundled = openBundle(arguments, kits);
  verify::Plan plan = planFor(arguments, kits);
  plan.bundled = std::move(bundled);

  const InterruptionGuard guard;
  const StableFolder temporary(fs::weakly_canonical(arguments.program.path).native());
  const TemporaryFolder unpacked;
  plan.scratch = fs::weakly_canonical(plan.keep ? fs::absolute(arguments.keep) : temporary.path());
  for (const std::string& path : arguments.compare)
    plan.records.push_back(
        verify::readRecord(path, unpacked / std::to_string(plan.records.size())));
  checkPort(arguments, 1);
  const std::vector<verify::Program> programs = loadPrograms(arguments, plan, kits);
  checkPort(arguments, programs.size());
  if (!arguments.bundle.empty()) {
    writeBundle(describeJob(programs, plan), arguments.bundle);
    fmt::print("{}: {}. Unpack it where the GPU is, and start hipwright-bundle/run.\n",
               arguments.bundle, counted(programs.size(), "program"));
    return exitDone;
  }

  const std::vector<verify::Target> targets = plan.allTargets();
  const verify::TextReport report(programs, targets, wantsColour(stdout));
  if (isLiveTerminal(stderr) && !plan.targets.empty())
    fmt::print(stderr, "Verifying {}; each program takes some seconds.\n", arguments.program.path);
  std::string heading = report.heading();
  const auto results = verifyPrograms(programs, plan, kits, [&](const auto& result) {
    if (!json)
      print(std::exchange(heading, {}) + report.row(result));
  });
  print(json ? jsonReport(results) : report.ending(results));
  for (const std::string& path : arguments.reports)
    writeReportFile(path, programs, targets, results);
  return exitStatusOf(conclude(results));
}

std::function<int()> declare(Arguments& arguments, const std::vector<std::string>& command) {
  const auto values = std::make_shared<VerifyArguments>();
  values->command = command;
  verify::Method& method = values->method;
  arguments.option("PATH", "", values->paths,
                   "A source file, a project, or a folder of them; then -- COMMAND, to run that");
  arguments.option("--on", "TARGET,...", values->targets,
                   "Where to build and run (the GPUs found, and the CPU for the rest)");
  arguments.option("--port", "DIR", values->port, "Check this port of PATH instead of making one");
  arguments.flag("--against-expected", values->againstExpected,
                 "Compare with the recorded expected.txt, as when there is no CUDA toolkit");
  arguments.option("--ignore", "PATTERN", values->ignore,
                   "Leave out output lines that hold this regular expression");
  arguments.option("--warm-up", "N", method.warmUps, "Runs on a GPU before it is timed (1)");
  arguments.option("--repeats", "N", method.repeats, "Timed runs on a GPU (5); 0 for no timings");
  arguments.option("--max-slowdown", "RATIO", values->maxSlowdown,
                   "Fail a port that is this much slower on NVIDIA, beyond noise: 1.1 or 10%");
  arguments.flag("--resources", method.resources,
                 "Report registers, spills and occupancy for cpu: targets too");
  arguments.option("--save", "FILE", values->save,
                   "Write what was chosen for a project as a new verify file");
  arguments.option("--record", "FILE", values->record, "Save the results, for --compare");
  arguments.option("--bundle", "FILE", values->bundle,
                   "Write an archive that makes a record on a machine with a GPU");
  arguments.option("--compare", "FILE...", values->compare, "Judge these records together");
  arguments.option("--report", "FILE", values->reports,
                   "Also write a report: .json, .xml (JUnit), .html or .txt");
  arguments.option("--format", "text|json", values->format, "The form of the report");
  arguments.suggest("--format", {"text", "json"});
  arguments.option("--keep", "DIR", values->keep, "Keep the ports, builds and outputs here");
  arguments.option("-j,--jobs", "N", method.jobs, "Builds and CPU runs at once (one per core)");
  values->program.declare(arguments);
  arguments.option("--job", "DIR", values->job, "Used by hipwright itself, on another machine");
  arguments.option("--bundled", "DIR", values->bundled, "Used by a bundle's script");
  arguments.examples("  hipwright verify samples\n"
                     "  hipwright verify samples --on nvidia,amd@ssh:mi300 --report verify.html\n"
                     "  hipwright verify solver --port solver-hip --ignore '^time:'\n"
                     "  hipwright verify solver -- solve examples/small.in\n"
                     "  hipwright verify solver --on build:gfx942\n"
                     "  hipwright verify --compare nvidia.record amd.record\n");
  return [values] { return run(*values); };
}

} // namespace

Subcommand verifyCommand(const std::vector<std::string>& command) {
  return {"verify", "Run a CUDA program and its port, and compare them",
          [command](Arguments& arguments) { return declare(arguments, command); }};
}

} // namespace hipwright
