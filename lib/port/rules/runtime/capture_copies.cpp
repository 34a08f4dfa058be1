// While a non-blocking stream is captured, CUDA lets the host copy and fill memory. AMD's runtime
// refuses that during any capture, and spoils the capture.
#include "port/rules/analysis/unit_index.h"
#include "port/rules/ast_rules.h"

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
  /// Returns whether a capture is open afterwards.
  bool follow(const FunctionDecl& function, bool isOpen) {
    const std::pair entry(&function, isOpen);
    if (const auto [known, isNew] = outcomes_.try_emplace(entry, isOpen); !isNew)
      return known->second;
    // A call that begins a capture and returns an object leaves the end to its destructor.
    bool isGuarded = false;
    for (const CallExpr* call : index_.functions().find(&function)->second.calls) {
      const StringRef name = cudaFunctionOf(unit_, *call);
      if (const FunctionDecl* callee = index_.definitionOf(call->getDirectCallee())) {
        const bool wasOpen = std::exchange(isOpen, follow(*callee, isOpen));
        isGuarded |= isOpen && !wasOpen && callee->getReturnType().isDestructedType();
      } else if (beginsCapture(name) || name.contains("StreamEndCapture")) {
        isOpen = beginsCapture(name);
      } else if (isOpen && isSynchronousTransfer(name)) {
        reportAt(unit_, "behaviour-differs", call->getBeginLoc(), Severity::warning,
                 fmt::format("'{}' may be called while a stream is captured; on AMD it then fails "
                             "and spoils the capture, even of a non-blocking stream",
                             name.str()),
                 "Make the call before the capture begins, or after it ends.");
      }
    }
    return outcomes_[entry] = isOpen && (!isGuarded || function.getReturnType().isDestructedType());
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
