#include "port/rules/analysis/call_targets.h"

#include <clang/AST/ASTContext.h>

namespace hipwright {

using namespace clang;

namespace {

const Type* keyOf(const ASTContext& ast, QualType type) {
  if (type->isFunctionPointerType() || type->isMemberFunctionPointerType())
    type = type->getPointeeType();
  if (type->isFunctionProtoType())
    type = ast.getFunctionTypeWithExceptionSpec(type, EST_None);
  return type.getCanonicalType().getTypePtr();
}

/// What runs when `value` is called: a function, or the call operators of a lambda or other object.
void addCallable(const Expr& value, CallTargets::Functions& targets) {
  const Expr* named = value.IgnoreParenImpCasts();
  if (const auto* address = dyn_cast<UnaryOperator>(named))
    named = address->getSubExpr()->IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(named))
    if (const auto* function = dyn_cast<FunctionDecl>(name->getDecl()))
      targets.insert(function);
  const CXXRecordDecl* record = value.getType()->getAsCXXRecordDecl();
  if (!record)
    return;
  for (const Decl* member : record->decls()) {
    const FunctionDecl* method = member->getAsFunction();
    if (!method || method->getOverloadedOperator() != OO_Call)
      continue;
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(member))
      targets.insert_range(generic->specializations());
    targets.insert(method);
  }
}

} // namespace

class CallTargetLister : public ProjectVisitor {
public:
  CallTargetLister(ParsedUnit& parsed, CallTargets& targets)
      : ProjectVisitor(parsed), targets_(targets) {}

  bool VisitCXXMethodDecl(CXXMethodDecl* method) override {
    for (const CXXMethodDecl* overridden : method->overridden_methods())
      targets_.overriders_[overridden->getCanonicalDecl()].insert(method);
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    if (construction->getNumArgs() == 1)
      store(construction->getType(), *construction->getArg(0));
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    callees_.insert(call->getCallee()->IgnoreParenImpCasts());
    const auto* operation = dyn_cast<CXXOperatorCallExpr>(call);
    if (operation && operation->getOperator() == OO_Equal)
      store(call->getArg(0)->getType(), *call->getArg(1));
    const auto* member = dyn_cast<CXXMemberCallExpr>(call);
    const CXXMethodDecl* method = member ? member->getMethodDecl() : nullptr;
    if (isa_and_present<CXXConversionDecl>(method))
      store(call->getType(), *member->getImplicitObjectArgument());
    else if (method && !unit.isInProject(method->getLocation()))
      for (const Expr* argument : call->arguments())
        addCallable(*argument, targets_.emplaced_);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    if (isa<FunctionDecl>(name->getDecl()) && !callees_.contains(name))
      store(name->getDecl()->getType(), *name);
    return true;
  }

private:
  void store(QualType holder, const Expr& value) {
    addCallable(value, targets_.stored_[keyOf(unit.ast(), holder)]);
  }

  CallTargets& targets_;
  llvm::DenseSet<const Expr*> callees_;
};

CallTargets::CallTargets(ParsedUnit& unit) : unit_(unit) {
  CallTargetLister(unit, *this).visitProject();
}

void CallTargets::addOverriders(const FunctionDecl& method, Functions& targets) const {
  for (const FunctionDecl* overrider : overriders_.lookup(method.getCanonicalDecl()))
    if (targets.insert(overrider))
      addOverriders(*overrider, targets);
}

CallTargets::Functions CallTargets::of(const CallExpr& call) const {
  const FunctionDecl* callee = call.getDirectCallee();
  const Expr* called = call.getCallee()->IgnoreParenImpCasts();
  if (!callee) {
    const auto* member = dyn_cast<BinaryOperator>(called);
    return stored_.lookup(keyOf(unit_.ast(), (member ? member->getRHS() : called)->getType()));
  }
  Functions targets;
  targets.insert(callee);
  if (const auto* member = dyn_cast<MemberExpr>(called); !member || !member->hasQualifier())
    addOverriders(*callee, targets);
  if (unit_.isInProject(callee->getLocation()))
    return targets;
  if (isa<CXXOperatorCallExpr>(call) && callee->getOverloadedOperator() == OO_Call) {
    targets.insert_range(stored_.lookup(keyOf(unit_.ast(), call.getArg(0)->getType())));
    for (const FunctionDecl* function : emplaced_)
      if (function->getNumParams() == callee->getNumParams())
        targets.insert(function);
  } else if (!isa<CXXMethodDecl>(callee) && !callee->getBuiltinID()) {
    for (const Expr* argument : call.arguments())
      addCallable(*argument, targets);
  }
  return targets;
}

} // namespace hipwright
