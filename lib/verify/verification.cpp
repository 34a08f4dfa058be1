#include "verify/verification.h"

#include "core/error.h"
#include "verify/builder.h"
#include "verify/interruption.h"
#include "verify/judge.h"
#include "verify/porting.h"

#include <llvm/ADT/STLExtras.h>

#include <atomic>
#include <deque>
#include <future>
#include <thread>

namespace hipwright::verify {
namespace {

bool runsOriginal(const Target& target) {
  return target.vendor == Vendor::Nvidia && target.mode != Mode::Build;
}

bool runsPort(const Target& target) {
  return target.vendor == Vendor::Amd && target.mode != Mode::Build;
}

void replaceAll(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

/// One program's checks, each of which may run on a thread of its own.
class ProgramVerifier {
public:
  ProgramVerifier(const Program& program, const Plan& plan, const Kits& kits)
      : program_(program), plan_(plan), kits_(kits), scratch_(plan.scratch / program.name),
        original_(program.scan()) {
    result_ = {program.name, program.shownFolder, {}, program.settings.text.tolerance};
    for (Target target : plan.targets) {
      if (target.mode == Mode::Cpu && !program.settings.runsOnCpu)
        target.mode = Mode::Build;
      result_.checks.push_back({target});
    }
    const auto anyTarget = [&](auto predicate) {
      return std::ranges::any_of(result_.checks, predicate, &Check::target);
    };
    if (anyTarget(runsPort) && !anyTarget(runsOriginal)) {
      reference_ = recordedReference(program);
      result_.recording = program.shownFolder / program.settings.expected;
    }
  }

  void port() {
    try {
      if (!plan_.port.empty()) {
        port_ = findPort(program_, plan_.port);
        return;
      }
      Port port = portProgram(program_, kits_, scratch_);
      port_ = std::move(port.tree);
      result_.findings = std::move(port.findings);
    } catch (const Error& error) {
      whyNoPort_ = error.what();
    }
  }

  /// Tasks must start in the order given: a later one may wait for an earlier one.
  void addTasks(std::deque<std::packaged_task<void()>>& tasks) {
    for (Check& check : result_.checks) {
      const bool isReference = runsOriginal(check.target) && !referenceCheck_;
      tasks.emplace_back([this, &check] { perform(check); });
      done_.push_back(tasks.back().get_future().share());
      if (isReference) {
        referenceCheck_ = &check;
        referenceDone_ = done_.back();
      }
    }
  }

  /// Waits for the tasks, and passes on what any of them threw.
  ProgramResult finish() {
    for (const std::shared_future<void>& task : done_)
      task.get();
    if (!program_.settings.runsOnCpu)
      for (const auto& [check, asked] : llvm::zip(result_.checks, plan_.targets))
        if (asked.mode == Mode::Cpu)
          check.notes.emplace_back("its verify file says that it cannot run on the CPU, so it was "
                                   "only compiled and linked");
    reference_.reset();
    if (std::error_code ignored; !plan_.keep)
      fs::remove_all(scratch_, ignored);
    return result_;
  }

private:
  void perform(Check& check) {
    throwIfInterrupted();
    if (!check.isOfOriginal() && !port_) {
      check.verdict = Verdict::BuildFailed;
      check.details = {whyNoPort_};
      return;
    }
    const SourceTree& tree = check.isOfOriginal() ? original_ : *port_;
    // The plan's targets are all different, which those of a program that is only built may not be.
    std::string folderName = plan_.targets[&check - result_.checks.data()].name();
    std::ranges::replace(folderName, ':', '-');
    buildAndRun(tree, scratch_ / folderName, check);
    throwIfInterrupted();
    for (std::string& line : check.details)
      shortenPaths(line);
  }

  void buildAndRun(const SourceTree& tree, const fs::path& folder, Check& check) {
    const fs::path executable = folder / "program";
    const auto build =
        buildProgram({tree, check.target, program_.settings.lockstep, executable}, kits_);
    writeFile(folder / "build.log", build.log);
    if (!judgeBuild(build, check))
      return;
    if (check.target.mode == Mode::Build) {
      check.verdict = Verdict::BuiltNotRun;
      return;
    }

    int runs = 0;
    const Runner run = [&](executor::LaneOrder order) {
      Execution execution =
          executeOnCpu(program_, executable, order, folder / fmt::format("run-{}", ++runs));
      // So that __FILE__ prints the same on both sides.
      replaceAll(execution.process.out, tree.folder / "", "");
      return execution;
    };
    if (&check == referenceCheck_) {
      reference_ = judgeOriginal(program_, run, check);
      return;
    }
    if (referenceCheck_)
      std::shared_future(referenceDone_).get();
    if (reference_)
      judgeAgainst(*reference_, program_, run, check);
    else
      check.verdict = consequenceOf(referenceCheck_->verdict);
  }

  void shortenPaths(std::string& line) const {
    if (!plan_.keep)
      replaceAll(line, scratch_ / "", "");
    replaceAll(line, program_.folder / "", program_.shownFolder / "");
  }

  const Program& program_;
  const Plan& plan_;
  const Kits& kits_;
  fs::path scratch_;
  SourceTree original_;
  std::optional<SourceTree> port_;
  std::string whyNoPort_;
  ProgramResult result_;

  std::vector<std::shared_future<void>> done_;
  const Check* referenceCheck_ = nullptr;
  std::shared_future<void> referenceDone_;
  std::optional<Reference> reference_;
};

} // namespace

std::vector<Target> chooseTargets(std::vector<Target> asked, bool againstRecording,
                                  const Kits& kits) {
  if (againstRecording && llvm::any_of(asked, runsOriginal))
    throw Error("--against-expected does not run the original, so --on cannot name cpu:sm_NN");
  if (std::ranges::count(asked, Vendor::Amd, &Target::vendor) == 0) {
    const Mode mode = asked.empty() ? Mode::Cpu : asked.front().mode;
    asked.insert(asked.end(), {{mode, Vendor::Amd, "gfx90a"}, {mode, Vendor::Amd, "gfx1100"}});
  }
  if (kits.cuda && !againstRecording && llvm::any_of(asked, runsPort) &&
      llvm::none_of(asked, runsOriginal))
    asked.insert(asked.begin(), {Mode::Cpu, Vendor::Nvidia, "sm_80"});
  std::vector<Target> targets;
  for (const Vendor side : {Vendor::Nvidia, Vendor::Amd})
    for (const Target& target : asked)
      if (target.vendor == side)
        targets.push_back(target);
  for (const Target& target : targets)
    kits.require(target);
  return targets;
}

std::vector<ProgramResult>
verifyPrograms(const std::vector<Program>& programs, const Plan& plan, const Kits& kits,
               const std::function<void(const ProgramResult&)>& onResult) {
  std::deque<ProgramVerifier> verifiers;
  for (const Program& program : programs)
    verifiers.emplace_back(program, plan, kits);
  std::deque<std::packaged_task<void()>> tasks;
  for (ProgramVerifier& verifier : verifiers) {
    throwIfInterrupted();
    verifier.port();
    verifier.addTasks(tasks);
  }

  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(std::min<size_t>(plan.jobs, tasks.size()));
  for (std::jthread& worker : workers)
    worker = std::jthread([&](const std::stop_token& stop) {
      // A task once taken must run, because another may be waiting for it.
      for (size_t task = 0; !stop.stop_requested() && (task = next++) < tasks.size();)
        tasks[task]();
    });

  std::vector<ProgramResult> results;
  for (ProgramVerifier& verifier : verifiers) {
    results.push_back(verifier.finish());
    onResult(results.back());
  }
  return results;
}

} // namespace hipwright::verify
