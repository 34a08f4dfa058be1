// One lane sets a variable, and all pass it to a function that broadcasts it. nvcc passes whatever
// the others hold. Clang takes their call as one that cannot happen, and deletes the test for the
// lane. The support headers' own functions allow for that, but the program's and hipCUB's do not,
// so the variable gets a value.
#include "port/rules/analysis/device_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ParentMap.h>
#include <clang/Analysis/Analyses/UninitializedValues.h>
#include <clang/Analysis/AnalysisDeclContext.h>
#include <clang/Analysis/CFG.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hipwright {
namespace {

using namespace clang;

/// Zeroing more than this would cost a kernel its registers.
constexpr int mostBytes = 256;
/// The analysis takes quadratic time. In a longer function, every scalar gets a value.
constexpr size_t mostMentions = 4000;

struct Body {
  std::vector<const VarDecl*> variables;
  std::vector<const DeclRefExpr*> mentions;
  /// A jump may not pass a variable that has an initializer.
  bool hasLabels = false;
};

class UnsetReads : public UninitVariablesHandler {
public:
  void handleUseOfUninitVariable(const VarDecl* variable, const UninitUse& use) override {
    reads.emplace_back(variable, use.getUser());
  }

  std::vector<std::pair<const VarDecl*, const Expr*>> reads;
};

/// Whether the value goes on to a call or a result, perhaps by way of another variable.
bool isPassedOn(const Stmt* value, const ParentMap& parents) {
  for (const Stmt* outer = parents.getParent(value); outer; outer = parents.getParent(outer)) {
    const auto* operation = dyn_cast<BinaryOperator>(outer);
    if (operation && operation->isAssignmentOp())
      return isa<DeclRefExpr>(operation->getLHS()->IgnoreParens());
    if (isa<CallExpr, CXXConstructExpr, ReturnStmt, AsmStmt, DeclStmt>(outer))
      return true;
    if (!isa<Expr>(outer))
      break;
  }
  return false;
}

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitVarDecl(VarDecl* variable) override {
    if (!runsOnDevice() || !variable->isLocalVarDecl() || !variable->hasLocalStorage() ||
        function()->isDependentContext() || variable->isInvalidDecl() ||
        isAnnotated(*variable, "shared") || variable->isCXXForRangeDecl() ||
        jumpedPast_.contains(variable))
      return true;
    const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
    const bool isUnset =
        !variable->hasInit() || (construction && construction->getNumArgs() == 0 &&
                                 construction->getParenOrBraceRange().isInvalid() &&
                                 construction->getConstructor()->isTrivial());
    if (isUnset && variable->getType()->isConstantSizeType() &&
        !variable->getType()->isIncompleteType() &&
        unit.ast().getTypeSizeInChars(variable->getType()).getQuantity() <= mostBytes)
      bodies_[function()].variables.push_back(variable);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* mention) override {
    if (Body* body = bodyHere(); body && isa<VarDecl>(mention->getDecl()))
      body->mentions.push_back(mention);
    return true;
  }

  bool VisitLabelStmt(LabelStmt* /*label*/) override {
    if (Body* body = bodyHere())
      body->hasLabels = true;
    return true;
  }

  bool VisitSwitchStmt(SwitchStmt* choice) override {
    for (const Stmt* statement : choice->getBody()->children()) {
      while (const auto* label = dyn_cast_or_null<SwitchCase>(statement))
        statement = label->getSubStmt();
      if (const auto* declarations = dyn_cast_or_null<DeclStmt>(statement))
        jumpedPast_.insert_range(declarations->decls());
    }
    return true;
  }

  void setAll() {
    for (const auto& [owner, body] : bodies_) {
      if (body.hasLabels || !owner->hasBody())
        continue;
      AnalysisDeclContext analysis(nullptr, owner);
      analysis.getCFGBuildOptions().setAllAlwaysAdd();
      llvm::DenseSet<const VarDecl*> needy;
      if (body.mentions.size() <= mostMentions)
        needy = unsetScalars(*owner, analysis);
      else
        needy.insert_range(llvm::make_filter_range(
            body.variables, [](const VarDecl* one) { return one->getType()->isScalarType(); }));
      addUnsetAggregates(body, analysis.getParentMap(), needy);
      for (const VarDecl* variable : body.variables)
        if (needy.contains(variable))
          set(*variable, *owner);
    }
  }

private:
  Body* bodyHere() {
    auto* const found = runsOnDevice() ? bodies_.find(function()) : bodies_.end();
    return found == bodies_.end() ? nullptr : &found->second;
  }

