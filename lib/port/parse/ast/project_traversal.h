#pragma once

#include "port/parse/ast/parsed_unit.h"

#include <clang/AST/DeclBase.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Stmt.h>

namespace hipwright {

/// Walks what the project's own files declare, templates as written and as instantiated. It is for
/// code that needs types as written, or a node's end; for the rest, a ProjectVisitor is much
/// faster.
class ProjectTraversal : public clang::DynamicRecursiveASTVisitor, public ProjectCursor {
public:
  explicit ProjectTraversal(ParsedUnit& parsed) : ProjectCursor(parsed) {
    ShouldVisitTemplateInstantiations = true;
  }

  void visitProject() {
    for (clang::Decl* declaration : unit.projectDeclarations())
      TraverseDecl(declaration);
  }

  bool TraverseDecl(clang::Decl* declaration) override;
  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override;

private:
  bool traverseIn(const clang::FunctionDecl& entered, llvm::function_ref<bool()> traverse);
};

/// The walk that lists ParsedUnit::projectNodes(), for another to share.
class NodeLister : public ProjectTraversal {
public:
  using ProjectTraversal::ProjectTraversal;

  bool VisitDecl(clang::Decl* declaration) final {
    nodes.push_back({declaration, nullptr, declaration->getKind(), enclosure});
    return true;
  }

  bool VisitStmt(clang::Stmt* statement) final {
    nodes.push_back({nullptr, statement, statement->getStmtClass(), enclosure});
    return true;
  }

  std::vector<ProjectNode> nodes;
};

} // namespace hipwright
