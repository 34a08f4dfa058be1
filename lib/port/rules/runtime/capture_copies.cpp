// While a non-blocking stream is captured, CUDA lets the host copy and fill memory. AMD's runtime
// refuses that during any capture, and spoils the capture.
#include "port/rules/analysis/call_targets.h"
#include "port/rules/analysis/unit_index.h"
#include "port/rules/ast_rules.h"

#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include <optional>
#include <utility>

namespace hipwright {
namespace {

using namespace clang;

bool beginsCapture(StringRef function) {
  return function.contains("StreamBeginCapture");
}

bool isSynchronousTransfer(StringRef function) {
  return (function.contains("Memcpy") || function.contains("Memset")) &&
         !function.contains("Async") && !function.contains("Graph") && !function.contains("Peer");
}

/// Takes calls in the order written, and looks into the project's functions.
class CaptureFollower {
public:
  explicit CaptureFollower(ParsedUnit& unit)
      : unit_(unit), index_(unit.analysis<UnitIndex>()), targets_(unit) {}

  void followAll() {
    for (const auto& [function, facts] : index_.functions())
      follow(*function, false);
  }

private:
  struct State {
    bool isOpen = false;
    /// The type of the object that came with the capture, whose destructor ends it.
    QualType guard;
    /// What the function returns. A guard of that type may have been moved out.
    QualType result;
  };

  /// Returns whether a capture is open afterwards.
  bool follow(const FunctionDecl& function, bool isOpen) {
    const std::pair entry(&function, isOpen);
    if (const auto [known, isNew] = outcomes_.try_emplace(entry, isOpen); !isNew)
      return known->second;
    State state{.isOpen = isOpen, .result = function.getReturnType()};
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer* initializer : constructor->inits())
        walk(initializer->getInit(), state);
    walk(function.getBody(), state);
    const bool outlasts =
        state.guard.isNull() || isa<CXXConstructorDecl>(function) || isGuard(state.result, state);
    return outcomes_[entry] = state.isOpen && outlasts;
  }

  static bool isGuard(QualType type, const State& state) {
    return !state.guard.isNull() && ASTContext::hasSameUnqualifiedType(state.guard, type);
  }

  void walk(const Stmt* statement, State& state) {
    if (!statement || isa<LambdaExpr>(statement))
      return;
    for (const Stmt* child : statement->children())
      walk(child, state);
    if (const auto* construction = dyn_cast<CXXConstructExpr>(statement)) {
      enter({construction->getConstructor()}, construction->getType(), state);
    } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
      enter(targets_.of(*call).getArrayRef(), call->getType(), state);
      check(*call, state);
    } else if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
      leave(*block, state);
    }
  }

  /// A capture is open afterwards if any of the callees leaves it so.
  void enter(ArrayRef<const FunctionDecl*> callees, QualType result, State& state) {
    std::optional<bool> isOpen;
    for (const FunctionDecl* callee : callees)
      if (const FunctionDecl* definition = index_.definitionOf(callee))
        isOpen = follow(*definition, state.isOpen) || isOpen.value_or(false);
    const bool wasOpen = std::exchange(state.isOpen, isOpen.value_or(state.isOpen));
    if (state.isOpen && !wasOpen)
      state.guard = result.isDestructedType() ? result : QualType();
  }

  /// Destroys the block's variables, last first.
  void leave(const CompoundStmt& block, State& state) {
    for (const Stmt* statement : llvm::reverse(block.body()))
      if (const auto* declarations = dyn_cast<DeclStmt>(statement))
        for (const Decl* declared : llvm::reverse(declarations->decls()))
          if (const auto* variable = dyn_cast<VarDecl>(declared);
              variable && variable->hasLocalStorage())
            destroy(variable->getType(), state);
  }

  void destroy(QualType type, State& state) {
    if (ASTContext::hasSameUnqualifiedType(type, state.result) && isGuard(type, state))
      return;
    if (const CXXRecordDecl* record = type->getAsCXXRecordDecl(); record && record->hasDefinition())
      if (const FunctionDecl* destructor = index_.definitionOf(record->getDestructor()))
        follow(*destructor, state.isOpen);
    if (isGuard(type, state))
      state = {.result = state.result};
  }

  void check(const CallExpr& call, State& state) {
    const StringRef name = cudaFunctionOf(unit_, call);
    if (beginsCapture(name) || name.contains("StreamEndCapture"))
      state = {.isOpen = beginsCapture(name), .result = state.result};
    else if (state.isOpen && isSynchronousTransfer(name))
      reportAt(unit_, "behaviour-differs", call.getBeginLoc(), Severity::warning,
               fmt::format("'{}' may be called while a stream is captured; on AMD it then fails "
                           "and spoils the capture, even of a non-blocking stream",
                           name.str()),
               "Make the call before the capture begins, or after it ends.");
  }

  ParsedUnit& unit_;
  const UnitIndex& index_;
  CallTargets targets_;
  std::map<std::pair<const FunctionDecl*, bool>, bool> outcomes_;
};

} // namespace

void reportCopiesInCapture(ParsedUnit& unit) {
  if (llvm::any_of(unit.facts().names, [](const NameUse& use) { return beginsCapture(use.name); }))
    CaptureFollower(unit).followAll();
}

} // namespace hipwright
