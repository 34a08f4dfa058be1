// SARIF 2.1.0, the OASIS format that code scanning services and editors read.
#include "core/text/excerpt.h"
#include "core/text/source_text.h"
#include "core/version.h"
#include "port/report/estimate.h"
#include "port/report/findings.h"
#include "port/report/formats/formats.h"
#include "port/report/markup.h"
#include "port/report/places.h"
#include "port/rules/registry.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace hipwright {
namespace {

constexpr const char* schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char* rootName = "%SRCROOT%";
constexpr size_t longestSnippet = 1000;

std::string uriOf(const fs::path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const char byte : path.native()) {
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

/// In a message, braces mark placeholders and [text](target) is a link.
std::string asMessage(llvm::StringRef text) {
  const bool looksLinked = text.contains("](");
  std::string message;
  for (const char letter : text) {
    if (letter == '{' || letter == '}')
      message += letter;
    else if (looksLinked && (letter == '[' || letter == ']' || letter == '\\'))
      message += '\\';
    message += letter;
  }
  return message;
}

/// In order, with edits that touch joined, since SARIF gives insertions at one place no order.
Fix joined(Fix fix) {
  std::ranges::sort(fix);
  Fix edits;
  for (Edit& edit : fix) {
    if (edits.empty() || edits.back().end() != edit.offset) {
      edits.push_back(std::move(edit));
      continue;
    }
    edits.back().length += edit.length;
    edits.back().text += edit.text;
  }
  return edits;
}

class SarifWriter {
public:
  SarifWriter(llvm::raw_ostream& stream, const PortResult& result)
      : json_(stream, 2), result_(result), rules_(estimate(result).rules) {}

  void write() {
    json_.object([&] {
      json_.attribute("$schema", schema);
      json_.attribute("version", "2.1.0");
      listOfOne("runs", [&] { writeRun(); });
    });
  }

private:
  void listOfOne(llvm::StringRef key, llvm::function_ref<void()> members) {
    json_.attributeArray(key, [&] { json_.object(members); });
  }

  void writeText(llvm::StringRef key, const std::string& text) {
    json_.attributeObject(key, [&] { json_.attribute("text", text); });
  }

  void writeRun() {
    json_.attributeObject("tool", [&] { json_.attributeObject("driver", [&] { writeDriver(); }); });
    listOfOne("invocations",
              [&] { json_.attribute("executionSuccessful", !result_.isIncomplete()); });
    json_.attributeObject("originalUriBaseIds", [&] {
      json_.attributeObject(rootName,
                            [&] { json_.attribute("uri", uriOf(repository_.root() / "")); });
    });
    json_.attribute("columnKind", "utf16CodeUnits");
    json_.attribute("newlineSequences", llvm::json::Array{"\r\n", "\n", "\r"});
    json_.attributeArray("results", [&] {
      for (const Finding& finding : result_.findings)
        json_.object([&] { writeResult(finding); });
    });
  }

  void writeDriver() {
    json_.attribute("name", "hipwright");
    json_.attribute("semanticVersion", std::string(toolVersion()));
    json_.attributeArray("rules", [&] {
      for (const RuleEstimate& rule : rules_)
        json_.object([&] { writeRule(rule.rule); });
    });
  }

  void writeRule(std::string_view rule) {
    json_.attribute("id", std::string(rule));
    const Rule* known = findRule(rule);
    if (!known)
      return;
    const std::string_view page = known->description;
    writeText("shortDescription", asMessage(firstSentence(page)));
    writeText("fullDescription", asMessage(firstParagraph(page)));
    json_.attributeObject("help", [&] {
      const std::string text = withoutLinks(page);
      json_.attribute("text", text);
      json_.attribute("markdown", text);
    });
  }

  void writeArtifact(const fs::path& path) {
    json_.attributeObject("artifactLocation", [&] {
      json_.attribute("uri", uriOf(path));
      if (path.is_relative())
        json_.attribute("uriBaseId", rootName);
    });
  }

  void writeRegion(const Finding& finding) {
    // GitHub refuses a result with no line, so one about a whole file is put on the first.
    json_.attribute("startLine", std::max(finding.line, 1U));
    if (finding.line == 0)
      return;
    const Columns columns = columns_.of(finding);
    json_.attribute("startColumn", columns.begin);
    json_.attribute("endColumn", columns.end);
  }

  void writeLocation(const Finding& finding, const fs::path& path) {
    writeArtifact(path);
    json_.attributeObject("region", [&] { writeRegion(finding); });
    if (finding.line > 0 && !finding.sourceLine.empty() && bytesBeforeExcerpt(finding) == 0 &&
        finding.sourceLine.size() <= longestSnippet)
      json_.attributeObject("contextRegion", [&] {
        json_.attribute("startLine", finding.line);
        writeText("snippet", unicode(finding.sourceLine));
      });
  }

  void writeResult(const Finding& finding) {
    const fs::path path = repository_.locate(finding.path);
    json_.attribute("ruleId", finding.rule);
    json_.attribute("ruleIndex",
                    std::ranges::find(rules_, finding.rule, &RuleEstimate::rule) - rules_.begin());
    json_.attribute("level", std::string(severityName(finding.severity)));
    writeText("message", asMessage(wholeMessage(finding)));
    listOfOne("locations", [&] {
      json_.attributeObject("physicalLocation", [&] { writeLocation(finding, path); });
    });
    json_.attributeObject("partialFingerprints", [&] {
      json_.attribute("hipwrightLineHash/v1", fingerprints_.next(finding, path));
    });
    if (const PortedFile* file = fileAt(result_, finding.path); file && !finding.fix.empty())
      listOfOne("fixes", [&] { writeFix(finding, *file, path); });
  }

  void writeFix(const Finding& finding, const PortedFile& file, const fs::path& path) {
    if (&file != indexed_) {
      indexed_ = &file;
      source_ = SourceText(std::string(file.original.view()));
    }
    if (!finding.advice.empty())
      writeText("description", asMessage(printable(finding.advice)));
    listOfOne("artifactChanges", [&] {
      writeArtifact(path);
      json_.attributeArray("replacements", [&] {
        for (const Edit& edit : joined(finding.fix))
          json_.object([&] { writeReplacement(edit); });
      });
    });
  }

  void writeReplacement(const Edit& edit) {
    const auto writePlace = [&](const char* line, const char* column, unsigned offset) {
      offset = std::max(offset, source_.start());
      json_.attribute(line, source_.lineNumber(offset));
      json_.attribute(column, columnAfter(source_.slice(source_.lineStart(offset), offset)));
    };
    json_.attributeObject("deletedRegion", [&] {
      writePlace("startLine", "startColumn", edit.offset);
      writePlace("endLine", "endColumn", edit.end());
    });
    if (!edit.text.empty())
      writeText("insertedContent", unicode(edit.text));
  }

  llvm::json::OStream json_;
  const PortResult& result_;
  std::vector<RuleEstimate> rules_;
  WorkTree repository_;
  Fingerprints fingerprints_;
  ColumnFinder columns_{result_};
  const PortedFile* indexed_ = nullptr;
  SourceText source_{""};
};

} // namespace

std::string sarifReport(const PortRequest& /*request*/, const PortResult& result) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  SarifWriter(stream, result).write();
  return text + '\n';
}

} // namespace hipwright
