#include "port/strings/templates.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace hipwright::strings {
namespace {

using llvm::StringRef;

struct Field {
  enum class Kind { letter, placeholder, control };

  Kind kind = Kind::letter;
  size_t length = 1; ///< A letter may be spelled twice.
  StringRef name;
};

bool isOfName(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

/// A placeholder is short, and a search to the end for each stray opening would be quadratic.
Field upTo(StringRef text, size_t opening, StringRef closing,
           Field::Kind kind = Field::Kind::placeholder) {
  constexpr size_t longest = 400;
  const size_t end = text.take_front(longest).find(closing, opening);
  return end == StringRef::npos
             ? Field()
             : Field{kind, end + closing.size(), text.slice(opening, end).trim()};
}

Field percentField(StringRef text) {
  if (!text.starts_with("%") || text.starts_with("%%"))
    return {Field::Kind::letter, text.starts_with("%%") ? 2U : 1U};
  const Field key = text.starts_with("%(") ? upTo(text, 2, ")") : Field();
  const StringRef rest = text.substr(key.length).ltrim("#0123456789-+ .*lhzL");
  if (rest.empty() || !llvm::isAlpha(rest.front()))
    return {};
  return {Field::Kind::placeholder, text.size() - rest.size() + 1, key.name};
}

Field braceField(StringRef text) {
  if (text.starts_with("{{") || text.starts_with("}}"))
    return {Field::Kind::letter, 2};
  Field field = text.starts_with("{") ? upTo(text, 1, "}") : Field();
  field.name = field.name.take_until([](char letter) { return letter == ':' || letter == '!'; });
  return field;
}

Field dollarField(StringRef text) {
  if (!text.starts_with("$") || text.starts_with("$$"))
    return {Field::Kind::letter, text.starts_with("$$") ? 2U : 1U};
  if (text.starts_with("${"))
    return upTo(text, 2, "}");
  const StringRef name = text.substr(1).take_while(isOfName);
  return name.empty() ? Field() : Field{Field::Kind::placeholder, name.size() + 1, name};
}

Field jinjaField(StringRef text) {
  if (text.starts_with("{%") || text.starts_with("{#"))
    return upTo(text, 2, text[1] == '%' ? "%}" : "#}", Field::Kind::control);
  return text.starts_with("{{") ? upTo(text, 2, "}}") : Field();
}

Field fieldAt(StringRef text, Form form) {
  constexpr std::array readers = {percentField, braceField, dollarField, jinjaField};
  return readers.at(static_cast<size_t>(form))(text);
}

/// Gives each origin one changed copy.
class OriginChanger {
public:
  OriginChanger(Origins& origins, llvm::function_ref<void(Origin&)> change)
      : origins_(origins), change_(change) {}

  Letter operator()(Letter letter) {
    if (!letter.origin)
      return letter;
    const Origin*& changed = changed_[letter.origin];
    if (!changed) {
      Origin copy = *letter.origin;
      change_(copy);
      changed = origins_.add(std::move(copy));
    }
    letter.origin = changed;
    return letter;
  }

private:
  Origins& origins_;
  llvm::function_ref<void(Origin&)> change_;
  std::map<const Origin*, const Origin*> changed_;
};

} // namespace

Text standingFor(const Letter& placeholder, const Text& value, Origins& origins) {
  if (llvm::all_of(value, [](const Letter& letter) { return letter.role == Letter::Role::hole; }) &&
      !value.empty())
    return {placeholder};
  const auto deepen = [](Origin& origin) { ++origin.depth; };
  OriginChanger deepened(origins, deepen);
  Text result;
  for (const Letter& letter : value)
    result.push_back(
        letter.role == Letter::Role::madeUp
            ? Letter{letter.value, Letter::Role::standIn, placeholder.place, placeholder.origin}
            : deepened(letter));
  return result;
}

Text fillIn(const Text& text, Form form, ValueOf valueOf, Origins& origins) {
  const auto addForm = [&](Origin& origin) { origin.forms.push_back(form); };
  OriginChanger formed(origins, addForm);
  const std::string letters = spelled(text);
  Text result;
  size_t position = 0;
  for (size_t at = 0; at < text.size();) {
    const Field field = fieldAt(StringRef(letters).substr(at), form);
    Letter letter = formed(text[at]);
    at += field.length;
    letter.place.end = std::max(letter.place.begin, text[at - 1].place.end);
    if (field.kind == Field::Kind::letter || !letter.origin) {
      result.push_back(letter);
    } else if (field.kind == Field::Kind::control) {
      result.push_back({' ', Letter::Role::standIn, letter.place, letter.origin});
    } else {
      Placeholder placeholder = {field.name.str(), position};
      if (field.name.empty())
        ++position;
      else if (!field.name.getAsInteger(10, placeholder.position))
        placeholder.name.clear();
      const Letter hole = {0, Letter::Role::hole, letter.place, letter.origin};
      const std::optional<Text> value = valueOf(placeholder);
      llvm::append_range(result, value ? standingFor(hole, *value, origins) : Text{hole});
    }
  }
  return result;
}

Text fillIn(const Text& text, Form form, Origins& origins) {
  return fillIn(text, form, [](const Placeholder&) { return std::nullopt; }, origins);
}

std::optional<Form> evidentForm(std::string_view text) {
  static const std::pair<llvm::Regex, Form> signs[] = {
      {llvm::Regex(R"(%\([[:alnum:]_]+\)[sdif])"), Form::percent},
      {llvm::Regex(R"(\$\{?[[:alpha:]_])"), Form::dollar},
      {llvm::Regex(R"(\)[[:space:]]*\{\{[[:space:]]*(}}|[^}]*;))"), Form::braces},
      {llvm::Regex(R"(\{%[-+ ]|\{\{ *[[:alpha:]_][[:alnum:]_.]* *}})"), Form::jinja},
      // Where no remainder can be meant, and no string has opened.
      {llvm::Regex(R"(^([^"]*[(,=<[]|[^"]*define +[[:alnum:]_]+ )?[[:space:]]*%[sd])",
                   llvm::Regex::Newline),
       Form::percent}};
  for (const auto& [sign, form] : signs)
    if (sign.match(text))
      return form;
  return std::nullopt;
}

} // namespace hipwright::strings
