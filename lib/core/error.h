#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace hipwright {

/// The job cannot be done. The message is for the user: what is wrong, and what to do about it.
/// Never let one pass through Clang or LLVM, which are built without exceptions.
class Error : public std::runtime_error {
public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

} // namespace hipwright
