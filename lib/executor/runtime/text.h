// The runtime lives in the user's program, so it needs nothing beyond the C++ library.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <string>

namespace hipwright::runtime {

template <typename... Values>
std::string formatted(const char* format, Values... values) {
  const int size = std::snprintf(nullptr, 0, format, values...);
  std::string text(size > 0 ? size : 0, '\0');
  std::snprintf(text.data(), text.size() + 1, format, values...);
  return text;
}

inline std::string demangled(const char* name) {
  // Any other name would be read as that of a type: "f" is float.
  const bool isMangled = std::string_view(name).starts_with("_Z");
  char* readable = isMangled ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr;
  std::string text = readable ? readable : name;
  std::free(readable);
  return text;
}

} // namespace hipwright::runtime
