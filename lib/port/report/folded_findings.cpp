#include "port/report/folded_findings.h"

#include "core/text/excerpt.h"
#include "port/report/findings.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

namespace hipwright {
namespace {

using llvm::StringRef;
using Group = std::vector<const Finding*>;

constexpr size_t mostUnfolded = 10;
constexpr size_t placesNamed = 5;

bool isOfName(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

StringRef wordOf(const Finding& finding) {
  return StringRef(finding.sourceLine).substr(offsetInExcerpt(finding)).take_while(isOfName);
}

/// Each macro's first definition, as "path:line".
std::map<StringRef, std::string> macrosOf(const PortResult& result) {
  std::map<StringRef, std::string> macros;
  for (const PortedFile& file : result.files) {
    unsigned number = 0;
    for (StringRef line : llvm::split(file.original.view(), '\n')) {
      ++number;
      line = line.ltrim();
      const bool isDirective = line.consume_front("#");
      line = line.ltrim();
      if (isDirective && line.consume_front("define"))
        macros.try_emplace(line.ltrim().take_while(isOfName),
                           fmt::format("{}:{}", file.path, number));
    }
  }
  return macros;
}

std::string othersOf(const Group& group, const std::map<StringRef, std::string>& macros) {
  std::vector<std::string> places;
  std::set<std::string_view> files;
  for (const Finding* finding : std::span(group).subspan(1)) {
    files.insert(finding->path);
    if (places.size() < placesNamed)
      places.push_back(fmt::format("{}:{}", finding->path, finding->line));
  }
  std::string text = fmt::format("      = The same in {} more places, in {}: {} and so on. "
                                 "--format json lists them all.\n",
                                 group.size() - 1, counted(files.size(), "file"),
                                 printable(fmt::format("{}", fmt::join(places, ", "))));
  const StringRef word = wordOf(*group.front());
  if (const auto macro = macros.find(word);
      !word.empty() && macro != macros.end() &&
      std::ranges::all_of(group, [&](const Finding* finding) { return wordOf(*finding) == word; }))
    text += fmt::format("      = All of them come from the macro '{}', at {}.\n", word.str(),
                        printable(macro->second));
  return text;
}

} // namespace

std::string findingsAsText(const PortResult& result, bool colour) {
  const auto keyOf = [](const Finding& finding) {
    return std::tie(finding.rule, finding.severity, finding.message);
  };
  std::map<decltype(keyOf({})), Group> groups;
  for (const Finding& finding : result.findings)
    if (finding.line > 0)
      groups[keyOf(finding)].push_back(&finding);
  std::erase_if(groups, [](const auto& group) { return group.second.size() <= mostUnfolded; });
  const auto macros = groups.empty() ? std::map<StringRef, std::string>() : macrosOf(result);

  std::string text;
  for (const Finding& finding : result.findings) {
    const auto group = finding.line > 0 ? groups.find(keyOf(finding)) : groups.end();
    if (group == groups.end())
      text += findingAsText(finding, colour);
    else if (group->second.front() == &finding)
      text += findingAsText(finding, colour) + othersOf(group->second, macros);
  }
  return text;
}

} // namespace hipwright
