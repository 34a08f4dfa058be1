#include "port/parse/ast/project_traversal.h"
#include "port/parse/parser_state.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

namespace hipwright {
namespace {

using namespace clang;

/// The table names a member by its typedef when the struct itself has no name.
std::string tableName(const NamedDecl& declaration) {
  std::string name = declaration.getName().str();
  for (const DeclContext* scope = declaration.getDeclContext(); scope; scope = scope->getParent()) {
    const NamedDecl* outer = dyn_cast<NamedDecl>(scope);
    if (const auto* tag = dyn_cast<TagDecl>(scope); tag && tag->getTypedefNameForAnonDecl())
      outer = tag->getTypedefNameForAnonDecl();
    if (outer && outer->getIdentifier() && !scope->isTransparentContext() &&
        !scope->isInlineNamespace())
      name.insert(0, outer->getName().str() + "::");
  }
  return name;
}

bool isGlobal(const NamedDecl& declaration) {
  return declaration.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         !isa<ParmVarDecl>(declaration) && !declaration.isTemplateParameter();
}

class NameCollector : public NodeLister {
public:
  using NodeLister::NodeLister;

  bool VisitNamedDecl(NamedDecl* declaration) override {
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration) || isa<UsingDecl>(declaration))
      return true;
    if (record(declaration->getLocation(), declaration) && !isCudas(*declaration))
      declare(*declaration);
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    noteCall(call->getCallee(), {call->getArgs(), call->getNumArgs()});
    return true;
  }

  /// What is left of a call that fits none of the declared overloads.
  bool VisitRecoveryExpr(RecoveryExpr* broken) override {
    const ArrayRef<Expr*> parts = broken->subExpressions();
    if (!parts.empty() && parts.front()->getEndLoc() != broken->getEndLoc())
      noteCall(parts.front(), parts.drop_front());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    record(reference->getLocation(), reference->getDecl(), reference);
    return true;
  }

  bool VisitOverloadExpr(OverloadExpr* reference) override {
    // A set that mixes CUDA's functions with the user's is settled by each instantiation.
    const auto belongs = [&](const NamedDecl* one) { return isCudas(*one->getUnderlyingDecl()); };
    const size_t cudas = llvm::count_if(reference->decls(), belongs);
    if (reference->getNumDecls() > 0 && (cudas == 0 || cudas == reference->getNumDecls()))
      record(reference->getNameLoc(), reference->decls_begin()->getUnderlyingDecl(), reference);
    return true;
  }

  bool VisitMemberExpr(MemberExpr* member) override {
    record(member->getMemberLoc(), member->getMemberDecl());
    return true;
  }

  bool VisitDesignatedInitExpr(DesignatedInitExpr* initializer) override {
    for (const auto& designator : initializer->designators())
      if (designator.isFieldDesignator())
        record(designator.getFieldLoc(), designator.getFieldDecl());
    return true;
  }

  bool TraverseConstructorInitializer(CXXCtorInitializer* initializer) override {
    if (initializer->isWritten())
      record(initializer->getMemberLocation(), initializer->getAnyMember());
    return NodeLister::TraverseConstructorInitializer(initializer);
  }

  bool VisitTypeLoc(TypeLoc type) override {
    if (const auto alias = type.getAs<TypedefTypeLoc>())
      record(alias.getNameLoc(), alias.getDecl());
    else if (const auto tag = type.getAs<TagTypeLoc>())
      record(tag.getNameLoc(), tag.getDecl());
    else if (const auto used = type.getAs<UsingTypeLoc>())
      record(used.getNameLoc(), used.getDecl()->getTargetDecl());
    else if (const auto parameter = type.getAs<TemplateTypeParmTypeLoc>())
      record(parameter.getNameLoc(), parameter.getDecl());
    else if (const auto instance = type.getAs<TemplateSpecializationTypeLoc>())
      record(instance.getTemplateNameLoc(),
             instance.getTypePtr()->getTemplateName().getAsTemplateDecl());
    return true;
  }

  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) override {
    if (const NamespaceAndPrefixLoc space = qualifier.getAsNamespaceAndPrefix())
      record(qualifier.getLocalBeginLoc(), space.Namespace);
    return NodeLister::TraverseNestedNameSpecifierLoc(qualifier);
  }

  bool VisitUsingDirectiveDecl(UsingDirectiveDecl* directive) override {
    record(directive->getIdentLocation(), directive->getNominatedNamespaceAsWritten());
    return true;
  }

