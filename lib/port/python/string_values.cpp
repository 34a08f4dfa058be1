#include "port/python/string_values.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hipwright::python {
namespace {

using builds::isOneOf;
using llvm::StringRef;
using strings::Form;
using strings::Letter;
using strings::Placeholder;
using strings::Text;

constexpr size_t mostWays = 8;
constexpr unsigned deepest = 200;
/// For all the values of one file, since a few lines can double a string many times.
constexpr size_t mostLetters = size_t{8} << 20;

void addWays(Texts& ways, const Texts& more) {
  llvm::append_range(ways,
                     llvm::ArrayRef(more).take_front(mostWays - std::min(mostWays, ways.size())));
}

StringRef methodOf(const Node& call) {
  return call["function"]["attribute"].text;
}

std::optional<Form> formOfMethod(StringRef name) {
  if (name == "format" || name == "format_map")
    return Form::braces;
  if (name == "substitute" || name == "safe_substitute")
    return Form::dollar;
  return name == "render" ? std::optional(Form::jinja) : std::nullopt;
}

} // namespace

bool isUnknown(const Text& text) {
  return llvm::none_of(text,
                       [](const Letter& letter) { return letter.role == Letter::Role::written; });
}

bool StringValues::isFormatting(const Node& expression) {
  return (expression.is("binary_operator") && expression["operator"].is("%")) ||
         (expression.is("call") && formOfMethod(methodOf(expression)));
}

Texts StringValues::joined(const Texts& left, const Texts& right) {
  // Every way of each side shows at least once, where not every pair can.
  const bool takesAll = left.size() * right.size() <= mostWays;
  Texts all(takesAll ? left.size() * right.size() : std::max(left.size(), right.size()));
  for (const auto& [index, text] : llvm::enumerate(all)) {
    text = left[index % left.size()];
    llvm::append_range(text, right[takesAll ? index / left.size() : index % right.size()]);
  }
  return all;
}

Texts StringValues::unknown(const Node& expression) {
  return {strings::holeFor(script_.file(), expression.bytes, origins_)};
}

Texts StringValues::of(const Node& expression) {
  const Node& bare = expression.bare();
  if (depth_ > deepest || letters_ > mostLetters)
    return unknown(bare);
  // A value that depends on itself is unknown meanwhile.
  const auto [known, isNew] = known_.try_emplace(&bare);
  if (isNew) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    known->second = unknown(bare);
    known->second = evaluate(bare);
  }
  for (const Text& text : known->second)
    letters_ += text.size();
  return known->second;
}

Texts StringValues::evaluate(const Node& expression) {
  if (expression.is("string"))
    return ofLiteral(expression);
  if (expression.is("integer") || expression.is("float"))
    return {strings::madeUp(expression.text)};
  if (expression.is("identifier") || expression.is("attribute"))
    return ofVariable(expression);
  if (expression.is("call"))
    return ofCall(expression);
  if (expression.is("conditional_expression")) {
    Texts ways = of(*expression.children.front());
    addWays(ways, of(*expression.children.back()));
    return ways;
  }
  if (isFormatting(expression))
    return ofPercent(expression);
  if (!expression.is("concatenated_string") && !expression["operator"].is("+"))
    return unknown(expression);
  Texts whole(1);
  for (const Node* part : expression.operands())
    whole = joined(whole, of(*part));
  // Two numbers are added, and not joined.
  return llvm::all_of(whole, isUnknown) ? unknown(expression) : whole;
}

Texts StringValues::ofLiteral(const Node& string) {
  const Node &opening = *string.children.front(), &closing = *string.children.back();
  const strings::Origin& origin =
      *origins_.add({{&script_.file(),
                      strings::Literal::Kind::python,
                      {opening.bytes.end, closing.bytes.begin},
                      opening.text.str(),
                      closing.text.take_back(opening.text.ltrim("rRbBuUfF").size()).str(),
                      opening.text.contains_insensitive('r'),
                      opening.text.contains_insensitive('f')}});
  Texts whole(1);
  unsigned at = opening.bytes.end;
  for (const Node* part : string.children) {
    if (!part->is("interpolation"))
      continue;
    const llvm::SaveAndRestore within(placeholders_, placeholders_ + 1);
    Texts values = of((*part)["expression"]);
    for (Text& value : values)
      value = standingFor({0, Letter::Role::hole, part->bytes, &origin}, value, origins_);
    whole = joined(joined(whole, {decode(origin, {at, part->bytes.begin})}), values);
    at = part->bytes.end;
  }
  const unsigned end = string.bytes.end - origin.literal.closing.size();
  return joined(whole, {decode(origin, {at, end})});
}

Texts StringValues::ofVariable(const Node& use) {
  Texts ways;
  for (const Binding& binding : script_.bindingsOf(use)) {
    const Node& statement = binding.place->statement();
    const bool isSameScope = &scopeOf(*binding.place) == &scopeOf(use);
    const bool isParameter = statement.is("function_definition") && !binding.value;
    if (isSameScope && !isParameter && statement.bytes.end > use.bytes.begin)
      continue;
    if (binding.appends) {
      ways = joined(ways.empty() ? unknown(use) : ways, of(*binding.value));
      continue;
    }
    // One that the use is sure to have passed hides those before it.
    if (statement.up().holds(use) && use.is("identifier"))
      ways.clear();
    addWays(ways, isParameter     ? ofParameter(*binding.place, use)
                  : binding.value ? of(*binding.value)
                                  : unknown(use));
  }
  return ways.empty() || llvm::all_of(
                             ways, [](const Text& way) { return way.size() == 1 && !way[0].value; })
             ? unknown(use)
             : ways;
}

