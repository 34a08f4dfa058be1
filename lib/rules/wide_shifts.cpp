// C++ leaves a shift of 32 bits by 32 undefined. NVIDIA shifts every bit out and AMD none, and
// programs rely on the former.
#include "rules/ast_rules.h"
#include "rules/typed_edits.h"

#include <clang/AST/ASTContext.h>

namespace hipwright {
namespace {

using namespace clang;

const BinaryOperator* asShift(const Expr* value) {
  const auto* operation = dyn_cast<BinaryOperator>(value->IgnoreParenImpCasts());
  return operation && operation->isShiftOp() ? operation : nullptr;
}

class Visitor : public TypedEditor {
public:
  using TypedEditor::TypedEditor;

  bool VisitBinaryOperator(BinaryOperator* operation) override {
    if (operation->getOpcode() == BO_Sub)
      decremented_.insert(operation->getLHS()->IgnoreParenImpCasts());
    else if (operation->getOpcode() == BO_Or)
      noteRotation(asShift(operation->getLHS()), asShift(operation->getRHS()));
    else if (operation->isShiftOp() && runsOnDevice() && isOf32Bits(*operation) &&
             !rotating_.contains(operation) && !valueOf(operation->getRHS()) &&
             mayReach32(*operation))
      widen(*operation);
    return true;
  }

private:
  /// `x << n | x >> (32 - n)` gives x either way.
  void noteRotation(const BinaryOperator* first, const BinaryOperator* second) {
    if (!first || !second || first->getOpcode() == second->getOpcode())
      return;
    const auto shapeOf = [&](const BinaryOperator* shift) {
      llvm::FoldingSetNodeID shape;
      shift->getLHS()->IgnoreParenImpCasts()->Profile(shape, unit.ast(), true);
      return shape;
    };
    if (shapeOf(first) == shapeOf(second))
      rotating_.insert_range(std::array<const Expr*, 2>{first, second});
  }

  bool isOf32Bits(const BinaryOperator& shift) const {
    return !shift.isInstantiationDependent() && !shift.containsErrors() &&
           shift.getType()->isIntegerType() && unit.ast().getTypeSize(shift.getType()) == 32;
  }

  std::optional<int64_t> valueOf(const Expr* value) const {
    const auto number = value->getIntegerConstantExpr(unit.ast());
    return number ? number->tryExtValue() : std::nullopt;
  }

  /// `x >> (32 - n)`, and `(1 << (lane + 1)) - 1`.
  bool mayReach32(const BinaryOperator& shift) const {
    const auto* count = dyn_cast<BinaryOperator>(shift.getRHS()->IgnoreParenImpCasts());
    if (count && count->getOpcode() == BO_Add)
      return shift.getOpcode() == BO_Shl && decremented_.contains(&shift) &&
             valueOf(count->getRHS()) == 1 && valueOf(shift.getLHS());
    if (!count || count->getOpcode() != BO_Sub)
      return false;
    const auto* name = dyn_cast<DeclRefExpr>(count->getLHS()->IgnoreParenImpCasts());
    return valueOf(count->getLHS()) == 32 ||
           (name && name->getNameInfo().getAsString() == "warpSize");
  }

  void widen(const BinaryOperator& shift) {
    const auto whole = unit.spelled(shift.getSourceRange());
    const auto left = unit.spelled(shift.getLHS()->getSourceRange());
    if (!whole || !left || left->start() != whole->start() || left->end >= whole->end)
      return reportAt(unit, "behaviour-differs", shift.getOperatorLoc(), Severity::warning,
                      "if this count reaches 32, NVIDIA shifts every bit out and AMD none",
                      "Shift a 64-bit number.");
    const bool isSigned = shift.getType()->isSignedIntegerType();
    Fix fix = wrapping(whole->begin, whole->end, isSigned ? "int(" : "unsigned(", ")");
    llvm::append_range(fix, wrapping(left->begin, left->end,
                                     isSigned ? "(long long)(" : "(unsigned long long)(", ")"));
    proposeForTypes(shift.getSourceRange(), {.rule = "wide-shift",
                                             .at = {whole->file, left->end},
                                             .fix = std::move(fix),
                                             .severity = Severity::warning});
  }

  llvm::DenseSet<const Expr*> decremented_;
  llvm::DenseSet<const Expr*> rotating_;
};

} // namespace

void widenShifts(ParsedUnit& unit) {
  Visitor(unit).editProject();
}

} // namespace hipwright
