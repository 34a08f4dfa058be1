#include "port/port.h"

#include "core/error.h"
#include "core/system/folder_lock.h"
#include "port/buildfiles/built_sources.h"
#include "port/compat/compat_edits.h"
#include "port/compat/compat_headers.h"
#include "port/compile/compile_findings.h"
#include "port/output/in_place.h"
#include "port/parse/analysis.h"
#include "port/plan/own_back_end.h"
#include "port/python/builds/torch_builds.h"
#include "port/python/python_port.h"
#include "port/result.h"
#include "port/review/final_review.h"
#include "port/review/hand_fixes.h"
#include "port/review/raw_cuda.h"
#include "port/review/related_findings.h"
#include "port/review/review.h"
#include "port/strings/cxx_strings.h"
#include "port/support/nvidia/tree_headers.h"
#include "port/support/support_headers.h"
#include "source/units/includers.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <malloc.h>

namespace hipwright {
namespace {

void checkDestination(const PortRequest& request, const InputTree& tree) {
  if (request.output.destination == Destination::text &&
      (request.input.paths.size() != 1 || fs::is_directory(request.input.paths.front())))
    throw Error("say where the port goes: -o DIR, --in-place or --diff");
  if (!request.output.against.empty() && resolvedPath(request.output.against) == tree.root)
    throw Error("--against names the input's own folder; name the folder that it was ported to");
  if (request.output.destination != Destination::folder)
    return;
  const fs::path output = resolvedPath(request.output.folder);
  if (fs::exists(output) && !fs::is_directory(output))
    throw Error("-o needs a folder, and '{}' is not one", request.output.folder.string());
  if (fs::exists(output) && fs::equivalent(output, tree.root))
    throw Error("the output folder is the input's own; use --in-place to replace the sources");
  for (const fs::path& folder : tree.namedFolders)
    if (folder == output)
      throw Error("the output folder '{}' is one of the inputs", request.output.folder.string());
  // With the input inside the output, a/a/x.cu would land on a/x.cu.
  if (isWithin(tree.root, output))
    for (const std::vector<TreeEntry>* entries : {&tree.entries, &tree.excluded})
      for (const TreeEntry& entry : *entries)
        if (isWithin(output / entry.relative, tree.root))
          throw Error("porting into '{}' would write '{}' among the sources; choose another folder",
                      request.output.folder.string(), entry.relative.string());
}

ProjectOptions projectOptions(const PortRequest& request, const InputTree& tree,
                              const BuiltSources& built) {
  ProjectOptions options;
  options.flags = readCompileFlags(request.parse.projectArguments, request.input.projectFolder);
  options.flags.append(readCompileFlags(request.parse.compilerArguments, fs::current_path()));
  if (!request.parse.compileDatabase.empty())
    options.database = readCompileDatabase(request.parse.compileDatabase);
  options.built = built;
  options.generatedFolder = tree.root / supportFolderName;
  options.blankHeader = options.generatedFolder / compat::headerName;
  options.jobs = request.work.jobs;
  if (tree.focus)
    options.focus.assign(tree.focus->begin(), tree.focus->end());
  return options;
}

Warps warpsOf(const PortRequest& request) {
  if (request.review.noCuda)
    return Warps::hips;
  return request.rewrite.nativeWarps ? Warps::native : Warps::cudas;
}

/// A port that is not written yet. Its later parts point into the earlier ones.
struct Draft {
  Project project;
  std::optional<Review> review;
  Plan plan;
  BuildPlan build;
  std::optional<PlannedPort> port;
};

class Run {
public:
  explicit Run(const PortRequest& request)
      : request_(request), output_(request.output),
        table_(request.rewrite.rocm, request.rewrite.mappingFiles), tree_(listInputs(request)),
        finalReview_(request) {}

