// Device code that C++ leaves undefined, that works under nvcc, and that programs rely on.
#include "rules/ast_rules.h"
#include "rules/implicit_includes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <fmt/core.h>

namespace hipwright {
namespace {

using namespace clang;

bool breaksOut(const Stmt* statement) {
  return statement &&
         !isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchStmt, Expr>(statement) &&
         (isa<BreakStmt>(statement) || llvm::any_of(statement->children(), breaksOut));
}

bool hasCaseForEveryValue(const SwitchStmt& choice) {
  for (const SwitchCase* label = choice.getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    if (isa<DefaultStmt>(label))
      return true;
  return choice.isAllEnumCasesCovered();
}

/// Only the plain cases: a loop at the end may well be meant never to finish.
bool plainlyRunsOn(const Stmt* statement) {
  if (const auto* choice = dyn_cast<SwitchStmt>(statement)) {
    const auto* cases = dyn_cast<CompoundStmt>(choice->getBody());
    return !hasCaseForEveryValue(*choice) || breaksOut(choice->getBody()) ||
           (cases && !cases->body_empty() && plainlyRunsOn(cases->body_back()));
  }
  if (const auto* label = dyn_cast<SwitchCase>(statement))
    return plainlyRunsOn(label->getSubStmt());
  if (const auto* block = dyn_cast<CompoundStmt>(statement))
    return llvm::all_of(block->body(), plainlyRunsOn);
  // An instance of a template keeps only the branch that `if constexpr` chose.
  if (const auto* choice = dyn_cast<IfStmt>(statement); choice && choice->isConstexpr())
    return plainlyRunsOn(choice->getThen()) &&
           (!choice->getElse() || plainlyRunsOn(choice->getElse()));
  if (const auto* choice = dyn_cast<IfStmt>(statement))
    return !choice->getElse() || plainlyRunsOn(choice->getThen()) ||
           plainlyRunsOn(choice->getElse());
  if (const auto* loop = dyn_cast<ForStmt>(statement))
    return loop->getCond() != nullptr;
  if (const auto* loop = dyn_cast<WhileStmt>(statement))
    return !isa<IntegerLiteral, CXXBoolLiteralExpr>(loop->getCond()->IgnoreParenImpCasts());
  if (const auto* label = dyn_cast<LabelStmt>(statement))
    return plainlyRunsOn(label->getSubStmt());
  return !isa<ReturnStmt, GotoStmt>(statement);
}

class Visitor : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  /// nvcc returns garbage, which is harmless where the caller ignores it. Clang takes the path for
  /// one that cannot happen, and may delete the kernel that calls it.
  bool VisitFunctionDecl(FunctionDecl* declared) override {
    const auto* body = dyn_cast_or_null<CompoundStmt>(
        declared->doesThisDeclarationHaveABody() ? declared->getBody() : nullptr);
    const QualType result = declared->getDeclaredReturnType();
    // Where the result's type depends on a template, each instance is judged.
    const FunctionDecl* pattern = declared->getTemplateInstantiationPattern();
    if (!body || !runsOnDevice() || result->isDependentType() || result->isVoidType() ||
        result->getContainedAutoType() || declared->isNoReturn() ||
        (pattern && !pattern->getDeclaredReturnType()->isDependentType()) || !plainlyRunsOn(body))
      return true;
    const auto span = unit.spelled(body->getSourceRange());
    if (!span || !isWhollyParsed(*span))
      return true;
    if (!pattern && result->isScalarType() && body->getRBracLoc().isFileID())
      unit.propose({"missing-return", span->start(), {lastStatement(*span, "return {};")}});
    else
      reportAt(unit, "behaviour-differs", body->getRBracLoc(), Severity::warning,
               "this function can end without a return, and Clang may then delete its caller",
               "Return a value on every path.");
    return true;
  }

  /// A mask of n lanes. NVIDIA shifts every bit out by a count of 32, and AMD none.
  bool VisitBinaryOperator(BinaryOperator* shift) override {
    if (shift->getOpcode() == BO_Sub)
      decremented_ = shift->getLHS()->IgnoreParenImpCasts();
    if (!shift->isShiftOp() || !runsOnDevice() || shift->isInstantiationDependent() ||
        shift->containsErrors() || !shift->getType()->isIntegerType() ||
        unit.ast().getTypeSize(shift->getType()) != 32 || !valueOf(shift->getLHS()) ||
        valueOf(shift->getRHS()) || !mayReach32(*shift))
      return true;
    const auto whole = unit.spelled(shift->getSourceRange());
    const auto left = unit.spelled(shift->getLHS()->getSourceRange());
    if (!whole || !left || left->start() != whole->start() || left->end >= whole->end) {
      reportAt(unit, "behaviour-differs", shift->getOperatorLoc(), Severity::warning,
               "if this count reaches 32, NVIDIA shifts every bit out and AMD none",
               "Shift a 64-bit number.");
      return true;
    }
    const bool isSigned = shift->getType()->isSignedIntegerType();
    Fix fix = wrapping(whole->begin, whole->end, isSigned ? "int(" : "unsigned(", ")");
    llvm::append_range(fix, wrapping(left->begin, left->end,
                                     isSigned ? "(long long)(" : "(unsigned long long)(", ")"));
    unit.propose({"wide-shift", {whole->file, left->end}, std::move(fix)});
    return true;
  }

private:
  std::optional<int64_t> valueOf(const Expr* value) const {
    const auto number = value->getIntegerConstantExpr(unit.ast());
    return number ? number->tryExtValue() : std::nullopt;
  }

  /// `~0u >> (32 - n)`, and `(1 << (lane + 1)) - 1`.
  bool mayReach32(const BinaryOperator& shift) const {
    const auto* count = dyn_cast<BinaryOperator>(shift.getRHS()->IgnoreParenImpCasts());
    if (count && count->getOpcode() == BO_Add)
      return valueOf(count->getRHS()) == 1 && shift.getOpcode() == BO_Shl && &shift == decremented_;
    if (!count || count->getOpcode() != BO_Sub)
      return false;
    const auto* name = dyn_cast<DeclRefExpr>(count->getLHS()->IgnoreParenImpCasts());
    return valueOf(count->getLHS()) == 32 ||
           (name && name->getNameInfo().getAsString() == "warpSize");
  }

  /// An #if or an error may hide the return from the parse.
  bool isWhollyParsed(Span body) const {
    const LexedFile& file = unit.file(body.file).lexed;
    const size_t first = file.tokenAt(body.begin).value_or(0);
    size_t token = first;
    for (; token < file.tokens().size() && file[token].offset < body.end; ++token)
      if (file[token].is("return") && file[token].branch != file[first].branch)
        return false;
    if (file[token - 1].branch != file[first].branch)
      return false;
    return llvm::none_of(unit.complaints(), [&](const Complaint& complaint) {
      const auto at = complaint.isError ? unit.fileLocation(complaint.at) : std::nullopt;
      return at && at->file == body.file && ByteRange{body.begin, body.end}.contains(at->offset);
    });
  }

  Edit lastStatement(Span body, std::string_view statement) const {
    const LexedFile& file = unit.file(body.file).lexed;
    const SourceText& text = file.source();
    const unsigned brace = body.end - 1;
    const std::string_view indent = text.slice(text.lineStart(brace), brace);
    if (!isBlank(indent))
      return insertion(brace, fmt::format("{} ", statement));
    return lineInsertion(text.lineStart(brace),
                         inLineEndingsOf(file, fmt::format("{}  {}\n", indent, statement)));
  }

  const Expr* decremented_ = nullptr;
};

} // namespace

void defineWhatNvccDefines(ParsedUnit& unit) {
  Visitor(unit).visitProject();
}

} // namespace hipwright
