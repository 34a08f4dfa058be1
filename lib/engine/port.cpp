#include "engine/port.h"

#include "core/error.h"
#include "core/folder_lock.h"
#include "engine/analysis.h"
#include "engine/baseline.h"
#include "engine/in_place.h"
#include "engine/raw_cuda.h"
#include "engine/results.h"
#include "engine/review.h"
#include "support/support_headers.h"

#include <algorithm>

namespace hipwright {
namespace {

void checkDestination(const PortRequest& request, const InputTree& tree) {
  if (request.destination == Destination::text &&
      (request.paths.size() != 1 || fs::is_directory(request.paths.front())))
    throw Error("say where the port goes: -o DIR, --in-place or --diff");
  if (!request.against.empty() && resolvedPath(request.against) == tree.root)
    throw Error("--against names the input's own folder; name the folder that it was ported to");
  if (request.destination != Destination::folder)
    return;
  const fs::path output = resolvedPath(request.output);
  if (fs::exists(output) && !fs::is_directory(output))
    throw Error("-o needs a folder, and '{}' is not one", request.output.string());
  if (fs::exists(output) && fs::equivalent(output, tree.root))
    throw Error("the output folder is the input's own; use --in-place to replace the sources");
  for (const fs::path& folder : tree.namedFolders)
    if (folder == output)
      throw Error("the output folder '{}' is one of the inputs", request.output.string());
  // With the input inside the output, a/a/x.cu would land on a/x.cu.
  if (isWithin(tree.root, output))
    for (const std::vector<TreeEntry>* entries : {&tree.entries, &tree.excluded})
      for (const TreeEntry& entry : *entries)
        if (isWithin(output / entry.relative, tree.root))
          throw Error("porting into '{}' would write '{}' among the sources; choose another folder",
                      request.output.string(), entry.relative.string());
}

ProjectOptions projectOptions(const PortRequest& request, const InputTree& tree) {
  ProjectOptions options;
  options.flags = readCompileFlags(request.projectArguments, request.projectFolder);
  options.flags.append(readCompileFlags(request.compilerArguments, fs::current_path()));
  if (!request.compileDatabase.empty())
    options.database = readCompileDatabase(request.compileDatabase);
  options.generatedFolder = tree.root / supportFolderName;
  options.jobs = request.jobs;
  if (tree.focus)
    options.focus.assign(tree.focus->begin(), tree.focus->end());
  return options;
}

void applyLevels(const PortRequest& request, std::vector<Finding>& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto level = request.levels.find(finding.rule);
    return level != request.levels.end() && !level->second;
  });
  for (Finding& finding : findings)
    if (const auto level = request.levels.find(finding.rule); level != request.levels.end())
      finding.severity = *level->second;
}

class Run {
public:
  explicit Run(const PortRequest& request)
      : request_(request), table_(request.rocm, request.mappingFiles), tree_(listInputs(request)) {
    // A mistake in it should not wait for the parse to be told.
    if (!request.baseline.empty() && request.useBaseline)
      baseline_.emplace(request.baseline, request.writeBaseline);
  }

