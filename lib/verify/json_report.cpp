#include "verify/json_report.h"

#include "report/findings.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

namespace hipwright::verify {
namespace {

namespace json = llvm::json;

constexpr int formatVersion = 1;

json::Value text(std::string_view bytes) {
  return json::isUTF8(bytes) ? std::string(bytes) : json::fixUTF8(bytes);
}

json::Value textOrNull(const std::string& bytes) {
  return bytes.empty() ? json::Value(nullptr) : text(bytes);
}

template <typename Item, typename Convert>
json::Array arrayOf(const std::vector<Item>& items, Convert convert) {
  json::Array array;
  for (const Item& item : items)
    array.push_back(convert(item));
  return array;
}

json::Value placeValue(const std::optional<Place>& place) {
  if (!place)
    return nullptr;
  return json::Object{{"kernel", text(place->kernel)},
                      {"launch", place->launch},
                      {"memory", textOrNull(place->memory)},
                      {"offset", place->memory.empty() ? json::Value(nullptr) : place->offset}};
}

json::Value checkValue(const Check& check) {
  return json::Object{{"side", check.isOfOriginal() ? "original" : "port"},
                      {"target", check.target.name()},
                      {"lanes", check.target.lanes()},
                      {"ranOn", textOrNull(check.ran ? "cpu" : "")},
                      {"verdict", text(verdictKey(check.verdict))},
                      {"launches", check.launches},
                      {"launchesCompared", check.launchesCompared},
                      {"place", placeValue(check.place)},
                      {"details", arrayOf(check.details, text)},
                      {"notes", arrayOf(check.notes, text)}};
}

void writeProgram(json::OStream& json, const ProgramResult& result) {
  const Tolerance& tolerance = result.tolerance;
  json.attribute("name", text(result.name));
  json.attribute("folder", text(result.folder.empty() ? "." : result.folder.string()));
  json.attribute("verdict", text(verdictKey(result.verdict())));
  json.attribute("recording", textOrNull(result.recording.string()));
  json.attribute("tolerance", json::Object{{"absolute", tolerance.absolute},
                                           {"relative", tolerance.relative},
                                           {"ulp", tolerance.ulp}});
  json.attributeBegin("findings");
  writeFindings(json, result.findings);
  json.attributeEnd();
  json.attribute("checks", arrayOf(result.checks, checkValue));
}

} // namespace

std::string jsonReport(const std::vector<ProgramResult>& results) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  json::OStream json(stream, 2);
  json.object([&] {
    json.attribute("format", "hipwright-verify");
    json.attribute("version", formatVersion);
    json.attribute("tool", text(toolVersion()));
    json.attributeArray("programs", [&] {
      for (const ProgramResult& result : results)
        json.object([&] { writeProgram(json, result); });
    });
  });
  return report + "\n";
}

} // namespace hipwright::verify
