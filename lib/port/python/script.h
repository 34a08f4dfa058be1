// A Python file or a notebook while it is ported: its syntax, and what its names stand for.
#pragma once

#include "port/python/notebook.h"
#include "port/python/syntax.h"

#include <map>
#include <memory>

namespace hipwright::python {

/// Where a name is given a value.
struct Binding {
  const Node* place = nullptr;
  const Node* value = nullptr; ///< Null if it cannot be told, as for a loop's variable.
  bool appends = false;
};

/// A notebook's cell that starts with `%%`, and is not Python.
struct MagicCell {
  builds::Word line;
  ByteRange body;
};

class Script {
public:
  /// Reports what is not Python. Of a notebook, the other cells are still read.
  Script(fs::path relative, SourceText text);

  /// The file as it lies in the tree, with all edits and findings. Call it once, and last.
  const builds::BuildFile& finish();

  /// The code: of a notebook, all its cells.
  builds::BuildFile& file() { return code_ ? *code_ : stored_; }
  const fs::path& relative() const { return stored_.relative; }
  bool isNotebook() const { return notebook_.has_value(); }
  const std::deque<Node>& nodes() const { return syntax_->nodes(); }
  const std::vector<MagicCell>& magicCells() const { return magicCells_; }
  const std::vector<builds::Word>& shellLines() const { return shellLines_; }

  /// "pycuda.driver.In" for `drv.In`. Empty if no import gives its first name.
  std::string importedName(const Node& expression) const;
  /// Every module and member that is imported, in full, with the node that names it.
  const std::vector<std::pair<std::string, const Node*>>& imports() const { return imports_; }
  /// Whether that module, or something within it, is imported.
  bool imports(llvm::StringRef module) const;

  /// Those of the innermost scope that has any, in order. An attribute goes by its last name.
  std::vector<Binding> bindingsOf(const Node& use) const;
  /// All identifiers that are spelled so.
  std::span<const Node* const> mentionsOf(llvm::StringRef name) const;

  /// Adds a statement ahead of that one, or after it, at its indentation.
  void insertBefore(const Node& statement, llvm::StringRef lines);
  void insertAfter(const Node& statement, llvm::StringRef lines);

private:
  void readCells();
  void blankMagics(ByteRange cell);
  void blank(ByteRange bytes);
  void reportSyntax(unsigned offset, std::string_view what);
  void readImport(const Node& statement);
  void readBinding(const Node& node);

  builds::BuildFile stored_;
  std::optional<Notebook> notebook_;
  std::optional<builds::BuildFile> code_;
  std::string python_; ///< The code, with blanks for what is not Python.
  std::unique_ptr<SyntaxTree> syntax_;
  std::vector<MagicCell> magicCells_;
  std::vector<builds::Word> shellLines_;
  std::map<llvm::StringRef, std::string> aliases_;
  std::vector<std::pair<std::string, const Node*>> imports_;
  std::vector<std::string> starredModules_;
  /// By scope and name. Attributes have no scope.
  std::map<std::pair<const Node*, llvm::StringRef>, std::vector<Binding>> bindings_;
  std::map<llvm::StringRef, std::vector<const Node*>> mentions_;
};

/// The function or module that it lies in.
const Node& scopeOf(const Node& node);

/// A docstring, or the text of an import, an exception, a warning or a log.
bool isOnlyText(const Node& string);

} // namespace hipwright::python
