#include "verify/compare/run_comparison.h"

#include "port/report/findings.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace hipwright::verify {
namespace {

Lines sideBySide(const std::string& heading, const Labels& labels, const std::string& expected,
                 const std::string& actual) {
  const size_t width = std::max(labels.expected.size(), labels.actual.size()) + 1;
  return {heading, fmt::format("  {:{}} {}", labels.expected + ":", width, expected),
          fmt::format("  {:{}} {}", labels.actual + ":", width, actual)};
}

/// Long lines are shown from shortly before the place where they part.
std::pair<std::string, std::string> excerpts(const TextDifference& difference) {
  constexpr size_t context = 60;
  size_t start = 0;
  if (difference.expected && difference.actual) {
    const std::string& text = difference.expected->text;
    const size_t common = std::ranges::mismatch(text, difference.actual->text).in1 - text.begin();
    start = common > 2 * context ? common - context : 0;
  }
  const auto excerpt = [&](const std::optional<NumberedLine>& line) -> std::string {
    if (!line)
      return "(no such line)";
    return (start > 0 ? "..." : "") + shortened(std::string_view(line->text).substr(start));
  };
  return {excerpt(difference.expected), excerpt(difference.actual)};
}

/// One of the things that a run printed or wrote.
using Reader = llvm::function_ref<std::string(const Execution&)>;

TextEvidence textEvidence(const OutputEvidence& evidence, Reader read) {
  TextEvidence texts = {
      evidence.environment ? read(*evidence.environment) : "", {}, evidence.lastDigitMayDiffer};
  for (const Execution* run : evidence.roundings)
    texts.roundings.push_back(read(*run));
  return texts;
}

void noteExcused(const std::string& what, const ExcusedLines& excused, Lines& notes) {
  constexpr size_t mostShown = 4;
  for (const auto& [line, fields] : llvm::ArrayRef(excused.leftOut).take_front(mostShown))
    notes.push_back(
        fmt::format("left out of {}, line {}, as it varies with the clock, addresses or "
                    "device: {} in \"{}\"",
                    what, line.number, shortened(llvm::join(fields, " "), 40),
                    shortened(llvm::StringRef(line.text).trim(), 80)));
  if (excused.leftOut.size() > mostShown)
    notes.push_back(fmt::format("such fields were left out of {} more lines",
                                excused.leftOut.size() - mostShown));
  if (!excused.withLineNumbers.empty())
    notes.push_back(fmt::format(
        "the port has moved the source lines that are named in {} of {}; the first is line {}",
        counted(excused.withLineNumbers.size(), "line"), what,
        excused.withLineNumbers.front().number));
  if (!excused.rounded.empty())
    notes.push_back(
        fmt::format("numbers in {} of {} are outside the tolerance, by no more than "
                    "rounding explains; the first is line {}: \"{}\"",
                    counted(excused.rounded.size(), "line"), what, excused.rounded.front().number,
                    shortened(llvm::StringRef(excused.rounded.front().text).trim(), 80)));
}

/// The two runs that are compared, and how.
struct Pairing {
  const Execution& expected;
  const Execution& actual;
  const TextRules& rules;
  const Labels& labels;
  const OutputEvidence& evidence;
};

Lines compareAsText(const std::string& what, const Pairing& runs, Reader read) {
  const TextRules& rules = runs.rules;
  const Labels& labels = runs.labels;
  const std::string expected = read(runs.expected), actual = read(runs.actual);
  if (expected == actual)
    return {};
  ExcusedLines excused;
  TextEvidence evidence = textEvidence(runs.evidence, read);
  evidence.excused = &excused;
  const auto difference = compareText(expected, actual, rules, evidence);
  if (!difference && runs.evidence.notes)
    noteExcused(what, excused, *runs.evidence.notes);
  if (!difference)
    return {};
  TextRules anyOrder = rules;
  anyOrder.unordered = true;
  const auto isReordering = [&](const std::string& other) {
    return !rules.unordered && compareText(expected, other, rules, evidence) &&
           !compareText(expected, other, anyOrder, evidence);
  };
  const bool onlyOrderDiffers = isReordering(actual);
  // As when threads append to a list by an atomic counter.
  if (onlyOrderDiffers && runs.evidence.reordered && isReordering(read(*runs.evidence.reordered))) {
    if (runs.evidence.notes)
      runs.evidence.notes->push_back(
          what + " has the same lines in another order, which the original leaves to its threads");
    return {};
  }
  const size_t number = (difference->expected ? difference->expected : difference->actual)->number;
  const auto [left, right] = excerpts(*difference);
  Lines lines = sideBySide(fmt::format("{} differs at line {}", what, number), labels, left, right);
  if (!difference->distance.empty())
    lines.push_back(
        fmt::format("  {}; the tolerance is {}", difference->distance, rules.tolerance.text()));
  if (onlyOrderDiffers)
    lines.emplace_back("  only the order of the lines differs; if it may, set 'unordered: true'");
  return lines;
}

bool isControl(char c) {
  return (static_cast<unsigned char>(c) < ' ' && !llvm::isSpace(c)) || c == '\x7f';
}

bool isText(std::string_view bytes) {
  return llvm::none_of(bytes, isControl) && llvm::json::isUTF8(bytes);
}

Lines describeValues(const std::string& what, const ArrayDifference& values, const Labels& labels) {
  if (values.total == 0)
    return sideBySide(fmt::format("{} differs from byte offset {}", what, values.offset), labels,
                      values.expected, values.actual);
  return sideBySide(fmt::format("{} differs at byte offset {}, and in {} of {} values in all", what,
                                values.offset, values.differing, values.total),
                    labels, values.expected, values.actual);
}

/// A file that is listed with no type compares byte for byte. One that is not may hold floats.
Lines compareFiles(const OutputFile& file, bool isListed, const Pairing& runs) {
  const std::string what = "file " + file.path.string();
  const auto exists = [&](const Execution& run) {
    return fs::is_regular_file(run.folder / file.path);
  };
  const auto read = [&](const Execution& run) {
    return exists(run) ? readFile(run.folder / file.path) : "";
  };
  if (!exists(runs.expected))
    return {};
  if (!exists(runs.actual))
    return sideBySide(what + " is missing", runs.labels, "written", "not written");

  const std::string expected = read(runs.expected), actual = read(runs.actual);
  if (expected == actual || (!isListed && expected.starts_with("\177ELF")))
    return {};
  if (!file.type && isText(expected) && isText(actual))
    return compareAsText(what, runs, read);
  if (expected.size() != actual.size())
    return sideBySide(what + " differs in size", runs.labels,
                      fmt::format("{} bytes", expected.size()),
                      fmt::format("{} bytes", actual.size()));
  const ElementType guess = guessType(expected);
  const ElementType type = file.type.value_or(!isListed && guess.precision ? guess : ElementType());
  std::vector<std::string> others;
  for (const Execution* run : runs.evidence.roundings)
    if (std::string bytes = read(*run); bytes.size() == expected.size() && (file.type || !isListed))
      others.push_back(std::move(bytes));
  const ArrayComparison found = compareArrays(expected, actual,
                                              {[&](size_t) { return type; }, runs.rules.tolerance,
                                               nullptr, others, runs.evidence.borrowsScale});
  if (found.difference)
    return describeValues(what, *found.difference, runs.labels);
  if (runs.evidence.notes && (found.neededLeeway || found.neededGuess))
    runs.evidence.notes->push_back(
        what + (found.neededLeeway
                    ? " differs, but the original's does as much when it is rounded otherwise"
                    : " has no known type, and was compared as floating point"));
  return {};
}

Lines compareUnlistedFiles(const Settings& settings, const Pairing& runs) {
  const auto wrote = [](const Execution& run, const fs::path& path) {
    return std::ranges::binary_search(run.written, path);
  };
  Lines lines;
  // A name can hold the process's number.
  size_t renamed = 0;
  for (const fs::path& path : runs.expected.written) {
    if (runs.evidence.environment && !wrote(*runs.evidence.environment, path))
      ++renamed;
    else if (lines.empty() && std::ranges::count(settings.outputs, path, &OutputFile::path) == 0)
      lines = compareFiles({path}, false, runs);
  }
  if (renamed != 0 && runs.evidence.notes)
    runs.evidence.notes->push_back(
        counted(renamed, "file") +
        " had another name in each run of the original, and was not compared");
  for (const fs::path& path : runs.actual.written)
    if (lines.empty() && renamed == 0 && !wrote(runs.expected, path))
      lines =
          sideBySide("file " + path.string() + " is extra", runs.labels, "not written", "written");
  return lines;
}

std::string standardOutput(const Execution& run) {
  return run.process.out;
}

} // namespace

