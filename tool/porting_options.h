// What `port` and `check` share: their options, the configuration below those, and the report.
#pragma once

#include "port/port.h"
#include "table_options.h"

namespace hipwright {

struct PortingOptions {
  std::vector<std::string> paths;
  std::string configuration;
  bool noConfiguration = false;
  std::vector<std::string> exclusions;
  bool noGitignore = false;
  std::string buildFolder;
  std::vector<std::string> includeFolders;
  std::vector<std::string> definitions;
  std::string toolkit;
  TableOptions table;
  std::string warp;
  std::string style;
  bool noBuildFiles = false;
  bool rename = false;
  std::string baseline;
  bool noBaseline = false;
  std::string failOn;
  unsigned jobs = 0;
  bool noCache = false;
  bool noCompile = false;
  std::string architecture;
  std::string format = "text";
  std::vector<std::string> reports;

  /// Declares all but the paths.
  void declare(Arguments& arguments);

  /// The one that holds for `path`, or empty.
  fs::path configurationFor(const fs::path& path) const;
  /// The settings of that file, which may be empty, overridden by these options.
  PortRequest requestWith(const fs::path& file) const;
  /// An absolute path as the user would write it, going by the paths that they gave.
  fs::path shown(const fs::path& path) const;

  /// Throws Error if a further report would replace the user's work.
  void checkReportFiles(const PortRequest& request,
                        std::span<const fs::path> sourcesRead = {}) const;
  /// Prints the report, writes the further ones, and returns the exit status.
  int report(const PortRequest& request, const PortResult& result) const;
};

/// As a shell's `>` would, so that /dev/stdout, a device and a pipe are written to and not
/// replaced.
void writeOwnOutput(const fs::path& path, std::string_view text);

/// Runs the request, with its progress on standard error.
PortResult portWithProgress(PortRequest request);

} // namespace hipwright
