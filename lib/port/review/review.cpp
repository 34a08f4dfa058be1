#include "port/review/review.h"

#include "core/error.h"
#include "core/text/excerpt.h"
#include "port/buildfiles/vendors/both_vendors.h"
#include "port/output/mirror/mirror_needs.h"
#include "port/result.h"
#include "port/review/raw_cuda.h"
#include "port/rules/names/rename.h"
#include "port/support/support_headers.h"

#include <algorithm>

namespace hipwright {

bool checksRule(const PortRequest& request, std::string_view rule, bool wasCompiled) {
  if (rule == compileRule)
    return wasCompiled;
  if (rule == "assumes-32-lanes")
    return request.review.noCuda || request.rewrite.nativeWarps;
  return request.review.noCuda == (rule == "raw-cuda");
}

Review::Review(const PortRequest& request, const InputTree& tree, const Project& project,
               const Selection& selection)
    : request_(request), tree_(tree), project_(project), selection_(selection), port_{tree} {
  for (const SourceFile& file : project.sources)
    suppressions_.emplace_back(file.lexed.source(), file.lexed.comments());
}

bool Review::admits(Proposal& proposal) {
  return request_.review.noCuda || suppressions_[proposal.at.file].admits(proposal);
}

PlannedPort Review::gather(const Plan& plan, const BuildPlan& build, PortResult& result) {
  for (const std::vector<Finding>* findings : {&std::as_const(result.findings), &build.findings})
    for (const Finding& finding : *findings)
      waiting_[finding.path].push_back(finding);
  for (const SourceFile& file : project_.sources)
    if (file.ported)
      addSource(file, plan.files[file.id], build);
  if (!request_.review.noCuda)
    addBuildFiles(build);
  for (const auto& [path, findings] : waiting_)
    if (selection_.contains(fs::absolute(path).lexically_normal()))
      result_.findings.insert(result_.findings.end(), findings.begin(), findings.end());

  port_.renamed = build.renamed;
  port_.linkTargets = build.linkTargets;
  port_.newFiles = build.newFiles;
  if (!request_.review.noCuda)
    result_.summary.supportHeaders.assign(plan.supportHeaders.begin(), plan.supportHeaders.end());
  for (const std::string& name : result_.summary.supportHeaders)
    port_.newFiles.try_emplace(supportFolderName / fs::path(name), supportText(name));

  for (auto& [name, library] : libraries_)
    result_.libraries.push_back(std::move(library));
  sortFilesAndLibraries(result_);
  result = std::move(result_);
  return std::move(port_);
}

void Review::addSource(const SourceFile& file, const FilePlan& plan, const BuildPlan& build) {
  PortedText text{&file.lexed.source(), request_.review.noCuda ? std::vector<Edit>() : plan.edits};
  if (const auto renames = build.sourceEdits.find(file.id); renames != build.sourceEdits.end()) {
    // These are made in an `off` region too: the file that it includes has a new name regardless.
    text.edits.insert(text.edits.end(), renames->second.begin(), renames->second.end());
    std::ranges::sort(text.edits);
  }
  if (selection_.contains(file.path)) {
    std::vector<Finding>& waiting = waiting_[tree_.shown(file.path)];
    for (Finding& finding :
         request_.review.noCuda ? findRawCuda(project_, file, plan) : std::vector(plan.findings))
      waiting.push_back(std::move(finding));
    countLibraries(file, plan);
    if (request_.output.destination == Destination::folder) {
      reportUncopiedIncludes(file);
      reportEscapingIncludes(file, waiting);
    }
  }
  addText(file.path, std::move(text), suppressions_[file.id], {.cudaNames = plan.names.size()});
}

void Review::addBuildFiles(const BuildPlan& build) {
  const auto add = [&](const fs::path& path, PortedText text,
                       std::optional<builds::BuildSystem> doubledAs = {}) {
    Suppressions suppressions(*text.source);
    suppressions.dropEditsInRegions(text.edits);
    if (doubledAs)
      text.edits = forBothVendors(*doubledAs, path.lexically_relative(tree_.root), *text.source,
                                  std::move(text.edits));
    addText(path, std::move(text), suppressions, {.isBuildFile = true});
  };
  for (const auto& [relative, file] : build.files)
    add(tree_.root / relative, {&file.source, file.edits}, file.doubledAs);

  // Those that do not change may hold suppressions all the same.
  std::set<fs::path> unchanged;
  for (const Finding& finding : build.findings)
    unchanged.insert(fs::absolute(finding.path).lexically_normal());
  if (selection_.seeds()) {
    std::ranges::copy_if(*selection_.seeds(), std::inserter(unchanged, unchanged.end()),
                         isNamedLikeBuildFile);
  } else {
    for (const TreeEntry& entry : tree_.entries)
      if (isNamedLikeBuildFile(entry.relative))
        unchanged.insert(tree_.root / entry.relative);
  }
  for (const fs::path& path : unchanged) {
    std::error_code ignored;
    if (port_.texts.contains(path.lexically_relative(tree_.root)) ||
        !fs::is_regular_file(fs::symlink_status(path, ignored)))
      continue;
    try {
      if (std::optional<SourceText> text = SourceText::decode(readFile(path)))
        add(path, {&buildTexts_.emplace_back(std::move(*text))});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): planning or copying it says so.
    }
  }
}

