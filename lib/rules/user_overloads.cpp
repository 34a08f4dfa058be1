// Programs fill the gaps in CUDA's atomics, such as atomicMax for double, and HIP has filled some
// of the same gaps. The program's version is kept, and made to win.
#include "rules/ast_rules.h"

#include <clang/AST/Decl.h>

namespace hipwright {
namespace {

using namespace clang;

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl* declared) override {
    if (!declared->getIdentifier() || !declared->getName().starts_with("atomic") ||
        !unit.table().find(declared->getName()) ||
        !declared->getDeclContext()->isTranslationUnit() ||
        declared->getTemplatedKind() != FunctionDecl::TK_NonTemplate || declared->param_empty())
      return true;
    const QualType target = declared->getParamDecl(0)->getType()->getPointeeType();
    if (!target.isNull() && target->isBuiltinType())
      proposePreference(unit, *declared);
    return true;
  }
};

} // namespace

void proposePreference(ParsedUnit& unit, const FunctionDecl& declared) {
  const auto head =
      unit.spelled(SourceRange(declared.getTypeSpecStartLoc(), declared.getLocation()));
  if (!head)
    return;
  const LexedFile& file = unit.file(head->file).lexed;
  if (!file[file.tokenAt(head->begin).value_or(0) - 1].is("HIPWRIGHT_PREFERRED"))
    unit.propose({"user-overload",
                  head->start(),
                  {insertion(head->begin, "HIPWRIGHT_PREFERRED ")},
                  "preferred.h"});
}

void preferUsersAtomics(ParsedUnit& unit) {
  Visitor(unit).visitProject();
}

} // namespace hipwright
