// What a port found and did.
#pragma once

#include "core/files.h"
#include "core/finding.h"
#include "core/system/held_bytes.h"
#include "core/version.h"

#include <map>
#include <vector>

namespace hipwright {

/// A source or a build file that was asked about.
struct PortedFile {
  std::string path; ///< As findings give it.
  /// Its text, as UTF-8 if it is stored as UTF-16. Edits and findings' fixes are offsets in this.
  HeldBytes original;
  std::vector<Edit> edits; ///< In the order of the text; applyEdits() gives the port.
  bool isBuildFile = false;
  size_t cudaNames = 0; ///< Uses of CUDA's names.
};

/// How the tree uses one of the mapping table's libraries.
struct LibraryUse {
  std::string name; ///< Mapping::library: "runtime", "cublas".
  size_t files = 0;
  size_t uses = 0;
  /// The uses that have neither an equivalent nor a support header, by name.
  std::map<std::string, size_t> unsupported;
};

/// What porting did in the output folder, or with `against` would do.
struct MirrorChanges {
  size_t written = 0; ///< New or replaced, with no hand edit in them.
  size_t merged = 0;  ///< Hand edits were carried over.
  size_t conflicts = 0;
  size_t removed = 0;
  size_t unchanged = 0;
  size_t broken = 0; ///< What is there is no port, and is kept all the same.
};

/// From the best to the worst.
enum class UnitOutcome {
  builds,
  notCompiled, ///< Neither a pass nor an error: it needs what this machine lacks.
  fails,
};

/// A file that is compiled and holds or includes CUDA.
struct CompiledUnit {
  std::string path; ///< As findings give it.
  UnitOutcome outcome = UnitOutcome::builds;
  /// The compiler's first error, or why it was not compiled.
  std::string reason;
  std::string missingHeader;
};

struct Compilation {
  /// The release that the port was compiled with. Nothing if it was not compiled.
  std::optional<Version> rocm;
  /// If compiling was asked for and could not be done: why, and what to do.
  std::string obstacle;
  /// Sorted by path.
  std::vector<CompiledUnit> units;

  size_t count(UnitOutcome outcome) const;
};

struct PortSummary {
  size_t files = 0;     ///< Of any kind.
  size_t rewritten = 0; ///< Those that the port changes.
  size_t edits = 0;
  std::vector<std::string> supportHeaders;
  size_t suppressed = 0; ///< Findings that comments hid.
  size_t baselined = 0;  ///< Findings that the baseline accepts, or that were written to it.
  MirrorChanges mirror;
  size_t fixedByHand = 0; ///< Findings that an edit of the mirror has settled.
};

struct PortResult {
  /// Sorted by path and position.
  std::vector<Finding> findings;
  PortSummary summary;
  std::string text;
  /// Sorted by path. Those with no CUDA are here too.
  std::vector<PortedFile> files;
  /// Most used first.
  std::vector<LibraryUse> libraries;
  /// Every source that was read, inside the inputs or not, with links resolved.
  std::vector<fs::path> sourcesRead;
  Compilation compilation;

  size_t count(Severity severity) const;
  /// Whether a finding is at least this severe.
  bool reaches(Severity severity) const;
  /// Whether a file could not be read or written. The others are ported all the same.
  bool isIncomplete() const;
};

/// By path and position, with no repeats.
void sortFindings(std::vector<Finding>& findings);
void sortFilesAndLibraries(PortResult& result);

/// Adds the result of checking another tree.
void addResult(PortResult& total, PortResult other);

} // namespace hipwright
