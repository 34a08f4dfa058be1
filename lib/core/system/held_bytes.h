// Bytes that never change or move, and are cheap to copy. Past a budget, the lasting ones go to a
// scratch file that is mapped, so that a large tree's text and tokens need not all be in memory.
#pragma once

#include <atomic>
#include <memory>
#include <string>

namespace hipwright {

class HeldBytes {
public:
  HeldBytes() = default;
  HeldBytes(std::string bytes); // NOLINT(*-explicit-*): it stands in for a string.

  /// For bytes that most of the run keeps. If no scratch file can be written, they stay in memory.
  static HeldBytes lasting(std::string_view bytes);

  /// They are followed by a zero, and aligned for any type.
  std::string_view view() const {
    noteUse();
    return bytes_;
  }
  operator std::string_view() const { return view(); } // NOLINT(*-explicit-*)
  bool isInScratchFile() const { return !owner_ && !bytes_.empty(); }

  /// Once enough has been used, the file's pages are given back, to be read again when needed.
  void noteUse() const {
    if (isInScratchFile() && std::atomic_ref(usedIn_).load(std::memory_order_relaxed) !=
                                 currentRound().load(std::memory_order_relaxed))
      noteFirstUse();
  }

private:
  static std::atomic<unsigned>& currentRound() {
    static constinit std::atomic<unsigned> round = 1;
    return round;
  }
  void noteFirstUse() const;

  std::shared_ptr<const std::string> owner_;
  std::string_view bytes_ = ""; // NOLINT(readability-redundant-string-init): it has its zero.
  mutable unsigned usedIn_ = 0;
};

} // namespace hipwright
