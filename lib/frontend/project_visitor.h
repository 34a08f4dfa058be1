#pragma once

#include "frontend/parsed_unit.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace hipwright {

/// Whether the built-in declarations gave it this annotation: "device", "shared".
bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation);

/// Visits what the project's own files declare, templates as written and as instantiated.
class ProjectVisitor : public clang::DynamicRecursiveASTVisitor {
public:
  explicit ProjectVisitor(ParsedUnit& parsed) : unit(parsed) {
    ShouldVisitTemplateInstantiations = true;
  }

  void visitProject() {
    for (clang::Decl* declaration : unit.projectDeclarations())
      TraverseDecl(declaration);
  }

  bool TraverseDecl(clang::Decl* declaration) override;
  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override;

protected:
  /// The function being visited, if any.
  const clang::FunctionDecl* function() const { return function_; }
  bool runsOnDevice() const { return side_ != Side::host; }
  bool runsOnHost() const { return side_ != Side::device; }

  ParsedUnit& unit;

private:
  enum class Side { host, device, both };
  bool traverseIn(const clang::FunctionDecl& entered, llvm::function_ref<bool()> traverse);

  const clang::FunctionDecl* function_ = nullptr;
  Side side_ = Side::host;
};

} // namespace hipwright
