#include "port/rules/warps/lane_analysis.h"

#include "port/rules/ast_rules.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace hipwright {

using namespace clang;

namespace {

class DeviceFunctionFinder : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCompoundStmt(CompoundStmt* body) override {
    if (function() && function()->getBody() == body && runsOnDevice())
      found.push_back(function());
    return true;
  }

  std::vector<const FunctionDecl*> found;
};

const Expr* conditionOf(const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement))
    return branch->getCond();
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement))
    return choice->getCond();
  return nullptr;
}

} // namespace

DeviceFunctions::DeviceFunctions(ParsedUnit& unit) {
  DeviceFunctionFinder finder(unit);
  finder.visitProject();
  all = std::move(finder.found);
}

bool anyWithin(const Stmt* root, llvm::function_ref<bool(const Stmt&)> visit) {
  llvm::SmallVector<const Stmt*> pending{root};
  while (!pending.empty()) {
    const Stmt* next = pending.pop_back_val();
    if (next && visit(*next))
      return true;
    if (next)
      pending.append(next->child_begin(), next->child_end());
  }
  return false;
}

StringRef calleeName(const Stmt& statement) {
  const auto* call = dyn_cast<CallExpr>(&statement);
  const Expr* callee = call ? call->getCallee()->IgnoreParenImpCasts() : nullptr;
  DeclarationName name;
  if (const auto* overloads = dyn_cast_or_null<OverloadExpr>(callee))
    name = overloads->getName();
  else if (call && call->getDirectCallee())
    name = call->getDirectCallee()->getDeclName();
  return name.getAsIdentifierInfo() ? name.getAsIdentifierInfo()->getName() : "";
}

const ValueDecl* rootVariable(const Expr* expression) {
  while (expression) {
    expression = expression->IgnoreParenCasts();
    if (const auto* reference = dyn_cast<DeclRefExpr>(expression))
      return reference->getDecl();
    if (const auto* member = dyn_cast<MemberExpr>(expression); member && member->isImplicitAccess())
      return member->getMemberDecl();
    if (!isa<MemberExpr, ArraySubscriptExpr, UnaryOperator, BinaryOperator>(expression))
      break;
    expression = cast<Expr>(*expression->child_begin());
  }
  return nullptr;
}

const Expr* writtenBy(const Stmt& statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement); binary && binary->isAssignmentOp())
    return binary->getLHS();
  const auto* unary = dyn_cast<UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

std::optional<uint64_t> constantValue(const ParsedUnit& unit, const Expr* expression) {
  const auto* reference = dyn_cast<DeclRefExpr>(expression->IgnoreParenCasts());
  if (const Mapping* row = reference ? rowOf(unit, reference->getDecl()) : nullptr;
      row && row->cuda == "warpSize")
    return 32;
  Expr::EvalResult result;
  if (expression->isValueDependent() || expression->containsErrors() ||
      !expression->EvaluateAsInt(result, unit.ast()))
    return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getZExtValue();
}

bool isThreadIndexX(const Stmt& statement) {
  const auto* member = dyn_cast<MemberExpr>(&statement);
  const IdentifierInfo* name = member ? member->getMemberDecl()->getIdentifier() : nullptr;
  const ValueDecl* base = name && name->isStr("x") ? rootVariable(member) : nullptr;
  return base && base->getIdentifier() && base->getName() == "threadIdx";
}

LaneAnalysis::LaneAnalysis(const ParsedUnit& unit, std::span<const FunctionDecl* const> functions)
    : unit_(unit) {
  pending_.insert(functions.begin(), functions.end());
  while (!pending_.empty()) {
    reader_ = pending_.pop_back_val();
    follow(reader_->getBody(), *reader_, false);
  }
  reader_ = nullptr;
}

bool LaneAnalysis::isVarying(const Decl* declaration) const {
  if (varying_.contains(declaration))
    return true;
  if (reader_)
    if (auto& readers = readers_[declaration]; readers.empty() || readers.back() != reader_)
      readers.push_back(reader_);
  return false;
}

void LaneAnalysis::markVarying(const Decl* declaration) {
  if (varying_.insert(declaration).second)
    pending_.insert_range(readers_[declaration]);
}

