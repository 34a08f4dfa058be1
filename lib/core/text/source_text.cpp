#include "core/text/source_text.h"

#include "core/text/encoding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace hipwright {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

} // namespace

SourceText::SourceText(std::string bytes, Encoding encoding)
    : text_(std::move(bytes)), encoding_(encoding), lineStarts_{start()} {
  if (text().find('\r') == std::string::npos) {
    for (size_t at = 0; (at = text().find('\n', at)) != std::string::npos;)
      lineStarts_.push_back(++at);
  } else {
    for (unsigned at = 0; at < text().size(); ++at)
      if (text()[at] == '\n' || (text()[at] == '\r' && text().substr(at + 1, 1) != "\n"))
        lineStarts_.push_back(at + 1);
  }
  lineStarts_.shrink_to_fit();
}

std::optional<SourceText> SourceText::decode(std::string bytes) {
  Encoding encoding = Encoding::bytes;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    encoding = bytes[0] == '\xFF' ? Encoding::utf16Little : Encoding::utf16Big;
    std::string converted;
    if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(bytes.data(), bytes.size()), converted))
      return std::nullopt;
    bytes = std::move(converted);
  }
  if (bytes.find('\0') != std::string::npos)
    return std::nullopt;
  return SourceText(std::move(bytes), encoding);
}

std::string SourceText::encode(std::string text) const {
  if (encoding_ == Encoding::bytes)
    return text;
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(std::string(utf8Mark) + asUtf8(text), units);
  std::string bytes;
  for (const llvm::UTF16 unit : units) {
    const auto low = static_cast<char>(unit & 0xFF);
    const auto high = static_cast<char>(unit >> 8);
    bytes += encoding_ == Encoding::utf16Little ? low : high;
    bytes += encoding_ == Encoding::utf16Little ? high : low;
  }
  return bytes;
}

unsigned SourceText::start() const {
  return text().starts_with(utf8Mark) ? utf8Mark.size() : 0;
}

std::string_view SourceText::newline() const {
  return lineStarts_.size() > 1 ? slice(lineEnd(0), lineStarts_[1]) : "\n";
}

unsigned SourceText::lineNumber(unsigned offset) const {
  return std::max<long>(1, std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

unsigned SourceText::lineStart(unsigned offset) const {
  return lineStarts_[lineNumber(offset) - 1];
}

unsigned SourceText::lineEnd(unsigned offset) const {
  // A search from `offset` would cost a long line's length each time.
  const unsigned next = nextLineStart(offset);
  return std::min(text().find_first_of("\r\n", std::max(offset, next - std::min(next, 2U))),
                  text().size());
}

unsigned SourceText::nextLineStart(unsigned offset) const {
  const unsigned line = lineNumber(offset);
  return line < lineStarts_.size() ? lineStarts_[line] : text().size();
}

std::string_view SourceText::slice(unsigned begin, unsigned end) const {
  return text().substr(begin, end - begin);
}

bool isBlank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n\f\v") == std::string_view::npos;
}

} // namespace hipwright
