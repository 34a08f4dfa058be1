#include "verify/compare/run_checks.h"

#include "port/report/findings.h"
#include "toolkit/names/kernel_name.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::verify {
namespace {

using llvm::append_range;

constexpr size_t longestLogLine = 400;

llvm::SmallVector<llvm::StringRef> linesOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n', -1, false);
  return lines;
}

void quote(llvm::ArrayRef<llvm::StringRef> lines, Lines& details) {
  for (const llvm::StringRef line : lines)
    details.push_back("  | " + shortened(line, longestLogLine));
}

/// Where device memory is not compared, these counts are all that shows a skipped kernel.
void compareLaunchCounts(const Execution& expected, const Execution& actual, Check& check) {
  if (!expected.probe || !actual.probe)
    return;
  std::map<std::string, std::pair<uint64_t, uint64_t>> counts;
  for (const auto& [name, use] : expected.probe->kernels)
    counts[name].first = use.launches;
  for (const auto& [name, use] : actual.probe->kernels)
    counts[name].second = use.launches;
  for (const auto& [name, count] : counts)
    if (count.first != count.second && !gpu::isLibraryKernel(name))
      check.warnings.push_back(fmt::format("launches of {}: {} here, and {} in the original",
                                           shortened(name), count.second, count.first));
}

MemoryComparison compareMemoryOnGpus(const Reference& reference, const Execution& run,
                                     const Tolerance& tolerance) {
  if (reference.run.memory.report.launches.empty() || run.memory.report.launches.empty())
    return {};
  // There is no build with other roundings, so each array's own scale must say what they explain.
  MemoryStandard standard = {
      .trace = reference.run.memory, .tolerance = tolerance, .borrowsScale = true};
  if (const Execution* again = findRun(reference.others, Variation::repeated))
    standard.reordered = {&again->memory};
  return compareMemory(standard, run.memory);
}

/// Both sides stop at the same limit, and one may be this many times slower than the other.
constexpr unsigned mostSlower = 8;

bool isMerelySlower(const Execution& run, const Execution& original, const Limits& limits) {
  return run.process.ending == Ending::timeLimit && wasCutShort(run) &&
         original.process.seconds * mostSlower > limits.seconds;
}

void addMemoryCoverage(const MemoryComparison& memory, Check& check) {
  check.launchesCompared = memory.launchesCompared;
  check.launchesSkipped = memory.launchesSkipped;
  check.coverage.compared = llvm::count_if(memory.kernelsCompared, [&](const std::string& kernel) {
    return llvm::is_contained(check.coverage.kernels, kernel);
  });
  append_range(check.notes, memory.gaps);
}

/// For two runs of which one did not finish.
void compareBeginnings(const Execution& original, const Execution& run, const Limits& limits,
                       const MemoryComparison& memory, Check& check) {
  const bool isPortsStop =
      !run.finished() && (original.finished() ? !isMerelySlower(run, original, limits)
                                              : wasCutShort(original) && !wasCutShort(run));
  std::vector<std::string> compared;
  if (memory.launchesCompared != 0)
    compared.push_back(fmt::format("{} launch{}", memory.launchesCompared,
                                   memory.launchesCompared == 1 ? "" : "es"));
  if (!memory.partCompared.empty())
    compared.push_back(memory.partCompared);
  if (memory.resultsCompared != 0)
    compared.push_back(counted(memory.resultsCompared, "result") + " of CUB or Thrust");
  const bool comparedSome = !compared.empty();
  if (!comparedSome && wasCutShort(original) && wasCutShort(run) &&
      original.launches() < mostSlower) {
    check.verdict = Verdict::partlyCompared;
    check.details = {fmt::format("it {}, like the original, before anything could be compared",
                                 describeEnding(run.process, limits))};
    return;
  }
  if (isPortsStop || (!comparedSome && !run.finished() && !original.memory.report.fault))
    return explainStop(run, limits, check);
  if (memory.difference) {
    check.verdict = Verdict::mismatch;
    return;
  }
  Check ofOriginal = {.verdict = Verdict::partlyCompared};
  if (!original.finished() && (!wasCutShort(original) || !comparedSome))
    explainStop(original, limits, ofOriginal);
  check.verdict = consequenceOf(ofOriginal.verdict);
  if (!comparedSome)
    return;
  const Execution& stopped = original.finished() ? run : original;
  const bool isFirst = run.variation == Variation::none;
  const char* const ownRun = isFirst ? "it" : "its first run matches, but another";
  check.details = {fmt::format(
      "{} {}; device memory agrees after {}", original.finished() ? ownRun : "the original",
      stopped.memory.report.fault ? "stopped" : describeEnding(stopped.process, limits),
      llvm::join(compared, " and "))};
  if (isFirst)
    check.details.emplace_back("what it prints and writes was not compared");
}

} // namespace

