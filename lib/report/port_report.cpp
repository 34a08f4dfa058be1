#include "report/port_report.h"

#include "report/findings.h"
#include "support/support_headers.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

namespace hipwright {
namespace {

constexpr int reportVersion = 1;

std::string whatWasDone(const PortRequest& request, const PortSummary& summary) {
  const std::string scope =
      fmt::format("{} of {} for ROCm {} ({})", summary.rewritten, counted(summary.files, "file"),
                  request.rocm.text(), counted(summary.edits, "edit"));
  if (request.destination == Destination::folder)
    return fmt::format("Rewrote {} into {}.\n", scope, printable(request.output.native()));
  if (request.destination == Destination::inPlace)
    return fmt::format("Rewrote {} in place.\n", scope);
  return fmt::format("The port changes {}.\n", scope);
}

std::string whatWasFound(const PortResult& result) {
  if (result.findings.empty())
    return "No findings.\n";
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
    if (const size_t count = result.count(severity))
      counts.push_back(counted(count, severityName(severity)));
  return fmt::format("{}. `hipwright explain RULE` says more about each.\n",
                     fmt::join(counts, ", "));
}

} // namespace

std::string portReportAsText(const PortRequest& request, const PortResult& result, bool colour) {
  std::string text;
  for (const Finding& finding : result.findings)
    text += findingAsText(finding, colour);
  if (!text.empty())
    text += '\n';
  if (result.summary.files == 0)
    return text + "There was nothing to port.\n";
  text += whatWasDone(request, result.summary);
  if (!result.summary.supportHeaders.empty() && request.destination != Destination::text)
    text += fmt::format("Support headers in {}/: {}.\n", supportFolderName,
                        fmt::join(result.summary.supportHeaders, ", "));
  return text + whatWasFound(result);
}

std::string portReportAsJson(const PortRequest& request, const PortResult& result) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, 2);
  json.object([&] {
    json.attribute("version", reportVersion);
    json.attribute("rocm", request.rocm.text());
    json.attributeObject("summary", [&] {
      json.attribute("files", result.summary.files);
      json.attribute("rewritten", result.summary.rewritten);
      json.attribute("edits", result.summary.edits);
      json.attribute("supportHeaders", result.summary.supportHeaders);
      json.attribute("errors", result.count(Severity::error));
      json.attribute("warnings", result.count(Severity::warning));
      json.attribute("notes", result.count(Severity::note));
    });
    json.attributeBegin("findings");
    writeFindings(json, result.findings);
    json.attributeEnd();
  });
  return text + '\n';
}

} // namespace hipwright
