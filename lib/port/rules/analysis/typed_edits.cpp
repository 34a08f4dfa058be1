#include "port/rules/analysis/typed_edits.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace hipwright {
namespace {

using namespace clang;

bool isInstance(const DeclContext* scope) {
  for (; scope; scope = scope->getParent())
    if (const auto* function = dyn_cast<FunctionDecl>(scope);
        function && function->isTemplateInstantiation())
      return true;
  return false;
}

/// A template as written is no use of its text.
bool isCompiled(const Expr& value, const FunctionDecl* function) {
  return function ? !function->isDependentContext() : !value.isInstantiationDependent();
}

std::optional<Location> macroAround(const ParsedUnit& unit, std::optional<Location> at) {
  if (!at)
    return std::nullopt;
  const LexedFile& file = unit.file(at->file).lexed;
  const std::optional<size_t> token = file.tokenAt(at->offset);
  const Directive* definition = token ? file.directiveOf(*token) : nullptr;
  if (!definition)
    return std::nullopt;
  return Location{at->file, file[definition->tokens.begin].offset};
}

/// Each includer may give a header's names other types.
bool isInHeader(const ParsedUnit& unit, SourceLocation token) {
  return token.isValid() && !unit.sources().isWrittenInMainFile(token);
}

std::optional<Location> bodyOf(const ParsedUnit& unit, const FunctionDecl* function) {
  const Stmt* body = function && !function->isDependentContext() ? function->getBody() : nullptr;
  return body ? unit.spelled(body->getBeginLoc()) : std::nullopt;
}

class TextLister : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitExpr(Expr* value) override {
    // A host compiler's unit has no say in device code, but for the instances that it makes.
    if (function() != std::exchange(latest_, function()) && (unit.isCuda() || isInstance(latest_)))
      add(bodyOf(unit, function()));
    if (const SourceLocation token = value->getExprLoc();
        token.isMacroID() && isCompiled(*value, function()))
      addMacrosBehind(token);
    return true;
  }

  std::set<Location> texts;

private:
  void add(std::optional<Location> text) {
    if (text)
      texts.insert(*text);
  }

  void addMacrosBehind(SourceLocation token) {
    const SourceManager& sources = unit.sources();
    while (token.isMacroID() && expansions_.insert(sources.getFileID(token)).second) {
      if (sources.isMacroArgExpansion(token))
        addMacrosBehind(sources.getImmediateSpellingLoc(token));
      else
        add(macroAround(unit, unit.spelled(token)));
      token = sources.getImmediateExpansionRange(token).getBegin();
    }
  }

  const FunctionDecl* latest_ = nullptr;
  llvm::DenseSet<FileID> expansions_;
};

} // namespace

bool TypedEditor::isShared(SourceLocation token) const {
  return token.isMacroID() || isInstance(function());
}

bool TypedEditor::mayBeShared(SourceLocation token) const {
  return isShared(token) || isInHeader(unit, token);
}

void TypedEditor::proposeForTypes(SourceRange subject, Proposal proposal, QualType unharmed) {
  const std::optional<Span> span = unit.spelled(subject);
  if (span && !proposal.fix.empty() && mayBeShared(subject.getBegin())) {
    Site& site = sites_[{span->start(), span->end}];
    site.objection = objectionTo(proposal);
    site.unharmed = unharmed;
    site.askers.insert({function(), subject.getBegin()});
    proposal.sharedText = macroAround(unit, span->start());
    if (!proposal.sharedText)
      proposal.sharedText = bodyOf(unit, function());
  }
  unit.propose(std::move(proposal));
}

void TypedEditor::objectFor(const Expr& value, SourceRange tokens) {
  // The start is far cheaper to find than the end, and rules out nearly all.
  if (const auto start =
          tokens.getBegin().isFileID() ? unit.spelled(tokens.getBegin()) : std::nullopt)
    if (const auto next = sites_.lower_bound({*start, 0});
        next == sites_.end() || next->first.first != *start)
      return;
  const std::optional<Span> span = unit.spelled(tokens);
  const auto found = span ? sites_.find({span->start(), span->end}) : sites_.end();
  if (found == sites_.end() || found->second.askers.contains({function(), tokens.getBegin()}))
    return;
  const QualType unharmed = found->second.unharmed;
  const QualType type = value.IgnoreUnlessSpelledInSource()->getType();
  if (unharmed.isNull() || type.isNull())
    return unit.propose(found->second.objection);
  const ASTContext& ast = unit.ast();
  // size_t is unsigned long, and CUdeviceptr unsigned long long.
  const bool isLikeInteger = type->isUnsignedIntegerType() && unharmed->isUnsignedIntegerType() &&
                             ast.getIntWidth(type) == ast.getIntWidth(unharmed);
  if (!isLikeInteger && !ast.hasSameUnqualifiedType(type, unharmed))
    unit.propose(found->second.objection);
}

void TypedEditor::editProject() {
  visitProject();
  if (sites_.empty())
    return;
  for (const ProjectNode& node : unit.projectNodes()) {
    enclosure = node.enclosure;
    const auto* value = dyn_cast_or_null<Expr>(node.statement);
    if (!value || !isCompiled(*value, function()) || !mayBeShared(value->getBeginLoc()))
      continue;
    objectFor(*value, value->getSourceRange());
    // Braces that are a vector's in one use may be a constructor's in the next.
    if (const auto* construction = dyn_cast<CXXConstructExpr>(value))
      objectFor(*value, construction->getParenOrBraceRange());
  }
}

/// Lists the macros and functions that the unit compiles, so that it can object to the edits that
/// other units want there.
void listSharedTexts(ParsedUnit& unit) {
  TextLister lister(unit);
  lister.visitProject();
  llvm::append_range(unit.facts().sharedTexts, lister.texts);
}

} // namespace hipwright
