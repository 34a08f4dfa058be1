#include "port/output/mirror/mirror_state.h"

#include "core/error.h"
#include "core/system/staged_file.h"
#include "port/review/stored_files.h"

#include <llvm/Support/JSON.h>

#include <array>

namespace hipwright {
namespace {

namespace json = llvm::json;

constexpr int stateVersion = 2;
constexpr std::string_view digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr int digitBits = 6;
constexpr size_t digitsOfHash = lineHashBits / digitBits;

/// Rows end where the hashes say, so a line added to a file changes one row, not all that follow.
void writeLines(json::OStream& out, const std::vector<LineHash>& lines) {
  constexpr size_t usualRow = 16;
  constexpr size_t shortestRow = 4 * digitsOfHash;
  constexpr size_t longestRow = 64 * digitsOfHash;
  std::string row;
  for (const LineHash& hash : lines) {
    for (int shift = lineHashBits - digitBits; shift >= 0; shift -= digitBits)
      row += digits[(hash >> shift) % digits.size()];
    if ((hash % usualRow == 0 && row.size() >= shortestRow) || row.size() == longestRow ||
        &hash == &lines.back())
      out.value(std::exchange(row, ""));
  }
}

std::optional<std::vector<LineHash>> readLines(const json::Array& rows) {
  static const std::array<int, 256> values = [] {
    std::array<int, 256> table;
    for (size_t letter = 0; letter < table.size(); ++letter)
      table[letter] = static_cast<int>(digits.find(static_cast<char>(letter)));
    return table;
  }();
  std::vector<LineHash> lines;
  for (const json::Value& value : rows) {
    const llvm::StringRef row = value.getAsString().value_or("?");
    if (row.size() % digitsOfHash != 0)
      return std::nullopt;
    for (size_t at = 0; at < row.size(); ++at) {
      const int digit = values[static_cast<unsigned char>(row[at])];
      if (digit < 0)
        return std::nullopt;
      if (at % digitsOfHash == 0)
        lines.push_back(0);
      lines.back() = lines.back() << digitBits | digit;
    }
  }
  return lines;
}

void writeRecord(json::OStream& out, const PortRecord& record) {
  out.attribute("port", record.port);
  if (!record.previous.empty())
    out.attribute("previous", record.previous);
  if (record.lines)
    out.attributeArray("lines", [&] { writeLines(out, *record.lines); });
}

std::optional<PortRecord> readRecord(const json::Value& value) {
  const json::Object* fields = value.getAsObject();
  if (!fields || !fields->getString("port"))
    return std::nullopt;
  const json::Array* rows = fields->getArray("lines");
  PortRecord record{fields->getString("port")->str(),
                    fields->getString("previous").value_or("").str()};
  if (std::optional<std::vector<LineHash>> lines = rows ? readLines(*rows) : std::nullopt)
    record.setLines(std::move(*lines));
  return record;
}

bool readRecords(const json::Object& stored, MirrorState& state) {
  if (!stored.getObject("files"))
    return false;
  for (const llvm::StringRef section : {"files", "pending"}) {
    if (!stored.getObject(section))
      continue;
    for (const auto& [name, value] : *stored.getObject(section)) {
      const fs::path path = unescapedPath(llvm::StringRef(name));
      std::optional<PortRecord> record = readRecord(value);
      if (!record || !staysBelow(path))
        return false;
      if (section == "files")
        state.files[path] = std::move(*record);
      else if (const json::Object* fields = value.getAsObject())
        state.pending[path] = {std::move(*record), fields->getString("before").value_or("").str(),
                               fields->getString("result").value_or("").str()};
    }
  }
  return true;
}

/// Where two branches both ported a file, git leaves both fingerprints, and merges the rows of
/// hashes as it merged the file. What is left of our side is an ancestor of that file.
std::string withOurSide(std::string_view text) {
  std::string kept;
  bool isOurs = true;
  for (const std::string_view line : linesOf(text)) {
    if (line.starts_with("=======") || line.starts_with("|||||||"))
      isOurs = false;
    else if (line.starts_with(">>>>>>>"))
      isOurs = true;
    else if (isOurs && !line.starts_with("<<<<<<<"))
      kept += line;
  }
  return kept;
}

/// In pieces, since the whole is a fifth of the tree's size.
void writeState(const MirrorState& state, const StagedFile::Sink& sink) {
  constexpr size_t pieceSize = size_t{256} << 10;
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 1);
  const auto writeEach = [&](const auto& entries, const auto& writeFields) {
    for (const auto& [name, entry] : entries) {
      out.attributeObject(escapedPath(name), [&] { writeFields(entry); });
      if (text.size() >= pieceSize)
        sink(std::exchange(text, ""));
    }
  };
  out.object([&] {
    out.attribute("version", stateVersion);
    out.attributeObject("files", [&] {
      writeEach(state.files, [&](const PortRecord& record) { writeRecord(out, record); });
    });
    if (state.pending.empty())
      return;
    out.attributeObject("pending", [&] {
      writeEach(state.pending, [&](const PendingWrite& write) {
        out.attribute("before", write.before);
        out.attribute("result", write.result);
        writeRecord(out, write.record);
      });
    });
  });
  sink(text + '\n');
}

} // namespace

MirrorState readMirrorState(const fs::path& folder, bool force) {
  const fs::path path = folder / stateFileName;
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored)))
    return {};
  std::string text = fs::is_regular_file(path, ignored) ? readFile(path) : "";
  if (text.starts_with("\xEF\xBB\xBF"))
    text.erase(0, 3);
  const bool hasConflicts = text.find("\n<<<<<<<") != std::string::npos;
  llvm::Expected<json::Value> parsed = json::parse(hasConflicts ? withOurSide(text) : text);
  const json::Object* stored = parsed ? parsed->getAsObject() : nullptr;
  if (!parsed)
    llvm::consumeError(parsed.takeError());
  const std::int64_t version = stored ? stored->getInteger("version").value_or(0) : 0;
  if (version > 0 && version != stateVersion)
    throw Error("'{}' has format {}, from {} hipwright; this one reads format {}", path.string(),
                version, version > stateVersion ? "a later" : "an earlier", stateVersion);

  MirrorState state;
  state.isCurrent = !hasConflicts;
  if (version == stateVersion && readRecords(*stored, state))
    return state;
  if (force)
    return {};
  throw Error("'{}' is damaged, so hand edits cannot be told from earlier output. Restore it, or "
              "delete it to have every file that differs reported",
              path.string());
}

void writeMirrorState(const fs::path& folder, const MirrorState& state) {
  StagedFile(folder / stateFileName, std::nullopt, [&](const StagedFile::Sink& sink) {
    writeState(state, sink);
  }).commit();
}

} // namespace hipwright
