#include "port/review/related_findings.h"

#include "core/text/line_start.h"
#include "source/tree/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

size_t tokenNear(const LexedFile& file, unsigned offset) {
  return std::ranges::upper_bound(file.tokens(), offset, {}, &Token::end) - file.tokens().begin();
}

std::set<FileId> relatedFiles(const Project& project, const Selection& selection) {
  std::vector<bool> isSelected;
  for (const SourceFile& file : project.sources)
    isSelected.push_back(file.ported && selection.mayHaveNewUses(file.path));
  std::set<FileId> related;
  for (const Unit& unit : project.units)
    if (std::ranges::any_of(unit.reached, [&](FileId file) { return isSelected[file]; }))
      related.insert(unit.reached.begin(), unit.reached.end());
  std::erase_if(related, [&](FileId file) {
    return !project.sources[file].ported || !selection.mayRelate(project.sources[file].path);
  });
  return related;
}

Facts withNamesAlone(Facts facts) {
  facts.proposals.clear();
  facts.pastes.clear();
  for (NameUse& name : facts.names)
    name.call.reset();
  return facts;
}

std::vector<ParsedFacts> withNamesAlone(std::span<const ParsedFacts> parses) {
  std::vector<ParsedFacts> bare(parses.begin(), parses.end());
  std::map<const Facts*, std::shared_ptr<const Facts>> stripped;
  for (ParsedFacts& parse : bare)
    for (std::shared_ptr<const Facts>& part : parse.parts) {
      std::shared_ptr<const Facts>& known = stripped[part.get()];
      if (!known)
        known = std::make_shared<const Facts>(withNamesAlone(*part));
      part = known;
    }
  return bare;
}

/// The offset from which the file's functions may differ from use to use.
unsigned startOfTemplates(const LexedFile& file) {
  const auto first = std::ranges::find_if(
      file.tokens(), [](const Token& token) { return token.is("template") || token.is("auto"); });
  return first == file.tokens().end() ? ~0U : first->offset;
}

bool isInMacroWithParameters(const LexedFile& file, unsigned offset) {
  const Directive* directive = file.directiveOf(tokenNear(file, offset));
  if (!directive || directive->keyword != "define")
    return false;
  const size_t name = directive->operands().begin;
  return file.neighbour(name, 1).is("(") && file[name + 1].offset == file[name].end;
}

} // namespace

RelatedFindings relatedFindings(const Project& project, const MappingTable& table,
                                std::span<const ParsedFacts> parses, const Plan& plan,
                                const PlanOptions& options, const Selection& selection) {
  RelatedFindings found;
  std::optional<Plan> bySpelling;
  const auto keyOf = [](const Finding& finding) {
    return std::tie(finding.line, finding.column, finding.rule, finding.severity, finding.message);
  };
  for (const FileId file : relatedFiles(project, selection)) {
    if (plan.files[file].findings.empty())
      continue;
    if (!bySpelling) {
      PlanOptions unscreened = options;
      unscreened.screen = nullptr;
      bySpelling = planPort(project, table, withNamesAlone(parses), unscreened);
    }
    std::vector<Finding>& spelled = bySpelling->files[file].findings;
    std::ranges::sort(spelled, {}, keyOf);
    const LexedFile& lexed = project.sources[file].lexed;
    for (const Finding& finding : plan.files[file].findings)
      // Another file's #define may be what turns a branch on.
      found.push_back(
          {file, finding,
           finding.rule == "conflicting-uses" ||
               !std::ranges::binary_search(spelled, keyOf(finding), {}, keyOf) ||
               lexed.isConditional(tokenNear(lexed, offsetOf(finding, lexed.source())))});
  }
  return found;
}

std::set<fs::path> headersInDoubt(const Project& project, std::span<const ParsedFacts> parses,
                                  const RelatedFindings& findings, const Selection& selection) {
  std::map<FileId, unsigned> templatesFrom;
  for (const FileId file : relatedFiles(project, selection))
    if (project.sources[file].language == Language::header)
      templatesFrom[file] = startOfTemplates(project.sources[file].lexed);
  std::set<fs::path> headers;
  for (const RelatedFinding& related : findings)
    if (templatesFrom.contains(related.file))
      headers.insert(project.sources[related.file].path);
  const auto consider = [&](Location at) {
    const auto from = templatesFrom.find(at.file);
    if (from != templatesFrom.end() &&
        (at.offset >= from->second ||
         isInMacroWithParameters(project.sources[at.file].lexed, at.offset))) {
      headers.insert(project.sources[at.file].path);
      templatesFrom.erase(from);
    }
  };
  for (const ParsedFacts& parse : parses) {
    parse.forEach(&Facts::sharedTexts, consider);
    parse.forEach(&Facts::proposals, [&](const Proposal& proposal) { consider(proposal.at); });
    parse.forEach(&Facts::pastes, [&](const Paste& paste) {
      for (const PastePiece& piece : paste.pieces)
        if (piece.at)
          consider(*piece.at);
    });
  }
  return headers;
}

size_t mostOtherIncluders(const Project& project) {
  size_t largest = 1;
  for (const Unit& unit : project.units) {
    size_t bytes = 0;
    for (const FileId file : unit.reached)
      bytes += project.sources[file].lexed.source().text().size();
    largest = std::max(largest, bytes);
  }
  return std::min(maxOtherIncluders, maxBytesOfOtherIncluders / largest);
}

Finding noteOnUnreadIncluders(const InputTree& tree, const std::set<fs::path>& headers,
                              size_t mostUnits) {
  return {
      "not-analysed",
      Severity::note,
      tree.shown(*headers.begin()),
      0,
      0,
      fmt::format(
          "this header{} judged without all of the includers, which would take over {} more units",
          headers.size() == 1 ? " was" : fmt::format(" and {} more were", headers.size() - 1),
          mostUnits),
      "Check the whole tree, as in CI, to learn whether other uses conflict with these."};
}

} // namespace hipwright
