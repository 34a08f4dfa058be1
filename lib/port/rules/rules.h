// What the rules that read tokens share. Each returns its wishes as proposals; registry.def lists
// them all.
#pragma once

#include "port/plan/views.h"

namespace hipwright {

using Proposals = std::vector<Proposal>;

/// Marks the branches that an author who already supports HIP wrote for one vendor.
void markVendorBranches(FileView& view, Proposals& proposals);
/// Whether a condition of the chain tests for HIP, which shows that its author thought of AMD.
bool testsForHip(const LexedFile& file, const Chain& chain);

/// Fills `view.names`: by what the parses resolved, and by spelling where none saw the token.
void resolveNames(const TreeView& tree, FileView& view, Proposals& proposals);

/// Whether portGuards() deals with the name where it stands in a condition.
bool isGuardMacro(std::string_view name);

/// The build options, such as USE_ROCM, without which AMD would compile the file's CUDA branches.
std::set<std::string_view> optionsNeededOnAmd(const TreeView& tree, const FileView& view);

/// Whether the range holds inline PTX that stays as it is.
bool holdsUnportedPtx(const FileView& view, TokenRange range);

/// The support headers that the edits rely on.
struct SupportNeeds {
  std::vector<std::set<std::string>> byFile;
  fs::path folder;
  /// Whether to paste the headers' text, for a port that is one file with no folder beside it.
  bool pasted = false;
  std::set<FileId> compiledAtRunTime; ///< As in PlanOptions.

  bool isPastedIn(FileId file) const { return pasted || compiledAtRunTime.contains(file); }

  /// What follows #include in `includer`.
  std::string quotedPath(std::string_view header, const fs::path& includer) const {
    return '"' + (folder / header).lexically_relative(includer.parent_path()).string() + '"';
  }
};

/// Ports toolkit includes, and adds what nvcc includes unasked.
void portIncludes(const TreeView& tree, SupportNeeds support, Proposals& proposals);

void completeThrustIncludes(const TreeView& tree, Proposals& proposals);

/// A proposal that only reports.
inline Proposal report(std::string rule, Location at, Severity severity, std::string message,
                       std::string advice) {
  return {std::move(rule), at, {}, "", severity, std::move(message), std::move(advice)};
}

} // namespace hipwright
