#include "port/plan/views.h"

#include "port/parse/builtin/builtin_headers.h"
#include "port/plan/configurations.h"

#include <llvm/ADT/iterator.h>

#include <algorithm>
#include <utility>

namespace hipwright {
namespace {

/// Units differ in few of a header's facts, so repeats are dropped before the list grows.
template <typename Fact>
void addOnce(std::vector<Fact>& facts, const Fact& fact) {
  if (constexpr size_t few = 64; facts.size() >= few && facts.size() == facts.capacity()) {
    sortUnique(facts);
    facts.reserve(2 * facts.size());
  }
  facts.push_back(fact);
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

void addFacts(TreeView& tree, const Facts& facts) {
  for (const NameUse& use : facts.names)
    addOnce(tree.files[use.at.file].facts.names, use);
  for (const UserDeclaration& declared : facts.declarations)
    addOnce(tree.files[declared.at.file].facts.declarations, declared);
  for (const Proposal& proposal : facts.proposals)
    addOnce(tree.files[proposal.at.file].facts.proposals, proposal);
  for (const Location& branch : facts.takenBranches)
    addOnce(tree.files[branch.file].facts.takenBranches, branch);
  for (const Paste& paste : facts.pastes)
    addOnce(tree.pastes, paste);
}

/// Tells each file that the unit reaches what the others bring.
void addUnit(TreeView& tree, const ParsedFacts& parse) {
  const Unit& unit = parse.unit;
  std::set<std::string> globals;
  std::set<std::string> standIns;
  parse.forEach(&Facts::declarations, [&](const UserDeclaration& declared) {
    if (declared.scopeEnd)
      return;
    globals.insert(declared.name);
    const LexedFile& file = tree.files[declared.at.file].lexed;
    if (const auto token = file.tokenAt(declared.at.offset); token && file.isConditional(*token))
      standIns.insert(declared.name);
  });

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
    view.facts.missedHeader |= parse.missedHeader;
  }
}

bool lacksDeclaration(const ParsedFacts& parse) {
  bool lacks = false;
  parse.forEach(&Facts::names, [&](const NameUse& use) {
    lacks |= use.owner == Owner::undeclared && use.at.file == parse.unit.file;
  });
  return lacks;
}

/// A source that another includes may lean on its includer. Alone it is then no program, and what
/// Clang made of it must not outvote the includer's parse.
std::vector<ParsedFacts*> withoutFragments(std::span<ParsedFacts> parses) {
  std::set<FileId> included;
  for (const ParsedFacts& parse : parses)
    parse.forEach(&Facts::enteredFiles, [&](FileId file) {
      if (file != parse.unit.file)
        included.insert(file);
    });
  std::vector<ParsedFacts*> whole;
  for (ParsedFacts& parse : parses) {
    const bool isBuilt = parse.unit.flagSource == FlagSource::database ||
                         parse.unit.flagSource == FlagSource::buildFiles;
    if (isBuilt || !included.contains(parse.unit.file) ||
        (parse.unit.flagSource != FlagSource::leftOut && !lacksDeclaration(parse)))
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
    parse.forEach(&Facts::proposals, [&](const Proposal& proposal) {
      if (proposal.sharedText)
        byText[*proposal.sharedText].insert(objectionTo(proposal));
    });
  for (const ParsedFacts& parse : parses) {
    std::set<Proposal> objections;
    parse.forEach(&Facts::sharedTexts, [&](Location text) {
      if (const auto wanted = byText.find(text); wanted != byText.end())
        objections.insert(wanted->second.begin(), wanted->second.end());
    });
    if (objections.empty())
      continue;
    parse.forEach(&Facts::proposals,
                  [&](const Proposal& proposal) { objections.erase(objectionTo(proposal)); });
    std::vector<Location> branches;
    parse.forEach(&Facts::takenBranches, [&](Location branch) { branches.push_back(branch); });
    const TakenBranches taken(branches);
    for (const Proposal& objection : objections)
      if (taken.cover(tree.project.sources[objection.at.file], objection.at.offset))
        addOnce(tree.files[objection.at.file].facts.proposals, objection);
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

std::vector<FileId> relatedFiles(const TreeView& tree, const FileView& view) {
  llvm::SparseBitVector<> related;
  for (const size_t unit : tree.project.unitsReaching[view.file.id])
    related |= tree.reached[unit];
  std::vector<FileId> files;
  for (const FileId file : related)
    files.push_back(file);
  return files;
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
    llvm::SparseBitVector<>& reached = tree.reached.emplace_back();
    for (const FileId file : unit.reached)
      reached.set(file);
    std::ranges::copy_if(unit.reached, std::back_inserter(tree.namespaceUsers.emplace_back()),
                         [&](FileId file) { return usesNamespaces[file]; });
  }
  const std::vector<ParsedFacts*> whole = withoutFragments(parses);
  addObjections(tree, whole);
  std::set<const Facts*> added;
  for (ParsedFacts& parse : llvm::make_pointee_range(whole)) {
    // Tokens alone do not lead to a header that a macro names.
    parse.forEach(&Facts::enteredFiles, [&](FileId file) { parse.unit.reached.insert(file); });
    addUnit(tree, parse);
    for (const std::shared_ptr<const Facts>& part : std::exchange(parse.parts, {}))
      if (added.insert(part.get()).second)
        addFacts(tree, *part);
    // A header that was parsed alone for want of an active includer says nothing of who builds it.
    if (!roots.contains(parse.unit.file))
      continue;
    const bool isHost = parse.unit.language == Language::c || parse.unit.language == Language::cxx;
    for (const FileId file : parse.unit.reached)
      (isHost ? tree.files[file].inHostUnit : tree.files[file].inCudaUnit) = true;
  }
  for (FileView& view : tree.files) {
    dropRepeats(view.facts);
    withdrawDoubts(project, view.facts);
  }
  sortUnique(tree.pastes);
  return tree;
}

} // namespace hipwright
