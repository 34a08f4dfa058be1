// What text an expression may have, as far as reading the file shows. Nothing is executed.
#pragma once

#include "port/python/script.h"
#include "port/strings/templates.h"

namespace hipwright::python {

/// One for each way that the program may take; never none. What is not known is a hole.
using Texts = std::vector<strings::Text>;

class StringValues {
public:
  StringValues(Script& script, strings::Origins& origins) : script_(script), origins_(origins) {}

  Texts of(const Node& expression);
  /// The elements of a list or a tuple, which a variable may hold. Nothing if it is none.
  std::optional<std::vector<const Node*>> elementsOf(const Node& expression) const;
  /// Each of `left` followed by each of `right`.
  static Texts joined(const Texts& left, const Texts& right);

  /// Whether this fills in a template: `a % b`, `a.format(b)` and the like.
  static bool isFormatting(const Node& expression);

private:
  /// The argument for a placeholder, if the call has one.
  using Arguments = llvm::function_ref<const Node&(const strings::Placeholder&)>;

  Texts evaluate(const Node& expression);
  Texts unknown(const Node& expression);
  Texts ofLiteral(const Node& string);
  Texts ofVariable(const Node& use);
  Texts ofParameter(const Node& parameter, const Node& use);
  Texts ofPercent(const Node& operation);
  Texts ofCall(const Node& call);
  Texts ofJoin(const Node& call);
  Texts ofResults(const Node& function, const Node& call);
  Texts filled(const Texts& templates, strings::Form form, Arguments arguments);
  const Node& onlyValueOf(const Node& expression) const;
  const Node& entryOf(const Node& dictionary, llvm::StringRef key) const;
  const Node& namedArgument(const Node& call, llvm::StringRef name) const;

  Script& script_;
  strings::Origins& origins_;
  std::map<const Node*, Texts> known_;
  unsigned depth_ = 0;
  unsigned placeholders_ = 0; ///< How many are being filled.
  size_t letters_ = 0;
};

/// Whether none of it is written in a literal.
bool isUnknown(const strings::Text& text);

} // namespace hipwright::python
