// Math functions whose overloads differ, so that a call quietly computes in another precision.
#include "rules/ast_rules.h"
#include "rules/typed_edits.h"

#include <clang/AST/Expr.h>
#include <fmt/core.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "math-overload";

bool hasType(const Expr* argument, BuiltinType::Kind kind) {
  return argument->IgnoreImpCasts()->getType()->isSpecificBuiltinType(kind);
}

class Visitor : public TypedEditor {
public:
  using TypedEditor::TypedEditor;

  bool VisitCallExpr(CallExpr* call) override {
    const auto* name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    const NamedDecl* callee = name ? name->getDecl() : nullptr;
    if (!callee || !callee->getIdentifier() || call->getNumArgs() == 0)
      return true;
    const bool isLibrarys = !unit.isInProject(callee->getLocation());
    if (callee->getName() == "pow" && call->getNumArgs() == 2)
      keepDoublePower(*call, isLibrarys);
    else if (isLibrarys &&
             llvm::is_contained(
                 {"exp10", "j0", "j1", "jn", "y0", "y1", "yn", "cyl_bessel_i0", "cyl_bessel_i1"},
                 callee->getName()) &&
             hasType(call->getArg(call->getNumArgs() - 1), BuiltinType::Float))
      keepFloatOverload(*name);
    return true;
  }

private:
  /// Since C++11 the power of a float and an int is a double. HIP's is still a float.
  void keepDoublePower(const CallExpr& call, bool isLibrarys) {
    const Expr* exponent = call.getArg(1)->IgnoreImpCasts();
    const bool needsCast = isLibrarys && runsOnDevice() &&
                           hasType(call.getArg(0), BuiltinType::Float) &&
                           hasType(exponent, BuiltinType::Int);
    const bool bearsCast = isLibrarys && hasType(&call, BuiltinType::Double);
    if (!needsCast && (bearsCast || !mayBeShared(exponent->getBeginLoc())))
      return;
    auto cast = wrappingOf(unit, rule, exponent->getSourceRange(), "double(", ")");
    if (cast && !cast->fix.empty())
      cast->severity = Severity::warning;
    if (cast && (needsCast || !cast->fix.empty()))
      unit.propose(needsCast ? std::move(*cast) : objectionTo(*cast));
  }

  /// CUDA has one, which neither C++ nor HIP has.
  void keepFloatOverload(const DeclRefExpr& name) {
    const auto span = unit.spelled(SourceRange(name.getLocation()));
    if (span && !isShared(name.getLocation()))
      return unit.propose({rule, span->start(), {insertion(span->end, "f")}});
    reportAt(
        unit, rule, name.getLocation(), Severity::warning,
        fmt::format("HIP computes '{}' of a float as a double", name.getDecl()->getName().str()),
        "The result is closer, and has another type. Add an 'f' to the name to keep it.");
  }
};

} // namespace

void keepMathOverloads(ParsedUnit& unit) {
  Visitor(unit).editProject();
}

} // namespace hipwright
