#include "verify/verification.h"

#include "core/error.h"
#include "core/system/interruption.h"
#include "verify/compare/program_verdicts.h"
#include "verify/compare/run_verdicts.h"
#include "verify/run/trial_gathering.h"
#include "verify/targets/target_choice.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify {
namespace {

bool takesPort(const std::vector<Target>& targets) {
  return !std::ranges::all_of(targets, &Target::isOfOriginal);
}

bool sharesBuild(const Program& one, const Program& other) {
  return !one.project.empty() && one.project == other.project;
}

/// The plan's own targets, then each record's. A record is named where that tells two apart.
std::vector<Target> unsortedTargets(const Plan& plan) {
  std::vector<Target> targets = plan.targets;
  for (const Record& record : plan.records) {
    const bool clashes = llvm::any_of(
        record.targets, [&](const Target& target) { return llvm::is_contained(targets, target); });
    for (Target target : record.targets) {
      target.record = clashes ? record.path.string() : "";
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

/// A lone program takes its folder's name, which two checkouts may not share.
const RecordedProgram& findIn(const Record& record, const Program& program, size_t programCount) {
  if (programCount == 1 && record.programs.size() == 1)
    return record.programs.front();
  for (const RecordedProgram& recorded : record.programs)
    if (recorded.program.name == program.name && record.programs.size() == programCount)
      return recorded;
  throw Error("the record '{}' is of other programs: it has {}, where {} with '{}' among them are "
              "wanted",
              record.path.string(), record.programs.size(), programCount, program.name);
}

class Verification {
public:
  Verification(const std::vector<Program>& programs, const Plan& plan)
      : plan_(plan), targets_(unsortedTargets(plan)), places_(sortTargets(targets_)) {
    checkTargets(programs);
    if (plan.bundled) {
      subjects_ = plan.bundled->subjects;
      fingerprints_ = plan.bundled->fingerprints;
      for (const auto& [subject, program] : llvm::zip_equal(subjects_, programs))
        subject.program = program;
      return;
    }
    for (const Program& program : programs) {
      throwIfInterrupted();
      subjects_.push_back(subjectFor(program));
    }
    if (!plan.records.empty() || !plan.record.empty())
      for (Subject& subject : subjects_)
        fingerprints_.push_back(joinRecords(subject));
  }

  std::vector<ProgramResult> run(const Kits& kits,
                                 const std::function<void(const ProgramResult&)>& onResult) const {
    std::optional<RecordWriter> record;
    if (!plan_.record.empty())
      record.emplace(heading());
    TrialGathering gathering({subjects_, plan_.targets, plan_.method, plan_.scratch}, kits,
                             plan_.remote);
    std::vector<ProgramResult> results;
    for (const auto& [index, subject] : llvm::enumerate(subjects_)) {
      const Program& program = subject.program;
      const std::vector<Trial> trials = withRecorded(program, gathering.take(index));
      if (record)
        record->add(index, trials, program.settings);
      results.push_back(compareTrials(program, targets_, trials, plan_.maxSlowdown));
      results.back().findings = subject.findings;
      const bool isLastOfBuild =
          index + 1 == subjects_.size() || !sharesBuild(program, subjects_[index + 1].program);
      if (std::error_code ignored; !plan_.keep && !plan_.targets.empty())
        fs::remove_all(
            plan_.scratch / (isLastOfBuild ? program.buildName() : program.scratchName()), ignored);
      onResult(results.back());
    }
    if (record)
      record->finish();
    return results;
  }

  JobDescription asJob() && {
    return {plan_.method, {}, std::move(subjects_), std::move(fingerprints_)};
  }

private:
  void checkTargets(const std::vector<Program>& programs) const {
    if (plan_.maxSlowdown && llvm::none_of(targets_, [&](const Target& port) {
          return llvm::any_of(targets_,
                              [&](const Target& other) { return sharesGpu(port, other); });
        }))
      throw Error("--max-slowdown compares the port with the original on one NVIDIA GPU, and no "
                  "target runs both: add --on nvidia");
    // What a record lacks, another may hold.
    if (!plan_.record.empty())
      return;
    if (!takesPort(targets_))
      throw Error("the records hold only the original, so there is no port to compare");
    for (const Program& program : programs)
      if (needsRecording(program, targets_))
        recordedReference(program);
  }

  /// The first of a project's programs has the findings of its port.
  Subject subjectFor(const Program& program) const {
    const auto prepared = plan_.prepared.find(program.buildName());
    const bool isLater = !subjects_.empty() && sharesBuild(program, subjects_.back().program);
    if (isLater || prepared != plan_.prepared.end()) {
      Subject subject = isLater ? subjects_.back() : prepared->second;
      const auto movedLines = subject.program.settings.text.movedLines;
      subject.program = program;
      subject.program.settings.text.movedLines = movedLines;
      if (isLater || !takesPort(plan_.targets))
        subject.findings.clear();
      return subject;
    }
    if (!takesPort(plan_.targets) && plan_.port.empty())
      return {program};
    return withPort(program, {plan_.port, plan_.rocm,
                              std::ranges::any_of(plan_.targets, &Target::isPortOnNvidia),
                              plan_.scratch / program.buildName()});
  }

  /// Checks that every record is of this very program, and takes over their findings.
  Fingerprint joinRecords(Subject& subject) const {
    const Program& program = subject.program;
    Fingerprint joined;
    std::string sourcesFrom = fmt::format("'{}' here", program.name), portFrom = sourcesFrom;
    if (!plan_.lacksSources)
      joined.sources = hashSources(program);
    if (takesPort(plan_.targets) || !plan_.port.empty())
      joined.port = hashPort(subject, !plan_.port.empty());

    for (const Record& record : plan_.records) {
      const RecordedProgram& recorded = findIn(record, program, subjects_.size());
      const std::string name = fmt::format("the record '{}'", record.path.string());
      if (joined.sources.empty()) {
        joined.sources = recorded.fingerprint.sources;
        sourcesFrom = name;
      }
      if (const auto what = findDifference(joined, recorded.fingerprint))
        throw Error("{} is of other sources than {}: in {}, {} differs", name,
                    joined.sources == recorded.fingerprint.sources ? portFrom : sourcesFrom,
                    program.name, *what);
      if (joined.port.empty()) {
        joined.port = recorded.fingerprint.port;
        portFrom = name;
      }
      addNewFindings(recorded.findings, subject.findings);
    }
    return joined;
  }

  /// Machines with other releases of ROCm find other things. Their paths may differ too.
  static void addNewFindings(const std::vector<Finding>& more, std::vector<Finding>& findings) {
    const auto key = [](const Finding& finding) {
      return std::tuple(fs::path(finding.path).filename(), finding.line, finding.column,
                        finding.severity, finding.message);
    };
    const std::vector<Finding> known = findings;
    for (const Finding& finding : more)
      if (std::ranges::count(known, key(finding), key) == 0)
        findings.push_back(finding);
  }

  Record heading() const {
    Record record = {plan_.record, targets_};
    for (const auto& [subject, fingerprint] : llvm::zip_equal(subjects_, fingerprints_))
      record.programs.push_back({subject.program, fingerprint, subject.findings});
    return record;
  }

  /// All of a program's trials, parallel to `targets_`.
  std::vector<Trial> withRecorded(const Program& program, std::vector<Trial> trials) const {
    for (Trial& trial : trials) {
      if (!plan_.keep)
        replacePaths(trial, plan_.scratch / program.buildName(), "");
      replacePaths(trial, program.folder, program.shownFolder);
    }
    for (const Record& record : plan_.records)
      llvm::append_range(trials, findIn(record, program, subjects_.size()).trials);
    std::vector<Trial> sorted;
    sorted.reserve(places_.size());
    for (const size_t place : places_)
      sorted.push_back(std::move(trials[place]));
    return sorted;
  }

  const Plan& plan_;
  std::vector<Target> targets_;
  std::vector<size_t> places_; ///< Of each of `targets_` before they were sorted.
  std::vector<Subject> subjects_;
  std::vector<Fingerprint> fingerprints_;
};

} // namespace

std::vector<Target> Plan::allTargets() const {
  std::vector<Target> all = unsortedTargets(*this);
  sortTargets(all);
  return all;
}

JobDescription describeJob(const std::vector<Program>& programs, const Plan& plan) {
  return Verification(programs, plan).asJob();
}

std::vector<ProgramResult>
verifyPrograms(const std::vector<Program>& programs, const Plan& plan, const Kits& kits,
               const std::function<void(const ProgramResult&)>& onResult) {
  return Verification(programs, plan).run(kits, onResult);
}

} // namespace hipwright::verify
