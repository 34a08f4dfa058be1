#include "source/tree/git_index.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

namespace hipwright {
namespace {

using llvm::StringRef;
using llvm::support::endian::read16be;
using llvm::support::endian::read32be;

/// Version 4 says how much of the name before to drop, in git's own variable-length form.
size_t takeNumber(StringRef& bytes) {
  size_t number = 0;
  while (!bytes.empty()) {
    const unsigned char byte = bytes.front();
    bytes = bytes.drop_front();
    number += byte & 0x7F;
    if (byte < 0x80)
      break;
    number = (number + 1) << 7;
  }
  return number;
}

} // namespace

void readGitIndex(std::string_view index, size_t hashSize, std::vector<std::string>& names) {
  StringRef bytes = index;
  constexpr size_t headerSize = 12;
  constexpr size_t statSize = 40;
  constexpr unsigned hasMoreFlags = 0x4000;
  if (bytes.size() < headerSize || !bytes.starts_with("DIRC"))
    return;
  const unsigned version = read32be(bytes.data() + 4);
  unsigned count = read32be(bytes.data() + 8);
  bytes = bytes.drop_front(headerSize);
  std::string name;
  for (; count > 0 && bytes.size() > statSize + hashSize + 4; --count) {
    const bool isExtended = read16be(bytes.data() + statSize + hashSize) & hasMoreFlags;
    const size_t fixedSize = statSize + hashSize + (isExtended ? 4 : 2);
    bytes = bytes.drop_front(fixedSize);
    name.resize(version < 4 ? 0 : name.size() - std::min(takeNumber(bytes), name.size()));
    const StringRef rest = bytes.substr(0, bytes.find('\0'));
    name += rest;
    names.push_back(name);
    bytes = bytes.substr(rest.size() + (version < 4 ? 8 - (fixedSize + rest.size()) % 8 : 1));
  }
}

} // namespace hipwright
