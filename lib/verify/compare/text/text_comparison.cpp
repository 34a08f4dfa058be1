#include "verify/compare/text/text_comparison.h"

#include "verify/compare/text/text_excuses.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cmath>
#include <list>
#include <map>
#include <unordered_map>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

std::string withPosixClasses(StringRef pattern) {
  static const std::map<StringRef, StringRef> classes = {
      {"\\d", "0-9"}, {"\\s", "[:space:]"}, {"\\w", "[:alnum:]_"}};
  std::string result;
  int openBrackets = 0;
  while (!pattern.empty()) {
    const StringRef item = pattern.take_front(pattern.front() == '\\' ? 2 : 1);
    pattern = pattern.drop_front(item.size());
    if (item == "[")
      ++openBrackets;
    else if (item == "]" && openBrackets > 0)
      --openBrackets;
    const auto known = classes.find(item);
    if (known == classes.end())
      result += item;
    else
      result += openBrackets > 0 ? known->second.str() : "[" + known->second.str() + "]";
  }
  return result;
}

std::vector<Line> comparedLines(StringRef text, const TextRules& rules) {
  std::vector<llvm::Regex> patterns;
  patterns.reserve(rules.ignore.size());
  for (const std::string& pattern : rules.ignore)
    patterns.emplace_back(withPosixClasses(pattern));

  std::vector<Line> lines;
  text.consume_front("\xEF\xBB\xBF");
  for (size_t number = 1; !text.empty(); ++number) {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    line.consume_back("\r");
    if (llvm::none_of(patterns, [&](const llvm::Regex& pattern) { return pattern.match(line); }))
      lines.push_back({number, line});
  }
  return lines;
}

/// Nothing if the lines agree; otherwise TextDifference::distance.
std::optional<std::string> disagreement(const ParsedLine& expected, const ParsedLine& actual,
                                        const Tolerance& tolerance) {
  if (expected.skeleton != actual.skeleton)
    return "";
  for (const auto& [left, right] : llvm::zip(expected.numbers, actual.numbers)) {
    if (agree(left, right, tolerance))
      continue;
    const double distance = std::fabs(left.value - right.value);
    if ((left.isInteger && right.isInteger) || !std::isfinite(distance))
      return "";
    return fmt::format("{} and {} are {:.2g} apart", left.text.str(), right.text.str(), distance);
  }
  return std::nullopt;
}

NumberedLine owned(const Line& line) {
  return {line.number, line.text.str()};
}

/// Made only if a line needs one.
class LazyExcuses {
public:
  LazyExcuses(const std::vector<Line>& expected, const TextRules& rules,
              const TextEvidence& evidence)
      : expected_(expected), rules_(rules), evidence_(evidence) {}

  bool excuse(size_t index, const Line& actual) {
    if (!excuses_) {
      environment_ = comparedLines(evidence_.environment, rules_);
      for (const std::string& text : evidence_.roundings)
        roundings_.push_back(comparedLines(text, rules_));
      excuses_.emplace(expected_, environment_, roundings_, rules_.tolerance,
                       evidence_.lastDigitMayDiffer, rules_.movedLines.get());
    }
    std::vector<std::string> fields;
    const TextExcuses::Excuse excuse = excuses_->excuseFor(index, actual, fields);
    if (evidence_.excused && excuse == TextExcuses::Excuse::environment)
      evidence_.excused->leftOut.push_back({owned(expected_[index]), std::move(fields)});
    else if (evidence_.excused && excuse == TextExcuses::Excuse::lineNumber)
      evidence_.excused->withLineNumbers.push_back(owned(expected_[index]));
    else if (evidence_.excused && excuse != TextExcuses::Excuse::none)
      evidence_.excused->rounded.push_back(owned(expected_[index]));
    return excuse != TextExcuses::Excuse::none;
  }

private:
  const std::vector<Line>& expected_;
  const TextRules& rules_;
  const TextEvidence& evidence_;
  std::vector<Line> environment_;
  std::vector<std::vector<Line>> roundings_;
  std::optional<TextExcuses> excuses_;
};