private:
  /// A namespace that the user opened first is CUDA's all the same if the toolkit opens it too.
  bool isCudas(const NamedDecl& declaration) const {
    if (const auto* space = dyn_cast<NamespaceDecl>(&declaration))
      return llvm::any_of(space->redecls(), [&](const NamespaceDecl* opening) {
        return unit.belongsToCuda(opening->getLocation());
      });
    return unit.belongsToCuda(declaration);
  }

  bool fitsHip(const NamedDecl& callee) const {
    return isAnnotated(callee, "fits HIP") ||
           (isAnnotated(callee, "fits HIP on the device") && !runsOnHost());
  }

  bool record(SourceLocation token, const NamedDecl* declaration, const Expr* callee = nullptr) {
    if (!declaration || !declaration->getIdentifier() ||
        !unit.isSpelledLikeCuda(declaration->getName()))
      return false;
    const std::optional<Location> at = unit.spelled(token);
    // Instantiation puts made-up nodes at the place of a template parameter's name.
    const LexedFile* file = at ? &unit.file(at->file).lexed : nullptr;
    const std::optional<size_t> index = at ? file->tokenAt(at->offset) : std::nullopt;
    if (!index || !(*file)[*index].is(declaration->getName()))
      return false;
    // C declares a function implicitly where it is called undeclared.
    if (declaration->isImplicit() && isa<FunctionDecl>(declaration))
      return false;
    NameUse use{*at, isGlobal(*declaration) ? Owner::userGlobal : Owner::userScoped};
    if (isCudas(*declaration))
      use = {*at, Owner::cuda, tableName(*declaration)};
    if (const auto call = calls_.find(callee); call != calls_.end())
      use.call =
          CallFacts{call->second,
                    isa<DeclRefExpr>(callee) ? std::optional(fitsHip(*declaration)) : std::nullopt};
    unit.facts().names.push_back(std::move(use));
    return true;
  }

  void declare(const NamedDecl& declaration) {
    UserDeclaration declared{*unit.spelled(declaration.getLocation()), declaration.getName().str()};
    if (!isGlobal(declaration)) {
      const auto* scope = cast<Decl>(declaration.getDeclContext()->getRedeclContext());
      const auto end = unit.spelled(unit.sources().getExpansionLoc(scope->getEndLoc()));
      declared.scopeEnd = end && end->file == declared.at.file ? end->offset : declared.at.offset;
    }
    unit.facts().declarations.push_back(std::move(declared));
  }

  void noteCall(const Expr* callee, ArrayRef<const Expr*> arguments) {
    callee = callee->IgnoreParenImpCasts();
    const auto* reference = dyn_cast<DeclRefExpr>(callee);
    const auto* overloads = dyn_cast<OverloadExpr>(callee);
    if (!reference && !overloads)
      return;
    const DeclarationName name =
        reference ? reference->getDecl()->getDeclName() : overloads->getName();
    if (!name.isIdentifier() || !unit.isSpelledLikeCuda(name.getAsIdentifierInfo()->getName()))
      return;
    std::vector<std::string> types;
    for (const Expr* argument : arguments) {
      if (isa<PackExpansionExpr>(argument))
        return;
      if (!argument->isDefaultArgument())
        types.push_back(typeAsWritten(*argument));
    }
    calls_[callee] = std::move(types);
  }

  std::string typeAsWritten(const Expr& argument) const {
    const QualType type = argument.IgnoreUnlessSpelledInSource()->getType();
    if (type.isNull() || type->isDependentType())
      return "";
    // An array's `const` is its elements', and must outlast the removal of qualifiers.
    const QualType passed = type->isArrayType() ? unit.ast().getArrayDecayedType(type) : type;
    return passed.getCanonicalType().getUnqualifiedType().getAsString(
        unit.ast().getPrintingPolicy());
  }

  /// The types of each call's arguments, by its callee.
  std::map<const Expr*, std::vector<std::string>> calls_;
};

bool saysUndeclared(const Complaint& complaint) {
  return complaint.id == diag::err_undeclared_var_use ||
         complaint.id == diag::err_unknown_typename ||
         complaint.id == diag::ext_implicit_function_decl_c99;
}

} // namespace

void collectNamesAndNodes(ParsedUnit& unit) {
  NameCollector collector(unit);
  collector.visitProject();
  unit.setProjectNodes(std::move(collector.nodes));
  for (const Complaint& complaint : unit.complaints())
    if (const auto at = saysUndeclared(complaint) ? unit.spelled(complaint.at) : std::nullopt)
      unit.facts().names.push_back({*at, Owner::undeclared});
}

} // namespace hipwright
