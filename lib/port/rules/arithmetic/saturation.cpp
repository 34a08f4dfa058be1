// CUDA converts a number that an integer cannot hold to the nearest that it can, and a NaN to a
// fixed value. AMD's GPUs agree only from float to a 32-bit integer, and HIP's half and
// bfloat16 not even there.
#include "port/rules/analysis/bfloat16_sources.h"
#include "port/rules/analysis/device_code.h"
#include "port/rules/analysis/typed_edits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "saturation";
constexpr const char* header = "saturation.h";

class Visitor : public TypedEditor {
public:
  using TypedEditor::TypedEditor;

  bool VisitExplicitCastExpr(ExplicitCastExpr* cast) override {
    const Expr* source = cast->getSubExprAsWritten();
    // Outside a template, the rule `conversion` names bfloat16's function.
    if (differs(*source, cast->getType()) ||
        (isInInstance() && isTooWideForBfloat16(unit, *source, cast->getType()))) {
      castValues_.insert(source->IgnoreParenImpCasts());
      replaceCast(*cast, *source);
    }
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    if (const Expr* source = isInInstance() ? tooWideSource(unit, *construction) : nullptr;
        source && !castValues_.contains(source))
      wrapSource(*construction, *source);
    else if (construction->isElidable())
      passTarget(*construction, construction->getArg(0));
    return true;
  }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr* call) override {
    if (call->getOperator() != OO_Equal || !isInInstance())
      return true;
    const Expr* source = tooWideSource(unit, *call);
    if (const auto target = unit.spelled(call->getArg(0)->getSourceRange());
        target && !call->getOperatorLoc().isMacroID())
      targets_[source ? call : call->getArg(1)] = fmt::format("decltype({})", unit.text(*target));
    if (source)
      wrapSource(*call, *source);
    return true;
  }

  bool VisitMaterializeTemporaryExpr(MaterializeTemporaryExpr* temporary) override {
    passTarget(*temporary, temporary->getSubExpr());
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator* operation) override {
    if (operation->getOpcode() == BO_Assign && isShared(operation->getOperatorLoc()))
      if (const auto target = unit.spelled(operation->getLHS()->getSourceRange());
          target && !operation->getOperatorLoc().isMacroID())
        targets_[operation->getRHS()] = fmt::format("decltype({})", unit.text(*target));
    return true;
  }

  bool VisitCompoundAssignOperator(CompoundAssignOperator* operation) override {
    const QualType result = operation->getComputationResultType();
    const QualType to = operation->getLHS()->getType();
    if (operation->isInstantiationDependent() || operation->containsErrors() || !isTarget(to) ||
        !result->isRealFloatingType() || !runsOnDevice())
      return true;
    const Expr& operand = *operation->getRHS()->IgnoreImpCasts();
    if (!differsForSome(result, to, operation->getOpcode() == BO_DivAssign || mayBeNan(operand)))
      return true;
    const std::optional<Span> span = unit.spelled(operand.getSourceRange());
    if (!span || operation->getLHS()->refersToBitField())
      warn(operand);
    else if (!isDone(*span))
      unit.propose(proposalFor(*span, wrapping(span->begin, span->end,
                                               mayBeC(*span) ? "HIPWRIGHT_SATURATED_OPERAND("
                                                             : "hipwright::saturatedOperand(",
                                               ")")));
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (!variable->hasInit() || !variable->getIdentifier() || !isShared(variable->getLocation()) ||
        variable->getLocation().isMacroID())
      return true;
    // In `T x(...)`, the name is not known until the parentheses prove to hold no parameters.
    if (variable->getInitStyle() != VarDecl::CallInit)
      targets_[variable->getInit()] = fmt::format("decltype({})", variable->getName().str());
    else if (const auto type = unit.spelled(
                 SourceRange(variable->getTypeSpecStartLoc(), variable->getTypeSpecEndLoc()));
             type && !variable->getType()->getContainedAutoType())
      targets_[variable->getInit()] = unit.text(*type);
    return true;
  }

  bool VisitCXXConstructorDecl(CXXConstructorDecl* constructor) override {
    for (const CXXCtorInitializer* member : constructor->inits())
      if (member->isWritten() && member->isMemberInitializer() &&
          constructor->isTemplateInstantiation())
        targets_[member->getInit()] =
            fmt::format("decltype(this->{})", member->getMember()->getName().str());
    return true;
  }

  bool VisitReturnStmt(ReturnStmt* statement) override {
    if (!function() || !statement->getRetValue() || statement->getReturnLoc().isMacroID() ||
        !isShared(statement->getReturnLoc()) || function()->getReturnType()->getContainedAutoType())
      return true;
    if (const auto type = unit.spelled(function()->getReturnTypeSourceRange()))
      targets_[statement->getRetValue()] = unit.text(*type);
    return true;
  }

  bool VisitExprWithCleanups(ExprWithCleanups* full) override {
    passTarget(*full, full->getSubExpr());
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr* cast) override {
    const bool converts = cast->getCastKind() == CK_FloatingToIntegral ||
                          cast->getCastKind() == CK_UserDefinedConversion;
    if (converts && !cast->isPartOfExplicitCast() &&
        differs(*cast->getSubExprAsWritten(), cast->getType()))
      wrapSource(*cast, *cast->getSubExprAsWritten());
    else if (cast->getCastKind() == CK_ConstructorConversion || cast->getCastKind() == CK_NoOp)
      passTarget(*cast, cast->getSubExpr());
    return true;
  }

