#include "source/tokens/lexed_file.h"

#include <algorithm>

namespace hipwright {
namespace {

const Token noToken;

} // namespace

LexedFile::LexedFile(SourceText source, Life life) : source_(std::move(source)) {
  if (life == Life::lasting)
    source_.makeLasting();
  std::vector<Token> tokens = readTokens();
  tokens_ = tokens;
  readIncludes();
  readChains(tokens);
  markIncludeGuard();
  readNamespaceUses();
  static_assert(std::is_trivially_copyable_v<Token>);
  const std::string_view bytes(reinterpret_cast<const char*>(tokens.data()), tokens_.size_bytes());
  heldTokens_ = life == Life::lasting ? HeldBytes::lasting(bytes) : HeldBytes(std::string(bytes));
  tokens_ = {reinterpret_cast<const Token*>(heldTokens_.view().data()), tokens.size()};
}

void LexedFile::readChains(std::span<Token> tokens) {
  int open = -1;
  for (size_t index = 0; index < tokens_.size(); ++index) {
    const Directive* directive = directiveOf(index);
    const bool closes = directive && open >= 0 &&
                        (directive->keyword.starts_with("el") || directive->keyword == "endif");
    const bool opens = directive && directive->keyword.starts_with("if");
    if (!opens && !closes) {
      tokens[index].branch = open;
      continue;
    }

    const size_t chain = opens ? chains_.size() : branches_[open].chain;
    if (opens)
      chains_.push_back({{}, open});
    else
      branches_[open].body.end = index;
    // A chain's own directives belong to the branch around it.
    open = chains_[chain].parent;
    for (size_t part = index; part < directive->tokens.end; ++part)
      tokens[part].branch = open;
    if (directive->keyword != "endif") {
      open = static_cast<int>(branches_.size());
      chains_[chain].branches.push_back(open);
      branches_.push_back({chain,
                           static_cast<size_t>(tokens_[index].directive),
                           {directive->tokens.end, tokens_.size()}});
    }
    index = directive->tokens.end - 1;
  }
}

void LexedFile::markIncludeGuard() {
  if (chains_.empty() || chains_.front().branches.size() != 1)
    return;
  const Branch& branch = branches_.front();
  const Directive& test = directives_[branch.directive];
  const Directive* definition = directiveOf(branch.body.begin);
  const Directive* closing = directiveOf(branch.body.end);
  if (!definition || definition->keyword != "define" || !closing ||
      closing->tokens.end != tokens_.size())
    return;
  const auto before = tokens_.first(test.tokens.begin);
  const bool comesFirst = std::ranges::all_of(before, [&](const Token& token) {
    return token.directive >= 0 && directives_[token.directive].keyword == "pragma";
  });
  const auto condition = tokens_.subspan(test.operands().begin, test.operands().size());
  const std::string_view macro = (*this)[definition->operands().begin].text;
  chains_.front().isIncludeGuard =
      comesFirst && (test.keyword == "ifndef" || (*this)[test.operands().begin].is("!")) &&
      std::ranges::any_of(condition, [&](const Token& token) { return token.is(macro); });
}

void LexedFile::readNamespaceUses() {
  for (size_t at = 0; at < tokens_.size(); ++at) {
    const bool isAlias = neighbour(at, 2).is("=");
    if (!tokens_[at].is("namespace") || (!isAlias && !neighbour(at, -1).is("using")))
      continue;
    NamespaceUse use{isAlias ? tokens_[at + 1].text : "", ""};
    for (at += isAlias ? 3 : 1; (*this)[at].isIdentifier() || (*this)[at].is("::"); ++at)
      if (tokens_[at].isIdentifier() || !use.target.empty())
        use.target += tokens_[at].text;
    namespaceUses_.push_back(std::move(use));
  }
}

const Token& LexedFile::operator[](size_t index) const {
  return index < tokens_.size() ? tokens()[index] : noToken;
}

const Token& LexedFile::neighbour(size_t index, int distance) const {
  const Token& other = (*this)[index + distance];
  return other.directive == (*this)[index].directive ? other : noToken;
}

std::optional<size_t> LexedFile::tokenAt(unsigned offset) const {
  const auto found = std::ranges::lower_bound(tokens(), offset, {}, &Token::offset);
  if (found == tokens_.end())
    return std::nullopt;
  // Clang places a token that follows a line splice at the splice.
  const std::string_view gap = source_.slice(offset, found->offset);
  if (!gap.empty() && !(gap.starts_with('\\') && isBlank(gap.substr(1))))
    return std::nullopt;
  return found - tokens_.begin();
}

ByteRange LexedFile::bytes(TokenRange range) const {
  const unsigned begin = (*this)[range.begin].offset;
  return {begin, range.empty() ? begin : (*this)[range.end - 1].end};
}

std::string_view LexedFile::spelling(TokenRange range) const {
  const ByteRange extent = bytes(range);
  return source_.slice(extent.begin, extent.end);
}

const Directive* LexedFile::directiveOf(size_t token) const {
  const int directive = (*this)[token].directive;
  return directive < 0 ? nullptr : &directives_[directive];
}

bool LexedFile::isMacroParameter(size_t token) const {
  const Directive* directive = directiveOf(token);
  if (!directive || directive->keyword != "define")
    return false;
  const size_t name = directive->operands().begin;
  if (token <= name || !tokens_[name + 1].is("(") || tokens_[name + 1].offset != tokens_[name].end)
    return false;
  for (size_t at = name + 2; at < directive->tokens.end && !tokens_[at].is(")"); ++at)
    if (tokens_[at].isIdentifier() && tokens_[at].is(tokens_[token].text))
      return true;
  return tokens_[token].is("__VA_ARGS__");
}

bool LexedFile::isConditional(size_t token) const {
  const int branch = (*this)[token].branch;
  return branch >= 0 && !chains_[branches_[branch].chain].isIncludeGuard;
}

bool LexedFile::isCompiledWith(size_t token, size_t other) const {
  return !isConditional(token) || branches_[tokens_[token].branch].body.contains(other);
}

} // namespace hipwright
