#include "verify/text_report.h"

#include "report/findings.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace hipwright::verify {
namespace {

constexpr size_t columnWidth = 23;

std::string trimmedLine(llvm::StringRef text) {
  return text.rtrim().str() + "\n";
}

/// Targets that have the same thing to say share one paragraph.
std::string explanations(const ProgramResult& result, bool coloured) {
  llvm::MapVector<std::string, std::vector<std::string>, std::map<std::string, unsigned>>
      paragraphs;
  for (const Check& check : result.checks) {
    if (check.details.empty() && check.notes.empty())
      continue;
    std::string paragraph = fmt::format("{}\n", verdictText(check.verdict));
    for (const std::string& line : check.details)
      paragraph += fmt::format("  {}\n", line);
    for (const std::string& note : check.notes)
      paragraph += fmt::format("  note: {}\n", note);
    paragraphs[paragraph].push_back(check.target.name());
  }

  std::string text;
  for (const auto& [paragraph, targets] : paragraphs)
    text += fmt::format("\n{} on {}: {}", result.name, llvm::join(targets, ", "), paragraph);
  if (!result.findings.empty())
    text += fmt::format("\n{}: {} from porting\n", result.name,
                        counted(result.findings.size(), "finding"));
  for (const Finding& finding : result.findings) {
    // Beside a good verdict, a warning is background, and its first line is enough.
    const bool isBrief = result.verdict() <= Verdict::Match && finding.severity != Severity::error;
    const std::string full = findingAsText(finding, coloured);
    text += isBrief ? full.substr(0, full.find('\n') + 1) : full;
  }
  return text;
}

std::string summary(const std::vector<ProgramResult>& results) {
  std::map<Verdict, size_t, std::greater<>> programs;
  size_t errors = 0;
  for (const ProgramResult& result : results) {
    ++programs[result.verdict()];
    errors += std::ranges::count(result.findings, Severity::error, &Finding::severity);
  }
  std::vector<std::string> parts;
  parts.reserve(programs.size() + 1);
  for (const auto& [verdict, count] : programs)
    parts.push_back(fmt::format("{} {}", count, verdictText(verdict)));
  if (errors > 0)
    parts.push_back(counted(errors, "error finding"));
  return fmt::format("{}: {}.\n", counted(results.size(), "program"), llvm::join(parts, "; "));
}

std::string method(const std::vector<ProgramResult>& results) {
  bool ran = false;
  bool recorded = false;
  std::set<std::string> tolerances;
  for (const ProgramResult& result : results) {
    ran |= llvm::any_of(result.checks, [](const Check& check) { return check.ran; });
    recorded |= !result.recording.empty();
    tolerances.insert(result.tolerance.text());
  }
  if (!ran)
    return "Nothing was run.\n";
  std::string text = "Kernels ran on the CPU, with each GPU's warp width. Nothing ran on a GPU.\n";
  text += fmt::format("Tolerance for floats: {}.\n",
                      tolerances.size() == 1 ? *tolerances.begin() : "as in each verify file");
  if (recorded)
    text += "The original did not run: ports were compared with its recorded output, and device "
            "memory was not compared.\n";
  return text;
}

} // namespace

TextReport::TextReport(const std::vector<Program>& programs, std::vector<Target> targets,
                       bool coloured)
    : targets_(std::move(targets)), coloured_(coloured) {
  for (const Program& program : programs)
    nameWidth_ = std::max(nameWidth_, program.name.size() + 2);
}

std::string TextReport::heading() const {
  std::string sides(nameWidth_, ' ');
  std::string names = sides;
  for (const Target& target : targets_) {
    const char* side = target.vendor == Vendor::Nvidia ? "original" : "port";
    sides += fmt::format("{:{}}", fmt::format("{}, {} lanes", side, target.lanes()), columnWidth);
    names += fmt::format("{:{}}", target.name(), columnWidth);
  }
  return trimmedLine(sides) + trimmedLine(names);
}

std::string TextReport::cell(Verdict verdict) const {
  const std::string text(verdictText(verdict));
  const std::string padding(columnWidth - text.size(), ' ');
  if (!coloured_ || verdict < Verdict::Match)
    return text + padding;
  constexpr int red = 31, green = 32, yellow = 33;
  const int ofFailure = verdict < Verdict::ScheduleDependent ? yellow : red;
  return fmt::format("\x1b[{}m{}\x1b[0m{}", verdict == Verdict::Match ? green : ofFailure, text,
                     padding);
}

std::string TextReport::row(const ProgramResult& result) const {
  std::string line = fmt::format("{:{}}", result.name, nameWidth_);
  for (const Check& check : result.checks)
    line += cell(check.verdict);
  return trimmedLine(line);
}

std::string TextReport::ending(const std::vector<ProgramResult>& results) const {
  std::string text;
  for (const ProgramResult& result : results)
    text += explanations(result, coloured_);
  return text + "\n" + summary(results) + method(results);
}

} // namespace hipwright::verify
