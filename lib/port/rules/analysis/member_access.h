// Reading `object.field` from tokens, for the rules that change what a field of CUDA's yields.
#pragma once

#include "port/plan/views.h"

#include <functional>

namespace hipwright {

/// Whether it is `.` or `->`.
bool isAccess(const Token& token);

/// Whether it is an identifier, and not one of the keywords that an expression may follow.
bool isPlainName(const Token& token);

/// The first token of the postfix expression that ends at `last`, as in `devices()[i].properties`.
std::optional<size_t> postfixStart(const LexedFile& file, size_t last);

/// Whether a unary `&` stands before the token.
bool takesAddress(const LexedFile& file, size_t operand);

bool anyRelatedToken(const TreeView& tree, const FileView& view,
                     const std::function<bool(const LexedFile&, size_t)>& matches);

} // namespace hipwright