void LaneAnalysis::follow(const Stmt* statement, const FunctionDecl& function, bool isDivergent) {
  if (!statement || isa<LambdaExpr>(statement))
    return;
  if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration);
          variable && varies(variable->getInit()))
        markVarying(variable);
  } else if (const Expr* target = writtenBy(*statement)) {
    // Memory that all lanes share holds the same for each, whoever wrote it.
    const auto* variable = dyn_cast_or_null<VarDecl>(rootVariable(target));
    const bool isOwn =
        variable && variable->hasLocalStorage() && !isAnnotated(*variable, "shared") &&
        !variable->hasAttr<CUDASharedAttr>() &&
        (isa<DeclRefExpr>(target->IgnoreParens()) || !variable->getType()->isPointerType());
    if (isOwn && (isDivergent || varies(statement)))
      markVarying(variable);
  } else if (const auto* result = dyn_cast<ReturnStmt>(statement)) {
    if (isDivergent || varies(result->getRetValue()))
      markVarying(function.getCanonicalDecl());
  } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
    const FunctionDecl* callee =
        call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
    // An operator's first argument is its object.
    const unsigned skipped =
        isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(callee);
    for (unsigned index = 0; callee && index < callee->getNumParams(); ++index)
      if (index + skipped < call->getNumArgs() && varies(call->getArg(index + skipped)))
        markVarying(callee->getParamDecl(index));
  }
  isDivergent = isDivergent || varies(conditionOf(*statement));
  for (const Stmt* child : statement->children())
    follow(child, function, isDivergent);
}

/// As `thread / 32` and `thread < 64` do.
bool LaneAnalysis::dropsLane(const BinaryOperator& operation) const {
  const BinaryOperatorKind kind = operation.getOpcode();
  if (kind != BO_Div && kind != BO_Shr && kind != BO_And && !operation.isRelationalOp())
    return false;
  const std::optional<uint64_t> constant = constantValue(unit_, operation.getRHS());
  const auto isData = [](const Stmt& part) {
    const auto* unary = dyn_cast<UnaryOperator>(&part);
    return isa<ArraySubscriptExpr>(part) || (unary && unary->getOpcode() == UO_Deref);
  };
  if (!constant || !operation.getLHS()->getType()->isIntegerType() ||
      anyWithin(operation.getLHS(), isData))
    return false;
  if (kind == BO_Shr)
    return *constant >= 5;
  const uint64_t boundary = *constant + (kind == BO_LE || kind == BO_GT);
  return boundary != 0 && boundary % 32 == 0;
}

bool LaneAnalysis::callVaries(const CallExpr& call) const {
  const StringRef name = calleeName(call);
  if (name == "thread_rank" || name == "LaneId" || name.starts_with("atomic"))
    return true;
  if (name == "__shfl_sync" && call.getNumArgs() == 3)
    return varies(call.getArg(2));
  for (const StringRef uniform : {"__ballot", "__any", "__all", "__reduce_", "__syncthreads_"})
    if (name.starts_with(uniform))
      return call.getNumArgs() == 2 && varies(call.getArg(0));
  const FunctionDecl* callee = call.getDirectCallee();
  if (callee && callee->hasBody() && unit_.isInProject(callee->getLocation()))
    return isVarying(callee->getCanonicalDecl());
  return llvm::any_of(call.children(), [&](const Stmt* child) { return varies(child); });
}

bool LaneAnalysis::varies(const Stmt* expression) const {
  if (!expression)
    return false;
  if (isThreadIndexX(*expression))
    return true;
  if (const auto* reference = dyn_cast<DeclRefExpr>(expression))
    return isa<VarDecl>(reference->getDecl()) && isVarying(reference->getDecl());
  if (const auto* call = dyn_cast<CallExpr>(expression))
    return callVaries(*call);
  if (const auto* operation = dyn_cast<BinaryOperator>(expression);
      operation && dropsLane(*operation))
    return false;
  return llvm::any_of(expression->children(), [&](const Stmt* child) { return varies(child); });
}

} // namespace hipwright
