// Python's syntax tree, as tree-sitter parses it, copied so that a parent is one step away.
#pragma once

#include "source/tokens/lexed_file.h"

#include <llvm/ADT/StringRef.h>

#include <deque>

namespace hipwright::python {

struct Node {
  llvm::StringRef kind;  ///< The grammar's name: "call". That of a keyword or a sign is itself.
  llvm::StringRef field; ///< What it is to its parent: "function".
  llvm::StringRef text;
  ByteRange bytes;
  const Node* parent = nullptr;
  std::vector<const Node*> children; ///< Without comments.
  bool isNamed = false;              ///< False for keywords and signs.

  bool is(llvm::StringRef other) const { return kind == other; }
  /// A node of no kind stands in for one that is absent, so that looking around needs no checks.
  explicit operator bool() const { return !kind.empty(); }
  const Node& operator[](llvm::StringRef childsField) const;
  const Node& up() const;
  std::vector<const Node*> operands() const;
  /// Without the parentheses around it.
  const Node& bare() const;
  /// The statement that it is a part of.
  const Node& statement() const;
  bool holds(const Node& other) const {
    return bytes.begin <= other.bytes.begin && other.bytes.end <= bytes.end;
  }

  static const Node& none();
};

class SyntaxTree {
public:
  /// The text must outlive it.
  explicit SyntaxTree(std::string_view text);
  SyntaxTree(const SyntaxTree&) = delete;
  SyntaxTree& operator=(const SyntaxTree&) = delete;

  /// In the order of the text, each ahead of its children. The first is the module.
  const std::deque<Node>& nodes() const { return nodes_; }
  /// Where the text first fails to be Python, or is nested beyond the limit.
  std::optional<unsigned> firstError() const { return firstError_; }

private:
  std::deque<Node> nodes_;
  std::optional<unsigned> firstError_;
};

/// The argument that has this keyword or stands at this position, which may be `onlyByKeyword`.
const Node& argumentOf(const Node& call, size_t position, llvm::StringRef keyword);
inline constexpr size_t onlyByKeyword = ~size_t{0};

/// What stands between the quotes of a string.
llvm::StringRef contentOf(const Node& string);

} // namespace hipwright::python