  static llvm::DenseSet<const VarDecl*> unsetScalars(const FunctionDecl& owner,
                                                     AnalysisDeclContext& analysis) {
    UnsetReads found;
    UninitVariablesAnalysisStats unused{};
    if (const CFG* graph = analysis.getCFG())
      runUninitializedVariablesAnalysis(owner, *graph, analysis, found, unused);
    llvm::DenseSet<const VarDecl*> variables;
    for (const auto& [variable, read] : found.reads)
      if (isPassedOn(read, analysis.getParentMap()))
        variables.insert(variable);
    return variables;
  }

  /// Clang's analysis leaves out arrays and structs. One counts here if all that could set it lies
  /// under an `if` with no `else`, and a part of it is read elsewhere and passed on.
  static void addUnsetAggregates(const Body& body, const ParentMap& parents,
                                 llvm::DenseSet<const VarDecl*>& needy) {
    struct Uses {
      bool isSetPlainly = false;
      llvm::SmallPtrSet<const Stmt*, 2> settingTests;
      bool isReadElsewhere = false;
    };
    llvm::DenseMap<const VarDecl*, Uses> all;
    for (const VarDecl* variable : body.variables)
      if (!variable->getType()->isScalarType())
        all.try_emplace(variable);
    for (const DeclRefExpr* mention : body.mentions) {
      const auto found = all.find(cast<VarDecl>(mention->getDecl()));
      if (found == all.end())
        continue;
      const Stmt* part = mention;
      while (isa_and_nonnull<ParenExpr, MemberExpr, ArraySubscriptExpr>(parents.getParent(part)) ||
             isCast(parents.getParent(part), CK_ArrayToPointerDecay))
        part = parents.getParent(part);
      const Stmt* test = testAround(*mention, *found->first, parents);
      Uses& uses = found->second;
      if (isCast(parents.getParent(part), CK_LValueToRValue))
        uses.isReadElsewhere |= !uses.settingTests.contains(test) && isPassedOn(part, parents);
      else if (test)
        uses.settingTests.insert(test);
      else if (!uses.isReadElsewhere)
        uses.isSetPlainly = true;
    }
    for (const auto& [variable, uses] : all)
      if (uses.isReadElsewhere && !uses.isSetPlainly)
        needy.insert(variable);
  }

  static bool isCast(const Stmt* node, CastKind kind) {
    const auto* cast = dyn_cast_or_null<ImplicitCastExpr>(node);
    return cast && cast->getCastKind() == kind;
  }

  /// The outermost `if` with no `else` that holds the mention and not the declaration.
  static const Stmt* testAround(const Stmt& mention, const VarDecl& variable,
                                const ParentMap& parents) {
    const Stmt* found = nullptr;
    for (const Stmt* inner = &mention; const Stmt* outer = parents.getParent(inner);
         inner = outer) {
      const auto* test = dyn_cast<IfStmt>(outer);
      if (test && !test->getElse() && !test->isConstexpr() && inner == test->getThen() &&
          variable.getLocation() < test->getIfLoc())
        found = test;
    }
    return found;
  }

  void set(const VarDecl& variable, const FunctionDecl& owner) {
    const std::optional<Location> name = unit.spelled(variable.getLocation());
    const std::optional<Location> last = unit.spelled(variable.getEndLoc());
    const LexedFile* file = last ? &unit.file(last->file).lexed : nullptr;
    const std::optional<size_t> token = file ? file->tokenAt(last->offset) : std::nullopt;
    if (!name || !token || isInSupportHeader(unit, *last) ||
        unit.sources().isMacroArgExpansion(variable.getEndLoc()) ||
        !((*file)[*token + 1].is(";") || (*file)[*token + 1].is(",")))
      return;
    // Braces suit every type, and a zero suits C.
    const QualType type = variable.getType();
    const bool takesZero = (type->isArithmeticType() || type->isPointerType()) &&
                           !type->isEnumeralType() && !owner.isTemplateInstantiation() &&
                           !variable.getLocation().isMacroID();
    unit.propose({.rule = "unset-variable",
                  .at = *last,
                  .fix = {insertion((*file)[*token].end, takesZero ? " HIPWRIGHT_ON_AMD(= 0)"
                                                                   : " HIPWRIGHT_ON_AMD(= {})")},
                  .support = "by_vendor.h",
                  .severity = Severity::warning,
                  .length = 1});
  }

  llvm::MapVector<const FunctionDecl*, Body> bodies_;
  llvm::DenseSet<const Decl*> jumpedPast_;
};

} // namespace

void setUnsetVariables(ParsedUnit& unit) {
  Visitor visitor(unit);
  visitor.visitProject();
  visitor.setAll();
}

} // namespace hipwright
