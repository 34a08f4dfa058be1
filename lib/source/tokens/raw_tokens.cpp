// The one place that drives Clang's lexer.
#include "source/tokens/lexed_file.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace hipwright {
namespace {

clang::LangOptions cudaOptions() {
  clang::LangOptions options;
  options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.CPlusPlus17 = true;
  options.LineComment = options.RawStringLiterals = options.DollarIdents = options.CUDA = true;
  return options;
}

TokenKind kindOf(const clang::Token& token) {
  if (token.is(clang::tok::raw_identifier))
    return TokenKind::identifier;
  if (token.is(clang::tok::numeric_constant))
    return TokenKind::number;
  if (clang::tok::isStringLiteral(token.getKind()))
    return TokenKind::string;
  return clang::tok::getPunctuatorSpelling(token.getKind()) ? TokenKind::punctuation
                                                            : TokenKind::other;
}

/// The length of the backslash and line ending at the start of `text`, or 0.
size_t spliceLength(std::string_view text) {
  const size_t end = text.find_first_not_of(" \t", 1);
  if (!text.starts_with('\\') || end == std::string_view::npos)
    return 0;
  if (text.substr(end).starts_with("\r\n"))
    return end + 2;
  return text[end] == '\n' || text[end] == '\r' ? end + 1 : 0;
}

std::string withoutSplices(std::string_view text) {
  std::string joined;
  while (!text.empty()) {
    const size_t splice = spliceLength(text);
    if (!splice)
      joined += text.front();
    text.remove_prefix(splice ? splice : 1);
  }
  return joined;
}

} // namespace

std::vector<Token> LexedFile::readTokens() {
  static const clang::LangOptions options = cudaOptions();
  const std::string_view text = source_.text();
  clang::Lexer lexer({}, options, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);

  // Room that is never touched costs no memory, and growing would copy every token.
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 3);
  int directive = -1;
  bool startsLine = false;
  clang::Token raw;
  for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw)) {
    const unsigned end = lexer.getBufferLocation() - text.data();
    Token token{kindOf(raw), end - raw.getLength(), end};
    startsLine |= raw.isAtStartOfLine();
    if (raw.is(clang::tok::comment)) {
      comments_.push_back({token.offset, end});
      continue;
    }
    // Clang counts a splice just ahead of a token as part of it; an edit must not remove that.
    while (const size_t splice = spliceLength(source_.slice(token.offset, end)))
      token.offset += splice;
    token.text = source_.slice(token.offset, end);
    if (raw.needsCleaning())
      token.text = unspliced_.emplace_back(withoutSplices(token.text));

    if (std::exchange(startsLine, false)) {
      directive = token.is("#") ? static_cast<int>(directives_.size()) : -1;
      if (directive >= 0)
        directives_.push_back({"", {tokens.size(), tokens.size()}});
    }
    token.directive = directive;
    if (directive >= 0) {
      Directive& current = directives_.back();
      if (current.tokens.size() == 1)
        current.keyword = token.text;
      ++current.tokens.end;
    }
    tokens.push_back(token);
  }
  comments_.shrink_to_fit();
  directives_.shrink_to_fit();
  return tokens;
}

void LexedFile::readIncludes() {
  for (size_t index = 0; index < directives_.size(); ++index) {
    const TokenRange operands = directives_[index].operands();
    if (!directives_[index].keyword.starts_with("include") || operands.empty())
      continue;
    const Token& first = tokens_[operands.begin];
    const bool angled = first.is("<");
    if (!angled && !first.text.starts_with('"'))
      continue;
    const unsigned begin = first.offset + 1;
    const unsigned lineEnd = source_.lineEnd(tokens_[operands.end - 1].end);
    const size_t length = source_.slice(begin, lineEnd).find(angled ? '>' : '"');
    if (length == std::string_view::npos)
      continue;
    const unsigned end = begin + length;
    std::string_view name = source_.slice(begin, end);
    if (name.find_first_of("\r\n") != std::string_view::npos)
      name = unspliced_.emplace_back(withoutSplices(name));
    includes_.push_back({index, name, {begin, end}, angled});
  }
}

} // namespace hipwright