void Review::addText(const fs::path& path, PortedText text, Suppressions& suppressions,
                     PortedFile file) {
  file.path = tree_.shown(path);
  const auto waiting = waiting_.extract(file.path);
  if (selection_.contains(path)) {
    const auto add = [&](Finding finding) {
      finding.path = file.path;
      result_.findings.push_back(std::move(finding));
    };
    for (size_t index = 0; waiting && index < waiting.mapped().size(); ++index)
      if (const Finding& finding = waiting.mapped()[index];
          finding.rule == "file-access" || !suppressions.hides(finding))
        add(finding);
    if (file.isBuildFile)
      addProblems(file.path, suppressions, false, result_);
    result_.summary.rewritten += !text.edits.empty();
    result_.summary.edits += text.edits.size();
    file.original = text.source->held();
    file.edits = text.edits;
    result_.files.push_back(std::move(file));
  }
  port_.texts[path.lexically_relative(tree_.root)] = std::move(text);
}

void Review::addProblems(const std::string& path, const Suppressions& suppressions,
                         bool wasCompiled, PortResult& result) const {
  const auto isChecked = [&](std::string_view rule) {
    return checksRule(request_, rule, wasCompiled);
  };
  for (Finding& finding : suppressions.problems(isChecked)) {
    finding.path = path;
    result.findings.push_back(std::move(finding));
  }
  result.summary.suppressed += suppressions.hiddenCount();
}

void Review::close(const std::set<fs::path>& compiledFiles, PortResult& result) const {
  for (const SourceFile& file : project_.sources)
    if (file.ported && selection_.contains(file.path))
      addProblems(tree_.shown(file.path), suppressions_[file.id], compiledFiles.contains(file.path),
                  result);
}

void Review::countLibraries(const SourceFile& file, const FilePlan& plan) {
  // A name with no equivalent may be ported all the same, as CUDART_VERSION is in a condition.
  std::set<std::pair<unsigned, unsigned>> errors;
  for (const Finding& finding : plan.findings)
    if (finding.severity == Severity::error)
      errors.emplace(finding.line, finding.column);
  const SourceText& text = file.lexed.source();
  std::set<std::string> seen;
  for (const auto& [offset, row] : plan.names) {
    const bool isStandard = row->cuda == "cuda" || row->cuda.starts_with("cuda::");
    const std::string name(isStandard ? "libcudacxx" : row->library);
    LibraryUse& library = libraries_[name];
    library.name = name;
    library.files += seen.insert(name).second;
    ++library.uses;
    if (!isPortable(*row) &&
        errors.contains({text.lineNumber(offset), offset - text.lineStart(offset) + 1}))
      ++library.unsupported[std::string(row->cuda)];
  }
}

/// The port is compiled as if it lay where the original does, so that cannot show these.
void Review::reportEscapingIncludes(const SourceFile& file, std::vector<Finding>& findings) const {
  const fs::path folder = file.path.parent_path();
  for (const Include& include : file.lexed.includes()) {
    if (include.angled || !include.name.starts_with("../"))
      continue;
    std::error_code ignored;
    const fs::path header = (folder / include.name).lexically_normal();
    const fs::path fromPort =
        resolvedPath(request_.output.folder) / folder.lexically_relative(tree_.root) / include.name;
    if (isWithin(header, tree_.root) || !fs::exists(header, ignored) ||
        fs::exists(fromPort.lexically_normal(), ignored))
      continue;
    Finding finding = placedAt(
        {"left-out", Severity::warning, "", 0, 0,
         "this header lies outside what is being ported, and the path does not lead to it from "
         "the output folder",
         "Port a folder that holds both, or put the output folder beside the original."},
        file.lexed.source(), include.nameBytes.begin);
    if (std::ranges::count(findings, finding.line, &Finding::line) == 0)
      findings.push_back(std::move(finding));
  }
}

/// A generated header is often ignored, and the port's build must then make its own.
void Review::reportUncopiedIncludes(const SourceFile& file) {
  const auto isListed = [&](const std::vector<TreeEntry>& entries, const fs::path& path) {
    return std::ranges::binary_search(entries, path.lexically_relative(tree_.root), {},
                                      &TreeEntry::relative);
  };
  for (const IncludeTarget& target : project_.includes[file.id])
    for (const FileId id : target.files) {
      const fs::path& path = project_.sources[id].path;
      const auto holds = [&](const fs::path& folder) { return isWithin(path, folder); };
      if (!project_.sources[id].ported && std::ranges::any_of(tree_.namedFolders, holds) &&
          !isListed(tree_.entries, path) && !isListed(tree_.excluded, path))
        result_.findings.push_back(
            {"left-out", Severity::warning, tree_.shown(path), 0, 0,
             "a ported file includes this, but it is ignored or omitted, so the port lacks it",
             "That is right if the build makes it. If not, add it to git, or pass "
             "--no-gitignore."});
    }
}

} // namespace hipwright