  PortResult perform() {
    if (tree_.root.empty())
      return {tree_.findings};
    checkDestination(request_, tree_);
    if (output_.destination == Destination::inPlace) {
      lock_.emplace(tree_.root, FolderLock::writing, request_.work.onWait);
      // Another run may have changed the tree meanwhile, and so may finishing a killed one.
      finishKilledRun(tree_, ownFindings_);
      tree_ = listInputs(request_);
    }
    Selection selection(request_, tree_, ownFindings_);
    built_ = readBuiltSources(tree_);
    selection.noteBuildFiles(built_.buildFiles);
    isCompat_ = !request_.review.noCuda && (request_.rewrite.isCompat || compat::hasHeader(tree_));
    if (isCompat_ && output_.destination == Destination::text)
      throw Error(
          "the compat style needs its header beside the source: give -o DIR, --in-place or --diff");
    // Whether a port is stale depends on all of the tree, and so does the compat style's header.
    if (output_.against.empty() && !(isCompat_ && output_.destination != Destination::none))
      tree_.focus = selection.filesToLoad();

    std::unique_ptr<Draft> draft;
    if (!tree_.focus || !tree_.focus->empty()) {
      draft = plan(selection, true);
      if (!draft)
        draft = plan(selection, false);
      examine(*draft, selection);
    }
    result_.findings.insert(result_.findings.end(), ownFindings_.begin(), ownFindings_.end());
    finalReview_.apply({tree_, selection, handFixes_, compiled_}, result_);
    if (draft)
      deliver(*draft->port);
    return std::move(result_);
  }

private:
  /// Returns null if it has widened the tree's focus, and must start again.
  std::unique_ptr<Draft> plan(Selection& selection, bool mayWiden) {
    const bool noCuda = request_.review.noCuda;
    auto draft = std::make_unique<Draft>(
        loadProject(tree_, table_, projectOptions(request_, tree_, built_)));
    Project& project = draft->project;
    if (noCuda)
      treatHipUnitsAsDeviceCode(project);
    selection.widen(project);
    const std::vector<fs::path> served =
        noCuda ? std::vector<fs::path>() : leaveOwnBackEnd(tree_, project, table_);
    result_.findings = tree_.findings;
    result_.findings.insert(result_.findings.end(), project.findings.begin(),
                            project.findings.end());
    std::vector<ParsedFacts> parses =
        parseProject(tree_, project, table_, request_.parse, request_.work, result_.findings);

    Review& review = draft->review.emplace(request_, tree_, project, selection);
    const bool isAlone = output_.destination == Destination::text;
    strings::FoundKernels kernels{tree_.root};
    std::optional<python::PythonPort> scripts;
    if (!noCuda) {
      strings::findCxxKernels(tree_, project, kernels);
      scripts.emplace(tree_, request_, kernels);
    }
    const PlanOptions options{tree_.root / supportFolderName,
                              isAlone,
                              warpsOf(request_),
                              [&](Proposal& proposal) { return review.admits(proposal); },
                              request_.work.jobs,
                              filesCompiledAtRunTime(project, kernels),
                              isCompat_,
                              noCuda};
    const bool hasRelated =
        selection.seeds() && output_.destination == Destination::none && !noCuda;
    draft->plan =
        planPort(project, table_, hasRelated ? parses : std::exchange(parses, {}), options);
    // The rules' threads have freed much that this one cannot reuse.
    malloc_trim(0);
    RelatedFindings related;
    if (hasRelated) {
      related = relatedFindings(project, table_, parses, draft->plan, options, selection);
      if (mayWiden && widenFocus(project, headersInDoubt(project, parses, related, selection)))
        return nullptr;
    }
    if (scripts) {
      draft->build =
          planBuild(tree_, project, table_,
                    {request_.rewrite.buildFiles, request_.rewrite.rename && !isAlone, served});
      const strings::StringPortOrder order = {
          tree_, table_, request_, project, draft->plan, options, !kernels.kernels.empty()};
      portKernelStrings(order, kernels, draft->build);
      scripts->finish(order, !served.empty(), draft->build);
      addHeadersForBothVendors(*draft);
    }
    draft->port.emplace(review.gather(draft->plan, draft->build, result_));
    addRelated(*draft, std::move(related));
    noteExtent(*draft, selection);
    return draft;
  }

  void addHeadersForBothVendors(Draft& draft) const {
    BuildPlan& build = draft.build;
    if (isCompat_)
      compat::addHeaders(tree_, draft.project, draft.plan, build);
    if (build.servesNvidia || (isCompat_ && !build.newFiles.empty()))
      hip_on_nvidia::addHeadersToTree(tree_, draft.project, table_, draft.plan, build);
    if (build.isRenamedByTorch)
      python::hideFromTorch(build);
    if (isCompat_ && output_.destination == Destination::none && output_.against.empty() &&
        compat::hasHeader(tree_))
      llvm::append_range(build.findings,
                         compat::findUnmappedNames(tree_, draft.project, draft.plan));
  }

  bool widenFocus(const Project& project, std::set<fs::path> headers) {
    if (!tree_.focus)
      return false;
    std::erase_if(headers, [&](const fs::path& header) { return tree_.focus->contains(header); });
    if (headers.empty())
      return false;
    const size_t mostUnits = mostOtherIncluders(project);
    const std::set<fs::path> affordable =
        affordableHeaders(tree_, projectOptions(request_, tree_, built_), headers, mostUnits);
    std::erase_if(headers, [&](const fs::path& header) { return affordable.contains(header); });
    if (!headers.empty())
      ownFindings_.push_back(noteOnUnreadIncluders(tree_, headers, mostUnits));
    tree_.focus->insert(affordable.begin(), affordable.end());
    return !affordable.empty();
  }

