#include "executor/runtime/threads/stretch_runner.h"

#include "executor/runtime/execution.h"
#include "executor/runtime/settings.h"

#include <cstring>

namespace hipwright::runtime {

StretchRunner::StretchRunner(const Grid& grid, char* saved)
    : grid_(grid), block_(grid.shape.block), saved_(reinterpret_cast<uint8_t*>(saved)),
      isReversed_(settings().reverseLanes), all_{{0, 0, 0}, {block_.x, block_.y, block_.z}} {
  for (size_t axis = 0; isReversed_ && axis < 3; ++axis)
    all_.first[axis] = all_.count[axis] - 1;
}

void StretchRunner::runBlock() const {
  Turn& turn = hipwright_state.turn = {};
  for (uint64_t stretch = 0; stretch != noStretch; ++turn.phase) {
    if (stretch != threadsDiffer) {
      stretch = run(stretch, all_);
      if (stretch == threadsDiffer && std::memcmp(saved_, saved_ + 1, block_.count() - 1) == 0)
        stretch = saved_[0];
    } else if (!runApart()) {
      return;
    }
  }
}

uint64_t StretchRunner::run(uint64_t stretch, const ThreadRange& threads) const {
  const Stretch& code = grid_.kernel.stretches[stretch];
  hipwright_state.lane->registers[0] = unknownThread;
  (isReversed_ ? code.reverse : code.forward)(grid_.parameters, &threads, saved_, saved_,
                                              isReversed_ ? -1 : 1);
  return code.next;
}

/// Takes each thread that has not exited to its next barrier, with its like neighbours in a row.
/// Returns whether there was one.
bool StretchRunner::runApart() const {
  const uint32_t count = block_.count();
  const auto threadAt = [&](uint32_t place) { return isReversed_ ? count - 1 - place : place; };
  bool hasRun = false;
  for (uint32_t place = 0, length = 1; place < count; place += length, length = 1) {
    const uint32_t first = threadAt(place), row = first / block_.x;
    const uint8_t stretch = saved_[first];
    while ((place + length) % block_.x != 0 && saved_[threadAt(place + length)] == stretch)
      ++length;
    if (stretch == noStretch)
      continue;
    hasRun = true;
    const uint64_t next =
        run(stretch, {{first % block_.x, row % block_.y, row / block_.y}, {length, 1, 1}});
    if (next != threadsDiffer)
      std::memset(saved_ + (isReversed_ ? first + 1 - length : first), static_cast<int>(next),
                  length);
  }
  return hasRun;
}

} // namespace hipwright::runtime
