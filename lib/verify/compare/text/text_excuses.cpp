#include "verify/compare/text/text_excuses.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace hipwright::verify {
namespace {

/// Which of `fields` have no partner in the longest sequence that both share.
std::vector<bool> findUnshared(const std::vector<Field>& fields, const std::vector<Field>& others) {
  std::vector<bool> unshared(fields.size(), false);
  if (constexpr size_t mostPairs = 1'000'000;
      fields.size() == others.size() || fields.size() * others.size() > mostPairs) {
    for (size_t at = 0; fields.size() == others.size() && at < fields.size(); ++at)
      unshared[at] = fields[at].text != others[at].text;
    return unshared;
  }
  std::vector shared(fields.size() + 1, std::vector<unsigned>(others.size() + 1));
  for (size_t at = fields.size(); at-- != 0;)
    for (size_t other = others.size(); other-- != 0;)
      shared[at][other] = fields[at].text == others[other].text
                              ? shared[at + 1][other + 1] + 1
                              : std::max(shared[at + 1][other], shared[at][other + 1]);
  for (size_t at = 0, other = 0; at < fields.size();) {
    if (other < others.size() && fields[at].text == others[other].text)
      ++at, ++other;
    else if (other < others.size() && shared[at][other + 1] > shared[at + 1][other])
      ++other;
    else
      unshared[at++] = true;
  }
  return unshared;
}

/// Where one run has more lines, the nearest that has the same words serves.
const Line* partnerOf(size_t index, const std::vector<Line>& lines,
                      const std::vector<Line>& others) {
  if (lines.size() == others.size())
    return &others[index];
  const std::string skeleton = parse(lines[index]).skeleton;
  for (const size_t place : {index, index + others.size() - lines.size()})
    if (place < others.size() && parse(others[place]).skeleton == skeleton)
      return &others[place];
  return nullptr;
}

} // namespace

bool agree(const Number& expected, const Number& actual, const Tolerance& tolerance) {
  // One integer is not enough: %g prints 1.0 as 1, and its neighbour as 0.999999.
  if (expected.isInteger && actual.isInteger)
    return expected.text == actual.text || (expected.value == 0 && actual.value == 0);
  return tolerance.accepts(expected.value, actual.value, tolerance.printed);
}

TextExcuses::TextExcuses(const std::vector<Line>& expected, const std::vector<Line>& environment,
                         const std::vector<std::vector<Line>>& roundings,
                         const Tolerance& tolerance, bool lastDigitMayDiffer,
                         const MovedLines* movedLines)
    : expected_(expected), environment_(environment), roundings_(roundings), tolerance_(tolerance),
      lastDigitMayDiffer_(lastDigitMayDiffer), movedLines_(movedLines) {
  for (size_t index = 0; !roundings.empty() && index < expected.size(); ++index) {
    const ParsedLine line = parse(expected[index]);
    for (const auto& [column, movement] : llvm::enumerate(movementsOf(index, line)))
      if (movement > 0)
        leewayFor(line, column).add(line.numbers[column].value, movement);
  }
  for (auto& [column, leeway] : leeways_)
    leeway.settle();
}

std::vector<double> TextExcuses::movementsOf(size_t index, const ParsedLine& line) const {
  std::vector<double> movements(line.numbers.size());
  for (const std::vector<Line>& rounding : roundings_) {
    const Line* partner = partnerOf(index, expected_, rounding);
    if (const ParsedLine other = parse(partner ? *partner : Line());
        other.skeleton == line.skeleton)
      for (const auto& [movement, own, moved] : llvm::zip(movements, line.numbers, other.numbers))
        movement = std::max(movement, distanceBetween(own.value, moved.value));
  }
  return movements;
}

Leeway& TextExcuses::leewayFor(const ParsedLine& line, size_t column) {
  return leeways_.try_emplace({line.skeleton, column}, epsilonOf(tolerance_.printed)).first->second;
}

TextExcuses::Excuse TextExcuses::excuseFor(size_t index, const Line& actual,
                                           std::vector<std::string>& leftOut) {
  const std::vector<Field> fields = fieldsOf(expected_[index].text), given = fieldsOf(actual.text);
  if (fields.size() != given.size())
    return Excuse::none;
  const Line* varied = partnerOf(index, expected_, environment_);
  const std::vector<bool> varies = findUnshared(fields, varied ? fieldsOf(varied->text) : fields);
  const ParsedLine line = parse(expected_[index]);
  const std::vector<double> movements = movementsOf(index, line);

  Excuse excuse = Excuse::none;
  size_t columns = 0;
  for (const auto& [field, other, isVaried] : llvm::zip_equal(fields, given, varies)) {
    const size_t column = field.number ? columns++ : 0;
    const bool areNumbers = field.number && other.number;
    if (field.text == other.text || (areNumbers && agree(*field.number, *other.number, tolerance_)))
      continue;
    if (isVaried && (areNumbers || !field.number)) {
      excuse = Excuse::environment;
      leftOut.push_back(field.text.str());
      continue;
    }
    if (movedLines_ && movedLines_->explains(expected_[index].text, field.text, other.text)) {
      excuse = excuse == Excuse::none ? Excuse::lineNumber : excuse;
      continue;
    }
    if (!areNumbers || column >= movements.size())
      return Excuse::none;
    const double distance = distanceBetween(field.number->value, other.number->value);
    const bool areIntegers = field.number->isInteger && other.number->isInteger;
    if (lastDigitMayDiffer_ && !areIntegers &&
        distance < 1.5 * std::min(field.number->lastPlace(), other.number->lastPlace()))
      excuse = excuse == Excuse::none ? Excuse::lastDigit : excuse;
    else if (leewayFor(line, column).allows(field.number->value, movements[column], distance))
      excuse = excuse == Excuse::environment ? excuse : Excuse::rounding;
    else
      return Excuse::none;
  }
  return excuse;
}

} // namespace hipwright::verify
