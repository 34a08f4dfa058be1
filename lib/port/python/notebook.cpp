#include "port/python/notebook.h"

#include <llvm/Support/JSON.h>

namespace hipwright::python {
namespace {

using llvm::StringRef;

size_t closingQuote(StringRef text, size_t at) {
  while (at < text.size() && text[at] != '"')
    at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

std::string asJson(StringRef text, std::string_view betweenLines) {
  std::string json;
  for (const char letter : text) {
    if (letter == '\n')
      json += betweenLines.empty() ? "\\n" : "\\n\"," + std::string(betweenLines) + '"';
    else if (letter == '\t')
      json += "\\t";
    else if (letter == '"' || letter == '\\')
      json.append({'\\', letter});
    else
      json += letter;
  }
  return json;
}

/// LLVM's reader recurses.
bool isNestedTooDeep(StringRef text) {
  constexpr long deepest = 200;
  long depth = 0;
  for (size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    if (text[at] == '"')
      at = closingQuote(text, at + 1);
    else
      depth += StringRef("[{").contains(text[at]) - StringRef("]}").contains(text[at]);
  }
  return depth > deepest;
}

} // namespace

void Notebook::addString(std::string_view json, ByteRange content, std::string_view betweenLines) {
  for (unsigned at = content.begin; at < content.end;) {
    char letter = json[at];
    unsigned end = at + 1;
    if (letter == '\\') {
      letter = json[end++];
      if (const size_t known = StringRef("ntrfb").find(letter); known != StringRef::npos) {
        letter = "\n\t\r\f\b"[known];
      } else if (unsigned number = 0; letter == 'u') {
        // Any other letter can only be in a name, a string or a comment.
        const bool isAscii =
            !StringRef(json).substr(end, 4).getAsInteger(16, number) && number < 128;
        letter = isAscii ? static_cast<char>(number) : '_';
        end += 4;
      }
    }
    code_ += letter;
    places_.push_back({{at, end}, betweenLines});
    at = end;
  }
}

std::optional<Notebook> Notebook::read(const SourceText& json) {
  const StringRef text = json.text();
  if (isNestedTooDeep(text))
    return std::nullopt;
  if (auto parsed = llvm::json::parse(text.substr(json.start())); !parsed) {
    llvm::consumeError(parsed.takeError());
    return std::nullopt;
  }
  // That reader keeps no offsets.
  Notebook notebook;
  std::vector<ByteRange> strings;
  StringRef key;
  bool isCode = false;
  int depth = 0;
  constexpr int cellDepth = 2;
  for (unsigned at = 0; at < text.size(); ++at) {
    if (text[at] == '}' && depth == cellDepth) {
      if (std::exchange(isCode, false) && !strings.empty()) {
        const unsigned begin = notebook.code_.size(), end = strings.back().end;
        const StringRef lead = text.take_front(strings.front().begin - 1);
        const StringRef spacing = lead.substr(lead.rtrim().size());
        const StringRef between = !lead.rtrim().ends_with("[") ? ""
                                  : spacing.empty()            ? " "
                                                               : spacing;
        for (const ByteRange string : strings)
          notebook.addString(text, string, between);
        notebook.code_ += '\n';
        notebook.places_.push_back({{end, end}, between});
        notebook.cells_.push_back({begin, static_cast<unsigned>(notebook.code_.size())});
      }
      strings.clear();
    }
    depth += (text[at] == '{') - (text[at] == '}');
    if (text[at] != '"')
      continue;
    const ByteRange string = {at + 1, static_cast<unsigned>(closingQuote(text, at + 1))};
    at = string.end;
    if (depth != cellDepth)
      continue;
    if (text.substr(at + 1).ltrim().starts_with(":"))
      key = text.slice(string.begin, string.end);
    else if (key == "cell_type")
      isCode = text.slice(string.begin, string.end) == "code";
    else if (key == "source")
      strings.push_back(string);
  }
  return notebook;
}

void Notebook::carryBack(const builds::BuildFile& code, builds::BuildFile& notebook) const {
  const auto placeOf = [&](size_t offset) { return places_[std::min(offset, places_.size() - 1)]; };
  for (const Edit& edit : code.edits()) {
    const Place first = placeOf(edit.offset);
    const unsigned end = edit.length == 0 ? first.bytes.begin : placeOf(edit.end() - 1).bytes.end;
    std::string text = edit.text;
    std::erase(text, '\r');
    // The notebook's own line ends are in `betweenLines` already.
    std::string json = asJson(text, first.betweenLines);
    std::erase(json, '\r');
    notebook.make({first.bytes.begin, end - first.bytes.begin, edit.rank, std::move(json)});
  }
  std::vector<unsigned> lineStarts = {0};
  while (lineStarts.back() < code_.size())
    lineStarts.push_back(code.source.nextLineStart(lineStarts.back()));
  for (const Finding& finding : code.findings())
    notebook.report(finding.rule, finding.severity,
                    placeOf(lineStarts.at(finding.line - 1) + finding.column - 1).bytes.begin,
                    finding.message, finding.advice);
}

} // namespace hipwright::python
