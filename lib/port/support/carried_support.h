// Support code that travels inside a kernel's own text: just the declarations that the kernel uses.
#pragma once

#include "source/tokens/lexed_file.h"

#include <set>

namespace hipwright {

struct CarriedNeeds {
  /// Takes in the port of one of the files that the support code serves.
  void addCode(std::string code);

  std::set<std::string> headers;
  /// hipRTC has none, so the few traits and C names that are needed come along.
  bool hasStandardLibrary = false;
  /// The code includes a header of the C library, or may use its names without one.
  bool hasCLibrary = false;
  std::set<std::string> names;
  std::set<std::string> definedMacros;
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
