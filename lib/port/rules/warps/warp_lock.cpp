// From sm_70 on, the lanes of a warp make progress on their own. On AMD GPUs a lane that has left a
// loop waits for the rest of its wavefront, so it never releases a lock that they spin on.
#include "port/rules/ast_rules.h"
#include "port/rules/warps/critical_sections.h"
#include "port/rules/warps/spin_loops.h"

#include <clang/AST/ExprCXX.h>

namespace hipwright {
namespace {

using namespace clang;

/// Whether it numbers the threads of a block with no repeats, as `threadIdx.x % 32` does not.
bool numbersThreads(const Expr* expression, int depth = 0) {
  expression = expression->IgnoreParenCasts();
  if (const auto* sum = dyn_cast<BinaryOperator>(expression))
    return sum->isAdditiveOp() &&
           (numbersThreads(sum->getLHS(), depth) || numbersThreads(sum->getRHS(), depth));
  if (const auto* method = dyn_cast<CXXMemberCallExpr>(expression)) {
    const ValueDecl* group = rootVariable(method->getImplicitObjectArgument());
    const std::string type = group ? group->getType().getCanonicalType().getAsString() : "";
    return calleeName(*method) == "thread_rank" && !StringRef(type).contains("tile") &&
           (StringRef(type).contains("thread_block") || StringRef(type).contains("grid_group"));
  }
  const auto* reference = dyn_cast<DeclRefExpr>(expression);
  const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  if (variable && variable->getInit() && depth < 8)
    return numbersThreads(variable->getInit(), depth + 1);
  return isThreadIndexX(*expression);
}

/// Whether the condition has this outcome for one thread of a block at most.
bool picksOneThread(const Expr* condition, bool outcome) {
  if (!condition)
    return false;
  condition = condition->IgnoreParenImpCasts();
  if (const auto* unary = dyn_cast<UnaryOperator>(condition);
      unary && unary->getOpcode() == UO_LNot)
    return picksOneThread(unary->getSubExpr(), !outcome);
  if (const auto* binary = dyn_cast<BinaryOperator>(condition)) {
    if (binary->getOpcode() == (outcome ? BO_LAnd : BO_LOr))
      return picksOneThread(binary->getLHS(), outcome) || picksOneThread(binary->getRHS(), outcome);
    if (binary->getOpcode() == (outcome ? BO_EQ : BO_NE))
      return numbersThreads(binary->getLHS()) != numbersThreads(binary->getRHS());
  }
  return !outcome && numbersThreads(condition);
}

/// Whether it is computed from threadIdx.y or threadIdx.z.
bool dependsOnRow(const Stmt* root, int depth = 0) {
  return anyWithin(root, [&](const Stmt& one) {
    if (const auto* member = dyn_cast<MemberExpr>(&one)) {
      const ValueDecl* base = rootVariable(member);
      return base && base->getIdentifier() && base->getName() == "threadIdx" &&
             !isThreadIndexX(one);
    }
    const auto* reference = dyn_cast<DeclRefExpr>(&one);
    const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    return variable && depth < 3 && dependsOnRow(variable->getInit(), depth + 1);
  });
}

/// In a block of several rows, `threadIdx.x == 0` picks a thread of each, unless another test picks
/// the row.
bool runsInEveryRow(const FunctionDecl& function) {
  return dependsOnRow(function.getBody()) && !anyWithin(function.getBody(), [](const Stmt& one) {
           const auto* binary = dyn_cast<BinaryOperator>(&one);
           const auto* unary = dyn_cast<UnaryOperator>(&one);
           return ((binary && binary->isEqualityOp()) ||
                   (unary && unary->getOpcode() == UO_LNot)) &&
                  !anyWithin(&one, llvm::IsaPred<CallExpr>) && dependsOnRow(&one);
         });
}

class LockChecker {
public:
  explicit LockChecker(ParsedUnit& unit) : unit_(unit) {}

  void check(std::span<const FunctionDecl* const> functions) {
    for (const FunctionDecl* function : functions) {
      function_ = function;
      hasRows_.reset();
      walk(function->getBody(), false);
    }
    for (const auto& [function, section] : sections_)
      if (std::set<const FunctionDecl*> visited; isCalledByMany(function, visited))
        unit_.propose(section);
    for (const Wait& spin : spins_) {
      std::set<const FunctionDecl*> visited;
      if (isCalledByMany(spin.function, visited))
        reportAt(
            unit_, "warp-lock", spin.at, Severity::warning,
            spin.isLock ? "this spins on a lock, and never ends on AMD GPUs if another lane of "
                          "the wavefront holds it"
                        : "this waits for another thread's write, and never ends on AMD GPUs if "
                          "that thread is in the same wavefront",
            spin.isLock
                ? "Take the lock, work and release it in statements of one block, which is ported, "
                  "or let one thread of each block take it."
                : "Order the two with a barrier, or do the write inside the loop, in "
                  "the round that sees the value.");
    }
  }

private:
  struct Wait {
    const FunctionDecl* function;
    SourceLocation at;
    bool isLock;
  };
  struct Call {
    const FunctionDecl* caller;
    bool isAlone;
  };