private:
  bool isInInstance() const {
    return unit.isCuda() && function() && function()->isTemplateInstantiation();
  }

  void passTarget(const Expr& outer, const Expr* inner) {
    if (const auto target = targets_.find(&outer); target != targets_.end())
      targets_[inner] = std::string(target->second);
  }

  static Proposal proposalFor(Span span, Fix fix) {
    return {.rule = rule,
            .at = span.start(),
            .fix = std::move(fix),
            .support = header,
            .severity = Severity::warning,
            .length = span.end - span.begin};
  }

  bool isSmallFloat(QualType type) const {
    const RecordDecl* record = type->getAsRecordDecl();
    return record && record->getIdentifier() && unit.belongsToCuda(*record) &&
           (record->getName() == "__half" || record->getName() == "__nv_bfloat16");
  }

  bool isTarget(QualType to) const {
    return !to->isDependentType() && to->isIntegerType() && !to->isBooleanType() &&
           !to->isEnumeralType() && unit.ast().getIntWidth(to) <= 64 &&
           !(function() && function()->isDependentContext());
  }

  bool differsForSome(QualType from, QualType to, bool mayBeNan) const {
    const unsigned width = unit.ast().getIntWidth(to);
    // The optimiser takes a number to fit a narrow type, and then skips the float that it came by.
    return width != 32 || (!from->isSpecificBuiltinType(BuiltinType::Float) && mayBeNan);
  }

  bool differs(const Expr& source, QualType to) const {
    const QualType from = source.getType();
    if (from.isNull() || source.isInstantiationDependent() || source.containsErrors() ||
        !isTarget(to))
      return false;
    if (isSmallFloat(from))
      return true;
    if (!from->isRealFloatingType() || !runsOnDevice())
      return false;
    // Clang takes a constant that does not fit for a path that is never run.
    if (llvm::APFloat constant(0.0); source.EvaluateAsFloat(constant, unit.ast())) {
      llvm::APSInt whole(unit.ast().getIntWidth(to), to->isUnsignedIntegerType());
      bool isExact = false;
      return constant.convertToInteger(whole, llvm::APFloat::rmTowardZero, &isExact) &
             llvm::APFloat::opInvalidOp;
    }
    return differsForSome(from, to, mayBeNan(source));
  }

  /// Not if it is made of integers and constants by operations that are defined for them all.
  bool mayBeNan(const Expr& written) const {
    const Expr* value = written.IgnoreParenCasts();
    llvm::APFloat constant(0.0);
    if (value->getType()->isIntegralOrEnumerationType())
      return false;
    if (value->getType()->isRealFloatingType() && value->EvaluateAsFloat(constant, unit.ast()))
      return !constant.isFinite();
    if (const auto* operation = dyn_cast<BinaryOperator>(value)) {
      const bool dividesByConstant = operation->getOpcode() == BO_Div &&
                                     operation->getRHS()->EvaluateAsFloat(constant, unit.ast()) &&
                                     constant.isNormal();
      if (operation->isAdditiveOp() || operation->getOpcode() == BO_Mul || dividesByConstant)
        return mayBeNan(*operation->getLHS()) || mayBeNan(*operation->getRHS());
    }
    const auto* call = dyn_cast<CallExpr>(value);
    const FunctionDecl* callee =
        call && call->getNumArgs() == 1 ? call->getDirectCallee() : nullptr;
    if (callee && callee->getIdentifier() && !unit.isInProject(callee->getLocation()) &&
        llvm::is_contained({"floor", "ceil", "round", "rint", "trunc", "fabs"}, callee->getName()))
      return mayBeNan(*call->getArg(0));
    return true;
  }

  /// `(T)x`, `T(x)` and `static_cast<T>(x)` become `hipwright::cast<T>(x)`, which suits any types.
  void replaceCast(const ExplicitCastExpr& cast, const Expr& source) {
    const std::optional<Span> whole = unit.spelled(cast.getSourceRange());
    if (whole && isInSupportHeader(unit, whole->start()))
      return;
    const auto* named = dyn_cast<CXXNamedCastExpr>(&cast);
    const auto* plain = dyn_cast<CStyleCastExpr>(&cast);
    const auto* functional = dyn_cast<CXXFunctionalCastExpr>(&cast);
    if (const auto keyword = named ? unit.spelled(named->getOperatorLoc()) : std::nullopt) {
      const Span word{keyword->file, keyword->offset,
                      keyword->offset + unsigned(strlen("static_cast"))};
      if (unit.text(word) == "static_cast")
        return unit.propose(
            proposalFor(word, {replacement(word.begin, word.end, "hipwright::cast")}));
    } else if (plain) {
      // The text of the parentheses and of the operand's end is that of one macro, or of none.
      const std::optional<Span> here = spanWithin(plain->getLParenLoc(), plain->getEndLoc());
      const std::optional<Location> close = unit.spelled(plain->getRParenLoc());
      if (here && close && isInside(*close, *here))
        return unit.propose(proposalFor(*here, replaceParentheses(*here, close->offset, source)));
    } else if (const auto open =
                   functional ? unit.spelled(functional->getLParenLoc()) : std::nullopt;
               open && whole && isInside(*open, *whole)) {
      return unit.propose(
          proposalFor(*whole, wrapping(whole->begin, open->offset, "hipwright::cast<", ">")));
    }
    wrapSource(cast, source);
  }

  /// A C file may include a .h, and compile its macros and its plain functions.
  bool mayBeC(Span span) const {
    const SourceFile& file = unit.file(span.file);
    if (file.path.extension() != ".h")
      return false;
    const std::optional<size_t> token = file.lexed.tokenAt(span.begin);
    if (token && file.lexed.directiveOf(*token))
      return true;
    return function() && runsOnHost() && !function()->isTemplateInstantiation() &&
           function()->getDeclContext()->getRedeclContext()->isTranslationUnit();
  }

  static bool isInside(Location at, Span span) {
    return at.file == span.file && at.offset > span.begin && at.offset < span.end;
  }

  std::optional<Span> spanWithin(SourceLocation first, SourceLocation last) const {
    const std::optional<Location> begin = unit.spelled(first);
    if (const auto span = unit.spelled(SourceRange(first, last)); span && begin == span->start())
      return span;
    // It is the whole body of a macro, which spelled() has left for the macro's use.
    const std::optional<Location> end = unit.spelled(last);
    const LexedFile* file =
        begin && end && begin->file == end->file ? &unit.file(end->file).lexed : nullptr;
    const std::optional<size_t> from = file ? file->tokenAt(begin->offset) : std::nullopt;
    const std::optional<size_t> to = file ? file->tokenAt(end->offset) : std::nullopt;
    if (!from || !to || *to < *from || (*file)[*from].directive != (*file)[*to].directive)
      return std::nullopt;
    return Span{begin->file, begin->offset, (*file)[*to].end};
  }

  Fix replaceParentheses(Span cast, unsigned close, const Expr& source) const {
    const LexedFile& file = unit.file(cast.file).lexed;
    const Token& next = file[file.tokenAt(close).value_or(0) + 1];
    const bool hasParentheses = isa<ParenExpr>(source) && next.is("(");
    const unsigned end =
        llvm::StringRef(file.source().slice(close + 1, next.offset)).trim(' ').empty() ? next.offset
                                                                                       : close + 1;
    const bool suitsC = mayBeC(cast);
    Fix fix{
        replacement(cast.begin, cast.begin + 1, suitsC ? "HIPWRIGHT_CAST(" : "hipwright::cast<"),
        replacement(close, end, std::string(suitsC ? ")" : ">") + (hasParentheses ? "" : "("))};
    if (!hasParentheses)
      fix.push_back(wrapping(cast.begin, cast.end, "", ")").back());
    return fix;
  }

  void warn(const Expr& source) {
    reportAt(unit, "behaviour-differs", source.getExprLoc(), Severity::warning,
             "if this number is a NaN or does not fit the integer, AMD gives another result",
             "Write the conversion as a static_cast, and port again.");
  }

  bool isDone(Span source) const {
    return unit.text(source).starts_with("hipwright::saturat") ||
           unit.text(source).starts_with("HIPWRIGHT_SATURATED") ||
           isInSupportHeader(unit, source.start());
  }

  void wrapSource(const Expr& cast, const Expr& source) {
    const std::optional<Span> span = unit.spelled(source.getSourceRange());
    if (!span)
      return isSmallFloat(cast.getType()) ? reportRoundedTwice(unit, source) : warn(source);
    if (isDone(*span))
      return;
    const auto target = targets_.find(&cast);
    // A parameter whose type is a template's argument has no name here.
    if (target == targets_.end() && isShared(source.getBeginLoc()) && !mayBeC(*span) &&
        function() && function()->isTemplateInstantiation() &&
        cast.getType()->getAs<SubstTemplateTypeParmType>())
      return unit.propose(
          proposalFor(*span, wrapping(span->begin, span->end, "hipwright::saturating(", ")")));
    const std::string type =
        target != targets_.end() ? target->second
        : isSmallFloat(cast.getType())
            ? "__hip_bfloat16"
            : cast.getType().getCanonicalType().getUnqualifiedType().getAsString();
    Proposal proposal = proposalFor(
        *span, wrapping(span->begin, span->end,
                        fmt::format(fmt::runtime(mayBeC(*span) ? "HIPWRIGHT_SATURATED({})("
                                                               : "hipwright::saturated<{}>("),
                                    type),
                        ")"));
    if (target != targets_.end())
      unit.propose(std::move(proposal));
    else
      proposeForTypes(source.getSourceRange(), std::move(proposal));
  }

  /// How the type that a value is converted to can be named in every instance of a template.
  llvm::DenseMap<const Expr*, std::string> targets_;
  llvm::DenseSet<const Expr*> castValues_; ///< Those whose casts are replaced.
};

} // namespace

void saturateConversions(ParsedUnit& unit) {
  Visitor(unit).editProject();
}

} // namespace hipwright