void quoteLastWords(const JobResult& process, Lines& details) {
  constexpr size_t shown = 4;
  const auto lines = linesOf(process.err.empty() ? process.out : process.err);
  quote(llvm::ArrayRef(lines).take_back(shown), details);
}

void explainStop(const Execution& run, const Limits& limits, Check& check) {
  if (run.probe && !run.probe->fault.empty()) {
    check.verdict = Verdict::crashed;
    check.details.push_back(
        fmt::format("a kernel failed with {}; a cpu: target may say where", run.probe->fault));
    return;
  }
  const auto& fault = run.memory.report.fault;
  if (!fault) {
    check.verdict = run.process.ending == Ending::timeLimit ? Verdict::timedOut : Verdict::crashed;
    check.details.push_back("it " + describeEnding(run.process, limits));
    if (run.process.ending == Ending::signalled)
      quoteLastWords(run.process, check.details);
    return;
  }
  check.verdict =
      fault->kind == executor::FaultKind::unsupported ? Verdict::unsupported : Verdict::crashed;
  check.details.push_back(describe(*fault));
  if (!fault->kernel.empty())
    check.place = {fault->kernel, fault->launch};
}

void addMemoryDifference(const MemoryComparison& memory, const Labels& labels, Check& check) {
  if (!memory.difference)
    return;
  append_range(check.details, describeDifference(*memory.difference, labels));
  check.place = placeOf(*memory.difference);
}

void noteRun(const Execution& run, Check& check) {
  check.ran = true;
  check.launches = run.launches();
  const executor::RunReport& report = run.memory.report;
  std::set<std::string> kernels(report.kernels.begin(), report.kernels.end());
  std::set<std::string> launched(report.kernelsLaunched.begin(), report.kernelsLaunched.end());
  for (const auto& [name, use] : run.probe.value_or(gpu::ProbeLog()).kernels)
    if (use.launches != 0 && !gpu::isLibraryKernel(name))
      launched.insert(*kernels.insert(name).first);
  for (const gpu::KernelResources& built : check.resources)
    if (run.probe && !gpu::isLibraryKernel(built.kernel))
      kernels.insert(built.kernel);
  check.coverage = {{kernels.begin(), kernels.end()}};
  std::ranges::set_difference(kernels, launched, std::back_inserter(check.coverage.neverRan));
}

Lines refusedLaunches(const Execution& run, const Execution& reference) {
  Lines lines;
  const gpu::ProbeLog log = run.probe.value_or(gpu::ProbeLog());
  auto before = reference.probe.value_or(gpu::ProbeLog()).kernels;
  for (const auto& [name, use] : log.kernels)
    if (use.failure != 0 && before[name].failure == 0)
      lines.push_back(
          fmt::format("the GPU refused to launch {}, with error {}", shortened(name), use.failure));
  return lines;
}

bool launchedNothing(const Program& program, const Execution& run, Check& check) {
  if ((!run.probe && !run.memory.report.started) || run.launches() > 0)
    return false;
  if (!program.settings.expectsKernels) {
    check.notes.emplace_back("no launch was seen, so nothing shows that the GPU was used");
    return false;
  }
  check.verdict = Verdict::noKernel;
  check.details = run.probe
                      ? refusedLaunches(run)
                      : Lines{"it launched no kernel, and called no vendor's library; if that "
                              "is right, set 'expect-kernels: false'"};
  if (!check.details.empty())
    return true;
  check.details = {"it launched no kernel on the GPU",
                   "launches inside a vendor's library may not be seen; if it has only those, set "
                   "'expect-kernels: false'"};
  if (program.settings.hasOwnBuild() && check.target.vendor == Vendor::nvidia &&
      !run.probe->attached)
    check.details.emplace_back(
        "nor are any seen in a program that came ready built with CUDA's static runtime");
  return true;
}

bool isSound(const Program& program, const Execution& run, Check& check) {
  const Settings& settings = program.settings;
  if (!run.finished()) {
    explainStop(run, settings.limits, check);
    return false;
  }

  // Two programs that both print their usage, or both fail their own check, are no match.
  if (run.process.status != settings.exitStatus) {
    check.details.push_back(fmt::format("it exited with status {}, not {}; if that is right, set "
                                        "'exit-status: {}'",
                                        run.process.status, settings.exitStatus,
                                        run.process.status));
    quoteLastWords(run.process, check.details);
  } else if (!settings.expected.empty()) {
    check.details = compareOutputs(recordedReference(program).run, run, settings,
                                   {settings.expected.string(), "original"});
  }
  for (const OutputFile& output : settings.outputs)
    if (!fs::is_regular_file(run.folder / output.path))
      check.details.push_back(fmt::format("it did not write {}", output.path.string()));
  check.verdict = check.details.empty() ? Verdict::reference : Verdict::faultInOriginal;
  return check.details.empty();
}

