#include "port/python/syntax.h"

#include "core/error.h"
#include "source/tree/limits.h"

#include <llvm/ADT/ScopeExit.h>

#include <memory>
#include <tree_sitter/api.h>

extern "C" const TSLanguage* tree_sitter_python(); // NOLINT(readability-identifier-naming)

namespace hipwright::python {

const Node& Node::none() {
  static const Node absent;
  return absent;
}

const Node& Node::operator[](llvm::StringRef childsField) const {
  const auto found = std::ranges::find(children, childsField, &Node::field);
  return found == children.end() ? none() : **found;
}

const Node& Node::up() const {
  return parent ? *parent : none();
}

std::vector<const Node*> Node::operands() const {
  std::vector<const Node*> named;
  std::ranges::copy_if(children, std::back_inserter(named), &Node::isNamed);
  return named;
}

const Node& Node::bare() const {
  const Node* inner = this;
  while (inner->is("parenthesized_expression") && inner->children.size() == 3)
    inner = inner->children[1];
  return *inner;
}

const Node& Node::statement() const {
  const Node* outer = this;
  while (outer->parent && !outer->parent->is("block") && !outer->parent->is("module"))
    outer = outer->parent;
  return *outer;
}

SyntaxTree::SyntaxTree(std::string_view text) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  if (!ts_parser_set_language(parser.get(), tree_sitter_python()))
    throw Error("hipwright was built with a Python grammar that its tree-sitter cannot read");
  const std::unique_ptr<TSTree, void (*)(TSTree*)> tree(
      ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()), ts_tree_delete);
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  const llvm::scope_exit release([&] { ts_tree_cursor_delete(&cursor); });

  for (std::vector<Node*> open;;) {
    const TSNode read = ts_tree_cursor_current_node(&cursor);
    const ByteRange bytes = {ts_node_start_byte(read), ts_node_end_byte(read)};
    const char* const field = ts_tree_cursor_current_field_name(&cursor);
    Node& node = nodes_.emplace_back(Node{ts_node_type(read),
                                          field ? field : "",
                                          text.substr(bytes.begin, bytes.end - bytes.begin),
                                          bytes,
                                          open.empty() ? nullptr : open.back(),
                                          {},
                                          ts_node_is_named(read)});
    if (!open.empty() && !node.is("comment") && !node.is("line_continuation"))
      open.back()->children.push_back(&node);
    const bool isInnermostError = ts_node_has_error(read) && ts_node_child_count(read) == 0;
    if (!firstError_ && (node.is("ERROR") || isInnermostError || open.size() > maxNesting))
      firstError_ = bytes.begin;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      open.push_back(&node);
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        if (!firstError_ && ts_node_has_error(ts_tree_root_node(tree.get())))
          firstError_ = 0;
        return;
      }
      open.pop_back();
    }
  }
}

const Node& argumentOf(const Node& call, size_t position, llvm::StringRef keyword) {
  size_t index = 0;
  for (const Node* argument : call["arguments"].operands()) {
    if (argument->is("keyword_argument") && (*argument)["name"].text == keyword)
      return (*argument)["value"];
    if (argument->is("list_splat"))
      position = onlyByKeyword;
    if (!argument->is("keyword_argument") && !argument->is("dictionary_splat") &&
        index++ == position)
      return *argument;
  }
  return Node::none();
}

llvm::StringRef contentOf(const Node& string) {
  if (!string.is("string") || string.children.size() < 2)
    return {};
  return string.text.drop_front(string.children.front()->text.size())
      .drop_back(string.children.back()->text.size());
}

} // namespace hipwright::python
