// HIP's headers take names that CUDA's leave to the program, some through the standard headers that
// they include. The program's declarations of HIP's own names are listed for include_shields.cpp.
// The standard headers come with HIP's compiler, ahead of any shield: their macro is undefined,
// their global makes the program's change its name, and a member of std makes it qualified.
#include "port/parse/ast/project_traversal.h"
#include "port/rules/ast_rules.h"
#include "toolkit/names/hip_names.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSet.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "std-name";

class DeclarationLister : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitUsingDirectiveDecl(UsingDirectiveDecl* directive) override {
    if (const NamespaceDecl* space = directive->getNominatedNamespace()) {
      usesStd |= space->isStdNamespace();
      opened.insert(space->getPrimaryContext());
    }
    return true;
  }

  bool VisitUsingDecl(UsingDecl* declaration) override {
    if (declaration->getIdentifier() && declaration->getDeclContext()->isFileContext())
      imported.push_back(declaration);
    return true;
  }

  bool VisitNamedDecl(NamedDecl* declared) override {
    if (!declared->getIdentifier() || isa<UsingDecl, UsingShadowDecl>(declared))
      return true;
    const auto [isMacro, isNew] = systemMacros_.try_emplace(declared->getIdentifier());
    if (isNew)
      isMacro->second = findHipName(declared->getName(), Claim::systemMacro).has_value();
    const bool isOutermost = !declared->isTemplateParameter() && !isa<ParmVarDecl>(declared) &&
                             declared->getDeclContext()->getRedeclContext()->isFileContext();
    if ((!isMacro->second && !isOutermost) ||
        !unit.isInProject(declared->getCanonicalDecl()->getLocation()))
      return true;
    if (isMacro->second)
      undefineAhead(*declared);
    if (isOutermost)
      outermost.push_back(declared);
    return true;
  }

  void listGlobals() {
    for (const NamedDecl* declared : outermost)
      if (isSeenGlobally(*declared) && clashes(*declared, Claim::global))
        if (const std::optional<Location> at = unit.fileLocation(declared->getLocation()))
          unit.facts().declarations.push_back({*at, declared->getName().str()});
  }

  /// One that a header exports keeps its name, since a file that is not parsed may use it.
  bool needsNewName(const NamedDecl& declared) const {
    const auto* variable = dyn_cast<VarDecl>(declared.getCanonicalDecl());
    return declared.getIdentifier() &&
           declared.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           clashes(declared, Claim::systemGlobal) && !declared.isTemplateParameter() &&
           !isa<ParmVarDecl>(declared) &&
           unit.isInProject(declared.getCanonicalDecl()->getLocation()) &&
           (variable ? !variable->hasExternalStorage() : !declared.getAsFunction());
  }

  bool isSeenGlobally(const NamedDecl& declared) const {
    const DeclContext* scope = declared.getDeclContext()->getRedeclContext();
    const auto* space = dyn_cast<NamespaceDecl>(scope);
    return !space || space->isAnonymousNamespace() || opened.contains(space->getPrimaryContext());
  }

  bool usesStd = false;
  std::set<const DeclContext*> opened;
  std::vector<const NamedDecl*> outermost, imported;

private:
  bool clashes(const NamedDecl& declared, Claim claim) const {
    const std::optional<HipName> taken = findHipName(declared.getName(), claim);
    if (!taken)
      return false;
    if (const auto* alias = dyn_cast<TypedefNameDecl>(&declared))
      return alias->getUnderlyingType().getCanonicalType().getAsString(
                 unit.ast().getPrintingPolicy()) != taken->detail;
    return true;
  }

  void undefineAhead(const NamedDecl& declared) {
    const std::optional<Location> at = unit.fileLocation(declared.getLocation());
    if (!at || !declared.getLocation().isFileID())
      return;
    const SourceText& text = unit.file(at->file).lexed.source();
    const std::string line = "#undef " + declared.getName().str() + std::string(text.newline());
    if (text.slice(0, at->offset).find(line) == std::string_view::npos)
      unit.propose({.rule = rule,
                    .at = *at,
                    .fix = {lineInsertion(text.lineStart(at->offset), line, 5)},
                    .length = 2});
  }

  llvm::DenseMap<const IdentifierInfo*, bool> systemMacros_;
};

