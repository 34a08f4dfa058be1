#include "port/parse/ast/project_traversal.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hipwright {
namespace {

/// A toolkit's headers spell `__device__` as Clang's attribute, the built-in ones as an annotation.
template <typename Attribute>
bool isWritten(const clang::FunctionDecl& function, llvm::StringRef annotation) {
  const auto* attribute = function.getAttr<Attribute>();
  return (attribute && !attribute->isImplicit()) || isAnnotated(function, annotation);
}

} // namespace

bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* given) { return given->getAnnotation() == annotation; });
}

bool ProjectTraversal::traverseIn(const clang::FunctionDecl& entered,
                                  llvm::function_ref<bool()> traverse) {
  // A lambda or a local class with no mark runs where the function around it does.
  using Side = Enclosure::Side;
  Side side = enclosure.side;
  if (entered.hasAttr<clang::CUDAGlobalAttr>() ||
      isWritten<clang::CUDADeviceAttr>(entered, "device"))
    side = isWritten<clang::CUDAHostAttr>(entered, "host") ? Side::both : Side::device;
  const llvm::SaveAndRestore inFunction(enclosure, {&entered, side});
  return traverse();
}

bool ProjectTraversal::TraverseDecl(clang::Decl* declaration) {
  const auto traverse = [&] { return DynamicRecursiveASTVisitorBase::TraverseDecl(declaration); };
  const auto* entered = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
  return entered ? traverseIn(*entered, traverse) : traverse();
}

bool ProjectTraversal::TraverseLambdaExpr(clang::LambdaExpr* lambda) {
  if (!traverseIn(*lambda->getCallOperator(),
                  [&] { return DynamicRecursiveASTVisitorBase::TraverseLambdaExpr(lambda); }))
    return false;
  // Clang's traversal leaves out the instances of a generic lambda.
  const clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator();
  return !generic || llvm::all_of(generic->specializations(), [&](clang::FunctionDecl* instance) {
    return !instance->doesThisDeclarationHaveABody() || TraverseDecl(instance);
  });
}

} // namespace hipwright
