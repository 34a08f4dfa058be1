#include "executor/runtime/threads/worker.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/faults.h"
#include "executor/runtime/checks/hash.h"
#include "executor/runtime/checks/report.h"
#include "executor/runtime/device.h"
#include "executor/runtime/settings.h"
#include "executor/runtime/threads/stretch_runner.h"

#include <bit>
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <thread>
#include <utility>

namespace hipwright::runtime {

__thread ThreadState hipwright_state;

namespace {

[[gnu::tls_model("initial-exec")]] thread_local Worker* currentWorker = nullptr;

/// A GPU thread has at most 512 KB of local memory. An odd number of pages spreads the stacks over
/// the sets of the TLB.
constexpr uint64_t stackBytes = 145 * pageBytes;
constexpr uint64_t redZoneBytes = 128;
constexpr uint64_t sharedGuardBytes = 16 * pageBytes;
/// Each worker's part of the shared area: a kernel's variables, and then the dynamic memory.
constexpr uint64_t sharedSpan = (sharedArea.end - sharedArea.begin) / maxWorkers;
constexpr uint64_t staticSharedSpan = sharedSpan - maxSharedBytes - 2 * sharedGuardBytes;
/// A block that has polled this many rounds in vain is waiting for something.
constexpr uint64_t roundsBeforeSpinning = 16;

uint32_t& registerOf(uint32_t* registers, Register which) {
  return registers[static_cast<uint32_t>(which)];
}

void setRegisters(uint32_t* registers, Register first, const Extent& values) {
  std::memcpy(&registerOf(registers, first), &values, sizeof values);
}

Extent positionIn(const Extent& extent, uint64_t index) {
  if (index < extent.x)
    return {static_cast<uint32_t>(index), 0, 0};
  const uint64_t row = index / extent.x;
  return {static_cast<uint32_t>(index % extent.x), static_cast<uint32_t>(row % extent.y),
          static_cast<uint32_t>(row / extent.y)};
}

void setAccess(char* begin, char* end, int access) {
  const uint64_t first = addressOf(begin) / pageBytes * pageBytes;
  if (mprotect(reinterpret_cast<void*>(first), roundUp(addressOf(end), pageBytes) - first, access))
    stopWithFault(FaultKind::unsupported, "more shared memory than the system can map");
}

} // namespace

Worker::Worker(unsigned index) : index_(index), signalStack_(size_t{128} << 10) {
  sharedMemory_ = mapAt(sharedArea.begin + index * sharedSpan + sharedGuardBytes,
                        sharedSpan - sharedGuardBytes, false);
  if (!sharedMemory_)
    stopWithFault(FaultKind::unsupported, "more shared memory than the system can map");
}

Worker* Worker::current() {
  return currentWorker;
}

template <typename Run>
void Worker::forEachBlock(Run runBlock) {
  for (BlockRange blocks = grid_->takeBlocks(); blocks.begin != blocks.end;
       blocks = grid_->takeBlocks()) {
    for (blockIndex_ = blocks.begin; blockIndex_ != blocks.end; ++blockIndex_) {
      enterBlock();
      runBlock();
      if (std::has_single_bit(blockIndex_ + 1))
        RunningLaunch::current()->noteBlocksDone(blockIndex_ + 1);
    }
  }
}

void Worker::run(Grid& grid) {
  grid_ = &grid;
  currentWorker = this;
  // A lane that overflows its stack leaves no room there for the handler.
  const stack_t signalStack{signalStack_.data(), 0, signalStack_.size()};
  stack_t programSignalStack;
  sigaltstack(&signalStack, &programSignalStack);

  uint32_t* registers = hipwright_state.registers;
  setRegisters(registers, Register::blockSizeX, grid.shape.block);
  setRegisters(registers, Register::gridSizeX, grid.shape.grid);
  registerOf(registers, Register::dynamicSharedBytes) = grid.shape.dynamicSharedBytes;
  registerOf(registers, Register::multiprocessorCount) = multiprocessorCount;
  registerOf(registers, Register::cooperative) = grid.shape.cooperative;
  hipwright_state.losesUpdates = settings().reverseLanes && !grid.kernel.mayLock;
  confirmedIdle_ = 0;
  prepareLanes();
  prepareSharedMemory();

  // With no fibers there is nothing to schedule, so one lane runs every thread of every block.
  if (grid.kernel.entry)
    forEachBlock([this] { runLanes(runOneThread); });
  else
    runLanes(runAllThreads);

  sigaltstack(&programSignalStack, nullptr);
  currentWorker = nullptr;
}

void Worker::prepareLanes() {
  const Extent& block = grid_->shape.block;
  laneCount_ = grid_->kernel.entry ? block.count() : 1;
  while (lanes_.size() < laneCount_) {
    const uint64_t slot = uint64_t{index_} * maxBlockThreads + lanes_.size();
    // A guard page costs a mapping, of which a process has about 65,000. Workers beyond the usual
    // number, which exist only so that many blocks can be live at once, do without.
    const uint64_t guard = index_ < std::min(settings().threads, 16U) ? pageBytes : 0;
    char* stack = mapAt(stackArea.begin + slot * stackBytes + guard, stackBytes - guard);
    if (!stack)
      stopWithFault(FaultKind::unsupported, "more threads at once than the system can map");
    // Staggering the tops keeps them out of each other's cache sets.
    lanes_.emplace_back().stackTop = stack + stackBytes - guard - slot * 192 % (pageBytes - 512);
  }
  // They count as local memory, so they lie behind all the stacks.
  constexpr uint64_t savedBytes = roundUp(maxSavedBytes * savedThreads, pageBytes);
  if (!grid_->kernel.entry && !savedValues_) {
    savedValues_ = mapAt(stackArea.end - (index_ + 1) * (savedBytes + pageBytes), savedBytes);
    if (!savedValues_)
      stopWithFault(FaultKind::unsupported, "more threads at once than the system can map");
  }
  const uint64_t width = hipwright_target.warpSize;
  for (size_t index = 0; index < laneCount_; ++index) {
    uint32_t* registers = lanes_[index].registers;
    setRegisters(registers, Register::threadX, positionIn(block, index));
    registerOf(registers, Register::lane) = index % width;
    registerOf(registers, Register::warp) = index / width;
  }
}

void Worker::prepareSharedMemory() {
  const Kernel& kernel = grid_->kernel;
  if (kernel.sharedVariableCount != 0 && std::exchange(sharedOpenedFor_, &kernel) != &kernel) {
    setAccess(sharedMemory_, sharedMemory_ + staticSharedSpan, PROT_NONE);
    for (const SharedVariable& variable :
         std::span(kernel.sharedVariables, kernel.sharedVariableCount)) {
      if (variable.offset + variable.size + pageBytes > staticSharedSpan)
        stopWithFault(FaultKind::unsupported, "a kernel with so many shared variables");
      setAccess(sharedMemory_ + variable.offset, sharedMemory_ + variable.offset + variable.size,
                PROT_READ | PROT_WRITE);
    }
  }

  char* end = sharedMemory_ + staticSharedSpan + maxSharedBytes;
  const uint64_t bytes = roundUp(grid_->shape.dynamicSharedBytes, 16);
  if (const uint64_t opened = roundUp(bytes, pageBytes); opened != dynamicBytesOpened_) {
    setAccess(end - maxSharedBytes, end, PROT_NONE);
    setAccess(end - opened, end, PROT_READ | PROT_WRITE);
    dynamicBytesOpened_ = opened;
  }
  hipwright_state.sharedMemory = sharedMemory_;
  hipwright_state.dynamicSharedMemory = end - bytes;
}

void Worker::runOneThread() {
  const Grid& grid = *currentWorker->grid_;
  grid.kernel.entry(grid.parameters);
  waitFor(Wait::exited);
}

void Worker::runAllThreads() {
  const Grid& grid = *currentWorker->grid_;
  StretchRunner runner(grid, currentWorker->savedValues_);
  currentWorker->forEachBlock([&] { runner.runBlock(); });
  waitFor(Wait::exited);
}

void Worker::enterBlock() {
  const Kernel& kernel = grid_->kernel;
  ThreadState& state = hipwright_state;
  setRegisters(state.registers, Register::blockX, positionIn(grid_->shape.grid, blockIndex_));
  registerOf(state.registers, Register::multiprocessor) = blockIndex_ % multiprocessorCount;

  // What the last block left would depend on which worker ran it.
  const char fresh = freshByte();
  for (const SharedVariable& variable :
       std::span(kernel.sharedVariables, kernel.sharedVariableCount))
    std::memset(sharedMemory_ + variable.offset, fresh, variable.size);
  if (grid_->shape.dynamicSharedBytes != 0)
    std::memset(state.dynamicSharedMemory, fresh, grid_->shape.dynamicSharedBytes);
}

void Worker::runLanes(void (*start)()) {
  const std::span lanes(lanes_.data(), laneCount_);
  for (Lane& lane : lanes)
    lane.context = {lane.stackTop - sizeof(void*), nullptr, nullptr,
                    reinterpret_cast<void*>(start)};
  scheduler_.start(lanes, settings().reverseLanes);

  uint64_t spins = 0;
  for (Round round = Round::ran; round != Round::finished;) {
    round = grid_->status() == Status::success ? scheduler_.runRound() : Round::finished;
    if (round == Round::stuck)
      reportDeadlock();
    if (round == Round::spun) {
      if (++spins >= roundsBeforeSpinning)
        waitOutSpin(spins - roundsBeforeSpinning);
    } else if (round != Round::ran && std::exchange(spins, 0) >= roundsBeforeSpinning) {
      grid_->noteSpinning(false);
    }
  }
}

/// Polling the same value is not yet a deadlock, since the loop may be counting. Coming back to the
/// very same state is, and a waiting lane keeps all of its state on its stack.
void Worker::waitOutSpin(uint64_t rounds) {
  if (rounds == 0)
    grid_->noteSpinning(true);
  // Only some rounds are examined, so that a loop that does count is not slowed much.
  constexpr uint64_t period = 8;
  if (rounds % period != 0)
    return;
  const uint64_t hash = hashOfLanes();
  const bool repeated = rounds != 0 && hash == markedHash_;
  if (rounds == 0 || std::has_single_bit(rounds))
    markedHash_ = hash;
  // A spin that counts its tries never repeats, and may still need a later block to start.
  if (!repeated && rounds % 1024 != 1024 - period)
    return;
  if (!grid_->seekHelp() && repeated && !std::exchange(readClock_, false) &&
      grid_->confirmIdle(confirmedIdle_))
    reportDeadlock();
  std::this_thread::yield();
}

uint64_t Worker::hashOfLanes() const {
  uint64_t hash = 0;
  for (const Lane& lane : std::span(lanes_.data(), laneCount_)) {
    if (lane.wait == Wait::exited)
      continue;
    const char* bottom = static_cast<const char*>(lane.context.stack) - redZoneBytes;
    hash = hashBytes(&lane.context, sizeof lane.context, hash);
    hash = hashBytes(bottom, lane.stackTop - bottom, hash);
  }
  return hash;
}

void Worker::reportDeadlock() const {
  const auto [reason, lane] = scheduler_.blockage();
  stopWithFault(FaultKind::deadlock, describeThread(*lane) + " " + reason,
                static_cast<const char*>(lane->context.code) - 1);
}

} // namespace hipwright::runtime
