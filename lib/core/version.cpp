#include "core/version.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VersionTuple.h>

namespace hipwright {

std::optional<Version> Version::parse(std::string_view text) {
  llvm::VersionTuple parts;
  if (parts.tryParse(text))
    return std::nullopt;
  return Version{static_cast<int>(parts.getMajor()),
                 static_cast<int>(parts.getMinor().value_or(0))};
}

std::string Version::text() const {
  return fmt::format("{}.{}", major, minor);
}

std::string_view toolVersion() {
  return HIPWRIGHT_VERSION;
}

} // namespace hipwright
