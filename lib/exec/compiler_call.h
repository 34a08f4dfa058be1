// One call of nvcc or of the host's compiler, with the files that it names.
#pragma once

#include "core/system/process.h"

#include <functional>

namespace hipwright::exec {

class CompilerCall {
public:
  CompilerCall(const Command& words, bool isNvcc);

  /// One word for each flag that has a path, which makes them easy to replace.
  const Command& words() const { return words_; }
  const std::vector<fs::path>& sources() const { return sources_; }
  /// The project's folders and forced includes, as flags with paths from the working folder.
  Command searchFlags() const;
  /// The files that may hold rules for Make afterwards.
  std::vector<fs::path> ruleFiles() const;
  bool namesAbsoluteSource() const;

  /// The call for a copy of the sources. `copyOf` gives an empty path for what has no copy.
  Command withCopies(const std::function<fs::path(const fs::path&)>& copyOf) const;

private:
  struct PathFlag {
    size_t word = 0;
    std::string flag; ///< Empty for a source.
    fs::path path;
  };

  bool readPathFlag(std::string_view name, std::string_view value);

  Command words_;
  std::vector<PathFlag> paths_;
  std::vector<fs::path> sources_;
  fs::path output_;
  fs::path ruleFile_;
  bool printsRules_ = false;
  bool writesRules_ = false;
};

/// Whether it belongs to the system or to a vendor's toolkit, and so is never ported.
bool isInstalled(const fs::path& path);

} // namespace hipwright::exec
