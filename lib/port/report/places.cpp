#include "port/report/places.h"

#include "core/text/excerpt.h"
#include "core/text/line_diff.h"
#include "port/report/estimate.h"
#include "port/report/findings.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hipwright {
namespace {

bool continuesCharacter(char byte) {
  return (byte & 0xC0) == 0x80;
}

} // namespace

size_t characterStart(std::string_view text, size_t offset) {
  if (offset >= text.size())
    return text.size();
  for (size_t back = 0; back < 4 && back <= offset; ++back)
    if (!continuesCharacter(text[offset - back]))
      return offset - back;
  return offset;
}

unsigned columnAfter(std::string_view start) {
  unsigned column = 1;
  for (const char byte : unicode(start))
    if (!continuesCharacter(byte))
      column += static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
  return column;
}

unsigned ColumnFinder::unitsBefore(const Finding& finding, size_t bytes) {
  const PortedFile* file = bytes > 0 ? fileAt(result_, finding.path) : nullptr;
  if (!file)
    return bytes;
  if (std::exchange(file_, file) != file) {
    lines_ = linesOf(file->original);
    if (file->original.view().starts_with("\xEF\xBB\xBF"))
      lines_.front().remove_prefix(3);
    line_ = 0;
  }
  if (std::exchange(line_, finding.line) != finding.line || bytes < bytesRead_)
    bytesRead_ = unitsRead_ = 0;
  if (line_ > lines_.size() || bytes > lines_[line_ - 1].size())
    return bytes;
  unitsRead_ += columnAfter(lines_[line_ - 1].substr(bytesRead_, bytes - bytesRead_)) - 1;
  bytesRead_ = bytes;
  return unitsRead_;
}

Columns ColumnFinder::of(const Finding& finding) {
  llvm::StringRef line = finding.sourceLine;
  size_t skipped = bytesBeforeExcerpt(finding);
  for (; skipped > 0 && !line.empty() && continuesCharacter(line.front()); ++skipped)
    line = line.drop_front();
  const size_t offset = std::max<size_t>(finding.column, skipped + 1) - 1 - skipped;
  const unsigned before = unitsBefore(finding, skipped);
  if (offset >= line.size()) {
    const unsigned column = before + (line.empty() ? offset + 1 : columnAfter(line));
    return {column, column};
  }
  size_t end = line.find_if([](char byte) { return !llvm::isAlnum(byte) && byte != '_'; }, offset);
  if (end == offset)
    end = line.find_if_not(continuesCharacter, offset + 1);
  return {before + columnAfter(line.substr(0, offset)), before + columnAfter(line.substr(0, end))};
}

WorkTree::WorkTree() : working_(fs::current_path()), root_(working_) {
  std::error_code ignored;
  for (fs::path folder = working_; folder.has_relative_path(); folder = folder.parent_path())
    if (fs::exists(folder / ".git", ignored)) {
      root_ = folder;
      return;
    }
}

fs::path WorkTree::locate(const fs::path& path) const {
  const fs::path whole = (working_ / path).lexically_normal();
  if (isWithin(whole, root_))
    return whole.lexically_relative(root_);
  // The working folder has its links resolved, and a path that was typed may not.
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
  return isWithin(real, root_) ? real.lexically_relative(root_) : whole;
}

std::string Fingerprints::next(const Finding& finding, const fs::path& locatedPath) {
  std::string line = finding.sourceLine;
  std::erase_if(line, llvm::isSpace);
  const std::string key = fmt::format("{}\n{}\n{}", finding.rule, locatedPath.native(), line);
  return fmt::format("{:016x}:{}", llvm::xxh3_64bits(key), ++seen_[key]);
}

} // namespace hipwright
