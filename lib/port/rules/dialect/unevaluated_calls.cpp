// nvcc lets host code name a __device__ function in decltype, sizeof and noexcept. Clang looks only
// among the functions that the host could call.
#include "port/parse/ast/project_traversal.h"
#include "port/rules/ast_rules.h"
#include "port/rules/rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "nvcc-dialect";

class Visitor : public ProjectTraversal {
public:
  using ProjectTraversal::ProjectTraversal;

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc type) override {
    const DecltypeType& given = *type.getTypePtr();
    mend(given.getUnderlyingExpr(), type.getSourceRange(), given.getUnderlyingType(), "__typeof__");
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr* size) override {
    if (size->getKind() == UETT_SizeOf && !size->isArgumentType())
      mend(size->getArgumentExpr(), size->getSourceRange(), size->getTypeOfArgument(), "sizeof");
    return true;
  }

  bool VisitCXXNoexceptExpr(CXXNoexceptExpr* test) override {
    mend(test->getOperand(), test->getSourceRange(), {}, "");
    return true;
  }

private:
  bool isForDeviceAlone(const FunctionDecl& callee) const {
    if (const Mapping* row = rowOf(unit, &callee))
      return row->kind == NameKind::deviceFunction && row->cuda.starts_with("__") &&
             row->signature.find("host ") == std::string_view::npos;
    return isAnnotated(callee, "device") && !isAnnotated(callee, "host") && !callee.isConstexpr();
  }

  void collect(const Stmt* part, std::vector<const FunctionDecl*>& callees) const {
    if (!part)
      return;
    const auto* call = dyn_cast<CallExpr>(part);
    const auto* construction = dyn_cast<CXXConstructExpr>(part);
    const FunctionDecl* callee = call           ? call->getDirectCallee()
                                 : construction ? construction->getConstructor()
                                                : nullptr;
    if (callee && isForDeviceAlone(*callee))
      callees.push_back(callee);
    for (const Stmt* child : part->children())
      collect(child, callees);
  }

  void mend(const Expr* operand, SourceRange whole, QualType type, std::string_view keyword) {
    std::vector<const FunctionDecl*> callees;
    if (function() && !runsOnDevice())
      collect(operand, callees);
    if (callees.empty())
      return;
    Proposals marks;
    if (llvm::all_of(callees, [&](const FunctionDecl* one) { return markForHost(*one, marks); }))
      return llvm::append_range(unit.facts().proposals, marks);
    const std::optional<Span> span = unit.spelled(whole);
    if (!span || type.isNull() || type->isDependentType() || type->isReferenceType() ||
        !isPlain(type) || unit.text(*span).find("/*") != std::string_view::npos)
      return reportAt(unit, rule, whole.getBegin(), Severity::error,
                      "Clang does not let host code name a __device__ function here",
                      "Name the type in an alias outside the function, and use that.");
    const std::string name = type.getCanonicalType().getAsString(unit.ast().getPrintingPolicy());
    const bool standsAlone = keyword != "sizeof" && !type->isPointerType();
    unit.propose(
        {rule, span->start(),
         wrapping(span->begin, span->end,
                  standsAlone ? name + " /* " : fmt::format("{}({}) /* ", keyword, name), " */")});
  }

  /// Whether its name is the same in the port, and can be written anywhere.
  bool isPlain(QualType type) const {
    if (type->isPointerType())
      return isPlain(type->getPointeeType());
    const TagDecl* tag = type->getAsTagDecl();
    if (!tag)
      return type->isBuiltinType();
    const Mapping* row = rowOf(unit, tag);
    return tag->getIdentifier() && !isa<ClassTemplateSpecializationDecl>(tag) &&
           (!row || row->hip == row->cuda);
  }

  /// Clang compiles a function that need not be exported only for the sides that call it.
  bool markForHost(const FunctionDecl& callee, Proposals& marks) const {
    const FunctionDecl* pattern = callee.getTemplateInstantiationPattern();
    const FunctionDecl* definition = (pattern ? *pattern : callee).getDefinition();
    if (!definition || !unit.isInProject(definition->getLocation()) ||
        (!pattern && !definition->isInlined() && definition->isExternallyVisible()))
      return false;
    for (const FunctionDecl* declaration : definition->redecls())
      for (const auto* mark : declaration->specific_attrs<AnnotateAttr>()) {
        if (mark->getAnnotation() != "device" || mark->isInherited())
          continue;
        const std::optional<Location> at =
            unit.spelled(unit.sources().getImmediateExpansionRange(mark->getLocation()).getBegin());
        if (!at)
          return false;
        const LexedFile& file = unit.file(at->file).lexed;
        const size_t token = file.tokenAt(at->offset).value_or(0);
        // A macro that holds the word marks other functions too, so the mark goes beside its use.
        const std::optional<Location> use =
            file[token].directive < 0 ? at : unit.fileLocation(mark->getLocation());
        if (!use || !declaration->getLocation().isFileID())
          return false;
        const LexedFile& user = unit.file(use->file).lexed;
        if (!user[user.tokenAt(use->offset).value_or(0) - 1].is("HIPWRIGHT_NAMED_ON_HOST"))
          marks.push_back({.rule = rule,
                           .at = *use,
                           .fix = {insertion(use->offset, "HIPWRIGHT_NAMED_ON_HOST ")},
                           .support = "dialect.h",
                           .length = 1});
      }
    return true;
  }
};

bool hasUnevaluatedOperands(ParsedUnit& unit) {
  for (const FileId file :
       std::set(unit.facts().enteredFiles.begin(), unit.facts().enteredFiles.end())) {
    const std::span<const Token> tokens = unit.file(file).lexed.tokens();
    for (size_t at = 0; at + 3 < tokens.size(); ++at)
      if (tokens[at].is("decltype") ||
          ((tokens[at].is("sizeof") || tokens[at].is("noexcept")) && !tokens[at + 3].is(")")))
        return true;
  }
  return false;
}

} // namespace

void mendUnevaluatedCalls(ParsedUnit& unit) {
  if (!hasUnevaluatedOperands(unit))
    return;
  // Most of a library of templates is classes and device code, which need no walk.
  for (const ProjectNode& node : unit.projectNodes()) {
    if (node.enclosure.side != Enclosure::Side::host || !node.enclosure.function)
      continue;
    if (node.declaration == node.enclosure.function)
      Visitor(unit).TraverseDecl(node.declaration);
    else if (node.statement && node.kind == Stmt::LambdaExprClass &&
             !node.enclosure.function->getParentFunctionOrMethod())
      Visitor(unit).TraverseStmt(node.statement);
  }
}

} // namespace hipwright
