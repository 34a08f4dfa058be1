// A kernel's printf on NVIDIA knows fewer formats than C's.
#include "port/rules/analysis/string_sources.h"
#include "port/rules/analysis/unit_index.h"
#include "port/rules/ast_rules.h"
#include "port/rules/warps/lane_analysis.h"

#include <clang/AST/Attr.h>
#include <fmt/core.h>
#include <llvm/Support/Regex.h>

namespace hipwright {
namespace {

using namespace clang;

/// The first conversion with a size other than h, l and ll, or with `*` for its precision.
llvm::StringRef unknownConversionIn(llvm::StringRef format) {
  static const llvm::Regex unknown("^%[-+ #0-9*]*(\\.\\*|(\\.[0-9]*)?(hh|[zjtL]))[hlzjtL]*.?");
  for (size_t at = format.find('%'); at != llvm::StringRef::npos;
       at = format.find('%', at + (format.substr(at).starts_with("%%") ? 2 : 1)))
    if (llvm::SmallVector<llvm::StringRef> parts; unknown.match(format.substr(at), &parts))
      return parts.front();
  return {};
}

/// Returns whether all the texts that `format` may be are known.
bool checkFormat(ParsedUnit& unit, const CallExpr& call, const Expr& format) {
  const StringSources sources(unit.analysis<UnitIndex>(), format);
  for (const StringLiteral* literal : sources.literals())
    if (const llvm::StringRef conversion = unknownConversionIn(literal->getBytes());
        !conversion.empty())
      reportAt(
          unit, "behaviour-differs",
          literal == format.IgnoreParenImpCasts() ? call.getBeginLoc() : literal->getBeginLoc(),
          Severity::warning,
          fmt::format("a kernel's printf knows '{}' on AMD, and not on NVIDIA", conversion.str()),
          "The original prints no value there. Use the sizes h, l and ll, and a fixed precision.");
  return sources.areAllKnown();
}

bool isInAnotherUnit(const ParsedUnit& unit, const FunctionDecl* callee) {
  return callee && !callee->isDefined() && unit.isInProject(callee->getLocation()) &&
         (isAnnotated(*callee, "device") || callee->hasAttr<CUDADeviceAttr>());
}

void checkCall(ParsedUnit& unit, const CallExpr& call) {
  if (call.getNumArgs() > 0 && calleeName(call) == "printf") {
    if (!checkFormat(unit, call, *call.getArg(0)) && call.getNumArgs() > 1)
      reportAt(unit, "behaviour-differs", call.getBeginLoc(), Severity::warning,
               "the format of this printf is not known before the kernel runs, and AMD knows "
               "formats that NVIDIA does not",
               "Check that it has only the sizes h, l and ll, and no '*' for a precision.");
  } else if (isInAnotherUnit(unit, call.getDirectCallee())) {
    for (const Expr* argument : call.arguments())
      checkFormat(unit, call, *argument);
  }
}

} // namespace

void reportDeviceFormats(ParsedUnit& unit) {
  for (const auto& [function, facts] : unit.analysis<UnitIndex>().functions())
    if (facts.side != Enclosure::Side::host)
      for (const CallExpr* call : facts.calls)
        checkCall(unit, *call);
}

} // namespace hipwright
