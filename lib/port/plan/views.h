// What the token rules read: each file with the facts of all its parses, and its CUDA names.
#pragma once

#include "port/plan/parsed_facts.h"
#include "source/tokens/syntax.h"
#include "source/units/project.h"

#include <llvm/ADT/SparseBitVector.h>

namespace hipwright {

/// A token that names something of CUDA's.
struct CudaName {
  size_t token = 0;
  const Mapping* row = nullptr;
  /// Set when the name is called and the tokens show the arguments.
  std::optional<ArgumentList> call;
  /// Parallel to the call's arguments, if a parse saw it; an entry is empty where unknown.
  std::vector<std::string> argumentTypes;
  /// Whether HIP takes every call that a parse resolved; nothing if none was.
  std::optional<bool> fitsHip;
  /// False if the name is known by its spelling alone.
  bool isParsed = false;
};

/// Who an #if branch is for.
enum class Audience {
  everyone,
  /// The author wrote it for one vendor, beside code for the other. It is left as it is.
  oneVendor,
  /// The port will not compile it for AMD. Names are ported, and nothing is reported.
  nvidiaAfterPort,
};

using HeaderSet = std::set<std::string_view>;

struct FileView {
  const SourceFile& file;
  const LexedFile& lexed;
  /// The facts that lie in this file, sorted, with no repeats.
  Facts facts;
  /// The CUDA names that the user declares globally in a unit that reaches the file.
  std::set<std::string, std::less<>> userGlobals;
  /// Those of them declared under an #if, as stand-ins for builds without CUDA.
  std::set<std::string, std::less<>> standIns;
  /// The toolkit headers that those units include, directly or not. It is one of the tree's.
  const HeaderSet* visibleHeaders = nullptr;
  bool seesPyTorch = false; ///< One of those units includes its headers.
  bool inCudaUnit = false;
  bool inHostUnit = false;

  /// Parallel to LexedFile::branches().
  std::vector<Audience> audiences;
  /// In the order of the file.
  std::vector<CudaName> names;

  bool seesLegacyBlas() const { return visibleHeaders->contains("cublas.h"); }
  Audience audienceAt(size_t token) const;
  Location locate(size_t token) const { return {file.id, lexed[token].offset}; }
  std::span<const CudaName> namesIn(TokenRange range) const;
};

enum class Warps {
  cudas,  ///< 32 lanes, on every GPU.
  native, ///< The whole wavefront.
  hips,   ///< The same, in a tree that was written as HIP and is only checked.
};

struct TreeView {
  const Project& project;
  const MappingTable& table;
  /// By file.
  std::vector<FileView> files;
  std::vector<Paste> pastes;
  Warps warps = Warps::cudas;
  /// Thousands of files see the same few.
  std::set<HeaderSet> headerSets;
  /// By unit: the few of its files that have an alias or a `using` of a namespace.
  std::vector<std::vector<FileId>> namespaceUsers;
  /// By unit: its files, in a form that is quick to join with a thousand others.
  std::vector<llvm::SparseBitVector<>> reached;
};

/// The files of every unit that reaches this one, in order.
std::vector<FileId> relatedFiles(const TreeView& tree, const FileView& view);

/// Sorts the facts of all units by file. Audiences and names are left for the rules to fill.
TreeView viewTree(const Project& project, const MappingTable& table,
                  std::vector<ParsedFacts> parses);

} // namespace hipwright
