#include "port/strings/kernel_string.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::strings {
namespace {

using llvm::StringRef;

/// Stands in for the complex numbers of PyCUDA and of CuPy.
constexpr std::string_view complexDeclarations = R"(namespace pycuda {
template <class T> struct complex {
  complex(T = 0, T = 0);
  template <class U> complex(const complex<U>&);
  T real() const;
  T imag() const;
  void real(T);
  void imag(T);
  friend complex operator-(const complex&);
  friend complex operator+(const complex&, const complex&), operator-(const complex&, const complex&);
  friend complex operator*(const complex&, const complex&), operator/(const complex&, const complex&);
  friend complex &operator+=(complex&, const complex&), &operator-=(complex&, const complex&);
  friend complex &operator*=(complex&, const complex&), &operator/=(complex&, const complex&);
  friend complex conj(const complex&), exp(const complex&), log(const complex&), sqrt(const complex&);
  friend T abs(const complex&), norm(const complex&), arg(const complex&);
  friend T real(const complex&), imag(const complex&);
};
}
)";

bool isOfName(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

StringRef lastWord(StringRef text) {
  size_t start = text.size();
  while (start > 0 && isOfName(text[start - 1]))
    --start;
  return text.substr(start);
}

bool endsInOneOf(StringRef text, StringRef letters) {
  return !text.empty() && letters.contains(text.back());
}

bool startsOperand(StringRef text) {
  return !text.empty() && (isOfName(text.front()) || text.front() == '\0');
}

enum class Meaning { part, number, value, distance, type, name, operation, statement };

/// What a placeholder must stand for, going by its neighbours and its own name.
Meaning meaningOf(StringRef before, StringRef after, StringRef name) {
  const StringRef line = before.substr(before.rfind('\n') + 1).ltrim();
  if (line.contains("//") || line.count('"') % 2 == 1 || !lastWord(before).empty() ||
      before.ends_with("."))
    return Meaning::part;
  if (after.starts_with(".") ? !startsOperand(after.substr(1).ltrim("0123456789fF"))
                             : after.starts_with("f") && !startsOperand(after.substr(1)))
    return after.starts_with(".") ? Meaning::part : Meaning::number;
  if (startsOperand(after) && after.front() != '\0')
    return Meaning::name;

  const StringRef left = before.rtrim(), right = after.ltrim(), word = lastWord(left);
  const bool endsLine = after.ltrim(" \t;").starts_with("\n") || right.empty();
  if (endsLine && (line.empty() || endsInOneOf(left, ";{}")) &&
      (left.empty() || !endsInOneOf(left, "=(,+-*/?:")))
    return Meaning::statement;
  const bool opensBody = left.ends_with("{") && left.drop_back().rtrim().ends_with(")");
  if ((opensBody || endsInOneOf(left, ";}")) && right.ltrim("; ").starts_with("}"))
    return Meaning::statement;
  const bool soundsLikeType = builds::isOneOf(name.lower(), "*type* *real* *scalar* *precision*") &&
                              !name.contains_insensitive("use");
  if (line.starts_with("#"))
    return soundsLikeType ? Meaning::type : Meaning::value;
  if (word == "void" || (right.starts_with("(") && !word.empty() && word != "return"))
    return Meaning::name;
  const bool followsQualifier = builds::isOneOf(
      word, "const volatile static extern inline typedef struct __* *__ unsigned typename");
  const bool followsOperand = !line.empty() && !followsQualifier && word != "return" &&
                              (!word.empty() || left.ends_with("]") || left.ends_with(")"));
  if (followsOperand && (startsOperand(right) || right.starts_with("(")))
    return left.ends_with(")") && soundsLikeType ? Meaning::type : Meaning::operation;
  const bool declares = (right.starts_with("*") || right.starts_with("&")) &&
                        (left.empty() || endsInOneOf(left, ";{}"));
  if (soundsLikeType || followsQualifier || declares || startsOperand(right) ||
      right.ltrim("* ").starts_with("__restrict") ||
      (right.starts_with("*") && right.ltrim("* ").starts_with(")")))
    return Meaning::type;
  if (!word.empty() && word != "return")
    return Meaning::name;
  // A constant would seem a safe distance.
  return left.ends_with("<<") || left.ends_with(">>") ? Meaning::distance : Meaning::value;
}

/// `{T} *x` may be a product, unless it stands among a function's parameters.
bool isAmongParameters(StringRef before) {
  const StringRef head = before.substr(before.find_last_of(";{}") + 1);
  return (head.contains("__global__") || head.contains("__device__")) && !head.contains('=') &&
         endsInOneOf(head.rtrim(), "(,");
}

} // namespace

bool looksLikeKernel(std::string_view text) {
  return llvm::any_of(std::array{"__global__", "__device__"}, [&](const char* keyword) {
    const size_t at = text.find(keyword);
    return at != std::string_view::npos && text.find('(', at) != std::string_view::npos &&
           text.find_first_of("{;", at) != std::string_view::npos;
  });
}

bool isWhole(const Text& text) {
  const LexedFile lexed{SourceText(spelled(text))};
  const auto count = [&](std::string_view bracket) {
    return std::ranges::count(lexed.tokens(), bracket, &Token::text);
  };
  // Branches of an #if may each open the same block.
  return !lexed.chains().empty() || (count("{") == count("}") && count("(") == count(")"));
}

std::vector<Letter> fillHoles(Text& text) {
  constexpr size_t context = 400;
  const std::string letters = spelled(text);
  std::string declarations, sofar;
  Text filled;
  std::vector<Letter> statements;
  std::map<std::string, size_t> numbers;
  for (const auto& [at, letter] : llvm::enumerate(text)) {
    if (letter.role != Letter::Role::hole) {
      filled.push_back(letter);
      sofar += letter.value;
      continue;
    }
    const std::string name(
        letter.origin->literal.file->source.slice(letter.place.begin, letter.place.end));
    const StringRef before = StringRef(sofar).take_back(context);
    const Meaning meaning =
        isAmongParameters(before) && !startsOperand(StringRef(letters).substr(at + 1))
            ? Meaning::type
            : meaningOf(before, StringRef(letters).substr(at + 1, context), name);
    const size_t number = numbers.try_emplace(name, numbers.size()).first->second;
    const std::array<std::string, 8> standIns = {"1",
                                                 "1.5",
                                                 fmt::format("hipwright_value_{}", at),
                                                 fmt::format("hipwright_distance_{}", at),
                                                 std::string(anyType),
                                                 fmt::format("hipwright_name_{}", number),
                                                 "+",
                                                 " "};
    const std::string& standIn = standIns.at(static_cast<size_t>(meaning));
    if (meaning == Meaning::value)
      declarations += fmt::format("constexpr int {} = 32;\n", standIn);
    else if (meaning == Meaning::distance)
      declarations += fmt::format("extern int {};\n", standIn);
    else if (meaning == Meaning::statement)
      statements.push_back(letter);
    for (const char value : standIn)
      filled.push_back({value, Letter::Role::standIn, letter.place, letter.origin});
    sofar += standIn;
  }
  if (builds::contains(sofar, anyType))
    declarations += fmt::format("typedef {} {};\n", anyTypeMacro, anyType);
  if (builds::contains(sofar, "pycuda") || builds::contains(sofar, "cupy/complex"))
    declarations += complexDeclarations;
  if (builds::contains(sofar, "cupy/complex"))
    declarations += "using pycuda::complex;\n";
  text = madeUp(declarations);
  llvm::append_range(text, filled);
  return statements;
}

} // namespace hipwright::strings
