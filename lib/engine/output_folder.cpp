#include "engine/output_folder.h"

#include "core/error.h"
#include "project/input_tree.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/JSON.h>

namespace hipwright {
namespace {

constexpr int stateVersion = 1;

std::string fingerprintOf(std::string_view kind, std::string_view bytes) {
  return fmt::format("{}:{}", kind,
                     llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), true));
}

/// Empty if nothing is there.
std::string fingerprintAt(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status))
    return fingerprintOf("link", fs::read_symlink(path).native());
  if (fs::is_regular_file(status))
    return fingerprintOf("file", readFile(path));
  return fs::exists(status) ? "other" : "";
}

/// JSON holds only Unicode, and a file's name can be any bytes.
std::string escaped(const fs::path& path) {
  const bool isUnicode = llvm::json::isUTF8(path.native());
  std::string text;
  for (const unsigned char byte : path.native())
    text += byte == '%' || (byte >= 0x80 && !isUnicode) ? fmt::format("%{:02X}", byte)
                                                        : std::string(1, static_cast<char>(byte));
  return text;
}

} // namespace

OutputFolder::OutputFolder(const fs::path& folder, bool force, std::vector<Finding>& findings)
    : shown_(folder), force_(force), findings_(findings) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw Error("cannot create the output folder '{}': {}", folder.string(), error.message());
  root_ = fs::canonical(folder);
  if (fs::exists(root_ / stateFileName))
    loadState();
}

void OutputFolder::loadState() {
  const std::string path = shown_ / stateFileName;
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(readFile(root_ / stateFileName));
  const llvm::json::Object* state = json ? json->getAsObject() : nullptr;
  if (!json)
    llvm::consumeError(json.takeError());
  const std::int64_t version = state ? state->getInteger("version").value_or(0) : 0;
  if (version > stateVersion)
    throw Error("'{}' has format {}, from a later hipwright; this one reads format {}", path,
                version, stateVersion);
  if (version == stateVersion && state->getObject("files")) {
    for (const auto& [name, fingerprint] : *state->getObject("files"))
      written_[name.str()] = fingerprint.getAsString().value_or("");
  } else if (!force_) {
    throw Error("'{}' is damaged, so hand edits cannot be told from earlier output. Restore it, or "
                "delete it to have every file that differs reported",
                path);
  }
}

void OutputFolder::saveState() {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, 2);
  json.object([&] {
    json.attribute("version", stateVersion);
    json.attributeObject("files", [&] {
      for (const auto& [name, fingerprint] : written_)
        json.attribute(name, fingerprint);
    });
  });
  text += '\n';
  attempt(stateFileName, [&] {
    if (fingerprintAt(root_ / stateFileName) != fingerprintOf("file", text))
      writeFile(root_ / stateFileName, text);
  });
}

void OutputFolder::attempt(const fs::path& relative, const std::function<void()>& action) {
  try {
    const fs::path parent = (root_ / relative).parent_path();
    if (fs::weakly_canonical(parent) != parent)
      throw Error("a folder on the way to it is a link, and nothing is written through one");
    action();
  } catch (const std::exception& error) {
    findings_.push_back(fileFailure(shown_ / relative, error.what(),
                                    "Nothing there was changed. Mend the cause and port again."));
  }
}

void OutputFolder::put(const fs::path& relative, const std::string& fingerprint,
                       const std::function<void()>& write) {
  const std::string present = fingerprintAt(root_ / relative);
  const auto recorded = written_.find(escaped(relative));
  const std::string previous = recorded == written_.end() ? "" : recorded->second;
  if (present.empty() || present == previous || present == fingerprint || force_) {
    if (present != fingerprint)
      write();
    written_[escaped(relative)] = fingerprint;
  } else if (previous == fingerprint) {
    findings_.push_back({"edited-output", Severity::note, shown_ / relative, 0, 0,
                         "this was edited by hand, and is kept: its port has not changed",
                         "--force replaces it."});
  } else {
    findings_.push_back({"edited-output", Severity::error, shown_ / relative, 0, 0,
                         previous.empty()
                             ? "this is not hipwright's output, so the port did not replace it"
                             : "this was edited by hand, so the new port did not replace it",
                         "Move it away or pass --force, port again, and carry your edits over."});
  }
}

void OutputFolder::putFolder(const fs::path& relative, fs::perms mode) {
  attempt(relative, [&] {
    // The owner must be able to fill it, and to port into it again.
    if (fs::create_directories(root_ / relative))
      fs::permissions(root_ / relative, mode | fs::perms::owner_all);
  });
}

void OutputFolder::putFile(const fs::path& relative, std::string_view bytes,
                           std::optional<fs::perms> mode) {
  attempt(relative, [&] {
    const fs::path path = root_ / relative;
    const std::string fingerprint = fingerprintOf("file", bytes);
    put(relative, fingerprint, [&] { writeFile(path, bytes, mode); });
    if (mode && fs::symlink_status(path).permissions() != *mode &&
        fingerprintAt(path) == fingerprint)
      fs::permissions(path, *mode);
  });
}

void OutputFolder::putLink(const fs::path& relative, const fs::path& target) {
  attempt(relative, [&] {
    put(relative, fingerprintOf("link", target.native()),
        [&] { writeSymlink(root_ / relative, target); });
  });
}

} // namespace hipwright