/// Other files may give a placeholder other values, so only whole sources are followed.
Texts StringValues::ofParameter(const Node& parameter, const Node& use) {
  const Node& function = parameter.statement();
  const std::vector<const Node*> parameters = function["parameters"].operands();
  const size_t position =
      llvm::find_if(parameters, [&](const Node* other) { return other->holds(parameter); }) -
      parameters.begin();
  Texts ways;
  for (const Node* name : placeholders_ == 0 ? script_.mentionsOf(function["name"].text)
                                             : std::span<const Node* const>()) {
    const bool isMethod = name->field == "attribute";
    const Node& callee = isMethod ? name->up() : *name;
    if (const Node& argument = argumentOf(callee.up(), position - isMethod, parameter.text);
        callee.field == "function" && argument)
      addWays(ways, of(argument));
  }
  return ways.empty() ? unknown(use) : ways;
}

const Node& StringValues::onlyValueOf(const Node& expression) const {
  const Node& bare = expression.bare();
  const std::vector<Binding> bindings = bare.is("identifier") || bare.is("attribute")
                                            ? script_.bindingsOf(bare)
                                            : std::vector<Binding>();
  return bindings.size() == 1 && bindings[0].value ? bindings[0].value->bare() : bare;
}

std::optional<std::vector<const Node*>> StringValues::elementsOf(const Node& expression) const {
  const Node& value = onlyValueOf(expression);
  if (isOneOf(value.kind, "list tuple expression_list"))
    return value.operands();
  return std::nullopt;
}

const Node& StringValues::entryOf(const Node& dictionary, StringRef key) const {
  const Node& value = onlyValueOf(dictionary);
  if (value["function"].text == "dict")
    return argumentOf(value, onlyByKeyword, key);
  for (const Node* pair : value.is("dictionary") ? value.operands() : std::vector<const Node*>())
    if (contentOf((*pair)["key"]) == key)
      return (*pair)["value"];
  return Node::none();
}

const Node& StringValues::namedArgument(const Node& call, StringRef name) const {
  if (const Node& argument = argumentOf(call, onlyByKeyword, name))
    return argument;
  for (const Node* argument : call["arguments"].operands())
    if (const Node& entry = entryOf(
            argument->is("dictionary_splat") ? *argument->children.back() : *argument, name))
      return entry;
  return Node::none();
}

Texts StringValues::filled(const Texts& templates, Form form, Arguments arguments) {
  const llvm::SaveAndRestore within(placeholders_, placeholders_ + 1);
  Texts all;
  for (const Text& text : templates)
    for (size_t way = 0, ways = 1; way < ways; ++way)
      addWays(all, {fillIn(
                       text, form,
                       [&](const Placeholder& placeholder) -> std::optional<Text> {
                         const Node& argument = arguments(placeholder);
                         if (!argument)
                           return std::nullopt;
                         Texts values = of(argument);
                         ways = std::max(ways, values.size());
                         return std::move(values[way % values.size()]);
                       },
                       origins_)});
  return all;
}

Texts StringValues::ofPercent(const Node& operation) {
  const Texts templates = of(operation["left"]);
  if (llvm::all_of(templates, isUnknown))
    return unknown(operation);
  const Node& values = operation["right"];
  const std::vector<const Node*> listed = elementsOf(values).value_or(std::vector{&values});
  return filled(templates, Form::percent, [&](const Placeholder& placeholder) -> const Node& {
    if (!placeholder.name.empty())
      return entryOf(values, placeholder.name);
    return placeholder.position < listed.size() ? *listed[placeholder.position] : Node::none();
  });
}

Texts StringValues::ofJoin(const Node& call) {
  const auto elements = elementsOf(argumentOf(call, 0, ""));
  if (!elements)
    return unknown(call);
  Texts whole(1);
  for (const Node* element : *elements) {
    // The separator's own literal would take each edit many times.
    if (element != elements->front())
      whole = joined(whole, {strings::madeUp(spelled(of(call["function"]["object"]).front()))});
    whole = joined(whole, of(*element));
  }
  return whole;
}

Texts StringValues::ofResults(const Node& function, const Node& call) {
  Texts ways;
  for (std::vector pending = {&function["body"]}; !pending.empty();) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (node.is("return_statement") && node.children.size() > 1)
      addWays(ways, of(*node.children.back()));
    else if (!node.is("function_definition"))
      llvm::append_range(pending, node.children);
  }
  return llvm::all_of(ways, isUnknown) ? unknown(call) : ways;
}

Texts StringValues::ofCall(const Node& call) {
  const Node& callee = call["function"];
  const StringRef name = callee.is("attribute") ? methodOf(call) : callee.text;
  if (std::optional<Form> form = formOfMethod(methodOf(call))) {
    const Texts templates = of(callee["object"]);
    if (llvm::all_of(templates, isUnknown))
      return unknown(call);
    return filled(templates, form == Form::jinja && script_.imports("mako") ? Form::dollar : *form,
                  [&](const Placeholder& placeholder) -> const Node& {
                    return placeholder.name.empty() ? argumentOf(call, placeholder.position, "")
                                                    : namedArgument(call, placeholder.name);
                  });
  }
  if (isOneOf(name, "Template from_string dedent cleandoc str") && argumentOf(call, 0, ""))
    return of(argumentOf(call, 0, ""));
  if (isOneOf(methodOf(call), "strip lstrip rstrip encode decode replace"))
    return of(callee["object"]);
  if (methodOf(call) == "join")
    return ofJoin(call);
  const Node& function = onlyValueOf(callee);
  return function.is("function_definition") ? ofResults(function, call) : unknown(call);
}

} // namespace hipwright::python
