#include "port/strings/traced_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::strings {
namespace {

using llvm::StringRef;
using Kind = Literal::Kind;

struct Escape {
  size_t length = 2;
  std::optional<char> value; ///< None for a line that is continued.
};

Escape numericEscape(StringRef text, size_t start, size_t most, unsigned base) {
  const StringRef digits = text.substr(start, most).take_while([&](char letter) {
    return llvm::hexDigitValue(letter) < base;
  });
  unsigned value = 0;
  // Only strings and comments of a kernel can hold what is not ASCII.
  return {start + digits.size(),
          digits.getAsInteger(base, value) || value > 127 ? '?' : static_cast<char>(value)};
}

/// `text` starts with a backslash.
Escape readEscape(StringRef text, Kind kind) {
  const char letter = text.size() > 1 ? text[1] : '\\';
  if (letter == '\n' || letter == '\r')
    return {text.substr(1).starts_with("\r\n") ? 3U : 2U, std::nullopt};
  if (const size_t known = StringRef("abfnrtv\\'\"").find(letter); known != StringRef::npos)
    return {2, "\a\b\f\n\r\t\v\\'\""[known]};
  if (letter >= '0' && letter <= '7')
    return numericEscape(text, 1, 3, 8);
  if (letter == 'x' || letter == 'u' || letter == 'U')
    return numericEscape(text, 2, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, 16);
  return kind == Kind::python ? Escape{1, '\\'} : Escape{2, letter};
}

std::string doubling(StringRef letters, StringRef text) {
  std::string doubled;
  for (const char letter : text)
    doubled.append(letters.contains(letter) ? 2 : 1, letter);
  return doubled;
}

std::string escapedFor(Form form, StringRef text) {
  if (form != Form::jinja)
    return doubling(form == Form::percent ? "%" : form == Form::braces ? "{}" : "$", text);
  // Jinja has no escape, and C++ does not mind a space.
  std::string spaced;
  for (const char letter : text) {
    if (spaced.ends_with('{') && StringRef("{%#").contains(letter))
      spaced += ' ';
    spaced += letter;
  }
  return spaced;
}

/// For a literal that is not raw, and ends in `quote`.
std::string withBackslashes(StringRef text, StringRef quote, StringRef lineEnd) {
  std::string escaped;
  for (const auto& [at, letter] : llvm::enumerate(text)) {
    const bool isHarmless =
        quote.size() == 3 && at != 0 && at + 1 != text.size() && text[at + 1] != letter;
    if (letter == '\n')
      escaped += at + 1 == text.size() && quote.size() == 1 ? "\\n" : lineEnd;
    else if (letter == '\\' || (letter == quote.back() && !isHarmless))
      escaped.append({'\\', letter});
    else
      escaped += letter;
  }
  return escaped;
}

bool fitsRawPython(StringRef text, StringRef quote) {
  if (text.ends_with("\\"))
    return false;
  if (quote.size() == 1)
    return !text.contains('\n') && !text.contains(quote);
  return !text.starts_with(quote.take_front()) && !text.ends_with(quote.take_front()) &&
         !text.contains(quote);
}

std::string encodeForPython(const std::string& text, const Literal& literal) {
  std::string braced = literal.isInterpolated ? doubling("{}", text) : text;
  if (!literal.isRaw)
    return withBackslashes(braced, literal.closing, literal.closing.size() == 3 ? "\n" : "\\n\\\n");
  if (fitsRawPython(text, literal.closing))
    return braced;
  // Neighbouring literals are joined before any operator sees them.
  return literal.closing + (StringRef(literal.opening).contains_insensitive('b') ? " b'" : " '") +
         withBackslashes(text, "'", "\\n\\\n") + "' " + literal.opening;
}

std::string encodeForCxx(const std::string& text, const Literal& literal) {
  std::string escaped = withBackslashes(text, "\"", literal.mayBreakLines ? "\\n\"\n\"" : "\\n");
  if (!literal.isRaw)
    return escaped;
  const bool fits = !StringRef(text).contains(literal.closing) && !text.starts_with('"') &&
                    (literal.mayBreakLines || !StringRef(text).contains('\n'));
  return fits ? text : literal.closing + " \"" + escaped + "\" " + literal.opening;
}

} // namespace

std::string spelled(const Text& text) {
  std::string result;
  for (const Letter& letter : text)
    result += letter.value;
  return result;
}

Text madeUp(std::string_view text) {
  Text letters;
  for (const char value : text)
    letters.push_back({value});
  return letters;
}

Text holeFor(builds::BuildFile& file, ByteRange expression, Origins& origins) {
  return {{0, Letter::Role::hole, expression, origins.add({{&file}})}};
}

Text decode(const Origin& origin, ByteRange part) {
  const Literal& literal = origin.literal;
  const StringRef source = StringRef(literal.file->source.text()).take_front(part.end);
  Text text;
  for (unsigned at = part.begin; at < part.end;) {
    const StringRef rest = source.substr(at);
    Escape read = {1, rest.front()};
    if (rest.starts_with("\r"))
      read = {rest.starts_with("\r\n") ? 2U : 1U, '\n'};
    else if (literal.isInterpolated && (rest.starts_with("{{") || rest.starts_with("}}")))
      read.length = 2;
    else if (rest.front() == '\\' && !literal.isRaw)
      read = readEscape(rest, literal.kind);
    const unsigned end = std::min<size_t>(at + read.length, part.end);
    if (read.value)
      text.push_back({*read.value ? *read.value : ' ', Letter::Role::written, {at, end}, &origin});
    at = end;
  }
  return text;
}

std::string encode(std::string_view text, const Origin& origin) {
  std::string escaped(text);
  for (const Form form : llvm::reverse(origin.forms))
    escaped = escapedFor(form, escaped);
  if (escaped.empty() || origin.literal.kind == Kind::verbatim)
    return escaped;
  return origin.literal.kind == Kind::python ? encodeForPython(escaped, origin.literal)
                                             : encodeForCxx(escaped, origin.literal);
}

} // namespace hipwright::strings
