#include "port/rules/analysis/member_access.h"

#include <algorithm>

namespace hipwright {
namespace {

std::optional<size_t> openingBracket(const LexedFile& file, size_t close) {
  int depth = 0;
  for (size_t at = close; !file[at].text.empty() && file[at].directive == file[close].directive;
       --at) {
    depth += file[at].is(")") + file[at].is("]") - file[at].is("(") - file[at].is("[");
    if (depth == 0)
      return at;
  }
  return std::nullopt;
}

} // namespace

bool isAccess(const Token& token) {
  return token.is(".") || token.is("->");
}

bool isPlainName(const Token& token) {
  constexpr std::string_view keywords[] = {"return", "else", "do", "case", "sizeof", "if", "while"};
  return token.isIdentifier() && std::ranges::count(keywords, token.text) == 0;
}

std::optional<size_t> postfixStart(const LexedFile& file, size_t last) {
  size_t first = last;
  if (file[last].is(")") || file[last].is("]")) {
    const std::optional<size_t> open = openingBracket(file, last);
    if (!open)
      return std::nullopt;
    first = *open;
    const Token& before = file.neighbour(first, -1);
    if (isPlainName(before) || before.is("]") || (before.is(")") && file[first].is("[")))
      return postfixStart(file, first - 1);
    // It may be a cast or a comparison that ends there, or a call.
    return before.is(")") || before.is(">") ? std::nullopt : std::optional(first);
  }
  const Token& before = file.neighbour(first, -1);
  if (!isPlainName(file[last]) || before.is("##"))
    return std::nullopt;
  if (before.is("::") && !isPlainName(file.neighbour(first, -2)))
    return file.neighbour(first, -2).is(">") ? std::nullopt : std::optional(first - 1);
  return isAccess(before) || before.is("::") ? postfixStart(file, first - 2) : first;
}

bool takesAddress(const LexedFile& file, size_t operand) {
  const Token& before = file.neighbour(operand, -2);
  return file.neighbour(operand, -1).is("&") && !isPlainName(before) &&
         before.kind != TokenKind::number && !before.is("]") && !before.is(")");
}

bool anyRelatedToken(const TreeView& tree, const FileView& view,
                     const std::function<bool(const LexedFile&, size_t)>& matches) {
  for (const FileId id : relatedFiles(tree, view))
    for (size_t token = 0; token < tree.files[id].lexed.tokens().size(); ++token)
      if (matches(tree.files[id].lexed, token))
        return true;
  return false;
}

} // namespace hipwright
