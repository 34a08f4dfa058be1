// Support code that travels inside a kernel's own text: just the declarations that the kernel uses.
#pragma once

#include "source/tokens/lexed_file.h"

#include <set>

namespace hipwright {

struct CarriedNeeds {
  std::set<std::string> headers;
  std::string code; ///< The port of all that the support code serves.
  /// hipRTC has none, so the few traits and C names that are needed come along.
  bool hasStandardLibrary = false;
  /// The code may use the C library's names without including their headers.
  bool assumesCLibrary = false;
};

struct CarriedSupport {
  std::string text; ///< Whole lines, which may be repeated in one source. Empty if none is needed.
  std::string lacking; ///< A header that it needs, and that hipRTC does not have.
};

CarriedSupport carriedSupport(const CarriedNeeds& needs);

/// The blocks in `text` that an earlier port put there.
std::vector<ByteRange> findCarriedSupport(std::string_view text);

/// Whether hipRTC declares what this header does, by itself or with the support code's help, and
/// yet fails to include it.
bool isBuiltIntoHiprtc(std::string_view header);

} // namespace hipwright