class Qualifier : public ProjectTraversal {
public:
  Qualifier(ParsedUnit& parsed, const DeclarationLister& lister, llvm::StringSet<> names)
      : ProjectTraversal(parsed), lister_(lister), names_(std::move(names)) {}

  /// A function that fits exactly beats the library's templates.
  bool VisitCallExpr(CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee && callee->getIdentifier() && names_.contains(callee->getName()) &&
        isStandardFunction(callee->getName()) && !callee->getPrimaryTemplate() &&
        llvm::all_of(call->arguments(), [&](const Expr* argument) {
          return unit.ast().hasSameUnqualifiedType(argument->getType(),
                                                   typeAsPassed(unit, *argument));
        }))
      safeCallees_.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitNamedDecl(NamedDecl* declared) override {
    const auto* member = dyn_cast<CXXConstructorDecl>(declared);
    const NamedDecl* named = member ? member->getParent() : declared;
    if (named->getIdentifier() && names_.contains(named->getName()) && lister_.needsNewName(*named))
      qualify(declared->getLocation(), named);
    return true;
  }

  bool VisitUsingDecl(UsingDecl* declaration) override {
    for (const UsingShadowDecl* imported : declaration->shadows())
      if (lister_.needsNewName(*imported->getTargetDecl()))
        qualify(declaration->getLocation(), imported);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    if (!safeCallees_.contains(reference))
      qualify(reference->getLocation(), reference->getFoundDecl());
    return true;
  }

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr* lookup) override {
    // A call of a function is judged by its instances.
    if (!lookup->getQualifier() && lookup->getNumDecls() > 0 && lookup->getName().isIdentifier() &&
        !isStandardFunction(lookup->getName().getAsIdentifierInfo()->getName()))
      qualify(lookup->getNameLoc(), *lookup->decls_begin());
    return true;
  }

  bool VisitTypeLoc(TypeLoc type) override {
    if (const auto alias = type.getAs<TypedefTypeLoc>())
      qualify(alias.getNameLoc(), alias.getDecl());
    else if (const auto imported = type.getAs<UsingTypeLoc>())
      qualify(imported.getNameLoc(), imported.getDecl());
    else if (const auto tag = type.getAs<TagTypeLoc>(); tag && !tag.getTypePtr()->isTagOwned())
      qualify(tag.getNameLoc(), tag.getDecl());
    else if (const auto instance = type.getAs<TemplateSpecializationTypeLoc>())
      qualify(instance.getTemplateNameLoc(), foundBy(instance.getTypePtr()->getTemplateName()));
    return true;
  }