  void addRelated(Draft& draft, RelatedFindings related) {
    for (auto& [file, finding, dependsOnUse] : related) {
      finding.path = tree_.shown(draft.project.sources[file].path);
      // A baseline is written for the selected files alone.
      if (request_.review.writeBaseline || draft.review->hides(file, finding))
        continue;
      if (!dependsOnUse)
        finalReview_.dropIfOld(finding);
      result_.findings.push_back(std::move(finding));
    }
  }

  void noteExtent(Draft& draft, const Selection& selection) {
    result_.sourcesRead = built_.buildFiles;
    for (const SourceFile& file : draft.project.sources)
      result_.sourcesRead.push_back(file.path);
    const auto isSelected = [&](const fs::path& path) { return selection.contains(path); };
    result_.summary.files =
        selection.seeds()
            ? std::ranges::count_if(*selection.seeds(), isSelected)
            : std::ranges::count(tree_.entries, fs::file_type::regular, &TreeEntry::type);
    // With --since alone, all of the port is compared: it may have been stale before.
    if (!request_.input.focus || !judgesMirror())
      return;
    std::set<fs::path>& chosen = draft.port->chosen.emplace();
    for (const TreeEntry& entry : tree_.entries)
      if (selection.contains(tree_.root / entry.relative))
        chosen.insert(entry.relative);
  }

  /// Adds the findings of the mirror and of the compiler.
  void examine(Draft& draft, const Selection& selection) {
    const PlannedPort& planned = *draft.port;
    const HandEdits handEdits = meetMirror(planned);
    if (compiles() || !handEdits.texts.empty()) {
      const PortView view = viewPort(draft.project, planned, handEdits);
      checkHandEdits(view, handEdits);
      if (compiles())
        compiled_ = compilePort(
            {request_, table_, draft.project, draft.plan, planned, view, handEdits, selection,
             [&](const Finding& finding) { return handFixes_.settles(finding); }},
            *draft.review, result_);
    }
    draft.review->close(compiled_.compiledFiles, result_);
  }

  bool compiles() const {
    const auto level = request_.review.levels.find(std::string(compileRule));
    return request_.compile.isWanted && !request_.review.noCuda &&
           (level == request_.review.levels.end() || level->second);
  }

  bool judgesMirror() const {
    return output_.destination == Destination::folder || !output_.against.empty();
  }

  /// A folder is written here, ahead of the long wait for the compiler, and what writing it finds
  /// is reviewed with the rest. Sources are replaced last, so that an interruption cannot lose the
  /// findings of CUDA that is gone.
  HandEdits meetMirror(const PlannedPort& planned) {
    if (output_.destination == Destination::folder)
      return writeToFolder(planned, output_, request_.work, result_);
    if (!output_.against.empty())
      return compareWithFolder(planned, output_.against, request_.work, result_);
    // A check of some files does not judge the project's mirror, but knows what was fixed there.
    const InputOptions& input = request_.input;
    if (output_.destination == Destination::none && input.focus && !request_.review.noCuda &&
        !input.mirror.empty() && (compiles() || !result_.findings.empty()))
      return handEditsOf(planned, input.mirror, request_.work);
    return {};
  }

  void checkHandEdits(const PortView& view, const HandEdits& handEdits) {
    if (handEdits.texts.empty())
      return;
    handFixes_ = HandFixes(request_, tree_, view, handEdits, result_.findings);
    if (!judgesMirror())
      return;
    std::set<std::string_view> files;
    for (const Finding& finding : handFixes_.rawCuda()) {
      result_.findings.push_back(finding);
      if (finding.severity == Severity::error)
        files.insert(finding.path);
    }
    MirrorChanges& changes = result_.summary.mirror;
    changes.broken += files.size();
    changes.unchanged -= std::min(changes.unchanged, files.size());
  }

  void deliver(const PlannedPort& planned) {
    std::vector<Finding> troubles;
    if (output_.destination == Destination::inPlace)
      writeInPlace(planned, troubles);
    else if (output_.destination == Destination::diff)
      result_.text = asDiff(planned, troubles);
    else if (output_.destination == Destination::text && !tree_.entries.empty() &&
             !result_.isIncomplete())
      result_.text = asText(planned, troubles);
    finalReview_.addLate(std::move(troubles), result_);
  }

  const PortRequest& request_;
  const OutputOptions& output_;
  const MappingTable table_;
  InputTree tree_;
  FinalReview finalReview_;
  BuiltSources built_;
  bool isCompat_ = false;
  std::optional<FolderLock> lock_;
  /// About the run itself, so no selection or suppression applies to them.
  std::vector<Finding> ownFindings_;
  HandFixes handFixes_;
  CompileNotes compiled_;
  PortResult result_;
};

} // namespace

PortResult port(const PortRequest& request) {
  return Run(request).perform();
}

} // namespace hipwright
