// What the user asks of a port, in one part for each stage.
#pragma once

#include "core/files.h"
#include "core/finding.h"
#include "toolkit/mappings/table.h"

#include <functional>
#include <map>
#include <vector>

namespace hipwright {

struct InputOptions {
  std::vector<fs::path> paths;
  /// If set, only these files and folders are reported on, and `paths` is their context. A port
  /// into a folder then holds only them and what they include.
  std::optional<std::vector<fs::path>> focus;
  /// A git revision: only what differs from it, and what includes that, is reported on.
  std::string since;
  /// Patterns as in .gitignore, from `projectFolder`. What is excluded is copied but neither ported
  /// nor checked; what is omitted is not copied either.
  std::vector<std::string> exclusions;
  std::vector<std::string> omissions;
  /// More exclusions, which start from the working folder and from the top of the inputs alike.
  std::vector<std::string> typedExclusions;
  bool respectGitignore = true;
  /// The configuration file and its folder, with links resolved, or empty.
  fs::path configuration;
  fs::path projectFolder;
  /// The configuration's output folder, which is never an input, or empty.
  fs::path mirror;
};

struct ParseOptions {
  /// Compiler arguments that are relative to the project's folder. They precede the others.
  std::vector<std::string> projectArguments;
  /// Compiler arguments for every file, such as -I, -D and -std, relative to the working folder.
  std::vector<std::string> compilerArguments;
  /// A compile_commands.json or its folder, or empty.
  fs::path compileDatabase;
  /// A CUDA toolkit to parse against, or empty for the built-in declarations.
  fs::path toolkit;
};

struct RewriteOptions {
  Version rocm = oldestRocm;
  /// Whether a warp is the whole wavefront, and not 32 lanes as in CUDA.
  bool nativeWarps = false;
  std::vector<fs::path> mappingFiles;
  /// Whether CMake and Make files are ported too.
  bool buildFiles = true;
  /// Whether CUDA sources get HIP's endings.
  bool rename = false;
  /// Whether sources keep CUDA's names. A tree that was ported so in place always does.
  bool isCompat = false;
};

struct CompileRequest {
  /// Whether to compile the port, where ROCm is present. Its bytes never depend on this.
  bool isWanted = false;
  std::string architecture = "gfx90a";
};

struct ReviewOptions {
  /// With Destination::none: the tree is HIP already, so what a port would change is an error.
  bool noCuda = false;
  /// Severities by rule; nothing turns a rule off.
  std::map<std::string, std::optional<Severity>> levels;
  /// Accepted findings, or empty.
  fs::path baseline;
  bool useBaseline = true;
  /// Whether to accept today's findings by writing `baseline`.
  bool writeBaseline = false;
  /// The mildest finding that makes the exit status 1.
  Severity failOn = Severity::error;
};

enum class Destination {
  folder,  ///< Copies of all files go to OutputOptions::folder.
  inPlace, ///< The sources are replaced.
  diff,    ///< PortResult::text is a unified diff; nothing is written.
  text,    ///< PortResult::text is the one input file, ported; nothing is written.
  none,    ///< `check`: there are only findings.
};

struct OutputOptions {
  Destination destination = Destination::folder;
  fs::path folder;
  /// Whether to replace files in the output folder that were edited by hand.
  bool force = false;
  /// With Destination::none, a port that must be what porting into it again would leave.
  fs::path against;
};

/// None of this changes a result.
struct WorkOptions {
  using Progress = std::function<void(size_t done, size_t total, const std::string& path)>;

  /// Whether stored results may be used, and new ones stored.
  bool useCache = false;
  unsigned jobs = 0; ///< 0 for one for each core.
  /// Called as each file's parse ends.
  Progress onParsed;
  /// Called as compiling begins, and as each unit's ends.
  Progress onCompiled;
  /// Called before waiting for another run to be done with a folder.
  std::function<void(const fs::path& folder)> onWait;
};

struct PortRequest {
  InputOptions input;
  ParseOptions parse;
  RewriteOptions rewrite;
  CompileRequest compile;
  ReviewOptions review;
  OutputOptions output;
  WorkOptions work;
};

} // namespace hipwright
