#include "port/parse/bystanders.h"

#include "port/rules/analysis/spelling.h"
#include "port/rules/rules.h"
#include "port/support/support_headers.h"
#include "source/tokens/condition.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright {
namespace {

bool isNvccMacro(llvm::StringRef name) {
  return name.starts_with("__CUDACC_") || name == "__NVCC__" || name == "__CUDA_ARCH__";
}

class HostBranches {
public:
  explicit HostBranches(const LexedFile& file) : file_(file), isReachable_(file.branches().size()) {
    const MacroLookup withoutNvcc = [](std::string_view name) {
      return isNvccMacro(name) ? MacroState::undefined() : MacroState();
    };
    // A chain comes after the one that holds it.
    for (const Chain& chain : file.chains())
      if (chain.parent < 0 || isReachable_[chain.parent])
        for (const auto [branch, isReachable] :
             llvm::zip(chain.branches, reachableBranches(file, chain, withoutNvcc)))
          isReachable_[branch] = isReachable;
  }

  bool hold(size_t token) const {
    return file_[token].branch < 0 || isReachable_[file_[token].branch];
  }

private:
  const LexedFile& file_;
  std::vector<bool> isReachable_;
};

/// As `#ifdef __CUDACC__` and `#define API __device__` do. A host compiler could not expand that
/// macro.
bool onlyMarksFunctions(const LexedFile& file, size_t token) {
  const Directive* directive = file.directiveOf(token);
  if (directive && directive->keyword == "define")
    return token > directive->operands().begin && isCudaKeyword(file[token].text);
  return directive && directive->isCondition() && isNvccMacro(file[token].text);
}

/// Whether a port would change or report the word, if it went by its spelling.
bool bearsOnPort(const LexedFile& file, size_t token, const Mapping& row) {
  const Token &before = file.neighbour(token, -1), &scope = file.neighbour(token, -2);
  const bool isMember =
      before.is(".") || before.is("->") ||
      (before.is("::") && (scope.is(">") || (scope.isIdentifier() && !scope.is("return"))));
  if (isMember || (row.kind == NameKind::deviceFunction && !callArguments(file, token) &&
                   !llvm::StringRef(row.cuda).contains('_')))
    return false;
  return row.kind != NameKind::header && row.kind != NameKind::field &&
         (row.status != MappingStatus::same || row.hip != row.cuda || findSupplied(row));
}

} // namespace

Bystanders::Bystanders(const Project& project, const MappingTable& table,
                       const std::vector<bool>& holdsCuda)
    : project_(project), table_(table), holdsCuda_(holdsCuda) {}

const Bystanders::HostView& Bystanders::viewOf(FileId id) {
  const auto [known, isNew] = views_.try_emplace(id);
  HostView& view = known->second;
  if (!isNew)
    return view;
  const LexedFile& file = project_.sources[id].lexed;
  const HostBranches branches(file);
  view.hasCuda = holdsCuda_[id] && mayHoldCuda(project_, table_, id, [&](size_t token) {
                   return branches.hold(token) && !onlyMarksFunctions(file, token);
                 });
  for (size_t token = 0; !view.hasCuda && token < file.tokens().size(); ++token)
    if (file[token].isIdentifier() && branches.hold(token) && !onlyMarksFunctions(file, token))
      if (const Mapping* row = table_.find(file[token].text); row && bearsOnPort(file, token, *row))
        view.doubtfulWords.push_back(file[token].offset);
  return view;
}

bool Bystanders::includes(const Unit& unit) {
  const auto posesAsNvcc = [](llvm::StringRef definition) {
    return isNvccMacro(definition.drop_front(2).split('=').first);
  };
  return (unit.language == Language::c || unit.language == Language::cxx) &&
         llvm::none_of(unit.flags.definitions, posesAsNvcc) &&
         llvm::none_of(unit.reached, [&](FileId file) { return viewOf(file).hasCuda; });
}

std::set<FileId> Bystanders::unsettledFiles(std::span<const ParsedFacts> parses) const {
  std::set<FileId> unsettled;
  std::set<Location> words;
  for (const auto& [file, view] : views_)
    for (const unsigned offset : view.doubtfulWords)
      words.insert({file, offset});
  for (const ParsedFacts& parse : parses) {
    parse.forEach(&Facts::names, [&](const NameUse& use) { words.erase(use.at); });
    parse.forEach(&Facts::proposals, [&](const Proposal& proposal) {
      if (proposal.sharedText)
        unsettled.insert(proposal.sharedText->file);
    });
  }
  for (const Location& word : words)
    unsettled.insert(word.file);
  return unsettled;
}

} // namespace hipwright
