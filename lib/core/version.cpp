#include "core/version.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VersionTuple.h>

#include <limits>

namespace hipwright {

std::optional<Version> Version::parse(std::string_view text) {
  llvm::VersionTuple parts;
  // LLVM lets a long number wrap around.
  const auto isLong = [](llvm::StringRef part) {
    return part.size() > std::numeric_limits<int>::digits10;
  };
  if (llvm::any_of(llvm::split(text, '.'), isLong) || parts.tryParse(text))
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
