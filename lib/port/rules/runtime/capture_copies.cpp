// While a non-blocking stream is captured, CUDA lets the host copy and fill memory. AMD's runtime
// refuses that during any capture, and spoils the capture.
#include "port/rules/analysis/unit_index.h"
#include "port/rules/ast_rules.h"

#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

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
  explicit CaptureFollower(ParsedUnit& unit) : unit_(unit), index_(unit.analysis<UnitIndex>()) {}

  void followAll() {
    for (const auto& [function, facts] : index_.functions())
      follow(*function, false);
  }

private:
  struct State {
    bool isOpen = false;
    /// The type of the object that came with the capture, whose destructor ends it.
    QualType guard;
  };

  /// Returns whether a capture is open afterwards.
  bool follow(const FunctionDecl& function, bool isOpen) {
    const std::pair entry(&function, isOpen);
    if (const auto [known, isNew] = outcomes_.try_emplace(entry, isOpen); !isNew)
      return known->second;
    State state{isOpen};
    walk(function.getBody(), state);
    const bool outlasts = state.guard.isNull() ||
                          ASTContext::hasSameUnqualifiedType(state.guard, function.getReturnType());
    return outcomes_[entry] = state.isOpen && outlasts;
  }

  void walk(const Stmt* statement, State& state) {
    if (!statement || isa<LambdaExpr>(statement))
      return;
    for (const Stmt* child : statement->children())
      walk(child, state);
    if (const auto* construction = dyn_cast<CXXConstructExpr>(statement)) {
      enter(construction->getConstructor(), construction->getType(), state);
    } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
      enter(call->getDirectCallee(), call->getType(), state);
      check(*call, state);
    }
  }

  void enter(const FunctionDecl* callee, QualType result, State& state) {
    const FunctionDecl* definition = index_.definitionOf(callee);
    if (!definition)
      return;
    const bool wasOpen = std::exchange(state.isOpen, follow(*definition, state.isOpen));
    if (state.isOpen && !wasOpen)
      state.guard = result.isDestructedType() ? result : QualType();
  }

  void check(const CallExpr& call, State& state) {
    const StringRef name = cudaFunctionOf(unit_, call);
    if (beginsCapture(name) || name.contains("StreamEndCapture"))
      state = {beginsCapture(name)};
    else if (state.isOpen && isSynchronousTransfer(name))
      reportAt(unit_, "behaviour-differs", call.getBeginLoc(), Severity::warning,
               fmt::format("'{}' may be called while a stream is captured; on AMD it then fails "
                           "and spoils the capture, even of a non-blocking stream",
                           name.str()),
               "Make the call before the capture begins, or after it ends.");
  }

  ParsedUnit& unit_;
  const UnitIndex& index_;
  std::map<std::pair<const FunctionDecl*, bool>, bool> outcomes_;
};

} // namespace

void reportCopiesInCapture(ParsedUnit& unit) {
  if (llvm::any_of(unit.facts().names, [](const NameUse& use) { return beginsCapture(use.name); }))
    CaptureFollower(unit).followAll();
}

} // namespace hipwright
