#include "port/parse/ast/project_visitor.h"

// For the definition of every class of node.
#include <clang/AST/DeclVisitor.h>
#include <clang/AST/StmtVisitor.h>

namespace hipwright {

using namespace clang;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
namespace {

bool show(ProjectVisitor& visitor, Decl* node) {
  ++visitor.unignoredVisits;
  return visitor.VisitDecl(node);
}

bool show(ProjectVisitor& visitor, Stmt* node) {
  ++visitor.unignoredVisits;
  return visitor.VisitStmt(node);
}

#define SHOW(Class, Base)                                                                          \
  bool show(ProjectVisitor& visitor, Class* node) {                                                \
    ++visitor.unignoredVisits;                                                                     \
    return show(visitor, static_cast<Base*>(node)) && visitor.Visit##Class(node);                  \
  }
#define DECL(Kind, Base) SHOW(Kind##Decl, Base)
#include <clang/AST/DeclNodes.inc>
#define STMT(Class, Base) SHOW(Class, Base)
#include <clang/AST/StmtNodes.inc>

bool showDeclaration(ProjectVisitor& visitor, const ProjectNode& node) {
  switch (node.kind) {
#define ABSTRACT_DECL(Declaration)
#define DECL(Kind, Base)                                                                           \
  case Decl::Kind:                                                                                 \
    return show(visitor, static_cast<Kind##Decl*>(node.declaration));
#include <clang/AST/DeclNodes.inc>
  default:
    return true;
  }
}

bool showStatement(ProjectVisitor& visitor, const ProjectNode& node) {
  switch (node.kind) {
#define ABSTRACT_STMT(Statement)
#define STMT(Type, Base)                                                                           \
  case Stmt::Type##Class:                                                                          \
    return show(visitor, static_cast<Type*>(node.statement));
#include <clang/AST/StmtNodes.inc>
  default:
    return true;
  }
}

} // namespace

#define IGNORE(Class)                                                                              \
  bool ProjectVisitor::Visit##Class(Class*) {                                                      \
    return ignore();                                                                               \
  }
#define DECL(Kind, Base) IGNORE(Kind##Decl)
#include <clang/AST/DeclNodes.inc>
#define STMT(Class, Base) IGNORE(Class)
#include <clang/AST/StmtNodes.inc>
// NOLINTEND(bugprone-macro-parentheses)

ProjectVisitor::~ProjectVisitor() = default;

void ProjectVisitor::visitProject() {
  constexpr unsigned firstStatement = Decl::lastDecl + 1;
  // A kind that no override took once is not shown again.
  std::array<bool, firstStatement + Stmt::lastStmtConstant + 1> isIgnored{};
  for (const ProjectNode& node : unit.projectNodes()) {
    bool& isKindIgnored = isIgnored[node.declaration ? node.kind : firstStatement + node.kind];
    if (isKindIgnored)
      continue;
    enclosure = node.enclosure;
    unignoredVisits = 0;
    if (!(node.declaration ? showDeclaration(*this, node) : showStatement(*this, node)))
      return;
    isKindIgnored = unignoredVisits == 0;
  }
}

} // namespace hipwright
