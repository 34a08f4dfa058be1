// Uses of names that HIP has, in ways that its definitions do not allow.
#include "port/parse/ast/project_traversal.h"
#include "port/parse/ast/project_visitor.h"
#include "port/rules/ast_rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hipwright {
namespace {

using namespace clang;

bool isOldRocm(const ParsedUnit& unit) {
  return unit.table().rocm() < Version{7, 0};
}

void refuse(ParsedUnit& unit, SourceLocation where, std::string message, std::string advice) {
  reportAt(unit, "unsupported-use", where, Severity::error, std::move(message), std::move(advice));
}

const Mapping* ownerOf(const ParsedUnit& unit, const MemberExpr& member) {
  const auto* field = dyn_cast<FieldDecl>(member.getMemberDecl());
  return field && !member.isArrow() ? rowOf(unit, field->getParent()) : nullptr;
}

class ConstantChecker : public ProjectTraversal {
public:
  using ProjectTraversal::ProjectTraversal;

  bool TraverseVarDecl(VarDecl* variable) override {
    const llvm::SaveAndRestore constant(inConstant_, variable->isConstexpr());
    return ProjectTraversal::TraverseVarDecl(variable);
  }

  bool TraverseStaticAssertDecl(StaticAssertDecl* assertion) override {
    const llvm::SaveAndRestore constant(inConstant_, true);
    return ProjectTraversal::TraverseStaticAssertDecl(assertion);
  }

  bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr* size) override {
    const llvm::SaveAndRestore constant(inConstant_, false);
    return ProjectTraversal::TraverseUnaryExprOrTypeTraitExpr(size);
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc type, bool qualifier) override {
    const llvm::SaveAndRestore constant(inConstant_, false);
    return ProjectTraversal::TraverseDecltypeTypeLoc(type, qualifier);
  }

  bool VisitMemberExpr(MemberExpr* member) override {
    if (inConstant_ && ownerOf(unit, *member) &&
        vectorLength(unit, member->getBase()->getType()) > 0)
      refuse(unit, member->getMemberLoc(),
             "a component of ROCm 6's vectors is no constant expression",
             "Keep the number in a constant of its own.");
    return true;
  }

private:
  bool inConstant_ = false;
};

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitVarDecl(VarDecl* variable) override {
    hasConstants_ |= isAnnotated(*variable, "constant") || variable->hasAttr<CUDAConstantAttr>();
    if (variable->isConstexpr() && isOldRocm(unit))
      ConstantChecker(unit).TraverseDecl(variable);
    return true;
  }

  bool VisitStaticAssertDecl(StaticAssertDecl* assertion) override {
    if (isOldRocm(unit))
      ConstantChecker(unit).TraverseDecl(assertion);
    return true;
  }

  bool VisitDecompositionDecl(DecompositionDecl* binding) override {
    if (isOldRocm(unit) && vectorLength(unit, binding->getType()) > 0)
      refuse(unit, binding->getLocation(), "ROCm 6's vectors cannot be taken apart by a binding",
             "Read the components by name.");
    return true;
  }

  bool VisitMemberExpr(MemberExpr* member) override {
    if (const Mapping* owner = ownerOf(unit, *member); owner && owner->cuda == "__half2_raw")
      refuse(unit, member->getMemberLoc(), "the members of HIP's __half2_raw are not numbers",
             "Use __half_as_ushort and __ushort_as_half on the halves.");
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    const Mapping* row = rowOf(unit, call->getDirectCallee());
    if (row && row->cuda == "__isGlobal" && hasConstants_)
      reportAt(unit, "behaviour-differs", call->getBeginLoc(), Severity::warning,
               "on AMD, __isGlobal also holds for __constant__ memory",
               "Tell the two apart in another way, if this can be given either.");
    checkAtomic(call->getCallee(), {call->getArgs(), call->getNumArgs()});
    return true;
  }

  /// The built-in declarations lack the atomics that are templates.
  bool VisitRecoveryExpr(RecoveryExpr* broken) override {
    if (const ArrayRef<Expr*> parts = broken->subExpressions(); !parts.empty())
      checkAtomic(parts.front(), parts.drop_front());
    return true;
  }

private:
  void checkAtomic(const Expr* callee, ArrayRef<const Expr*> arguments) {
    const NamedDecl* function = nullptr;
    if (const auto* one = dyn_cast<DeclRefExpr>(callee->IgnoreParenImpCasts()))
      function = one->getDecl();
    else if (const auto* set = dyn_cast<OverloadExpr>(callee); set && set->getNumDecls() > 0 &&
                                                               !arguments.empty() &&
                                                               !arguments[0]->isTypeDependent())
      function = *set->decls_begin();
    const Mapping* row = arguments.empty() ? nullptr : rowOf(unit, function);
    if (!row || !(row->cuda.starts_with("atomicCAS") || row->cuda.starts_with("atomicExch")))
      return;
    const QualType target = arguments[0]->IgnoreImpCasts()->getType()->getPointeeType();
    if (!target.isNull() && !target->isDependentType() && !target->isIncompleteType() &&
        !target->containsErrors() && unit.ast().getTypeSize(target) == 128)
      refuse(unit, callee->getBeginLoc(), "AMD GPUs have no atomic operation on 16 bytes",
             "Pack the value into 8 bytes, or exchange an index to it.");
  }

  bool hasConstants_ = false;
};

} // namespace

void reportUnsupportedUses(ParsedUnit& unit) {
  Visitor(unit).visitProject();
}

} // namespace hipwright