std::vector<TextDifference> compareInOrder(const std::vector<Line>& expected,
                                           const std::vector<Line>& actual, const TextRules& rules,
                                           const TextEvidence& evidence, size_t most) {
  std::vector<TextDifference> found;
  LazyExcuses excuses(expected, rules, evidence);
  for (size_t at = 0; at < std::max(expected.size(), actual.size()) && found.size() < most; ++at) {
    if (at >= actual.size())
      found.push_back({.expected = owned(expected[at])});
    else if (at >= expected.size())
      found.push_back({.actual = owned(actual[at])});
    else if (expected[at].text == actual[at].text)
      continue;
    else if (const auto distance =
                 disagreement(parse(expected[at]), parse(actual[at]), rules.tolerance);
             distance && !excuses.excuse(at, actual[at]))
      found.push_back({owned(expected[at]), owned(actual[at]), *distance});
  }
  return found;
}

/// The lines that have no identical partner in `others`, sorted so that lines which agree come at
/// about the same place on both sides.
std::list<ParsedLine> unpairedLines(const std::vector<Line>& lines,
                                    const std::vector<Line>& others) {
  std::unordered_map<std::string_view, size_t> partners;
  for (const Line& line : others)
    ++partners[line.text];
  std::list<ParsedLine> unpaired;
  for (const Line& line : lines) {
    if (size_t& count = partners[line.text]; count > 0)
      --count;
    else
      unpaired.push_back(parse(line));
  }

  const auto isSmaller = [](const Number& a, const Number& b) {
    return std::isnan(b.value) ? !std::isnan(a.value) : a.value < b.value;
  };
  unpaired.sort([&](const ParsedLine& a, const ParsedLine& b) {
    if (a.skeleton != b.skeleton)
      return a.skeleton < b.skeleton;
    return std::ranges::lexicographical_compare(a.numbers, b.numbers, isSmaller);
  });
  return unpaired;
}

std::optional<TextDifference> compareUnordered(const std::vector<Line>& expected,
                                               const std::vector<Line>& actual,
                                               const Tolerance& tolerance) {
  std::list<ParsedLine> candidates = unpairedLines(actual, expected);
  for (const ParsedLine& wanted : unpairedLines(expected, actual)) {
    const auto partner = llvm::find_if(candidates, [&](const ParsedLine& candidate) {
      return !disagreement(wanted, candidate, tolerance);
    });
    if (partner == candidates.end() && candidates.empty())
      return TextDifference{.expected = owned(wanted.line)};
    if (partner == candidates.end())
      return TextDifference{owned(wanted.line), owned(candidates.front().line)};
    candidates.erase(partner);
  }
  if (!candidates.empty())
    return TextDifference{.actual = owned(candidates.front().line)};
  return std::nullopt;
}

} // namespace

std::vector<TextDifference> listDifferences(std::string_view expected, std::string_view actual,
                                            const TextRules& rules, size_t most,
                                            const TextEvidence& evidence) {
  if (expected == actual)
    return {};
  const std::vector<Line> left = comparedLines(expected, rules),
                          right = comparedLines(actual, rules);
  if (auto found = compareInOrder(left, right, rules, evidence, most);
      found.empty() || !rules.unordered)
    return found;
  const auto first = compareUnordered(left, right, rules.tolerance);
  return first ? std::vector{*first} : std::vector<TextDifference>();
}

std::optional<TextDifference> compareText(std::string_view expected, std::string_view actual,
                                          const TextRules& rules, const TextEvidence& evidence) {
  const auto found = listDifferences(expected, actual, rules, 1, evidence);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

size_t countComparedLines(std::string_view text, const TextRules& rules) {
  return comparedLines(text, rules).size();
}

std::optional<std::string> whyPatternIsInvalid(const std::string& pattern) {
  if (std::string why; !llvm::Regex(withPosixClasses(pattern)).isValid(why))
    return why;
  return std::nullopt;
}

} // namespace hipwright::verify
