// Runs blocks, one at a time, on one host thread. It owns that thread's shared memory and the
// stacks of its lanes.
#pragma once

#include "executor/runtime/threads/grid.h"
#include "executor/runtime/threads/scheduler.h"

namespace hipwright::runtime {

class Worker {
public:
  explicit Worker(unsigned index);

  /// The worker of the calling thread; null unless it is inside a kernel.
  static Worker* current();

  /// Runs blocks until none is left.
  void run(Grid& grid);
  /// Called by a lane, to end the block at once.
  [[noreturn]] void abandonBlock() { scheduler_.abandon(); }
  /// The kernel has looked at the clock, so a loop that seems idle may yet end.
  void noteClockRead() { readClock_ = true; }

  Grid& grid() const { return *grid_; }
  uint64_t blockIndex() const { return blockIndex_; }

private:
  static void runOneThread();
  static void runAllThreads();
  void prepareLanes();
  void prepareSharedMemory();
  template <typename Run>
  void forEachBlock(Run runBlock);
  void enterBlock();
  void runLanes(void (*start)());
  void waitOutSpin(uint64_t rounds);
  uint64_t hashOfLanes() const;
  [[noreturn]] void reportDeadlock() const;

  const unsigned index_;
  Grid* grid_ = nullptr;
  uint64_t blockIndex_ = 0;
  BlockScheduler scheduler_;

  std::vector<Lane> lanes_; ///< Those that have a stack.
  size_t laneCount_ = 0;    ///< Those in use.
  std::vector<char> signalStack_;
  char* savedValues_ = nullptr;

  char* sharedMemory_ = nullptr;
  const Kernel* sharedOpenedFor_ = nullptr;
  uint64_t dynamicBytesOpened_ = 0;

  uint64_t markedHash_ = 0;
  uint64_t confirmedIdle_ = 0;
  bool readClock_ = false;
};

} // namespace hipwright::runtime
