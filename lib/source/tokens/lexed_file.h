// A file as tokens, with no preprocessing: macro bodies and every #if branch are there.
#pragma once

#include "core/text/source_text.h"

#include <list>
#include <span>

namespace hipwright {

enum class TokenKind { identifier, number, string, punctuation, other };

struct Token {
  TokenKind kind = TokenKind::other;
  unsigned offset = 0;
  unsigned end = 0;
  /// Without line splices.
  std::string_view text;
  /// The index of the directive that holds the token, or -1.
  int directive = -1;
  /// The index of the innermost #if branch that holds it, or -1.
  int branch = -1;

  bool is(std::string_view spelling) const { return text == spelling; }
  bool isIdentifier() const { return kind == TokenKind::identifier; }
};

/// Token indices, from `begin` up to and not including `end`.
struct TokenRange {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(size_t token) const { return begin <= token && token < end; }
};

struct ByteRange {
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(unsigned offset) const { return begin <= offset && offset < end; }
};

struct Directive {
  std::string_view keyword; ///< "include", "ifdef"
  TokenRange tokens;        ///< From the '#'.

  TokenRange operands() const { return {std::min(tokens.begin + 2, tokens.end), tokens.end}; }
  bool isCondition() const { return keyword.starts_with("if") || keyword.starts_with("elif"); }
};

struct Include {
  size_t directive = 0;
  std::string_view name;
  ByteRange nameBytes; ///< Without the delimiters.
  bool angled = false;
};

struct Branch {
  size_t chain = 0;
  size_t directive = 0; ///< Its #if, #elif or #else.
  TokenRange body;
};

/// An #if with its #elif and #else branches.
struct Chain {
  std::vector<size_t> branches;
  int parent = -1; ///< The enclosing branch, or -1.
  bool isIncludeGuard = false;
};

/// `namespace alias = target;`, or `using namespace target;` with no alias.
struct NamespaceUse {
  std::string_view alias;
  std::string target;
};

class LexedFile {
public:
  enum class Life { brief, lasting };

  explicit LexedFile(SourceText source, Life life = Life::brief);
  LexedFile(const LexedFile&) = delete; // Tokens point into the text.
  LexedFile& operator=(const LexedFile&) = delete;

  const SourceText& source() const { return source_; }
  std::span<const Token> tokens() const { return used(tokens_); }
  std::span<const ByteRange> comments() const { return comments_; }
  std::span<const Directive> directives() const { return used(directives_); }
  std::span<const Include> includes() const { return used(includes_); }
  std::span<const Branch> branches() const { return branches_; }
  std::span<const Chain> chains() const { return chains_; }
  std::span<const NamespaceUse> namespaceUses() const { return used(namespaceUses_); }

  /// An empty token for an index out of range, so that looking around needs no checks.
  const Token& operator[](size_t index) const;
  /// The token `distance` away, or an empty one if a directive's start or end lies between.
  const Token& neighbour(size_t index, int distance) const;
  /// The token that starts at `offset`.
  std::optional<size_t> tokenAt(unsigned offset) const;
  ByteRange bytes(TokenRange range) const;
  std::string_view spelling(TokenRange range) const;

  /// The directive that holds the token, if any.
  const Directive* directiveOf(size_t token) const;
  /// Whether the token is a parameter of the #define that holds it.
  bool isMacroParameter(size_t token) const;
  /// Whether an #if other than the include guard decides if the token is compiled.
  bool isConditional(size_t token) const;
  /// Whether `token` is compiled whenever `other` is, going by the nesting of branches.
  bool isCompiledWith(size_t token, size_t other) const;

private:
  /// For what leads into the text or the tokens.
  template <typename Part>
  std::span<const typename Part::value_type> used(const Part& part) const {
    heldTokens_.noteUse();
    source_.held().noteUse();
    return part;
  }

  std::vector<Token> readTokens();
  void readIncludes();
  void readChains(std::span<Token> tokens);
  void markIncludeGuard();
  void readNamespaceUses();

  SourceText source_;
  std::list<std::string> unspliced_;
  HeldBytes heldTokens_;
  std::span<const Token> tokens_;
  std::vector<ByteRange> comments_;
  std::vector<Directive> directives_;
  std::vector<Include> includes_;
  std::vector<Branch> branches_;
  std::vector<Chain> chains_;
  std::vector<NamespaceUse> namespaceUses_;
};

} // namespace hipwright
