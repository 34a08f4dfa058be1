// The folder that a port is written to. It remembers a hash of each file that it wrote, and so can
// tell its own earlier output, which it replaces, from the user's work, which it does not.
#pragma once

#include "core/files.h"
#include "core/finding.h"

#include <functional>
#include <map>
#include <vector>

namespace hipwright {

inline constexpr std::string_view stateFileName = ".hipwright-state.json";

class OutputFolder {
public:
  /// Throws Error if `folder` cannot be made, or holds a state that cannot be read.
  OutputFolder(const fs::path& folder, bool force, std::vector<Finding>& findings);

  /// These report a failure as a finding, and carry on.
  void putFolder(const fs::path& relative, fs::perms mode);
  void putFile(const fs::path& relative, std::string_view bytes, std::optional<fs::perms> mode);
  void putLink(const fs::path& relative, const fs::path& target);

  void saveState();

private:
  void loadState();
  void put(const fs::path& relative, const std::string& fingerprint,
           const std::function<void()>& write);
  void attempt(const fs::path& relative, const std::function<void()>& action);

  fs::path shown_;
  fs::path root_;
  bool force_;
  std::vector<Finding>& findings_;
  /// By escaped path.
  std::map<std::string, std::string> written_;
};

} // namespace hipwright
