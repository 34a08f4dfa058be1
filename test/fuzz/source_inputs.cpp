#include "fuzz/parsers.h"
#include "port/rules/inline_ptx/translation/translate.h"
#include "source/tokens/condition.h"
#include "source/tokens/include_scan.h"
#include "source/tree/git_index.h"
#include "toolkit/mappings/format.h"
#include "toolkit/ptx/parser.h"

#include <llvm/ADT/StringExtras.h>

namespace hipwright::fuzz {

void feedPtx(std::string_view bytes) {
  ptx::parseModule(bytes);
}

/// The first line holds the operands' constraints, and the rest is the statement's text.
void feedInlinePtx(std::string_view bytes) {
  const auto [constraints, text] = llvm::StringRef(bytes).split('\n');
  inline_ptx::AsmStatement statement{.text = text.str(), .sharesCarry = bytes.size() % 2 == 0};
  for (const llvm::StringRef constraint : llvm::split(constraints, ' '))
    statement.operands.push_back({constraint.str(), "x"});
  inline_ptx::translate(statement);
}

void feedConditions(std::string_view bytes) {
  const std::optional<SourceText> source = SourceText::decode(std::string(bytes));
  if (!source)
    return;
  const LexedFile file(*source);
  const MacroLookup allKnown = [](std::string_view name) {
    return name.size() % 3 == 0 ? MacroState::undefined() : MacroState::definedAs(name.size() - 2);
  };
  const MacroLookup someKnown = [&](std::string_view name) {
    return name.starts_with('_') ? allKnown(name) : MacroState{};
  };
  for (const Directive& directive : file.directives()) {
    if (!directive.isCondition())
      continue;
    const std::optional<bool> guess = evaluateCondition(file, directive, someKnown);
    const std::optional<bool> truth = evaluateCondition(file, directive, allKnown);
    demand(!guess || !truth || guess == truth, "knowing more macros changed a condition's value");
  }
  for (const Chain& chain : file.chains())
    demand(reachableBranches(file, chain, someKnown).size() == chain.branches.size(),
           "a branch has no answer");
}

void feedIncludes(std::string_view bytes) {
  const std::optional<SourceText> source = SourceText::decode(std::string(bytes));
  if (!source)
    return;
  const LexedFile file(*source);
  const std::vector<std::string> scanned = scanIncludes(source->text());
  for (const Include& include : file.includes())
    demand(llvm::is_contained(scanned, include.name), "the quick scan missed an include");
}

void feedGitIndex(std::string_view bytes) {
  std::vector<std::string> names;
  readGitIndex(bytes, 20, names);
  for (const std::string& name : names)
    demand(name.size() < bytes.size(), "a name is longer than its index");
}

void feedTable(std::string_view bytes) {
  for (const ParsedRow& row : parseRows(bytes, "rows.tsv")) {
    const std::string line = formatRow(row.mapping);
    try {
      const std::vector<ParsedRow> again = parseRows(line, "rows.tsv");
      demand(again.size() == 1 && formatRow(again[0].mapping) == line,
             "a row changed when written");
    } catch (const Error& error) {
      demand(false, error.what());
    }
  }
}

} // namespace hipwright::fuzz
