#include "rules/ast_rules.h"

#include "rules/plan.h"
#include "rules/rules.h"
#include "rules/typed_edits.h"

#include <clang/AST/Decl.h>
#include <fmt/core.h>

namespace hipwright {

void applyAstRules(ParsedUnit& unit) {
  preferUsersVectorOperators(unit);
  completeVectorInitializers(unit);
  castDevicePointers(unit);
  resolveMergedTypes(unit);
  reportRuntimeDifferences(unit);
  castIgnoredResults(unit);
  spellOutConversions(unit);
  reportUnsupportedUses(unit);
  doubtUnanalysedCode(unit);
  listSharedTexts(unit);
  if (!unit.isCuda())
    return;
  preferUsersFunctions(unit);
  mendDialect(unit);
  mendStatements(unit);
  mergeExecutionSpaces(unit);
  reportArgumentOrder(unit);
  addMissingReturns(unit);
  widenShifts(unit);
  unconstructSharedVariables(unit);
  keepMinMaxOverloads(unit);
  keepMathOverloads(unit);
  keepHalfComparisons(unit);
  reportWarpHazards(unit);
}

unsigned vectorLength(const ParsedUnit& unit, clang::QualType type) {
  const clang::RecordDecl* record =
      type.isNull() ? nullptr : type.getNonReferenceType()->getAsRecordDecl();
  if (!record || !record->getIdentifier() || !unit.belongsToCuda(*record))
    return 0;
  const llvm::StringRef name = record->getName().split('_').first;
  return isVectorName(name) ? name.back() - '0' : 0;
}

bool isVectorName(llvm::StringRef name) {
  return !name.empty() && name.back() >= '1' && name.back() <= '4' &&
         llvm::is_contained({"char", "short", "int", "long", "longlong", "float", "double"},
                            name.drop_back().ltrim('u'));
}

const Mapping* rowOf(const ParsedUnit& unit, const clang::NamedDecl* declaration) {
  if (!declaration || !declaration->getIdentifier() || !unit.belongsToCuda(*declaration))
    return nullptr;
  return unit.table().find(declaration->getName());
}

std::optional<Proposal> wrappingOf(const ParsedUnit& unit, std::string rule,
                                   clang::SourceRange tokens, std::string before,
                                   std::string after) {
  if (const std::optional<Span> span = unit.spelled(tokens))
    return Proposal{.rule = std::move(rule),
                    .at = span->start(),
                    .fix = wrapping(span->begin, span->end, std::move(before), std::move(after)),
                    .length = span->end - span->begin};
  if (const std::optional<Location> at = unit.fileLocation(tokens.getBegin()))
    return report("conflicting-uses", *at, Severity::error,
                  fmt::format("this needs a {} rewrite, but macros spell it in pieces", rule),
                  fmt::format("Write it as {}...{} by hand.", before, after));
  return std::nullopt;
}

void reportAt(ParsedUnit& unit, std::string rule, clang::SourceLocation token, Severity severity,
              std::string message, std::string advice) {
  if (const std::optional<Location> at = unit.fileLocation(token))
    unit.propose(report(std::move(rule), *at, severity, std::move(message), std::move(advice)));
}

} // namespace hipwright
