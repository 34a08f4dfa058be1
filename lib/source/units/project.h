// The sources of a port, how each is compiled, and which includes which. All of it comes from
// tokens, so includes in inactive branches count too.
#pragma once

#include "source/tree/input_tree.h"
#include "source/units/compile_flags.h"
#include "toolkit/mappings/table.h"

#include <set>

namespace hipwright {

/// How far a unit's flags can be trusted.
enum class FlagSource {
  guessed,    ///< No build describes the file: it has the user's flags and the inferred folders.
  database,   ///< The compile database lists it.
  buildFiles, ///< A CMake or Make file compiles it.
  /// The database, or the build that the file lies in, does not compile it: it is dead, is for
  /// another system or option, or is only included.
  leftOut,
};

/// One way to compile one file.
struct Unit {
  FileId file = 0;
  Language language = Language::cuda;
  CompileFlags flags;
  /// Folders of the tree that the unit's includes turned out to need.
  std::vector<fs::path> inferredFolders;
  /// The file and all that it includes, directly or not.
  std::set<FileId> reached;
  FlagSource flagSource = FlagSource::guessed;
};

/// What an #include names. With neither member set, it is the system's header or is missing.
struct IncludeTarget {
  std::set<FileId> files;
  const Mapping* toolkitHeader = nullptr;
};

struct Project {
  SourceSet sources;
  /// One or more for each file that is compiled, and one for each header that none of them reaches.
  std::vector<Unit> units;
  /// By file, then parallel to its LexedFile::includes().
  std::vector<std::vector<IncludeTarget>> includes;
  /// By file, the indices of the units that reach it.
  std::vector<std::vector<size_t>> unitsReaching;
  /// Sources that could not be read as text.
  std::vector<Finding> findings;
};

struct EmbeddedSource {
  fs::path path; ///< Beside the file that holds it.
  std::string text;
  std::vector<CompileFlags> variants; ///< One for each unit.
  bool isOnlyForRtc = false;
};

struct ProjectOptions {
  CompileFlags flags; ///< For every unit, after those of the database.
  CompileDatabase database;
  /// A folder of the tree that holds generated headers, which are not ported.
  fs::path generatedFolder;
  /// A header there that is read as if it were empty.
  fs::path blankHeader;
  /// If any are named, only the units that reach these files need be loaded. Links are resolved.
  std::vector<fs::path> focus;
  unsigned jobs = 1;
  /// For the files that the database does not list.
  BuiltSources built;
  /// If there are any, they are the first sources, and the only ones that are ported.
  std::vector<EmbeddedSource> embedded;
};

Project loadProject(const InputTree& tree, const MappingTable& table,
                    const ProjectOptions& options);

} // namespace hipwright
