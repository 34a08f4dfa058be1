// A source file's bytes as text. Everything works in byte offsets and nothing is transcoded, so
// Latin-1 and other supersets of ASCII pass through untouched. Only UTF-16 is converted.
#pragma once

#include "core/system/held_bytes.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hipwright {

enum class Encoding { bytes, utf16Little, utf16Big };

class SourceText {
public:
  explicit SourceText(std::string bytes, Encoding encoding = Encoding::bytes);

  /// Nothing if the bytes are not text.
  static std::optional<SourceText> decode(std::string bytes);
  /// `text` as this file's encoding stores it.
  std::string encode(std::string text) const;

  /// It is followed by a zero.
  std::string_view text() const { return text_; }
  const HeldBytes& held() const { return text_; }
  /// For a text that most of the run keeps.
  void makeLasting() { text_ = HeldBytes::lasting(text_); }
  Encoding encoding() const { return encoding_; }
  /// The offset just after the byte-order mark, if there is one.
  unsigned start() const;
  /// The file's first line ending, for lines that are added to it.
  std::string_view newline() const;

  unsigned lineNumber(unsigned offset) const;
  unsigned lineStart(unsigned offset) const;
  /// The offset of the line ending at or after `offset`, or the file's size.
  unsigned lineEnd(unsigned offset) const;
  unsigned nextLineStart(unsigned offset) const;
  std::string_view slice(unsigned begin, unsigned end) const;

private:
  HeldBytes text_;
  Encoding encoding_;
  std::vector<unsigned> lineStarts_;
};

bool isBlank(std::string_view text);

} // namespace hipwright
