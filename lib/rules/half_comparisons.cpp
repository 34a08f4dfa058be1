// Several of HIP's comparison operators for 16-bit floats answer differently from CUDA's: for a
// NaN, or for a pair whose halves disagree. The named functions do not.
#include "rules/ast_rules.h"
#include "support/support_headers.h"

#include <clang/AST/ExprCXX.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "half-comparison";

std::string_view functionFor(llvm::StringRef type, OverloadedOperatorKind kind) {
  if (type == "__half")
    return kind == OO_LessEqual ? "__hle" : kind == OO_GreaterEqual ? "__hge" : "";
  if (type != "__half2" && type != "__nv_bfloat162")
    return "";
  switch (kind) {
  case OO_Less:
    return "__hblt2";
  case OO_LessEqual:
    return "__hble2";
  case OO_Greater:
    return "__hbgt2";
  case OO_GreaterEqual:
    return "__hbge2";
  case OO_ExclaimEqual:
    return "__hbneu2";
  default:
    return "";
  }
}

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!callee || callee->getNumParams() != 2 || !unit.belongsToCuda(*callee))
      return true;
    const TagDecl* type = callee->getParamDecl(0)->getType().getNonReferenceType()->getAsTagDecl();
    const Mapping* row = type && type->getIdentifier()
                             ? unit.table().find(functionFor(type->getName(), call->getOperator()))
                             : nullptr;
    if (!row)
      return true;

    const auto whole = unit.spelled(call->getSourceRange());
    const auto left = unit.spelled(call->getArg(0)->getSourceRange());
    const auto right = unit.spelled(call->getArg(1)->getSourceRange());
    // Text that may serve other types too cannot name a function for this one.
    if (!whole || !left || !right || call->getOperatorLoc().isMacroID() || runsOnHost() ||
        (function() && function()->isTemplateInstantiation())) {
      reportAt(unit, rule, call->getOperatorLoc(), Severity::warning,
               "HIP's operator answers differently for a NaN, or for a pair whose halves disagree",
               "If that can occur here, call " + std::string(row->cuda) + " and port again.");
      return true;
    }
    const Supplied* supplied = findSupplied(*row);
    Fix fix = wrapping(whole->begin, whole->end,
                       (supplied ? supplied->spelling : std::string(row->hip)) + "(", ")");
    fix.push_back(replacement(left->end, right->begin, ", "));
    unit.propose({rule,
                  {whole->file, left->end},
                  std::move(fix),
                  supplied ? std::string(supplied->header) : ""});
    return true;
  }
};

} // namespace

void keepHalfComparisons(ParsedUnit& unit) {
  Visitor(unit).visitProject();
}

} // namespace hipwright