  /// A template and its instances count as one function.
  static const FunctionDecl* identityOf(const FunctionDecl& function) {
    const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    return (pattern ? pattern : &function)->getCanonicalDecl();
  }

  bool isCalledByMany(const FunctionDecl* function, std::set<const FunctionDecl*>& visited) {
    if (!visited.insert(function).second)
      return false;
    const std::vector<Call>& calls = calls_[function];
    return calls.empty() || llvm::any_of(calls, [&](const Call& call) {
             return !call.isAlone && isCalledByMany(call.caller, visited);
           });
  }

  bool picksOneLane(const Expr* condition, bool outcome) {
    if (!picksOneThread(condition, outcome))
      return false;
    if (!hasRows_)
      hasRows_ = runsInEveryRow(*function_);
    return !*hasRows_;
  }

  /// `isAlone`: one lane of a wavefront gets here at most. `takesTurns`: the statement is one of a
  /// critical section.
  void walk(const Stmt* statement, bool isAlone, bool takesTurns = false) {
    if (!statement)
      return;
    if (const auto* call = dyn_cast<CallExpr>(statement); call && call->getDirectCallee())
      calls_[identityOf(*call->getDirectCallee())].push_back(
          {identityOf(*function_), isAlone || takesTurns});
    if (const std::optional<Spin> spin =
            isAlone ? std::nullopt : asSpin(unit_, *function_, *statement);
        spin && !(takesTurns && spin->attempt))
      spins_.push_back(
          {identityOf(*function_), statement->getBeginLoc(), spin->attempt != nullptr});
    const auto* branch = dyn_cast<IfStmt>(statement);
    const auto* block = dyn_cast<CompoundStmt>(statement);
    size_t index = 0, sectionEnd = 0;
    for (const Stmt* child : statement->children()) {
      if (block && !isAlone && index >= sectionEnd)
        sectionEnd =
            index +
            wrapSection(
                ArrayRef<const Stmt*>(block->body_begin(), block->size()).drop_front(index));
      const bool isArm = branch && (child == branch->getThen() || child == branch->getElse());
      walk(child,
           isAlone || (isArm && (calleeName(*branch->getCond()->IgnoreImplicit()) == "isMyTurn" ||
                                 picksOneLane(branch->getCond(), child == branch->getThen()))),
           index++ < sectionEnd || (takesTurns && isa<Expr>(statement)));
      if (const auto* exit = dyn_cast_or_null<IfStmt>(child);
          exit && block && isa<ReturnStmt>(exit->getThen()))
        isAlone = isAlone || picksOneLane(exit->getCond(), false);
    }
  }

  /// Returns how many of the statements the lanes will take turns at.
  size_t wrapSection(ArrayRef<const Stmt*> statements) {
    const size_t length = criticalSectionLength(unit_, *function_, statements);
    const std::optional<Span> span = length == 0
                                         ? std::nullopt
                                         : unit_.spelled({statements.front()->getBeginLoc(),
                                                          statements[length - 1]->getEndLoc()});
    if (!span)
      return 0;
    const LexedFile& file = unit_.file(span->file).lexed;
    const auto after = std::ranges::lower_bound(file.tokens(), span->end, {}, &Token::offset);
    const Token& first = file[file.tokenAt(span->begin).value_or(0)];
    // Both braces must be compiled, or neither.
    if (after == file.tokens().end() || !after->is(";") || after->branch != first.branch ||
        after->directive != first.directive)
      return 0;
    sections_.emplace_back(
        identityOf(*function_),
        Proposal{.rule = "warp-lock",
                 .at = span->start(),
                 .fix = wrapping(span->begin, after->end, "HIPWRIGHT_IN_TURNS { ", " }"),
                 .support = "turns.h",
                 .severity = Severity::warning});
    return length;
  }

  ParsedUnit& unit_;
  const FunctionDecl* function_ = nullptr;
  std::optional<bool> hasRows_;
  std::vector<Wait> spins_;
  std::vector<std::pair<const FunctionDecl*, Proposal>> sections_;
  std::map<const FunctionDecl*, std::vector<Call>> calls_;
};

} // namespace

void portWarpLocks(ParsedUnit& unit) {
  LockChecker(unit).check(unit.analysis<DeviceFunctions>().all);
}

} // namespace hipwright
