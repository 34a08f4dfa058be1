#include "core/error.h"
#include "port/port.h"
#include "port/report/markup.h"
#include "port/report/port_report.h"
#include "port/rules/registry.h"

#include <catch2/catch_test_macros.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

using namespace hipwright;
using llvm::StringRef;

namespace {

bool holds(const std::string& text, std::string_view part) {
  UNSCOPED_INFO(text.substr(0, 20000));
  return text.find(part) != std::string::npos;
}

/// The value at a path such as "runs/0/results", as compact JSON, or the bare text of a string.
std::string at(const std::string& document, StringRef path) {
  const llvm::json::Value root = llvm::cantFail(llvm::json::parse(document));
  const llvm::json::Value* value = &root;
  for (const StringRef step : llvm::split(path, '/')) {
    size_t index = 0;
    if (const auto* array = value->getAsArray(); array && !step.getAsInteger(10, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(step) : nullptr;
    if (!value)
      return "absent";
  }
  std::string text;
  llvm::raw_string_ostream(text) << *value;
  return value->getAsString().value_or(text).str();
}

/// Makes a repository with a folder `src` the working folder, for as long as it lives.
class Workspace {
public:
  Workspace() {
    fs::create_directories(folder_ / ".git");
    fs::create_directories(folder_ / "src");
    fs::current_path(folder_ / "src");
  }
  ~Workspace() {
    std::error_code ignored;
    fs::current_path(former_, ignored);
  }

private:
  fs::path former_ = fs::current_path();
  TemporaryFolder folder_;
};

std::string checked(std::string_view format, const PortResult& result, bool colour = false) {
  const Workspace workspace;
  return renderReport(format, {.input = {{"."}}, .output = {Destination::none}}, result, colour);
}

/// Four sources: one for each effort, and one with no CUDA.
PortResult smallTree() {
  PortResult result;
  result.files = {{"a.cu", std::string("cudaFree(p);\n"), {replacement(0, 8, "hipFree")}, false, 1},
                  {"b.cu",
                   std::string("int i;\n/*\xC3\xA9\xF0\x9F\x99\x82*/ nvmlInit(nvmlX);\n"),
                   {},
                   false,
                   2},
                  {"c.cu", std::string("curand(&s);\n"), {replacement(0, 6, "hiprand")}, false, 1},
                  {"plain.c", std::string("int main() {}\n")}};
  const std::string line = "/*\xC3\xA9\xF0\x9F\x99\x82*/ nvmlInit(nvmlX);";
  result.findings = {
      {"unsupported-name", Severity::error, "b.cu", 2, 12, "no equivalent", "Use SMI.", line},
      {"unsupported-name", Severity::error, "b.cu", 2, 21, "no equivalent", "", line},
      {"behaviour-differs", Severity::warning, "c.cu", 1, 1, "differs", "", "curand(&s);"},
      {"guard-choice", Severity::note, "c.cu", 1, 2, "chosen", "", "curand(&s);"}};
  result.libraries = {{"nvml", 1, 2, {{"nvmlInit", 1}, {"nvmlX", 1}}}, {"runtime", 1, 1}};
  result.summary = {.files = 4, .rewritten = 2, .edits = 2};
  return result;
}

PortResult withFinding(const Finding& finding, const std::string& text = "") {
  PortResult result;
  result.files = {{finding.path, text.empty() ? finding.sourceLine : text}};
  result.findings = {finding};
  return result;
}

} // namespace

TEST_CASE("an unknown format is refused with the known ones") {
  CHECK_THROWS_AS(checkReportFormat("xml"), Error);
  CHECK(reportFormats() ==
        std::vector<std::string>{"text", "json", "sarif", "github", "gitlab", "html"});
}

TEST_CASE("check's summary says how much would port, and what is not shown") {
  PortResult result = smallTree();
  result.summary.baselined = 3;
  result.summary.suppressed = 1;
  const std::string text = checked("text", result);
  CHECK(holds(text,
              "\n\nChecked 4 files for ROCm 6.4: 2 of 3 with CUDA would port with no new error.\n"
              "Not shown: 3 findings in the baseline, 1 suppressed finding.\n"
              "2 errors, 1 warning, 1 note."));
  CHECK_FALSE(holds(text, "\033"));
  CHECK(holds(checked("text", result, true), "\033[1;31merror:\033[0m"));
  CHECK(checked("text", {}) == "There was nothing to check.\n");
}

TEST_CASE("a port that could not be written is not called rewritten") {
  PortResult result = smallTree();
  const PortRequest request{.output = {.folder = "hip"}};
  CHECK(holds(renderReport("text", request, result, false), "Rewrote 2 of 4 files"));
  result.findings.push_back({"file-access", Severity::error, "hip/a.cu"});
  CHECK(holds(renderReport("text", request, result, false), "The port changes 2 of 4 files"));
  result.summary.mirror.written = 3;
  CHECK(holds(renderReport("text", request, result, false), "Files in hip: 3 written."));

  const PortRequest inPlace{.output = {Destination::inPlace}};
  result.findings.back().path = "a.cu";
  CHECK(holds(renderReport("text", inPlace, result, false), "The port changes 2 of 4 files"));
}

TEST_CASE("a source that is missing does not hide that the others were written") {
  const Workspace workspace;
  writeFile("a.c", "cudaError_t status;\n");
  const auto summaryOf = [](const OutputOptions& output) {
    const PortRequest request{.input = {{"a.c", "missing.c"}}, .output = output};
    return renderReport("text", request, port(request), false);
  };
  CHECK(holds(summaryOf({.folder = "../out"}),
              "Rewrote 1 of 1 file for ROCm 6.4 (1 edit) into ../out.\n1 error."));
  CHECK(readFile("../out/a.c") == "hipError_t status;\n");
  CHECK(holds(summaryOf({Destination::inPlace}),
              "Rewrote 1 of 1 file for ROCm 6.4 (1 edit) in place.\n1 error."));
}

TEST_CASE("findings are counted even when there was nothing to port") {
  const Workspace workspace;
  writeFile("../outside.cu", "cudaError_t status;\n");
  fs::create_symlink("../outside.cu", "link.cu");
  const PortRequest request{.input = {{"."}}, .output = {.folder = "../out"}};
  CHECK(holds(renderReport("text", request, port(request), false),
              "There was nothing to port.\n1 warning."));
}

TEST_CASE("a difference is shown below its finding, and a long one is cut") {
  Finding stale{"stale-port", Severity::error, "hip/a.cu", 0, 0, "stale"};
  stale.difference = "@@ -1 +1 @@\n-old\r\n+new\n";
  CHECK(
      holds(checked("text", withFinding(stale)), "]\n      @@ -1 +1 @@\n      -old\n      +new\n"));
  CHECK(at(checked("json", withFinding(stale)), "findings/0/difference") == stale.difference);
  CHECK(holds(checked("html", withFinding(stale)), "<del>-old</del>\n<ins>+new</ins>"));
  for (int line = 0; line < 300; ++line)
    stale.difference += "+more\n";
  CHECK(holds(checked("text", withFinding(stale)), "+more\n      and 103 more lines\n"));
}

TEST_CASE("a long line is cut between characters") {
  std::string line = "x";
  for (int count = 0; count < 100; ++count)
    line += "\xE2\x82\xAC";
  const std::string text =
      checked("text", withFinding({"r", Severity::note, "a.cu", 1, 152, "m", "", line}));
  CHECK(holds(text, "| ...\xE2\x82\xAC"));
  CHECK(holds(text, "\xE2\x82\xAC...\n"));
  CHECK_FALSE(holds(text, "\uFFFD"));
}

TEST_CASE("JSON carries the estimate") {
  const std::string json = checked("json", smallTree());
  CHECK(at(json, "version") == "1");
  CHECK(at(json, "command") == "check");
  CHECK(at(json, "findings/0/column") == "12");
  CHECK(at(json, "findings/0/fix") == "absent");
  CHECK(at(json, "mirror") == "absent");
  for (const std::string key : {"automatic", "review", "manual", "linesWithErrors"})
    CHECK(at(json, "estimate/" + key) == "1");
  CHECK(at(json, "estimate/files/1") ==
        R"({"edits":0,"effort":"manual","errors":2,"notes":0,"path":"b.cu","warnings":0})");
  CHECK(at(json, "estimate/files/3") == "absent");
  CHECK(at(json, "estimate/libraries/0/unsupported") == R"({"nvmlInit":1,"nvmlX":1})");
}

TEST_CASE("an unreadable source lowers the share, and a stale file of the mirror does not") {
  PortResult result = smallTree();
  result.findings.push_back({"stale-port", Severity::error, "hip/a.cu"});
  CHECK(holds(checked("html", result), "<b>66%</b> of the 3 files"));
  result.findings.push_back({"file-access", Severity::error, "z.cu"});
  CHECK(holds(checked("html", result), "<b>50%</b> of the 4 files"));
  CHECK(at(checked("sarif", result), "runs/0/invocations/0/executionSuccessful") == "false");
}

TEST_CASE("SARIF counts columns in UTF-16, and paths from the repository") {
  const std::string sarif = checked("sarif", smallTree());
  const std::string place = "runs/0/results/0/locations/0/physicalLocation/";
  CHECK(at(sarif, place + "artifactLocation") == R"({"uri":"src/b.cu","uriBaseId":"%SRCROOT%"})");
  CHECK(at(sarif, place + "region") == R"({"endColumn":17,"startColumn":9,"startLine":2})");
  CHECK(at(sarif, "runs/0/results/0/message/text") == "no equivalent. Use SMI.");
  for (const std::string index : {"0", "1", "2", "3"}) {
    const std::string rule = at(sarif, "runs/0/results/" + index + "/ruleIndex");
    CHECK(at(sarif, "runs/0/tool/driver/rules/" + rule + "/id") ==
          at(sarif, "runs/0/results/" + index + "/ruleId"));
  }
  CHECK(at(sarif, "runs/0/tool/driver/rules/0/shortDescription/text").ends_with("equivalent."));
  CHECK(at(checked("sarif", withFinding({"r", Severity::note, "/else where/a.cu"})),
           place + "artifactLocation") == R"({"uri":"file:///else%20where/a.cu"})");
}

TEST_CASE("a SARIF fix names what it replaces, past a byte-order mark and CRLF") {
  Finding finding{"raw-cuda", Severity::error, "a.cu", 1, 7, "m", "Use HIP.", "/*\xC3\xA9*/f(p);"};
  finding.fix = {replacement(9, 10, "g"), insertion(9, "(void)"), replacement(16, 19, "")};
  const std::string sarif =
      checked("sarif", withFinding(finding, "\xEF\xBB\xBF/*\xC3\xA9*/f(p);\r\nx\r\ny"));
  const std::string replacements = "runs/0/results/0/fixes/0/artifactChanges/0/replacements/";
  CHECK(at(sarif, replacements + "0") ==
        R"({"deletedRegion":{"endColumn":7,"endLine":1,"startColumn":6,"startLine":1},)"
        R"("insertedContent":{"text":"(void)g"}})");
  CHECK(at(sarif, replacements + "1") ==
        R"({"deletedRegion":{"endColumn":1,"endLine":3,"startColumn":1,"startLine":2}})");
}

TEST_CASE("fingerprints differ between findings, and outlast a move") {
  PortResult result = smallTree();
  const std::string before = checked("gitlab", result);
  CHECK(at(before, "0/fingerprint") != at(before, "1/fingerprint"));
  CHECK(at(before, "0/location") == R"({"lines":{"begin":2},"path":"src/b.cu"})");
  CHECK(at(before, "2/severity") == "minor");
  result.findings[2].line += 5;
  result.findings[2].sourceLine = "\tcurand( &s );";
  CHECK(at(checked("gitlab", result), "2/fingerprint") == at(before, "2/fingerprint"));
  result.findings[2].sourceLine = "curand(&t);";
  CHECK(at(checked("gitlab", result), "2/fingerprint") != at(before, "2/fingerprint"));
}

TEST_CASE("GitHub gets one annotation for each finding") {
  const std::string text = checked("github", smallTree());
  CHECK(text.starts_with(
      "::error file=src/b.cu,line=2,endLine=2,col=9,endColumn=17,"
      "title=hipwright (unsupported-name)::src/b.cu:2:12: no equivalent. Use SMI.\n"));
  CHECK(holds(text, "\n::warning file=src/c.cu,line=1,"));
  CHECK(holds(text, "\n::notice file=src/c.cu,line=1,"));
}

TEST_CASE("source text and file names stay text in every format") {
  const std::string odd = "<img src=x>\"&\033[2J\xC2\x9B\xE2\x80\xAE%0A,::{0}[a](b)\xFF";
  Finding finding{
      "unsupported-name", Severity::error, odd + "\n::error::x.cu", 1, 1, odd, odd, odd};
  finding.fix = {replacement(0, 1, odd)};
  finding.difference = "+" + odd + "\n::error::y\n";
  PortResult result = withFinding(finding);
  result.files[0].edits = finding.fix;
  result.libraries = {{odd, 1, 1, {{odd, 1}}}};

  for (const std::string& format : reportFormats()) {
    INFO(format);
    const std::string text = checked(format, result);
    CHECK(llvm::json::isUTF8(text));
    if (format != "html")
      CHECK_FALSE(holds(text, "\n::error::"));
    if (format == "text" || format == "html") {
      CHECK(text.find_first_of("\033\x9B") == std::string::npos);
      CHECK_FALSE(holds(text, "\xE2\x80\xAE")); // NOLINT(misc-misleading-bidirectional)
    }
  }
  CHECK_FALSE(holds(checked("html", result), "<img"));
  CHECK(holds(checked("html", result), "&lt;img src=x&gt;&quot;&amp;"));
  CHECK(holds(checked("github", result),
              "%250A%2C%3A%3A{0}[a](b)\uFFFD%0A%3A%3Aerror%3A%3Ax.cu,line"));
  CHECK(at(checked("json", result), "findings/0/source") ==
        odd.substr(0, odd.size() - 1) + "\uFFFD");

  const std::string sarif = checked("sarif", result);
  CHECK(holds(at(sarif, "runs/0/results/0/message/text"), R"({{0}}\[a\](b))"));
  CHECK(holds(sarif, "\"src/%3Cimg%20src%3Dx%3E%22%26%1B%5B2J%C2%9B%E2%80%AE%250A"));
}

TEST_CASE("the page loads nothing, and each of its links leads somewhere in it") {
  const std::string html = checked("html", smallTree());
  CHECK(holds(html, "default-src 'none'"));
  for (const char* loader : {"src=", "url(", "@import", "<link", "://"})
    CHECK_FALSE(holds(html, loader));
  size_t links = 0;
  for (const StringRef part : llvm::drop_begin(llvm::split(html, "href=\""))) {
    REQUIRE(part.starts_with('#'));
    const std::string id = part.drop_front().split('"').first.str();
    CHECK((holds(html, "id=" + id + ">") || holds(html, "id=\"" + id + "\"")));
    ++links;
  }
  CHECK(links == 8);
  CHECK(holds(html, "<del>cudaFree</del>(p);<th>1<td class=changed><ins>hipFree</ins>(p);"));
  CHECK(holds(html, "<th>NVML"));
  CHECK(html.find("path>b.cu") < html.find("path>c.cu"));
  CHECK(html.find("path>c.cu") < html.find("path>a.cu"));
  CHECK_FALSE(holds(html, "plain.c"));
}

TEST_CASE("the page takes no text for a template, and rounds no number") {
  const std::string html = checked("html", withFinding({"unsupported-name", Severity::error, "a.cu",
                                                        1234567, 1, "{{&style}} {{>bar}} 'x'"}));
  CHECK(holds(html, ">a.cu:1234567</a> {{&amp;style}} {{&gt;bar}} &#39;x&#39;"));
}

TEST_CASE("the page shows a finding's difference line by line") {
  Finding finding{"stale-port", Severity::error, "a.cu", 0, 0, "stale"};
  finding.difference = " same\n-a<b\n+a>b\n";
  CHECK(holds(checked("html", withFinding(finding)),
              "<pre> same\n<del>-a&lt;b</del>\n<ins>+a&gt;b</ins>\n</pre>"));
}

TEST_CASE("the page owns up to findings that it does not count") {
  PortResult result = smallTree();
  CHECK_FALSE(holds(checked("html", result), "Not counted"));
  result.summary.baselined = 2;
  CHECK(holds(checked("html", result), "Not counted: 2 findings in the baseline."));
}

TEST_CASE("a huge difference is cut short, but keeps its findings") {
  PortResult result = withFinding({"unsupported-name", Severity::error, "a.cu", 9000, 1, "late"});
  for (unsigned line = 0; line < 9000; ++line) {
    result.files[0].original = std::string(result.files[0].original.view()) + "a\n";
    result.files[0].edits.push_back(replacement(2 * line, 2 * line + 1, "b"));
  }
  const std::string html = checked("html", result);
  CHECK(html.size() < 250000);
  CHECK(holds(html, "<th>9000<td class=changed><ins>b</ins>\n<tr id=finding-1>"));
  CHECK(holds(html, "Left out, to keep the page small: 6997 changed lines."));
}

TEST_CASE("every rule's page starts with a sentence, and loses its Markdown") {
  for (const std::string_view rule : ruleNames()) {
    INFO(rule);
    CHECK(firstSentence(findRule(rule)->description).size() > 15);
    CHECK_FALSE(holds(markdownAsHtml(findRule(rule)->description), ".md)"));
    CHECK_FALSE(holds(markdownAsHtml(findRule(rule)->description), "`"));
  }
}
