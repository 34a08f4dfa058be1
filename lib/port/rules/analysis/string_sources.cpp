#include "port/rules/analysis/string_sources.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace hipwright {
namespace {

using namespace clang;

/// Whether the index sees every change of it. The host can write to a global on the device.
bool changesInSight(const VarDecl& variable) {
  const QualType type = variable.getType().getNonReferenceType();
  return type.isConstant(variable.getASTContext()) ||
         (variable.isLocalVarDeclOrParm() && !type->isArrayType() && !type->isRecordType());
}

/// The caller of a function that each unit defines for itself is checked in the caller's unit.
bool hasCallersElsewhere(const FunctionDecl& function) {
  return function.isExternallyVisible() && !function.isInlined() && !function.isTemplated() &&
         !function.isTemplateInstantiation();
}

} // namespace

StringSources::StringSources(const UnitIndex& index, const Expr& string) : index_(index) {
  for (add(&string); !pending_.empty();)
    follow(*pending_.pop_back_val()->IgnoreParenCasts());
}

void StringSources::add(const Expr* value) {
  if (value)
    pending_.push_back(value);
  else
    areAllKnown_ = false;
}

void StringSources::follow(const Expr& value) {
  const auto* name = dyn_cast<DeclRefExpr>(&value);
  const auto* member = dyn_cast<MemberExpr>(&value);
  const auto* variable = dyn_cast_or_null<VarDecl>(name     ? name->getDecl()
                                                   : member ? member->getMemberDecl()
                                                            : nullptr);
  const auto* unary = dyn_cast<UnaryOperator>(&value);
  // A template's instances say what it leaves open.
  if (value.isTypeDependent() || isa<CXXNullPtrLiteralExpr, GNUNullExpr>(value))
    return;
  if (const auto* literal = dyn_cast<StringLiteral>(&value)) {
    literals_.push_back(literal);
  } else if (variable) {
    followVariable(*variable);
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(&value)) {
    add(choice->getTrueExpr());
    add(choice->getFalseExpr());
  } else if (const auto* list = dyn_cast<InitListExpr>(&value)) {
    for (const Expr* element : list->inits())
      add(element);
  } else if (const auto* element = dyn_cast<ArraySubscriptExpr>(&value)) {
    add(element->getBase());
  } else if (unary && llvm::is_contained({UO_Deref, UO_AddrOf}, unary->getOpcode())) {
    add(unary->getSubExpr());
  } else if (const auto* omitted = dyn_cast<CXXDefaultArgExpr>(&value)) {
    add(omitted->getExpr());
  } else if (const auto* call = dyn_cast<CallExpr>(&value)) {
    followResults(*call);
  } else {
    areAllKnown_ = false;
  }
}

void StringSources::followVariable(const VarDecl& variable) {
  if (!followed_.insert(variable.getCanonicalDecl()).second)
    return;
  areAllKnown_ &= changesInSight(variable);
  for (const Expr* change : index_.changesOf(variable))
    add(change);
  if (const auto* parameter = dyn_cast<ParmVarDecl>(&variable))
    followArguments(*parameter);
  else if (variable.getAnyInitializer() || !variable.isLocalVarDecl())
    add(variable.getAnyInitializer());
}

void StringSources::followArguments(const ParmVarDecl& parameter) {
  const auto* function = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  // The index has no calls of these.
  if (!function || function->hasAttr<CUDAGlobalAttr>() || isa<CXXConstructorDecl>(function) ||
      function->isVirtualAsWritten() || function->hasAttr<OverrideAttr>()) {
    areAllKnown_ = false;
    return;
  }
  const llvm::ArrayRef<UnitIndex::Call> calls = index_.callsOf(*function);
  if (calls.empty() && (hasCallersElsewhere(*function) || function->isUsed()))
    areAllKnown_ = false;
  for (const auto& [call, caller] : calls) {
    const unsigned place = parameter.getFunctionScopeIndex() +
                           (isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(function));
    const auto found = index_.functions().find(caller);
    if (place < call->getNumArgs() && found->second.side != Enclosure::Side::host)
      add(call->getArg(place));
  }
}

void StringSources::followResults(const CallExpr& call) {
  const FunctionDecl* callee = index_.definitionOf(call.getDirectCallee());
  if (!callee) {
    areAllKnown_ = false;
    return;
  }
  if (!followed_.insert(callee).second)
    return;
  for (llvm::SmallVector<const Stmt*> rest{callee->getBody()}; !rest.empty();) {
    const Stmt* statement = rest.pop_back_val();
    if (const auto* result = dyn_cast_or_null<ReturnStmt>(statement))
      add(result->getRetValue());
    else if (statement && !isa<Expr>(statement))
      llvm::append_range(rest, statement->children());
  }
}

} // namespace hipwright