  PortResult perform() {
    if (tree_.root.empty())
      return {tree_.findings};
    checkDestination(request_, tree_);
    if (request_.destination == Destination::inPlace) {
      lock_.emplace(tree_.root, FolderLock::writing, request_.onWait);
      // Another run may have changed the tree meanwhile, and so may finishing a killed one.
      finishKilledRun(tree_, ownFindings_);
      tree_ = listInputs(request_);
    }
    Selection selection(request_, tree_, ownFindings_);
    // Whether a port is stale depends on all of the tree.
    if (request_.against.empty())
      tree_.focus = selection.seeds();
    if (!tree_.focus || !tree_.focus->empty())
      planAndDeliver(selection);
    result_.findings.insert(result_.findings.end(), ownFindings_.begin(), ownFindings_.end());
    judge(selection);
    return std::move(result_);
  }

private:
  void planAndDeliver(Selection& selection) {
    Project project = loadProject(tree_, table_, projectOptions(request_, tree_));
    if (request_.noCuda)
      treatHipUnitsAsDeviceCode(project);
    selection.widen(project);
    result_.findings = tree_.findings;
    result_.findings.insert(result_.findings.end(), project.findings.begin(),
                            project.findings.end());
    const std::vector<ParsedFacts> parses =
        parseProject(tree_, project, table_, request_, result_.findings);

    Review review(request_, tree_, project, selection);
    const bool isAlone = request_.destination == Destination::text;
    const Plan plan =
        planPort(project, table_, parses,
                 {tree_.root / supportFolderName, isAlone, request_.nativeWarps || request_.noCuda,
                  [&](Proposal& proposal) { return review.admits(proposal); }, request_.jobs});
    const BuildPlan build =
        request_.noCuda
            ? BuildPlan()
            : planBuild(tree_, project, table_, {request_.buildFiles, request_.rename && !isAlone});
    PlannedPort planned = review.finish(plan, build, result_);

    for (const SourceFile& file : project.sources)
      result_.sourcesRead.push_back(file.path);
    const auto isSelected = [&](const fs::path& path) { return selection.contains(path); };
    result_.summary.files =
        selection.seeds()
            ? std::ranges::count_if(*selection.seeds(), isSelected)
            : std::ranges::count(tree_.entries, fs::file_type::regular, &TreeEntry::type);
    // With --since alone, all of the port is compared: it may have been stale before.
    if (request_.focus &&
        (request_.destination == Destination::folder || !request_.against.empty())) {
      planned.chosen.emplace();
      for (const TreeEntry& entry : tree_.entries)
        if (selection.contains(tree_.root / entry.relative))
          planned.chosen->insert(entry.relative);
    }
    deliver(planned);
  }

  void deliver(const PlannedPort& planned) {
    if (request_.destination == Destination::folder)
      writeToFolder(planned, request_, result_);
    else if (request_.destination == Destination::inPlace)
      writeInPlace(planned, result_.findings);
    else if (request_.destination == Destination::diff)
      result_.text = asDiff(planned, result_.findings);
    else if (!request_.against.empty())
      compareWithFolder(planned, request_, result_);
    else if (request_.destination == Destination::text && !tree_.entries.empty() &&
             !result_.isIncomplete())
      result_.text = asText(planned, result_.findings);
  }

  /// Applies the project's rule levels and its baseline.
  void judge(const Selection& selection) {
    applyLevels(request_, result_.findings);
    sortFindings(result_.findings);
    if (!baseline_)
      return;
    const auto wasChecked = [&](const AcceptedFinding& accepted) {
      const auto holds = [&](const fs::path& path) {
        return isWithin(accepted.path, resolvedPath(path));
      };
      return (request_.noCuda || checksRule(request_, accepted.rule)) &&
             selection.contains(accepted.path) && std::ranges::any_of(request_.paths, holds);
    };
    if (request_.writeBaseline) {
      if (result_.isIncomplete())
        return;
      baseline_->accept(wasChecked, result_);
    }
    baseline_->apply(wasChecked, result_);
    applyLevels(request_, result_.findings);
    sortFindings(result_.findings);
  }

  const PortRequest& request_;
  const MappingTable table_;
  InputTree tree_;
  std::optional<Baseline> baseline_;
  std::optional<FolderLock> lock_;
  /// About the run itself, so no selection or suppression applies to them.
  std::vector<Finding> ownFindings_;
  PortResult result_;
};

} // namespace

size_t PortResult::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity);
}

bool PortResult::reaches(Severity severity) const {
  return std::ranges::any_of(findings,
                             [&](const Finding& finding) { return finding.severity >= severity; });
}

bool PortResult::isIncomplete() const {
  return std::ranges::count(findings, "file-access", &Finding::rule) > 0;
}

PortResult port(const PortRequest& request) {
  return Run(request).perform();
}

} // namespace hipwright
