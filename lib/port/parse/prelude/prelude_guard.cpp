#include "port/parse/prelude/prelude_guard.h"

#include "port/parse/ast/project_traversal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace hipwright {
namespace {

using namespace clang;

/// Which of the prelude's headers the unit has included, and where.
class Inclusions {
public:
  Inclusions(const Prelude& prelude, ParserFiles& files, ParsedUnit& unit)
      : prelude_(prelude), files_(files), unit_(unit), headers_(prelude.contents.headers.size()) {}

  bool isSpoiled() const { return isSpoiled_; }
  void spoilIf(bool condition) { isSpoiled_ |= condition; }
  /// The directives that brought in headers.
  std::span<const SourceLocation> directives() const { return directives_; }

  /// The system's other headers are written to work whichever standard ones came first.
  bool isUsers(SourceLocation location) const {
    return !unit_.sources().isInSystemHeader(location) || unit_.isInProject(location);
  }

  void include(FileEntryRef file, SourceLocation directive) {
    const std::optional<HeaderNumber> number = numberOf(file);
    if (number && !isIncluded(*number)) {
      directives_.push_back(directive);
      include(*number, directive);
    }
  }

  /// The unit has defined or undefined this macro.
  void alter(std::string_view macro) {
    for (const HeaderNumber number : prelude_.headersMentioning(macro))
      headers_[number].isAltered = true;
  }

  /// Whether `declared` lies in a header that is not included ahead of `use`, or with no use, yet.
  bool isForeign(SourceLocation declared, SourceLocation use = {}) {
    const SourceManager& sources = unit_.sources();
    if (declared.isInvalid() || !sources.isLoadedSourceLocation(declared))
      return false;
    const auto [known, isNew] =
        numbers_.try_emplace(sources.getFileID(sources.getExpansionLoc(declared)));
    if (const auto file = isNew ? sources.getFileEntryRefForID(known->first) : std::nullopt)
      known->second = numberOf(*file);
    if (!known->second)
      return false;
    const SourceLocation directive = headers_[*known->second].directive;
    return !isIncluded(*known->second) ||
           (use.isValid() && directive.isValid() && isBefore(use, directive));
  }

  /// Whether the prelude declares it, and only in foreign headers.
  bool isForeign(const Decl& declaration, SourceLocation use = {}) {
    if (!declaration.getCanonicalDecl()->isFromASTFile())
      return false;
    bool isDeclared = false;
    for (const Decl* one : declaration.redecls()) {
      if (!one->isFromASTFile() && !isa<TypedefNameDecl>(one))
        continue;
      if (!isForeign(one->getLocation(), use))
        return false;
      isDeclared = true;
    }
    return isDeclared;
  }

  bool isBefore(SourceLocation first, SourceLocation second) const {
    const SourceManager& sources = unit_.sources();
    return first.isValid() && second.isValid() &&
           sources.isBeforeInTranslationUnit(sources.getExpansionLoc(first),
                                             sources.getExpansionLoc(second));
  }

private:
  struct Header {
    SourceLocation directive;
    bool isAltered = false;
  };

  std::optional<HeaderNumber> numberOf(FileEntryRef file) const {
    const auto found = prelude_.headersByPath.find(files_.look(file.getName()).realPath);
    return found == prelude_.headersByPath.end() ? std::nullopt : std::optional(found->second);
  }

  bool isIncluded(HeaderNumber number) const {
    return prelude_.contents.headers[number].isImplicit || headers_[number].directive.isValid();
  }

  void include(HeaderNumber number, SourceLocation directive) {
    if (isIncluded(number))
      return;
    headers_[number].directive = directive;
    spoilIf(headers_[number].isAltered);
    for (const HeaderNumber next : prelude_.contents.headers[number].includes)
      include(next, directive);
  }

  const Prelude& prelude_;
  ParserFiles& files_;
  ParsedUnit& unit_;
  std::vector<Header> headers_;
  std::vector<SourceLocation> directives_;
  llvm::DenseMap<FileID, std::optional<HeaderNumber>> numbers_;
  bool isSpoiled_ = false;
};

class MacroChecker : public PPCallbacks {
public:
  MacroChecker(const Preprocessor& preprocessor, Inclusions& inclusions)
      : preprocessor_(preprocessor), inclusions_(inclusions) {}

