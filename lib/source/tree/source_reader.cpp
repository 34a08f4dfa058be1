#include "source/tree/source_reader.h"

#include "core/error.h"
#include "core/text/excerpt.h"
#include "source/tree/input_tree.h"
#include "source/tree/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace hipwright {
namespace {

/// A quick guess from the bytes. What comments hide from it, Clang's own limit stops.
bool mayBeTooDeep(std::string_view text) {
  size_t brackets = 0;
  size_t branches = 0;
  for (size_t at = 0; at < text.size() && std::max(brackets, branches) <= maxNesting; ++at) {
    const char letter = text[at];
    if (letter == '(' || letter == '[' || letter == '{') {
      ++brackets;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      brackets -= brackets > 0;
    } else if (letter == '#') {
      const llvm::StringRef keyword = llvm::StringRef(text.substr(at + 1)).ltrim(" \t");
      branches += keyword.starts_with("if");
      branches -= branches > 0 && keyword.starts_with("endif");
    }
  }
  return std::max(brackets, branches) > maxNesting;
}

/// The first token that lies deeper than the limit in brackets, or in #if branches.
const Token* tooDeep(const LexedFile& file) {
  unsigned inCode = 0;
  unsigned inDirective = 0;
  // Each branch of an #if may open the same bracket.
  std::vector<unsigned> atIfs;
  for (const Token& token : file.tokens()) {
    const Directive* directive =
        token.directive < 0 ? nullptr : &file.directives()[token.directive];
    if (directive && &token == &file[directive->tokens.begin]) {
      inDirective = 0;
      if (directive->keyword.starts_with("if"))
        atIfs.push_back(inCode);
      else if (directive->keyword.starts_with("el") && !atIfs.empty())
        inCode = atIfs.back();
      else if (directive->keyword == "endif" && !atIfs.empty())
        atIfs.pop_back();
    }
    unsigned& depth = directive ? inDirective : inCode;
    if (token.is("(") || token.is("[") || token.is("{"))
      ++depth;
    else if (depth > 0 && (token.is(")") || token.is("]") || token.is("}")))
      --depth;
    if (depth > maxNesting || atIfs.size() > maxNesting)
      return &token;
  }
  return nullptr;
}

bool isUtf8(std::string_view text) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
  return llvm::isASCII(text) || llvm::isLegalUTF8String(&start, start + text.size());
}

/// The offset of a backslash that ends a character of Shift JIS, GBK or Big5 and is followed by one
/// of `followers`.
std::optional<size_t> trailingBackslash(std::string_view text, std::string_view followers) {
  for (size_t at = 0; at + 2 < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) <= 0x80)
      continue;
    ++at;
    if (text[at] == '\\' && followers.find(text[at + 1]) != std::string_view::npos)
      return isUtf8(text) ? std::nullopt : std::optional(at);
  }
  return std::nullopt;
}

/// Visual C++ reads such a character whole. Clang, here and in hipcc, sees its backslash.
void reportTrailingBackslashes(const LexedFile& file, std::vector<Finding>& findings) {
  const auto check = [&](ByteRange bytes, std::string_view followers, std::string_view effect) {
    const std::optional<size_t> at =
        trailingBackslash(file.source().slice(bytes.begin, bytes.end), followers);
    if (at)
      findings.push_back(placedAt(
          {"double-byte-backslash", Severity::warning, "", 0, 0,
           fmt::format("the second byte of this character is a backslash, so for Clang {}", effect),
           "That text was not ported. Convert the file to UTF-8, then port again."},
          file.source(), bytes.begin + *at));
  };
  for (const ByteRange comment : file.comments())
    if (file.source().text()[comment.begin + 1] == '/')
      check(comment, "\r\n", "the comment takes in the next line");
  for (const Token& token : file.tokens())
    if (token.kind == TokenKind::other && token.text.starts_with('"'))
      check({token.offset, token.end}, "\"", "the string takes in the rest of the line");
}

ReadSource refuse(Finding finding) {
  return {nullptr, {std::move(finding)}};
}

} // namespace

ReadSource readSource(const fs::path& path) {
  std::error_code error;
  if (const auto size = fs::file_size(path, error); !error && size > maxSourceBytes)
    return refuse({"source-limit", Severity::error, "", 0, 0,
                   fmt::format("this source is larger than {} MB, so it was not ported",
                               maxSourceBytes >> 20),
                   "Move its data to a file of its own, and exclude that."});
  std::optional<SourceText> text;
  try {
    text = SourceText::decode(readFile(path));
  } catch (const Error& failure) {
    return refuse(fileFailure("", failure.what(), "Check its permissions, then port again."));
  }
  if (!text)
    return refuse({"binary-file", Severity::error, "", 0, 0,
                   "this is binary data, not source text, so it was not ported",
                   "If it is source, save it as UTF-8, or as UTF-16 with a byte-order mark."});

  ReadSource read{std::make_unique<const LexedFile>(std::move(*text), LexedFile::Life::lasting)};
  const SourceText& source = read.text->source();
  if (const Token* token = mayBeTooDeep(source.text()) ? tooDeep(*read.text) : nullptr)
    return refuse(placedAt(
        {"source-limit", Severity::error, "", 0, 0,
         fmt::format("this is nested more than {} deep, so the file was not ported", maxNesting),
         "If it is generated, port its generator, and exclude it."},
        source, token->offset));
  if (!isUtf8(source.text()))
    reportTrailingBackslashes(*read.text, read.findings);
  return read;
}

} // namespace hipwright
