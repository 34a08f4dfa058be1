// With -fgpu-rdc, Clang renames a static device variable once it sees the host use it. A kernel
// that came before keeps the old name, and the link fails. So the host names it straight away.
#include "port/rules/ast_rules.h"

#include <clang/AST/Attr.h>
#include <fmt/core.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hipwright {
namespace {

using namespace clang;

bool isStaticOnDevice(const VarDecl& variable) {
  const bool isOnDevice = isAnnotated(variable, "device") || isAnnotated(variable, "constant") ||
                          variable.hasAttr<CUDADeviceAttr>() ||
                          variable.hasAttr<CUDAConstantAttr>();
  return isOnDevice && variable.isFileVarDecl() && !variable.isExternallyVisible() &&
         !variable.isConstexpr() && !variable.isStaticDataMember() &&
         !variable.getDescribedVarTemplate() && !isa<VarTemplateSpecializationDecl>(variable);
}

/// `b` of `int a, b;`
const Decl& lastDeclaredWith(const VarDecl& variable) {
  const Decl* last = &variable;
  while (last->getNextDeclInContext() &&
         last->getNextDeclInContext()->getBeginLoc() == variable.getBeginLoc())
    last = last->getNextDeclInContext();
  return *last;
}

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable || !function() || name->isNonOdrUse() || !isStaticOnDevice(*variable))
      return true;
    if (runsOnHost()) {
      if (usedOnHost_.insert(variable).second && usedOnDevice_.contains(variable))
        proposeLineBelow(unit, "static-symbol", lastDeclaredWith(*variable),
                         fmt::format("HIPWRIGHT_HOST_SYMBOL({})", variable->getName().str()),
                         "host_symbols.h");
    } else if (!function()->isTemplated() && !function()->isTemplateInstantiation()) {
      // A template's instances are compiled at the end of the unit.
      usedOnDevice_.insert(variable);
    }
    return true;
  }

private:
  llvm::SmallPtrSet<const VarDecl*, 8> usedOnHost_;
  llvm::SmallPtrSet<const VarDecl*, 8> usedOnDevice_;
};

} // namespace

void announceStaticSymbols(ParsedUnit& unit) {
  Visitor(unit).visitProject();
}

} // namespace hipwright
