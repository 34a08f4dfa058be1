// Compares what two programs printed. A line is text with numbers in it: the text and the integers
// must be equal, and the floating-point numbers close.
#pragma once

#include "verify/compare/text/moved_lines.h"
#include "verify/compare/tolerance.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hipwright::verify {

struct TextRules {
  Tolerance tolerance = defaultTolerance;
  std::vector<std::string> ignore; ///< A line in which one of these patterns is found is left out.
  bool unordered = false;
  std::shared_ptr<const MovedLines> movedLines; ///< Null if the port is not at hand.
};

struct NumberedLine {
  size_t number = 0; ///< Counts from 1, ignored lines included.
  std::string text;
};

/// A pair of lines that disagree. One is absent if its side has no line to pair.
struct TextDifference {
  std::optional<NumberedLine> expected;
  std::optional<NumberedLine> actual;
  /// How far apart two floating-point numbers are, if nothing before them differs.
  std::string distance;
};

/// The expected lines that the other side was let differ from.
struct ExcusedLines {
  struct LeftOut {
    NumberedLine line;
    std::vector<std::string> fields;
  };

  std::vector<LeftOut> leftOut;
  std::vector<NumberedLine> rounded;
  std::vector<NumberedLine> withLineNumbers;
};

/// What other runs of the original printed. text_excuses.h says what follows from it.
struct TextEvidence {
  std::string environment;
  std::vector<std::string> roundings;
  bool lastDigitMayDiffer = false;
  ExcusedLines* excused = nullptr;
};

std::optional<TextDifference> compareText(std::string_view expected, std::string_view actual,
                                          const TextRules& rules,
                                          const TextEvidence& evidence = {});

/// The first `most` pairs that disagree. Of lines in any order, only the first.
std::vector<TextDifference> listDifferences(std::string_view expected, std::string_view actual,
                                            const TextRules& rules, size_t most,
                                            const TextEvidence& evidence = {});

/// How many lines of `text` take part in a comparison.
size_t countComparedLines(std::string_view text, const TextRules& rules);

/// Patterns are POSIX extended regular expressions, with \d, \s and \w added.
std::optional<std::string> whyPatternIsInvalid(const std::string& pattern);

} // namespace hipwright::verify
