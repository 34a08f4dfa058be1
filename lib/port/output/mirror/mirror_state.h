// What an output folder remembers of the port that was last written to it. It names no absolute
// path and no time, so it holds in any clone of the folder. docs/reference/mirror.md has the
// format.
#pragma once

#include "core/files.h"
#include "core/text/line_diff.h"

#include <map>
#include <memory>

namespace hipwright {

inline constexpr std::string_view stateFileName = ".hipwright-state.json";

/// One file as it was ported, without hand edits.
struct PortRecord {
  std::string port; ///< Its fingerprint.
  /// That of the port before, if that was replaced unedited. It shows a file that was put back.
  std::string previous;
  /// The ancestor for a merge; null for what cannot be merged. Copies of a record share it.
  std::shared_ptr<const std::vector<LineHash>> lines;

  void setLines(std::vector<LineHash> hashes) {
    hashes.shrink_to_fit();
    lines = std::make_shared<const std::vector<LineHash>>(std::move(hashes));
  }
  bool operator==(const PortRecord& other) const {
    return port == other.port && previous == other.previous &&
           (lines == other.lines || (lines && other.lines && *lines == *other.lines));
  }
};

/// A write that was about to be made, and may have been.
struct PendingWrite {
  PortRecord record;
  /// The fingerprints of what was there and of what was to be written, with any hand edits.
  std::string before;
  std::string result;

  bool operator==(const PendingWrite&) const = default;
};

struct MirrorState {
  /// By relative path.
  std::map<std::string, PortRecord> files;
  /// Empty, unless a run is under way or was killed.
  std::map<std::string, PendingWrite> pending;
  /// False if the file is missing or in need of mending.
  bool isCurrent = false;
};

/// Throws Error if the state has another format, or is damaged and `force` is not set.
MirrorState readMirrorState(const fs::path& folder, bool force);
void writeMirrorState(const fs::path& folder, const MirrorState& state);

} // namespace hipwright