Lines compareOutputs(const Execution& expected, const Execution& actual, const Settings& settings,
                     const Labels& labels, const OutputEvidence& evidence) {
  const Pairing runs = {expected, actual, settings.text, labels, evidence};
  Lines lines = compareAsText("standard output", runs, standardOutput);
  // A GPU's driver prints things of its own.
  if (expected.memory.report.started && actual.memory.report.started)
    llvm::append_range(lines, compareAsText("standard error", runs,
                                            [](const Execution& run) { return run.process.err; }));
  for (const OutputFile& file : settings.outputs)
    llvm::append_range(lines, compareFiles(file, true, runs));
  if (expected.listsWritten && actual.listsWritten)
    llvm::append_range(lines, compareUnlistedFiles(settings, runs));
  if (expected.process.status != actual.process.status)
    llvm::append_range(lines, sideBySide("the exit status differs", labels,
                                         std::to_string(expected.process.status),
                                         std::to_string(actual.process.status)));
  return lines;
}

std::vector<TextDifference> differingLines(const Execution& expected, const Execution& actual,
                                           const TextRules& rules, const OutputEvidence& evidence) {
  constexpr size_t most = 50;
  auto differences = listDifferences(expected.process.out, actual.process.out, rules, most,
                                     textEvidence(evidence, standardOutput));
  for (TextDifference& difference : differences) {
    auto [left, right] = excerpts(difference);
    if (difference.expected)
      difference.expected->text = std::move(left);
    if (difference.actual)
      difference.actual->text = std::move(right);
  }
  return differences;
}

Lines describeDifference(const MemoryDifference& difference, const Labels& labels) {
  if (difference.region.empty())
    return sideBySide(fmt::format("only one side has launch {}, of kernel {}", difference.launch,
                                  difference.kernel),
                      labels, difference.values.expected + " launches",
                      difference.values.actual + " launches");
  Lines lines = {fmt::format("device memory first parts after kernel {} (launch {})",
                             difference.kernel, difference.launch)};
  llvm::append_range(lines, describeValues("  " + difference.region, difference.values, labels));
  if (!difference.remark.empty())
    lines.push_back("  " + difference.remark);
  return lines;
}

Place placeOf(const MemoryDifference& difference) {
  return {difference.kernel, difference.launch, difference.region, difference.values.offset};
}

std::string shortened(std::string_view line, size_t longest) {
  return printable(line.substr(0, longest)) + (line.size() > longest ? "..." : "");
}

} // namespace hipwright::verify
