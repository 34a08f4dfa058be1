#pragma once

#include "port/parse/ast/parsed_unit.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace clang {
#define DECL(Kind, Base) class Kind##Decl;
#include <clang/AST/DeclNodes.inc>
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define STMT(Class, Base) class Class;
#include <clang/AST/StmtNodes.inc>
} // namespace clang

namespace hipwright {

/// Is shown each of ParsedUnit::projectNodes(), as Clang's visitors are: first as its most general
/// class, and last as its own. Returning false ends the visit.
class ProjectVisitor : public ProjectCursor {
public:
  using ProjectCursor::ProjectCursor;
  virtual ~ProjectVisitor();

  void visitProject();

  // NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): named as Clang's are.
  virtual bool VisitDecl(clang::Decl* /*declaration*/) { return ignore(); }
  virtual bool VisitStmt(clang::Stmt* /*statement*/) { return ignore(); }
#define DECL(Kind, Base) virtual bool Visit##Kind##Decl(clang::Kind##Decl*);
#include <clang/AST/DeclNodes.inc>
#define STMT(Class, Base) virtual bool Visit##Class(clang::Class*);
#include <clang/AST/StmtNodes.inc>
  // NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

  /// Of the present node: those that went to an override.
  int unignoredVisits = 0;

private:
  bool ignore() {
    --unignoredVisits;
    return true;
  }
};

} // namespace hipwright
