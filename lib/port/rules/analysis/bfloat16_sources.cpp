#include "port/rules/analysis/bfloat16_sources.h"

#include "port/rules/ast_rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace hipwright {
namespace {

using llvm::APFloat;

bool roundsAlikeTwice(APFloat once) {
  APFloat twice = once;
  bool isInexact = false;
  twice.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &isInexact);
  for (APFloat* value : {&once, &twice})
    value->convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &isInexact);
  return once.bitwiseIsEqual(twice);
}

} // namespace

bool isTooWideForBfloat16(const ParsedUnit& unit, const clang::Expr& source, clang::QualType to) {
  const clang::RecordDecl* record = to.isNull() ? nullptr : to->getAsRecordDecl();
  const clang::QualType from = source.getType();
  if (!record || !record->getIdentifier() || record->getName() != "__nv_bfloat16" ||
      !unit.belongsToCuda(*record) || from.isNull() || source.isInstantiationDependent() ||
      source.containsErrors())
    return false;
  if (from->isSpecificBuiltinType(clang::BuiltinType::Double)) {
    APFloat constant(0.0);
    return !source.EvaluateAsFloat(constant, unit.ast()) || !roundsAlikeTwice(constant);
  }
  const uint64_t width = from->isIntegerType() ? unit.ast().getTypeSize(from) : 0;
  if (width != 32)
    return width == 64;
  const std::optional<llvm::APSInt> constant = source.getIntegerConstantExpr(unit.ast());
  return !constant || !roundsAlikeTwice(APFloat(static_cast<double>(constant->getExtValue())));
}

const clang::Expr* tooWideSource(const ParsedUnit& unit, const clang::Expr& conversion) {
  const auto* construction = dyn_cast<clang::CXXConstructExpr>(&conversion);
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&conversion);
  const clang::Expr* given = construction && construction->getNumArgs() > 0
                                 ? construction->getArg(0)
                             : call && call->getOperator() == clang::OO_Equal ? call->getArg(1)
                                                                              : nullptr;
  // Not what a copy's source was made from: that has a construction of its own.
  if (!given || given->getType()->isRecordType())
    return nullptr;
  given = given->IgnoreParenImpCasts();
  return isTooWideForBfloat16(unit, *given, (call ? *call->getArg(0) : conversion).getType())
             ? given
             : nullptr;
}

void reportRoundedTwice(ParsedUnit& unit, const clang::Expr& source) {
  reportAt(unit, "behaviour-differs", source.getBeginLoc(), Severity::warning,
           "HIP rounds this number twice on its way to bfloat16, so the last bit may differ",
           "Write the conversion as a static_cast in a CUDA source, and port again.");
}

} // namespace hipwright
