#pragma once

#include "port/parse/ast/parsed_unit.h"

namespace clang {
class Expr;
class QualType;
} // namespace clang

namespace hipwright {

/// Whether `to` is CUDA's bfloat16, and HIP's would round `source` twice, by way of a float, or has
/// no constructor for it.
bool isTooWideForBfloat16(const ParsedUnit& unit, const clang::Expr& source, clang::QualType to);

/// The number of that kind which a construction or an assignment takes, if it takes one.
const clang::Expr* tooWideSource(const ParsedUnit& unit, const clang::Expr& conversion);

void reportRoundedTwice(ParsedUnit& unit, const clang::Expr& source);

} // namespace hipwright
