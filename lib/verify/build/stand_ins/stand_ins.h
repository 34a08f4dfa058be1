// Turns any build into one for the CPU. A preloaded library starts `hipwright --stand-in` in place
// of nvcc, Clang and the linker, and that takes the executor's steps instead of theirs.
#pragma once

#include "core/embedded_file.h"
#include "verify/build/stand_ins/call.h"

#include <span>

namespace hipwright {
/// The source of that library.
std::span<const EmbeddedFile> standInFiles();
} // namespace hipwright

namespace hipwright::verify {

class StandIns {
public:
  /// `folder` takes what the built programs load.
  StandIns(const stand_ins::Setup& setup, fs::path folder);
  /// Whether this machine has what they need.
  static bool areAvailable();

  /// NAME=VALUE entries for the build. They hold while this lives.
  std::vector<std::string> environment() const;
  /// What the executor could not run, if no other step of theirs has failed.
  std::optional<std::string> unsupported() const;

private:
  fs::path folder_;
  TemporaryFolder preloadFolder_; ///< LD_PRELOAD cannot hold every name that `folder_` may have.
  fs::path preload_;
};

inline constexpr std::string_view standInOption = "--stand-in";

/// `words` follow that option: the kind of tool, its path and its arguments. Returns its status.
int standIn(std::span<char* const> words);

} // namespace hipwright::verify
