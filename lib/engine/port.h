// Ports sources from start to finish: list, read, parse, plan, write.
#pragma once

#include "core/files.h"
#include "core/finding.h"
#include "mappings/table.h"

#include <functional>
#include <vector>

namespace hipwright {

enum class Destination {
  folder,  ///< Copies of all files go to PortRequest::output.
  inPlace, ///< The sources are replaced.
  diff,    ///< PortResult::text is a unified diff; nothing is written.
  text,    ///< PortResult::text is the one input file, ported; nothing is written.
};

struct PortRequest {
  std::vector<fs::path> paths;
  Destination destination = Destination::folder;
  fs::path output;
  /// Whether to replace files in the output folder that were edited by hand.
  bool force = false;

  Version rocm = oldestRocm;
  /// Whether a warp is the whole wavefront, and not 32 lanes as in CUDA.
  bool nativeWarps = false;
  std::vector<fs::path> mappingFiles;
  /// A compile_commands.json or its folder, or empty.
  fs::path compileDatabase;
  /// Compiler arguments for every file, such as -I, -D and -std, relative to the working folder.
  std::vector<std::string> compilerArguments;
  /// A CUDA toolkit to parse against, or empty for the built-in declarations.
  fs::path toolkit;

  unsigned jobs = 0; ///< 0 for one for each core.
  /// Called as each file's parse ends.
  std::function<void(size_t done, size_t total, const std::string& path)> onProgress;
};

struct PortSummary {
  size_t files = 0;     ///< Of any kind.
  size_t rewritten = 0; ///< Those that the port changes.
  size_t edits = 0;
  std::vector<std::string> supportHeaders;
};

struct PortResult {
  /// Sorted by path and position.
  std::vector<Finding> findings;
  PortSummary summary;
  std::string text;

  size_t count(Severity severity) const;
  /// Whether a file could not be read or written. The others are ported all the same.
  bool isIncomplete() const;
};

/// Throws Error if nothing can be done. It forks, so call it while no other thread is running.
PortResult port(const PortRequest& request);

} // namespace hipwright
