#include "port/rules/analysis/bfloat16_sources.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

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

} // namespace hipwright
