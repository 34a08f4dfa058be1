#include "report/findings.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Unicode.h>

#include <cstdlib>
#include <unistd.h>

namespace hipwright {
namespace {

/// A generated line can be megabytes long.
constexpr size_t shownAroundColumn = 100;

std::string painted(std::string_view text, std::string_view code, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

std::string_view colourOf(Severity severity) {
  if (severity == Severity::note)
    return "1;36";
  return severity == Severity::warning ? "1;33" : "1;31";
}

std::string unicode(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

/// As wide on a terminal as `text`.
std::string blankedOut(llvm::StringRef text) {
  std::string blanks;
  for (;;) {
    const auto [run, rest] = text.split('\t');
    const int width = llvm::sys::unicode::columnWidthUTF8(run);
    blanks.append(width < 0 ? run.size() : width, ' ');
    if (run.size() == text.size())
      return blanks;
    blanks += '\t';
    text = rest;
  }
}

std::string excerpt(const Finding& finding, bool colour) {
  const std::string_view line = finding.sourceLine;
  const size_t column = std::min<size_t>(finding.column - 1, line.size());
  const size_t first = column - std::min(column, shownAroundColumn);
  const std::string before = (first ? "..." : "") + printable(line.substr(first, column - first));
  const std::string after = printable(line.substr(column, shownAroundColumn)) +
                            (line.size() > column + shownAroundColumn ? "..." : "");
  return fmt::format("{:>5} | {}{}\n      | {}{}\n", finding.line, before, after,
                     blankedOut(before), painted("^", "1;32", colour));
}

} // namespace

bool isLiveTerminal(std::FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) && terminal && std::string_view(terminal) != "dumb";
}

bool wantsColour(std::FILE* stream) {
  const char* refusal = std::getenv("NO_COLOR");
  return isLiveTerminal(stream) && !(refusal && *refusal);
}

std::string printable(std::string_view text) {
  std::string safe = unicode(text);
  for (char& letter : safe)
    if ((letter >= 0 && letter < ' ' && letter != '\t') || letter == '\x7f')
      letter = '?';
  return safe;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string findingAsText(const Finding& finding, bool colour) {
  std::string place = printable(finding.path);
  if (finding.line > 0)
    place += fmt::format(":{}:{}", finding.line, finding.column);
  std::string text = fmt::format("{} {} {} [{}]\n", painted(place + ":", "1", colour),
                                 painted(fmt::format("{}:", severityName(finding.severity)),
                                         colourOf(finding.severity), colour),
                                 printable(finding.message), finding.rule);
  if (finding.line > 0)
    text += excerpt(finding, colour);
  if (!finding.advice.empty())
    text += fmt::format("      = {}\n", printable(finding.advice));
  return text;
}

void writeFindings(llvm::json::OStream& json, std::span<const Finding> findings) {
  json.array([&] {
    for (const Finding& finding : findings) {
      json.object([&] {
        json.attribute("rule", finding.rule);
        json.attribute("severity", std::string(severityName(finding.severity)));
        json.attribute("path", unicode(finding.path));
        json.attribute("line", finding.line);
        json.attribute("column", finding.column);
        json.attribute("message", unicode(finding.message));
        json.attribute("advice", unicode(finding.advice));
        json.attribute("source", unicode(finding.sourceLine));
      });
    }
  });
}

} // namespace hipwright
