#include "port/plan/views.h"

#include "port/parse/builtin/builtin_headers.h"
#include "port/plan/configurations.h"

#include <llvm/ADT/iterator.h>

#include <algorithm>

namespace hipwright {
namespace {

template <typename Fact>
void sortUnique(std::vector<Fact>& facts) {
  std::ranges::sort(facts);
  facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
  facts.shrink_to_fit();
}

/// Each unit repeats the facts of its headers, so repeats are dropped before the list grows.
template <typename Fact>
void addOnce(std::vector<Fact>& facts, Fact fact) {
  if (constexpr size_t few = 64; facts.size() >= few && facts.size() == facts.capacity()) {
    sortUnique(facts);
    facts.reserve(2 * facts.size());
  }
  facts.push_back(std::move(fact));
}

HeaderSet headersOf(const TreeView& tree, const Unit& unit, bool isCuda) {
  HeaderSet headers;
  if (isCuda)
    addVisibleHeaders(tree.table, "cuda_runtime.h", headers);
  for (const FileId file : unit.reached)
    for (const IncludeTarget& target : tree.project.includes[file])
      if (target.toolkitHeader)
        addVisibleHeaders(tree.table, target.toolkitHeader->cuda, headers);
  return headers;
}

bool includesPyTorch(const SourceFile& file) {
  return std::ranges::any_of(file.lexed.includes(), [](const Include& include) {
    return std::ranges::any_of(
        std::array{"ATen/", "c10/", "torch/", "THC/"},
        [&](const char* folder) { return include.name.starts_with(folder); });
  });
}

void addUnit(TreeView& tree, const Unit& unit, Facts facts) {
  for (NameUse& use : facts.names) {
    Facts& own = tree.files[use.at.file].facts;
    addOnce(own.names, std::move(use));
  }
  for (Proposal& proposal : facts.proposals) {
    Facts& own = tree.files[proposal.at.file].facts;
    addOnce(own.proposals, std::move(proposal));
  }
  for (const Location& branch : facts.takenBranches)
    tree.files[branch.file].facts.takenBranches.push_back(branch);
  for (Paste& paste : facts.pastes)
    addOnce(tree.pastes, std::move(paste));

  std::set<std::string> globals;
  std::set<std::string> standIns;
  for (const UserDeclaration& declared : facts.declarations) {
    FileView& view = tree.files[declared.at.file];
    view.facts.declarations.push_back(declared);
    const std::optional<size_t> token = view.lexed.tokenAt(declared.at.offset);
    if (!declared.scopeEnd)
      globals.insert(declared.name);
    if (!declared.scopeEnd && token && view.lexed.isConditional(*token))
      standIns.insert(declared.name);
  }

  const bool isCuda = unit.language == Language::cuda || unit.language == Language::header;
  HeaderSet headers = headersOf(tree, unit, isCuda);
  const bool seesPyTorch = std::ranges::any_of(
      unit.reached, [&](FileId file) { return includesPyTorch(tree.project.sources[file]); });
  if (seesPyTorch && isCuda)
    for (const char* header : {"cuda_fp16.h", "cuda_bf16.h"})
      addVisibleHeaders(tree.table, header, headers);
  for (const FileId file : unit.reached) {
    FileView& view = tree.files[file];
    view.seesPyTorch |= seesPyTorch;
    view.userGlobals.insert(globals.begin(), globals.end());
    view.standIns.insert(standIns.begin(), standIns.end());
    if (!std::ranges::includes(*view.visibleHeaders, headers)) {
      HeaderSet both = *view.visibleHeaders;
      both.insert(headers.begin(), headers.end());
      view.visibleHeaders = &*tree.headerSets.insert(std::move(both)).first;
    }
    view.facts.missedHeader |= facts.missedHeader;
  }
}

/// A source that another includes may lean on its includer. Alone it is then no program, and what
/// Clang made of it must not outvote the includer's parse.
std::vector<ParsedFacts*> withoutFragments(std::span<ParsedFacts> parses) {
  std::set<FileId> included;
  for (const ParsedFacts& parse : parses)
    for (const FileId file : parse.facts.enteredFiles)
      if (file != parse.unit.file)
        included.insert(file);
  std::vector<ParsedFacts*> whole;
  for (ParsedFacts& parse : parses) {
    const bool isBuilt = parse.unit.flagSource == FlagSource::database ||
                         parse.unit.flagSource == FlagSource::buildFiles;
    const auto lacksDeclaration = [&](const NameUse& use) {
      return use.owner == Owner::undeclared && use.at.file == parse.unit.file;
    };
    if (isBuilt || !included.contains(parse.unit.file) ||
        (parse.unit.flagSource != FlagSource::leftOut &&
         std::ranges::none_of(parse.facts.names, lacksDeclaration)))
      whole.push_back(&parse);
  }
  // Two sources may include each other.
  if (whole.empty())
    for (ParsedFacts& parse : parses)
      whole.push_back(&parse);
  return whole;
}

void addObjections(TreeView& tree, std::span<ParsedFacts* const> whole) {
  const auto parses = llvm::make_pointee_range(whole);
  std::map<Location, std::set<Proposal>> byText;
  for (const ParsedFacts& parse : parses)
    for (const Proposal& proposal : parse.facts.proposals)
      if (proposal.sharedText)
        byText[*proposal.sharedText].insert(objectionTo(proposal));
  for (const ParsedFacts& parse : parses) {
    std::set<Proposal> objections;
    for (const Location& text : parse.facts.sharedTexts)
      if (const auto wanted = byText.find(text); wanted != byText.end())
        objections.insert(wanted->second.begin(), wanted->second.end());
    if (objections.empty())
      continue;
    for (const Proposal& proposal : parse.facts.proposals)
      objections.erase(objectionTo(proposal));
    const TakenBranches taken(parse.facts.takenBranches);
    for (const Proposal& objection : objections)
      if (taken.cover(tree.project.sources[objection.at.file], objection.at.offset))
        tree.files[objection.at.file].facts.proposals.push_back(objection);
  }
}

} // namespace

Audience FileView::audienceAt(size_t token) const {
  Audience audience = Audience::everyone;
  for (int branch = lexed[token].branch; branch >= 0 && audience != Audience::oneVendor;
       branch = lexed.chains()[lexed.branches()[branch].chain].parent)
    if (audiences[branch] != Audience::everyone)
      audience = audiences[branch];
  return audience;
}

std::span<const CudaName> FileView::namesIn(TokenRange range) const {
  return {std::ranges::lower_bound(names, range.begin, {}, &CudaName::token),
          std::ranges::lower_bound(names, range.end, {}, &CudaName::token)};
}

TreeView viewTree(const Project& project, const MappingTable& table,
                  std::vector<ParsedFacts> parses) {
  TreeView tree{project, table};
  tree.files.reserve(project.sources.size());
  for (const SourceFile& file : project.sources) {
    tree.files.push_back({file, file.lexed});
    tree.files.back().visibleHeaders = &*tree.headerSets.emplace().first;
    tree.files.back().audiences.resize(file.lexed.branches().size());
  }
  std::set<FileId> roots;
  std::vector<bool> usesNamespaces;
  for (const SourceFile& file : project.sources)
    usesNamespaces.push_back(!file.lexed.namespaceUses().empty());
  for (const Unit& unit : project.units) {
    roots.insert(unit.file);
    std::ranges::copy_if(unit.reached, std::back_inserter(tree.namespaceUsers.emplace_back()),
                         [&](FileId file) { return usesNamespaces[file]; });
  }
  const std::vector<ParsedFacts*> whole = withoutFragments(parses);
  addObjections(tree, whole);
  for (ParsedFacts& parse : llvm::make_pointee_range(whole)) {
    // Tokens alone do not lead to a header that a macro names.
    Unit unit = parse.unit;
    unit.reached.insert(parse.facts.enteredFiles.begin(), parse.facts.enteredFiles.end());
    addUnit(tree, unit, std::move(parse.facts));
    // A header that was parsed alone for want of an active includer says nothing of who builds it.
    if (!roots.contains(parse.unit.file))
      continue;
    const bool isHost = parse.unit.language == Language::c || parse.unit.language == Language::cxx;
    for (const FileId file : unit.reached)
      (isHost ? tree.files[file].inHostUnit : tree.files[file].inCudaUnit) = true;
  }
  for (FileView& view : tree.files) {
    sortUnique(view.facts.names);
    sortUnique(view.facts.declarations);
    sortUnique(view.facts.proposals);
    sortUnique(view.facts.takenBranches);
    withdrawDoubts(project, view.facts);
  }
  sortUnique(tree.pastes);
  return tree;
}

} // namespace hipwright
