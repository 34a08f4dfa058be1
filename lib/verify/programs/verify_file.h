// The optional YAML file beside a program, which says how to build, run and compare it.
// docs/reference/verify.md lists its keys. Paths in it are relative to the program's folder.
#pragma once

#include "verify/compare/memory/element_type.h"
#include "verify/compare/text/text_comparison.h"
#include "verify/run/jobs/supervisor.h"

namespace hipwright::verify {

struct OutputFile {
  fs::path path;
  /// For a binary array of floats. Other files are compared as text or byte for byte.
  std::optional<ElementType> type;
};

/// As the build of the port on NVIDIA: the original's command, with the original's build files.
inline constexpr std::string_view asOriginal = "original";

/// Shell commands.
struct SideCommands {
  std::string original;
  std::string portOnAmd;
  std::string portOnNvidia;
};

/// One of several things to run after one build, each with its own verdict.
struct ProjectRun {
  std::string name;
  std::string command;            ///< For the shell. With none, it stands for the build itself.
  std::vector<fs::path> programs; ///< All that it needs of the build. With none, it needs all.
  bool expectsKernels = true;
};

struct Settings {
  std::vector<fs::path> sources; ///< With none, they are looked for.
  Command flags;                 ///< In nvcc's spelling, for both sides.
  Command hipFlags;
  bool lockstep = false;
  SideCommands build; ///< For a program with a build of its own.
  SideCommands run;
  std::vector<ProjectRun> runs;   ///< In place of `run`.
  std::vector<fs::path> programs; ///< A build that does not make all these has failed.
  bool listsSources = false;      ///< Then `cpu:` targets compile those, and not by `build`.

  Command arguments;
  fs::path input;
  std::vector<fs::path> files; ///< What the program reads, besides its own folder.
  bool runsOnCpu = true;
  bool expectsKernels = true;
  Limits limits;

  int exitStatus = 0;
  fs::path expected;
  std::vector<OutputFile> outputs;
  TextRules text;
  bool compareMemory = true;

  /// `flags`, then `hipFlags`.
  Command portFlags() const;
  bool hasOwnBuild() const { return !build.original.empty(); }
};

/// Throws Error that starts "path:line:column:" for anything that it does not understand.
Settings readVerifyFile(const fs::path& path);

/// `path` made normal. Throws Error unless it names a file inside the folder that it is relative
/// to.
fs::path checkedOutputPath(const fs::path& path);

/// Reads "90", "1.5s" or "10min". Throws Error otherwise.
double parseSeconds(std::string_view text);

/// Reads "512KiB", "64M", "4 GB" or "0". Every unit is a power of 1024. Throws Error otherwise.
uint64_t parseBytes(std::string_view text);

} // namespace hipwright::verify
