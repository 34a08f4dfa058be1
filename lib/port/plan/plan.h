// Runs the rules over a parsed project and merges what they propose.
#pragma once

#include "port/plan/views.h"

#include <functional>

namespace hipwright {

struct FilePlan {
  std::vector<Edit> edits;       ///< In the order of the text.
  std::vector<Finding> findings; ///< With no path.
  /// The proposals behind the edits and support headers, outside branches that AMD never compiles.
  /// Only if the options ask for them.
  std::vector<Proposal> rewrites;
  /// The row of each CUDA name, by its offset.
  std::map<unsigned, const Mapping*> names;
  std::set<std::string> support; ///< The headers that its own edits need.
};

/// What the headers of the compat style must hold.
struct CompatPlan {
  std::map<std::string, std::string, std::less<>> macros; ///< HIP's names, by CUDA's.
  std::set<std::string, std::less<>> sometimesKept;       ///< Those that some unit does without.
  std::set<const Mapping*> headers;
};

struct Plan {
  std::vector<FilePlan> files; ///< By file.
  std::set<std::string> supportHeaders;
  std::optional<CompatPlan> compat;
};

struct PlanOptions {
  /// Where the support headers will lie, as if they were among the sources.
  fs::path supportFolder;
  /// Whether to paste their text instead, for a port that is one file with no folder beside it.
  bool pasteSupport = false;
  Warps warps = Warps::cudas;
  /// If set, sees each proposal before it is merged. It may alter it, or drop it by returning
  /// false.
  std::function<bool(Proposal&)> screen;
  unsigned jobs = 1;
  /// hipRTC may compile these. They include no support header, and have its text carried in them.
  std::set<FileId> compiledAtRunTime;
  bool isCompat = false;
  bool keepsRewrites = false;
};

Plan planPort(const Project& project, const MappingTable& table, std::vector<ParsedFacts> parses,
              const PlanOptions& options);

} // namespace hipwright