  void InclusionDirective(SourceLocation hash, const clang::Token& /*directive*/,
                          StringRef /*name*/, bool /*isAngled*/, CharSourceRange /*range*/,
                          OptionalFileEntryRef file, StringRef /*folder*/, StringRef /*relative*/,
                          const Module* /*module*/, bool /*isImported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    if (file)
      inclusions_.include(*file, hash);
  }

  void MacroDefined(const clang::Token& name, const MacroDirective* /*macro*/) override {
    alter(name);
  }
  void MacroUndefined(const clang::Token& name, const MacroDefinition& macro,
                      const MacroDirective* /*undefinition*/) override {
    use(name, macro);
    if (macro)
      alter(name);
  }
  void MacroExpands(const clang::Token& name, const MacroDefinition& macro, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    use(name, macro);
  }
  void Defined(const clang::Token& name, const MacroDefinition& macro,
               SourceRange /*range*/) override {
    use(name, macro);
  }
  void Ifdef(SourceLocation /*at*/, const clang::Token& name,
             const MacroDefinition& macro) override {
    use(name, macro);
  }
  void Ifndef(SourceLocation /*at*/, const clang::Token& name,
              const MacroDefinition& macro) override {
    use(name, macro);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(SourceLocation /*at*/, const clang::Token& name,
               const MacroDefinition& macro) override {
    use(name, macro);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(SourceLocation /*at*/, const clang::Token& name,
                const MacroDefinition& macro) override {
    use(name, macro);
  }

private:
  void alter(const clang::Token& name) {
    if (inclusions_.isUsers(name.getLocation()))
      inclusions_.alter(name.getIdentifierInfo()->getName());
  }

  void use(const clang::Token& name, const MacroDefinition& macro) {
    const MacroInfo* definition = macro.getMacroInfo();
    if (!definition || !inclusions_.isForeign(definition->getDefinitionLoc()) ||
        !inclusions_.isUsers(name.getLocation()))
      return;
    // Several headers define SEEK_SET, all alike.
    for (const MacroDirective* earlier =
             preprocessor_.getLocalMacroDirectiveHistory(name.getIdentifierInfo());
         earlier; earlier = earlier->getPrevious())
      if (isa<DefMacroDirective>(earlier) && !inclusions_.isForeign(earlier->getLocation()))
        return;
    inclusions_.spoilIf(true);
  }

  const Preprocessor& preprocessor_;
  Inclusions& inclusions_;
};

class NameChecker : public ProjectTraversal {
public:
  NameChecker(ParsedUnit& parsed, Inclusions& inclusions)
      : ProjectTraversal(parsed), inclusions_(inclusions) {}

  /// A function that repeats a foreign one takes on its attributes. A typedef takes nothing.
  bool VisitNamedDecl(NamedDecl* declaration) override {
    return isa<NamespaceDecl, TypedefNameDecl>(declaration) ||
           check(declaration, declaration->getLocation());
  }

  bool VisitUsingDecl(UsingDecl* declaration) override {
    const auto isForeign = [&](const UsingShadowDecl* shadow) {
      return inclusions_.isForeign(*shadow->getTargetDecl());
    };
    return pass(declaration->shadow_size() > 0 && llvm::all_of(declaration->shadows(), isForeign));
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    return check(reference->getFoundDecl(), reference->getLocation());
  }

  bool VisitMemberExpr(MemberExpr* member) override { return check(member->getMemberDecl(), {}); }

  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    return check(construction->getConstructor(), {});
  }

  /// Foreign candidates do no harm beside others that are not CUDA's, unless one of them wins.
  bool VisitOverloadExpr(OverloadExpr* reference) override {
    bool hasForeign = false;
    for (const NamedDecl* candidate : reference->decls()) {
      if (inclusions_.isForeign(*candidate, reference->getNameLoc()))
        hasForeign = true;
      else if (!unit.belongsToCuda(*candidate->getUnderlyingDecl()) ||
               !reference->getName().isIdentifier())
        return true;
    }
    return pass(hasForeign);
  }

  bool VisitTypeLoc(TypeLoc type) override {
    if (const auto alias = type.getAs<TypedefTypeLoc>())
      return check(alias.getDecl(), alias.getNameLoc());
    if (const auto tag = type.getAs<TagTypeLoc>())
      return check(tag.getDecl(), tag.getNameLoc());
    if (const auto used = type.getAs<UsingTypeLoc>())
      return check(used.getDecl(), used.getNameLoc());
    if (const auto instance = type.getAs<TemplateSpecializationTypeLoc>())
      return check(instance.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                   instance.getTemplateNameLoc());
    return true;
  }

private:
  bool check(const NamedDecl* declaration, SourceLocation use) {
    // An instantiation may use a member whose header follows the template.
    return !declaration ||
           pass(inclusions_.isForeign(*declaration,
                                      declaration->isCXXClassMember() ? SourceLocation() : use));
  }

  bool pass(bool isChanged) {
    inclusions_.spoilIf(isChanged);
    return !isChanged;
  }

  Inclusions& inclusions_;
};

} // namespace

class PreludeGuard::State {
public:
  State(const Prelude& prelude, ParserFiles& files, ParsedUnit& unit)
      : inclusions(prelude, files, unit), unit_(unit) {}

  void checkAst() {
    const std::span<Decl* const> outermost = unit_.projectDeclarations();
    for (const SourceLocation directive : inclusions.directives())
      inclusions.spoilIf(liesInside(directive, outermost));
    // What the unit went on to include or to use may bear on the errors that were checked early.
    errorsChecked_ = 0;
    linesChecked_.clear();
    checkNewErrors();
    if (!inclusions.isSpoiled())
      NameChecker(unit_, inclusions).visitProject();
  }

