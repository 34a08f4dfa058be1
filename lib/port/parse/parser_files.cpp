#include "port/parse/parser_files.h"

#include "core/cache/archive.h"
#include "source/tokens/syntax.h"
#include "source/tree/limits.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <sys/stat.h>

namespace hipwright {
namespace {

namespace vfs = llvm::vfs;
using llvm::StringRef;
using llvm::sys::fs::file_type;

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status status, std::string_view text) : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               int64_t /*size*/, bool endsInZero,
                                                               bool /*mayChange*/) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, name.str(), endsInZero);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  std::string_view text_;
};

vfs::Status statusOf(llvm::sys::fs::UniqueID id, file_type type, size_t size, time_t changed = 0) {
  return {"", id, llvm::sys::toTimePoint(changed), 0, 0, size, type, llvm::sys::fs::all_read};
}

std::string resolved(StringRef path) {
  llvm::SmallString<256> real;
  return llvm::sys::fs::real_path(path, real) ? path.str() : real.str().str();
}

/// The text with `<< <` and `>> >` closed up, which Clang needs, and every other offset unchanged.
std::string textForClang(const LexedFile& file) {
  std::string text(file.source().text());
  for (const Chevrons& launch : findLaunches(file)) {
    for (const TokenRange chevrons : {launch.open, launch.close}) {
      const ByteRange bytes = file.bytes(chevrons);
      std::string angles;
      for (size_t token = chevrons.begin; token < chevrons.end; ++token)
        angles += file[token].text;
      angles.resize(bytes.end - bytes.begin, ' ');
      text.replace(bytes.begin, angles.size(), angles);
    }
  }
  return text;
}

} // namespace

ParserFiles::ParserFiles(const SourceSet& sources)
    : ProxyFileSystem(vfs::getRealFileSystem()), sources_(sources) {}

void ParserFiles::addBuiltin(std::string_view name, std::string_view text) {
  const auto add = [&](StringRef path, file_type type, size_t size) -> Entry& {
    Entry& entry = builtins_[path];
    entry.status = statusOf({~std::uint64_t{0}, builtins_.size()}, type, size);
    entry.realPath = path;
    entry.isBuiltin = true;
    return entry;
  };
  const std::string path = std::string(builtinFolder) + '/' + std::string(name);
  add(path, file_type::regular_file, text.size()).text = text;
  for (StringRef folder = llvm::sys::path::parent_path(path);
       folder.size() >= builtinFolder.size() && !builtins_.contains(folder);
       folder = llvm::sys::path::parent_path(folder))
    add(folder, file_type::directory_file, 0);
}

ParserFiles::Named& ParserFiles::entryAt(StringRef path) {
  if (path.starts_with(builtinFolder)) {
    llvm::SmallString<128> normal = path;
    llvm::sys::path::remove_dots(normal, true);
    if (const auto builtin = builtins_.find(normal); builtin != builtins_.end())
      return *builtin;
  }
  const auto [known, isNew] = entries_.try_emplace(path);
  if (isNew)
    known->second = inspect(path);
  return *known;
}

ParserFiles::Entry ParserFiles::inspect(StringRef path) {
  const auto missing = std::make_error_code(std::errc::no_such_file_or_directory);
  if (path.starts_with(builtinFolder))
    return {.error = missing, .isBuiltin = true};
  const std::string name = path.str();
  const auto statusOfSource = [](const SourceFile& source) {
    // Two hard links to one text are two sources, each with its own edits.
    return statusOf({~std::uint64_t{1}, source.id}, file_type::regular_file,
                    source.lexed.source().text().size());
  };
  if (const SourceFile* source = path.ends_with(".cu") ? sources_.find(name) : nullptr;
      source && source->isEmbedded)
    return {{}, statusOfSource(*source), name, source};
  struct stat file = {};
  if (lstat(name.c_str(), &file) != 0)
    return {missing};
  const bool isLink = S_ISLNK(file.st_mode);
  if (isLink && stat(name.c_str(), &file) != 0)
    return {missing};
  const llvm::sys::fs::UniqueID id(file.st_dev, file.st_ino);
  if (S_ISDIR(file.st_mode))
    return {{}, statusOf(id, file_type::directory_file, 0)};
  // A pipe or a device might never end.
  if (!S_ISREG(file.st_mode) || std::cmp_greater(file.st_size, maxSourceBytes))
    return {missing};

  Entry entry{.realPath = realPathOf(path, isLink)};
  entry.source = sources_.find(entry.realPath);
  entry.status = entry.source ? statusOfSource(*entry.source)
                              : statusOf(id, file_type::regular_file, file.st_size, file.st_mtime);
  return entry;
}

