// The rules that read tokens, in the order in which they run. Each is a file of its own, and
// returns its wishes as proposals; docs/rules.md has the page of every finding they can make.
// Those that take a view run for several files at once. Of another file's view they may read only
// what viewTree() filled, and not its audiences or names.
#pragma once

#include "rules/views.h"

namespace hipwright {

using Proposals = std::vector<Proposal>;

/// Marks the branches that an author who already supports HIP wrote for one vendor.
void markVendorBranches(FileView& view, Proposals& proposals);
/// Whether a condition of the chain tests for HIP, which shows that its author thought of AMD.
bool testsForHip(const LexedFile& file, const Chain& chain);

/// Fills `view.names`: by what the parses resolved, and by spelling where none saw the token.
void resolveNames(const TreeView& tree, FileView& view, Proposals& proposals);

/// Makes tests of nvcc's and the toolkit's macros choose the right branch on AMD.
void portGuards(const TreeView& tree, FileView& view, Proposals& proposals);
/// Whether portGuards() deals with the name where it stands in a condition.
bool isGuardMacro(std::string_view name);

/// The build options, such as USE_ROCM, without which AMD would compile the file's CUDA branches.
std::set<std::string_view> optionsNeededOnAmd(const TreeView& tree, const FileView& view);

void adaptArguments(FileView& view, Proposals& proposals);
void closeUpChevrons(const FileView& view, Proposals& proposals);
void wrapSymbolArguments(const FileView& view, Proposals& proposals);
void castKernelArguments(const FileView& view, Proposals& proposals);
void castConstArguments(const FileView& view, Proposals& proposals);
void reportUnparsedVectors(const FileView& view, Proposals& proposals);
void portHeaderReferences(const TreeView& tree, const FileView& view, Proposals& proposals);
void castIgnoredStatuses(const FileView& view, Proposals& proposals);

/// Runs last, since its translations repeat the operands as the other rules have ported them.
void portInlinePtx(const TreeView& tree, const FileView& view, Proposals& proposals);
/// Whether the range holds inline PTX that stays as it is.
bool holdsUnportedPtx(const FileView& view, TokenRange range);

/// Runs last in a file. Where another rule made a proposal at a name, even an empty one, that rule
/// has judged the use, and the table's general warning for the name is left out.
void renameNames(const FileView& view, Proposals& proposals);

void renamePastedNames(const TreeView& tree, Proposals& proposals);

/// The support headers that the edits rely on.
struct SupportNeeds {
  std::vector<std::set<std::string>> byFile;
  fs::path folder;
  /// Whether to paste the headers' text, for a port that is one file with no folder beside it.
  bool pasted = false;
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