  void checkNewErrors() {
    usesStd_.reset();
    while (errorsChecked_ < errors.size() && !inclusions.isSpoiled()) {
      const SourceLocation error = errors[errorsChecked_++];
      inclusions.spoilIf(inclusions.isForeign(error) || isInPreludeSource(error) ||
                         hasForeignName(error) ||
                         hasForeignName(unit_.sources().getExpansionLoc(error)));
    }
  }

  Inclusions inclusions;
  std::vector<SourceLocation> errors;

private:
  /// A header that is included in a namespace or a function declares its names there.
  bool liesInside(SourceLocation directive, std::span<Decl* const> declarations) const {
    const auto after = std::ranges::partition_point(declarations, [&](const Decl* declaration) {
      return !inclusions.isBefore(directive, declaration->getBeginLoc());
    });
    if (after == declarations.begin() || !inclusions.isBefore(directive, after[-1]->getEndLoc()))
      return false;
    const auto* linkage = dyn_cast<LinkageSpecDecl>(after[-1]);
    return !linkage ||
           liesInside(directive, std::vector<Decl*>(linkage->decls_begin(), linkage->decls_end()));
  }

  /// That is where a note points if the unit clashes with one of the prelude's instances.
  bool isInPreludeSource(SourceLocation error) const {
    const SourceManager& sources = unit_.sources();
    return error.isValid() &&
           sources.getFilename(sources.getExpansionLoc(error)).ends_with(preludeSource(true).first);
  }

  /// What an error dropped is not in the AST, so each word of its line is looked up.
  bool hasForeignName(SourceLocation error) {
    const std::optional<Location> at = error.isValid() ? unit_.spelled(error) : std::nullopt;
    if (!at)
      return false;
    const LexedFile& file = unit_.file(at->file).lexed;
    const unsigned start = file.source().lineStart(at->offset);
    if (!linesChecked_.insert({at->file, start}).second)
      return false;
    const unsigned end = file.source().nextLineStart(at->offset);
    const auto tokens = file.tokens();
    for (size_t token = std::ranges::lower_bound(tokens, start, {}, &hipwright::Token::offset) -
                        tokens.begin();
         token < tokens.size() && tokens[token].offset < end; ++token)
      if (tokens[token].isIdentifier() && !isInCudaNamespace(file, token) &&
          isForeignName(tokens[token].text, file[token - 1].is("::") || usesStd(), error))
        return true;
    return false;
  }

  /// `thrust::random::minstd_rand` is looked for in neither the global namespace nor std.
  bool isInCudaNamespace(const LexedFile& file, size_t token) const {
    size_t outermost = token;
    while (file[outermost - 1].is("::") && file[outermost - 2].isIdentifier())
      outermost -= 2;
    ASTContext& ast = unit_.ast();
    const DeclContext* scope = ast.getTranslationUnitDecl();
    // A project may wrap Thrust in a namespace of its own.
    for (size_t part = outermost; part < token; part += 2) {
      const auto* space =
          scope->lookup(&ast.Idents.get(file[part].text)).find_first<NamespaceDecl>();
      if (!space || unit_.belongsToCuda(*space))
        return space != nullptr;
      scope = space;
    }
    return false;
  }

  bool isForeignName(std::string_view word, bool mayBeInStd, SourceLocation use) {
    ASTContext& ast = unit_.ast();
    const auto isForeignIn = [&](const DeclContext* scope) {
      bool hasForeign = false;
      for (const NamedDecl* found : scope->lookup(&ast.Idents.get(word))) {
        if (found->isFromASTFile() && !inclusions.isForeign(*found, use))
          return false;
        hasForeign |= inclusions.isForeign(*found, use);
      }
      return hasForeign;
    };
    const DeclContext* global = ast.getTranslationUnitDecl();
    const auto* space = global->lookup(&ast.Idents.get("std")).find_first<NamespaceDecl>();
    return isForeignIn(global) || (mayBeInStd && space && isForeignIn(space));
  }

  bool usesStd() {
    const auto usesIt = [&](FileId file) {
      return llvm::any_of(unit_.file(file).lexed.namespaceUses(),
                          [](const NamespaceUse& use) { return use.target == "std"; });
    };
    if (!usesStd_)
      usesStd_ = llvm::any_of(unit_.facts().enteredFiles, usesIt);
    return *usesStd_;
  }

  ParsedUnit& unit_;
  size_t errorsChecked_ = 0;
  std::set<Location> linesChecked_;
  std::optional<bool> usesStd_;
};

PreludeGuard::PreludeGuard(const Prelude& prelude, ParserFiles& files, ParsedUnit& unit)
    : state_(std::make_unique<State>(prelude, files, unit)) {}

PreludeGuard::~PreludeGuard() = default;

void PreludeGuard::watch(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<MacroChecker>(preprocessor, state_->inclusions));
}

void PreludeGuard::noteError(clang::SourceLocation at) {
  state_->errors.push_back(at);
}

bool PreludeGuard::mayStand() {
  state_->checkNewErrors();
  return !state_->inclusions.isSpoiled();
}

bool PreludeGuard::parseStands() {
  if (!state_->inclusions.isSpoiled())
    state_->checkAst();
  return !state_->inclusions.isSpoiled();
}

} // namespace hipwright
