#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace hipwright {

/// A release of CUDA or ROCm. Patch levels do not change an API, so they are not kept.
struct Version {
  int major = 0;
  int minor = 0;

  /// Reads "7", "6.4" or "6.4.3".
  static std::optional<Version> parse(std::string_view text);
  std::string text() const;
  auto operator<=>(const Version&) const = default;
};

/// hipwright's own version.
std::string_view toolVersion();

} // namespace hipwright
