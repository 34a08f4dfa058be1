// Fills in a template as `%`, format(), string.Template or Jinja would.
#pragma once

#include "port/strings/traced_text.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hipwright::strings {

struct Placeholder {
  std::string name; ///< Empty if it goes by its position.
  size_t position = 0;
};

/// Those with no value become holes.
using ValueOf = llvm::function_ref<std::optional<Text>(const Placeholder&)>;

Text fillIn(const Text& text, Form form, ValueOf valueOf, Origins& origins);
Text fillIn(const Text& text, Form form, Origins& origins);

/// `value` as it stands for `placeholder`, which is a hole.
Text standingFor(const Letter& placeholder, const Text& value, Origins& origins);

/// For a string whose use cannot be followed: the form that its own text shows it to have.
std::optional<Form> evidentForm(std::string_view text);

} // namespace hipwright::strings