Check compareRun(const Reference& reference, const Program& program, const Execution& run,
                 Check check) {
  const Settings& settings = program.settings;
  const Tolerance& tolerance = settings.text.tolerance;
  const Labels labels = {reference.isRecording ? settings.expected.string() : "original",
                         check.isOfOriginal() ? check.target.name() : "port"};
  noteRun(run, check);
  const bool eitherStopped = !run.finished() || !reference.run.finished();
  MemoryComparison memory;
  if (settings.compareMemory && !reference.isRecording && !reference.run.probe && !run.probe)
    memory = compareMemory(reference.memoryStandard(tolerance, run.variation), run.memory,
                           eitherStopped);
  else if (settings.compareMemory && reference.run.probe && run.probe && !eitherStopped)
    memory = compareMemoryOnGpus(reference, run, tolerance);
  addMemoryCoverage(memory, check);
  if (eitherStopped)
    compareBeginnings(reference.run, run, settings.limits, memory, check);
  addMemoryDifference(memory, labels, check);
  if (eitherStopped)
    return check;

  OutputEvidence evidence = reference.outputEvidence(tolerance);
  evidence.lastDigitMayDiffer =
      memory.hasInexactFloats && !memory.difference && !tolerance.isExact();
  evidence.notes = &check.notes;
  const Lines outputs = compareOutputs(reference.run, run, settings, labels, evidence);
  append_range(check.details, refusedLaunches(run, reference.run));
  append_range(check.details, outputs);
  evidence.notes = nullptr;
  if (!outputs.empty())
    check.differences = differingLines(reference.run, run, settings.text, evidence);
  if (run.process.status != reference.run.process.status && !run.process.err.empty())
    quoteLastWords(run.process, check.details);
  if (memory.difference && outputs.empty())
    check.details.emplace_back("the output is the same; if this memory may differ, widen "
                               "'tolerance' or set 'compare-memory: false'");
  check.verdict = check.details.empty() ? Verdict::match : Verdict::mismatch;
  if (check.verdict == Verdict::match && launchedNothing(program, run, check))
    return check;
  compareLaunchCounts(reference.run, run, check);
  if (run.probe && !reference.isRecording &&
      compareText(reference.run.process.err, run.process.err, settings.text))
    check.warnings.emplace_back("standard error differs from the original's, which a driver's own "
                                "messages can cause");
  if (check.verdict == Verdict::match && memory.launchesCompared == 0 && settings.outputs.empty() &&
      run.written.empty() && countComparedLines(run.process.out, settings.text) == 0)
    check.notes.emplace_back("there was nothing to compare but the exit status");
  return check;
}

void blameSchedule(const std::string& why, Check& check) {
  if (check.verdict != Verdict::timedOut && check.verdict != Verdict::unsupported)
    check.verdict = Verdict::scheduleDependent;
  check.details.insert(check.details.begin(), why);
}

void blameChange(Lines differences, Check& check) {
  check.verdict = Verdict::faultInOriginal;
  check.details = std::move(differences);
  check.details.emplace_back("it changes from run to run: leave out a timing with 'ignore' or "
                             "--ignore, and fix any random seed");
}

void noteMissingRecordings(const Reference& reference, const Program& program, Check& check) {
  if (reference.isRecording)
    for (const OutputFile& output : program.settings.outputs)
      if (!fs::exists(reference.run.folder / output.path))
        check.notes.push_back(
            fmt::format("{0} was not compared: there is no expected/{0}", output.path.string()));
}

bool checkBuild(const executor::BuildResult& build, Check& check) {
  if (build.status == executor::BuildStatus::unsupported) {
    check.verdict = Verdict::unsupported;
    check.details.push_back("the CPU executor cannot run " + build.unsupported);
  } else if (!build.built()) {
    constexpr size_t shown = 12;
    check.verdict = Verdict::buildFailed;
    quote(llvm::ArrayRef(linesOf(build.fromFirstError())).take_front(shown), check.details);
  }
  return build.built();
}

void checkWithoutReference(const Program& program, const std::vector<Execution>& runs,
                           Check& check) {
  noteRun(runs.front(), check);
  check.verdict = Verdict::notCompared;
  for (const Execution& run : runs) {
    if (!run.finished())
      return explainStop(run, program.settings.limits, check);
    if (run.process.status != program.settings.exitStatus) {
      check.verdict = Verdict::mismatch;
      check.details = {fmt::format("it exited with status {}, where the original must give {}",
                                   run.process.status, program.settings.exitStatus)};
      return quoteLastWords(run.process, check.details);
    }
  }
  launchedNothing(program, runs.front(), check);
}

} // namespace hipwright::verify
