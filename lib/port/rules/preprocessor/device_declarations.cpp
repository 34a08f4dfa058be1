#include "port/rules/preprocessor/device_declarations.h"

#include <llvm/ADT/StringMap.h>

#include <utility>

namespace hipwright {
namespace {

enum Side : unsigned { host = 1, device = 2 };

unsigned sideNamedBy(std::string_view word) {
  return word == "__device__" ? device : word == "__host__" || word == "__global__" ? host : 0u;
}

/// The sides that each macro names in any of its definitions.
llvm::StringMap<unsigned> sidesOfMacros(const TreeView& tree, const FileView& view) {
  llvm::StringMap<unsigned> sides;
  for (const FileId id : relatedFiles(tree, view)) {
    const LexedFile& file = tree.files[id].lexed;
    for (const Directive& directive : file.directives())
      if (directive.keyword == "define")
        for (size_t token = directive.operands().begin; token < directive.tokens.end; ++token)
          if (const unsigned side = sideNamedBy(file[token].text))
            sides[file[directive.operands().begin].text] |= side;
  }
  return sides;
}

} // namespace

bool declaresOnlyDeviceFunctions(const TreeView& tree, const FileView& view, TokenRange range) {
  const LexedFile& file = view.lexed;
  bool declaresAny = false;
  std::vector<std::string_view> head;
  bool hasParameters = false;
  std::optional<llvm::StringMap<unsigned>> macros;
  for (size_t token = range.begin; token < range.end; ++token) {
    if (const Directive* directive = file.directiveOf(token)) {
      // A macro defined here tells the passes apart.
      if (directive->keyword == "define" || directive->keyword == "include")
        return false;
      continue;
    }
    if (file[token].isIdentifier() && !hasParameters)
      head.push_back(file[token].text);
    const bool ends = file[token].is("{") || file[token].is(";");
    if (file[token].is("(") || file[token].is("{")) {
      hasParameters |= file[token].is("(");
      const std::optional<size_t> close = closingBracket(file, token);
      if (!close || *close >= range.end)
        return false;
      token = *close;
    }
    if (!ends || head.empty())
      continue;
    if (!macros)
      macros = sidesOfMacros(tree, view);
    unsigned sides = 0;
    for (const std::string_view word : std::exchange(head, {}))
      sides |= sideNamedBy(word) | macros->lookup(word);
    if (sides != device || !std::exchange(hasParameters, false))
      return false;
    declaresAny = true;
  }
  return declaresAny && head.empty();
}

} // namespace hipwright