private:
  static const NamedDecl* foundBy(TemplateName name) {
    const NamedDecl* imported = name.getAsUsingShadowDecl();
    return imported ? imported : name.getAsTemplateDecl();
  }

  static bool isStandardFunction(StringRef name) {
    const std::optional<HipName> taken = findHipName(name, Claim::standard);
    return taken && taken->detail == "function";
  }

  bool isInside(SourceLocation token, const Decl& declaration) const {
    const SourceManager& sources = unit.sources();
    const SourceRange range = sources.getExpansionRange(declaration.getSourceRange()).getAsRange();
    return range.isValid() &&
           sources.isPointWithin(sources.getExpansionLoc(token), range.getBegin(), range.getEnd());
  }

  /// Empty if the name finds the declaration, which may be a `using`, before it meets those of std.
  std::string qualifierFor(SourceLocation token, const NamedDecl& named) const {
    const DeclContext* scope = named.getDeclContext()->getRedeclContext();
    if (!scope->isFileContext() || named.isTemplateParameter() || isa<ParmVarDecl>(named) ||
        !unit.isInProject(named.getUnderlyingDecl()->getLocation()) ||
        !lister_.isSeenGlobally(named) ||
        (isa<TagDecl, ClassTemplateDecl>(named) && isInside(token, named)))
      return "";
    const auto* space = dyn_cast<NamespaceDecl>(scope);
    if (!space)
      return "::";
    if (llvm::any_of(space->redecls(), [&](const Decl* part) { return isInside(token, *part); }))
      return "";
    if (space->isAnonymousNamespace())
      return isa<UsingShadowDecl>(named) ? qualifierFor(token, *named.getUnderlyingDecl()) : "";
    std::string qualifier;
    for (; space; space = dyn_cast<NamespaceDecl>(space->getParent()->getRedeclContext()))
      if (!space->isAnonymousNamespace())
        qualifier.insert(0, nameAsWritten(*space) + "::");
    return qualifier;
  }

  /// A macro that stands for the name alone may give another name in another configuration.
  std::string nameAsWritten(const NamespaceDecl& space) const {
    const SourceManager& sources = unit.sources();
    const CharSourceRange name = sources.getExpansionRange(space.getLocation());
    const bool isAlone = name.getBegin() == name.getEnd() &&
                         name.getBegin() != sources.getExpansionLoc(space.getBeginLoc());
    return isAlone ? Lexer::getSourceText(name, sources, unit.ast().getLangOpts()).str()
                   : space.getName().str();
  }

  void qualify(SourceLocation token, const NamedDecl* named) {
    if (!named || !named->getIdentifier() || !names_.contains(named->getName()))
      return;
    const std::optional<Location> at = unit.spelled(token);
    const LexedFile* file = at ? &unit.file(at->file).lexed : nullptr;
    const std::optional<size_t> index = at ? file->tokenAt(at->offset) : std::nullopt;
    if (!index || !(*file)[*index].is(named->getName()))
      return;
    if (lister_.needsNewName(*named->getUnderlyingDecl()))
      return unit.propose(
          {.rule = rule, .at = *at, .fix = {insertion((*file)[*index].end, "_")}, .length = 1});
    const Token& before = file->neighbour(*index, -1);
    if (!lister_.usesStd || !findHipName(named->getName(), Claim::standard) || before.is("::") ||
        before.is("~") || before.is("struct") || before.is("class") || before.is("enum") ||
        isDeclaredAt(*at))
      return;
    const std::string qualifier = qualifierFor(token, *named);
    Proposal proposal{.rule = rule, .at = *at, .length = 1};
    // `Result array::get()` would become one long name.
    const bool followsType = file->neighbour(*index, 1).is("::") && !function() &&
                             (before.isIdentifier() || before.is(">")) && !before.is("void");
    if (!qualifier.empty() && !followsType)
      proposal.fix = {insertion(
          at->offset, (before.is(":") && before.end == at->offset ? " " : "") + qualifier)};
    if (!proposal.fix.empty() || token.isMacroID())
      unit.propose(std::move(proposal));
  }

  /// A macro's argument may both declare the name and use it.
  bool isDeclaredAt(Location at) {
    if (declared_.empty())
      for (const NamedDecl* declaration : lister_.outermost)
        if (const auto place = unit.spelled(declaration->getLocation()))
          declared_.insert(*place);
    return declared_.contains(at);
  }

  const DeclarationLister& lister_;
  llvm::StringSet<> names_;
  std::set<const Expr*> safeCallees_;
  std::set<Location> declared_;
};

} // namespace

void resolveNameClashes(ParsedUnit& unit) {
  DeclarationLister lister(unit);
  lister.visitProject();
  lister.listGlobals();
  llvm::StringSet<> names;
  for (const NamedDecl* declared : lister.outermost)
    if (lister.needsNewName(*declared) || (lister.usesStd && lister.isSeenGlobally(*declared) &&
                                           findHipName(declared->getName(), Claim::standard)))
      names.insert(declared->getName());
  for (const NamedDecl* imported : lister.imported)
    if (lister.usesStd && lister.isSeenGlobally(*imported) &&
        findHipName(imported->getName(), Claim::standard))
      names.insert(imported->getName());
  if (!names.empty())
    Qualifier(unit, lister, std::move(names)).visitProject();
}

} // namespace hipwright
