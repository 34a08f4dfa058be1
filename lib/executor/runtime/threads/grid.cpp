#include "executor/runtime/threads/grid.h"

#include "executor/runtime/checks/clock.h"
#include "executor/runtime/device.h"
#include "executor/runtime/settings.h"
#include "executor/runtime/threads/worker.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace hipwright::runtime {
namespace {

struct Pool {
  std::mutex mutex;
  std::condition_variable invited;
  std::condition_variable finished;
  Grid* grid = nullptr;
  unsigned helpers = 0;
};

} // namespace

Grid::Grid(const Kernel& launched, const LaunchShape& launchShape, const void* parameterBuffer,
           uint64_t launchNumber)
    : kernel(launched), shape(launchShape), parameters(parameterBuffer), number(launchNumber) {
  // Only a kernel with no fibers is sure not to wait for a block that its own worker holds.
  if (!kernel.entry)
    blocksAtOnce_ = std::clamp<uint64_t>(shape.grid.count() / 16 / settings().threads, 1, 256);
}

void Grid::run() {
  Pool& pool = immortal<Pool>();
  const uint64_t wanted = shape.cooperative && kernel.entry ? maxWorkers : settings().threads;
  {
    const std::lock_guard lock(pool.mutex);
    pool.grid = this;
    invite(std::min(wanted, shape.grid.count()) - 1);
  }
  work(0);
  std::unique_lock lock(pool.mutex);
  pool.finished.wait(lock, [this] { return working_ == 0; });
  pool.grid = nullptr;
}

void Grid::invite(unsigned helpers) {
  Pool& pool = immortal<Pool>();
  invitations_ += helpers;
  while (pool.helpers + 1 < working_ + invitations_)
    std::thread(serve, ++pool.helpers).detach();
  for (unsigned helper = 0; helper < helpers; ++helper)
    pool.invited.notify_one();
}

void Grid::serve(unsigned workerIndex) {
  Pool& pool = immortal<Pool>();
  for (;;) {
    std::unique_lock lock(pool.mutex);
    pool.invited.wait(lock, [&] { return pool.grid && pool.grid->invitations_ != 0; });
    Grid& grid = *pool.grid;
    --grid.invitations_;
    ++grid.working_;
    lock.unlock();
    grid.work(workerIndex);
  }
}

void Grid::work(unsigned workerIndex) {
  // The first worker serves whichever thread launches, and launches take turns.
  static Worker* workers[maxWorkers];
  if (!workers[workerIndex])
    workers[workerIndex] = new Worker(workerIndex);
  workers[workerIndex]->run(*this);

  Pool& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  invitations_ = 0;
  noteChange();
  if (--working_ == 0)
    pool.finished.notify_one();
}

BlockRange Grid::takeBlocks() {
  const uint64_t count = status_ == Status::success ? shape.grid.count() : 0;
  const uint64_t first = std::min(nextBlock_.fetch_add(blocksAtOnce_), count);
  return {first, std::min(first + blocksAtOnce_, count)};
}

bool Grid::fail(Status status) {
  Status expected = Status::success;
  return status_.compare_exchange_strong(expected, status);
}

void Grid::noteChange() {
  ++changes_;
  idle_ = 0;
  lastChange_ = realSeconds();
}

void Grid::noteSpinning(bool spinning) {
  const std::lock_guard lock(immortal<Pool>().mutex);
  spinning_ += spinning ? 1 : -1;
  noteChange();
}

bool Grid::seekHelp() {
  const std::lock_guard lock(immortal<Pool>().mutex);
  if (invitations_ == 0 && spinning_ == working_ && working_ < maxWorkers &&
      nextBlock_ < shape.grid.count())
    invite(1);
  return invitations_ != 0;
}

bool Grid::confirmIdle(uint64_t& confirmed) {
  const std::lock_guard lock(immortal<Pool>().mutex);
  if (realSeconds() - lastChange_ < 1)
    return false;
  if (std::exchange(confirmed, changes_) != changes_)
    ++idle_;
  return idle_ == working_ && invitations_ == 0;
}

} // namespace hipwright::runtime
