// Two lines may differ where the original itself does, when something that is no part of its
// results is varied. Other runs of the original show where that is.
#pragma once

#include "verify/compare/leeway.h"
#include "verify/compare/text/moved_lines.h"
#include "verify/compare/text/printed_numbers.h"
#include "verify/compare/tolerance.h"

namespace hipwright::verify {

/// Whether two numbers are the same within the tolerance. Two integers must be equal.
bool agree(const Number& expected, const Number& actual, const Tolerance& tolerance);

class TextExcuses {
public:
  enum class Excuse { none, environment, rounding, lastDigit, lineNumber };

  /// `environment` is from a run with another clock, other addresses and another device; it may be
  /// empty. `lastDigitMayDiffer` says that the numbers were printed from nearly equal floats.
  TextExcuses(const std::vector<Line>& expected, const std::vector<Line>& environment,
              const std::vector<std::vector<Line>>& roundings, const Tolerance& tolerance,
              bool lastDigitMayDiffer, const MovedLines* movedLines);

  /// Why `actual` may stand where line `index` of the expected ones does. The fields that were left
  /// out are added to `fields`.
  Excuse excuseFor(size_t index, const Line& actual, std::vector<std::string>& fields);

private:
  /// How far each number of the line moved under other roundings.
  std::vector<double> movementsOf(size_t index, const ParsedLine& line) const;
  Leeway& leewayFor(const ParsedLine& line, size_t column);

  const std::vector<Line>& expected_;
  const std::vector<Line>& environment_;
  const std::vector<std::vector<Line>>& roundings_;
  const Tolerance& tolerance_;
  const bool lastDigitMayDiffer_;
  const MovedLines* movedLines_;
  std::map<std::pair<std::string, size_t>, Leeway> leeways_; ///< By skeleton and column.
};

} // namespace hipwright::verify
