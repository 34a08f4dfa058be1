// Runs the blocks of a kernel that has stretches, and so needs no fibers.
#pragma once

#include "executor/runtime/threads/grid.h"

namespace hipwright::runtime {

class StretchRunner {
public:
  StretchRunner(const Grid& grid, char* saved);

  void runBlock() const;

private:
  uint64_t run(uint64_t stretch, const ThreadRange& threads) const;
  bool runApart() const;

  const Grid& grid_;
  const Extent block_;
  uint8_t* const saved_; ///< It starts with each thread's next stretch.
  const bool isReversed_;
  ThreadRange all_;
};

} // namespace hipwright::runtime
