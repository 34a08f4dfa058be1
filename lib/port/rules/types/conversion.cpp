// Conversions that CUDA's types make unasked, and HIP's lack or find ambiguous.
#include "port/rules/analysis/bfloat16_sources.h"
#include "port/rules/analysis/typed_edits.h"
#include "port/rules/ast_rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>

namespace hipwright {
namespace {

using namespace clang;

constexpr const char* rule = "conversion";

class Visitor : public TypedEditor {
public:
  using TypedEditor::TypedEditor;

  bool VisitMemberExpr(MemberExpr* member) override {
    if (isa<FieldDecl>(member->getMemberDecl()))
      settled_.insert(member->getBase()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator* operation) override {
    settled_.insert(operation->getSubExpr()->IgnoreParenImpCasts());
    return true;
  }

  /// A template's instances show what it is converted to.
  bool VisitCXXUnresolvedConstructExpr(CXXUnresolvedConstructExpr* construction) override {
    for (const Expr* argument : construction->arguments())
      settled_.insert(argument->IgnoreParenImpCasts());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    if (construction->getNumArgs() == 0)
      return true;
    const Expr* source = construction->getArg(0)->IgnoreUnlessSpelledInSource();
    const llvm::StringRef from = cudaRecordName(source->getType());
    const llvm::StringRef to = cudaRecordName(construction->getType());
    if (to == "dim3" && from == "uint3" && !isIndex(*source))
      spellOut(*source, "dim3", "toDim3", construction->getType());
    else if (to == "dim3" && from == "uint3")
      settle(*construction->getArg(0));
    else if ((to == "__half" && from == "__nv_bfloat16") ||
             (to == "__nv_bfloat16" && from == "__half"))
      widen(*source);
    else if (const Expr* given = tooWideSource(unit, *construction))
      narrow(*given);
    return true;
  }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr* call) override {
    if (const Expr* given = tooWideSource(unit, *call))
      narrow(*given);
    return true;
  }

  bool VisitCXXMemberCallExpr(CXXMemberCallExpr* call) override {
    if (isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl()) &&
        cudaRecordName(call->getObjectType()) == "dim3")
      spellOut(*call->getImplicitObjectArgument()->IgnoreUnlessSpelledInSource(), "make_uint3",
               "toUint3", call->getType());
    return true;
  }

  /// HIP's threadIdx is an empty object whose members are properties.
  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    if (isIndex(*reference) && !settled_.contains(reference))
      spellOut(*reference, "make_uint3", "toUint3", reference->getType());
    return true;
  }

private:
  llvm::StringRef cudaRecordName(QualType type) const {
    const RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
    return record && record->getIdentifier() && unit.belongsToCuda(*record) ? record->getName()
                                                                            : "";
  }

  bool isIndex(const Expr& value) const {
    const auto* reference = dyn_cast<DeclRefExpr>(value.IgnoreParens());
    const Mapping* row = reference ? rowOf(unit, reference->getDecl()) : nullptr;
    return row && (row->cuda == "threadIdx" || row->cuda == "blockIdx");
  }

  void settle(const Expr& value) {
    settled_.insert(value.IgnoreUnlessSpelledInSource()->IgnoreParens());
  }

  static bool isPlainName(const Expr& value) {
    const auto* member = dyn_cast<MemberExpr>(&value);
    return member ? member->isImplicitAccess() || isPlainName(*member->getBase()->IgnoreImpCasts())
                  : isa<DeclRefExpr>(value);
  }

  /// A name can be written three times, which needs no header.
  void spellOut(const Expr& value, std::string_view maker, std::string_view converter,
                QualType result) {
    const auto span = unit.spelled(value.getSourceRange());
    if (auto proposal =
            span && isPlainName(value)
                ? wrappingOf(unit, rule, value.getSourceRange(), fmt::format("{}(", maker),
                             fmt::format(".x, {0}.y, {0}.z)", unit.text(*span)))
                : callOf(value, fmt::format("hipwright::{}", converter), "dimensions.h"))
      proposeForTypes(value.getSourceRange(), std::move(*proposal), result);
  }

  /// The function passes other types through, so it suits every use of the text.
  void widen(const Expr& value) {
    if (auto proposal = callOf(value, "hipwright::widened", "widened.h"))
      unit.propose(std::move(*proposal));
  }

  void narrow(const Expr& value) {
    // Other instances may want every digit, which the rule `saturation` allows for.
    if (unit.isCuda() && function() && function()->isTemplateInstantiation())
      return;
    const QualType type = value.getType();
    const bool isLong = type->isIntegerType() && unit.ast().getTypeSize(type) == 64;
    if (!unit.isCuda() || !unit.spelled(value.getSourceRange())) {
      if (isLong)
        return refuse(value);
      return reportRoundedTwice(unit, value);
    }
    const bool isSigned = type->isSignedIntegerType();
    const char* callee = !type->isIntegerType() ? "hipwright::double2bfloat16"
                         : isLong
                             ? (isSigned ? "__ll2bfloat16_rn" : "__ull2bfloat16_rn")
                             : (isSigned ? "hipwright::int2bfloat16_rn" : "__uint2bfloat16_rn");
    if (auto proposal = callOf(value, callee, "bfloat16_conversions.h"))
      proposeForTypes(value.getSourceRange(), std::move(*proposal));
  }

  /// Nothing if the call is there already, or cannot be written, which is reported.
  std::optional<Proposal> callOf(const Expr& value, const std::string& callee, std::string header) {
    const auto span = unit.spelled(value.getSourceRange());
    if (!span || !unit.isCuda()) {
      refuse(value);
      return std::nullopt;
    }
    if (unit.text(*span).starts_with(callee + "("))
      return std::nullopt;
    return Proposal{.rule = rule,
                    .at = span->start(),
                    .fix = wrapping(span->begin, span->end, callee + "(", ")"),
                    .support = std::move(header),
                    .length = span->end - span->begin};
  }

  void refuse(const Expr& value) {
    reportAt(unit, rule, value.getBeginLoc(), Severity::error,
             "HIP cannot make this conversion by itself",
             "Convert it in steps: a vector by its components, a number by a cast.");
  }

  /// Uses of threadIdx and blockIdx that HIP takes as they are.
  llvm::DenseSet<const Expr*> settled_;
};

} // namespace

void spellOutConversions(ParsedUnit& unit) {
  Visitor(unit).editProject();
}

} // namespace hipwright
