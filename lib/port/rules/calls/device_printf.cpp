// A kernel's printf on NVIDIA knows fewer formats than C's.
#include "port/rules/analysis/unit_index.h"
#include "port/rules/ast_rules.h"
#include "port/rules/warps/lane_analysis.h"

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

} // namespace

void reportDeviceFormats(ParsedUnit& unit) {
  for (const auto& [function, facts] : unit.analysis<UnitIndex>().functions()) {
    if (facts.side == Enclosure::Side::host)
      continue;
    for (const CallExpr* call : facts.calls) {
      const auto* format = call->getNumArgs()
                               ? dyn_cast<StringLiteral>(call->getArg(0)->IgnoreParenImpCasts())
                               : nullptr;
      if (!format || !format->isOrdinary() || calleeName(*call) != "printf")
        continue;
      if (const llvm::StringRef conversion = unknownConversionIn(format->getString());
          !conversion.empty())
        reportAt(
            unit, "behaviour-differs", call->getBeginLoc(), Severity::warning,
            fmt::format("a kernel's printf knows '{}' on AMD, and not on NVIDIA", conversion.str()),
            "The original prints no value there. Use the sizes h, l and ll, and a fixed "
            "precision.");
    }
  }
}

} // namespace hipwright