std::string ParserFiles::realPathOf(StringRef path, bool isLink) {
  const auto [folder, name] = path.rsplit('/');
  if (isLink || folder.empty() || name.empty())
    return resolved(path);
  const auto [known, isNew] = realFolders_.try_emplace(folder);
  if (isNew)
    known->second = StringRef(resolved(folder)).rtrim('/');
  return known->second + '/' + name.str();
}

Digest ParserFiles::measure(const Entry& entry) {
  if (entry.error || entry.status.isDirectory())
    return {0, entry.error ? 0U : 1U};
  if (entry.source)
    return stateOf(*entry.source);
  // The system's headers are many, and change only when a package is replaced.
  if (entry.realPath.starts_with("/usr/include/") || entry.realPath.starts_with("/usr/lib/"))
    return {entry.status.getSize() + 1,
            static_cast<std::uint64_t>(llvm::sys::toTimeT(entry.status.getLastModificationTime()))};
  const auto text = llvm::MemoryBuffer::getFile(entry.realPath, false, false, true);
  return text ? digestOf((*text)->getBuffer()) : Digest{};
}

Digest ParserFiles::stateOf(StringRef path) {
  Entry& entry = entryAt(path).second;
  if (!entry.state)
    entry.state = measure(entry);
  return *entry.state;
}

Digest ParserFiles::stateOf(const SourceFile& source) {
  const auto [known, isNew] = sourceStates_.try_emplace(source.id);
  if (isNew)
    known->second =
        digestOf(pack(source.path.native(), source.ported, digestOf(source.lexed.source().text())));
  return known->second;
}

bool ParserFiles::areCurrent(std::span<const Stamp> stamps) {
  return std::ranges::all_of(
      stamps, [&](const Stamp& stamp) { return stateOf(stamp.path) == stamp.state; });
}

std::vector<Stamp> ParserFiles::takeStamps() {
  std::vector<Stamp> stamps;
  for (Named* named : std::exchange(noted_, {})) {
    named->second.isNoted = false;
    stamps.push_back({named->first().str(), stateOf(named->first())});
  }
  return stamps;
}

const ParserFiles::Entry& ParserFiles::note(StringRef path) {
  Named& named = entryAt(path);
  if (!named.second.isBuiltin && !std::exchange(named.second.isNoted, true)) {
    noted_.push_back(&named);
    // Measured ahead of Clang's reading, so that a change in between spoils the stored result.
    stateOf(path);
  }
  return named.second;
}

std::string_view ParserFiles::textOf(const SourceFile& source) {
  const auto [known, isNew] = texts_.try_emplace(source.id);
  if (isNew)
    known->second = textForClang(source.lexed);
  return known->second;
}

llvm::ErrorOr<vfs::Status> ParserFiles::status(const llvm::Twine& path) {
  llvm::SmallString<256> buffer;
  const Entry& entry = note(path.toStringRef(buffer));
  if (entry.error)
    return entry.error;
  return vfs::Status::copyWithNewName(entry.status, path);
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> ParserFiles::openFileForRead(const llvm::Twine& path) {
  llvm::SmallString<256> buffer;
  const Entry& entry = note(path.toStringRef(buffer));
  if (entry.error)
    return entry.error;
  if (entry.status.isDirectory())
    return std::make_error_code(std::errc::is_a_directory);
  if (!entry.source && !entry.text)
    return getUnderlyingFS().openFileForRead(path);
  return std::make_unique<TextFile>(vfs::Status::copyWithNewName(entry.status, path),
                                    entry.source ? textOf(*entry.source) : *entry.text);
}

} // namespace hipwright
