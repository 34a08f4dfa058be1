// Decides, without writing, what porting again does to each file of an output folder. It compares
// three things: the new port, the recorded port, and what is there.
#pragma once

#include "core/system/held_bytes.h"
#include "port/output/mirror/mirror_state.h"

#include <functional>
#include <memory>

namespace hipwright {

/// A file, a link or a folder of the new port.
struct PortItem {
  fs::path relative;
  fs::file_type type = fs::file_type::regular;
  std::optional<fs::perms> mode;
  /// A file's bytes, or a link's target.
  HeldBytes content;
  /// If set, the file is a copy of this one. It may be too large to hold in memory.
  fs::path copyOf;
  /// False if its source could not be read. What is there then stays.
  bool isReadable = true;
  /// The text that was ported, if the port changes it.
  std::string_view original;
};

enum class Outcome {
  unchanged,
  written,
  merged,      ///< The port changed, and the hand edits are carried over.
  clashing,    ///< The same, with conflict markers.
  removed,     ///< Its source has gone.
  keptEdit,    ///< It has hand edits, and nothing new to take in.
  putBack,     ///< The same, and they make it the port before the last.
  emptied,     ///< The same, and they leave nothing of it.
  unported,    ///< The same, and they make it the original.
  unresolved,  ///< It still has conflict markers.
  unmergeable, ///< It has hand edits, and is no text or has no recorded ancestor.
  stranger,    ///< Something that hipwright did not write is in the way.
  orphan,      ///< Its source has gone, but it has hand edits.
  needed,      ///< Its source has gone, but the user's own work includes it.
  forgotten,   ///< Its source has gone, and so has it.
  failed,
};

struct MirrorStep {
  fs::path relative;
  Outcome outcome = Outcome::failed;
  const PortItem* item = nullptr; ///< Null if the source has gone.
  std::string present;            ///< The fingerprint of what is there.
  PortRecord record;              ///< Of the new port.
  /// The bytes of a merged, clashing or unresolved file, who needs a needed one, or why the step
  /// failed.
  std::string text;
  /// If its source was renamed: the file whose hand edits it takes over, and that one's
  /// fingerprint.
  fs::path movedFrom;
  std::string movedPresent;
  /// Holds `item` for a support header that only the user's own work includes.
  std::shared_ptr<const PortItem> ownItem;

  bool holdsEdits() const { return outcome == Outcome::merged || outcome == Outcome::clashing; }
  bool writes() const { return outcome == Outcome::written || holdsEdits(); }
  /// Whether what is there stays, and differs from the port by hand edits alone.
  bool keepsEdits() const {
    return outcome == Outcome::keptEdit || outcome == Outcome::putBack ||
           outcome == Outcome::emptied || outcome == Outcome::unported;
  }
};

/// Whether a recorded file that is not in the new port has lost its source, and was not merely
/// left out of this run.
using SourceIsGone = std::function<bool(const fs::path& relative)>;

/// Removals come first, since they may make way. Folders get no step.
std::vector<MirrorStep> planMirror(const fs::path& root, const MirrorState& state,
                                   std::span<const PortItem> items, const SourceIsGone& isGone,
                                   bool force, unsigned jobs);

/// Finds out which of a killed run's writes were made, and records those.
void settlePendingWrites(const fs::path& root, MirrorState& state);

/// What the file will hold, if that is text and the user's work is in it.
std::optional<std::string> editedText(const fs::path& root, const MirrorStep& step);

/// The text of a file that is small enough to merge or to show; nothing if it is no such file.
std::optional<std::string> textAt(const fs::path& path);

} // namespace hipwright
