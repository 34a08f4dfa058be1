#include "executor/runtime/transfers.h"

#include "executor/runtime/address_space.h"
#include "executor/runtime/checks/accesses.h"
#include "executor/runtime/device.h"
#include "executor/runtime/launch.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/work/schedule.h"
#include "executor/runtime/work/task.h"

#include <cstring>

namespace hipwright::runtime {
namespace {

/// Both vendors copy a larger pageable source piece by piece, and so wait for the stream.
constexpr size_t maxStagedBytes = size_t{1} << 20;
constexpr size_t stagingRoom = size_t{64} << 20;

/// How long a call takes to return.
enum class Return {
  atOnce,
  onceStaged,
  onceDone,
  afterWaiting, ///< As onceDone, and it counts as the program's wait.
};

/// The bytes of a pageable source, as they were at the call.
struct StagedBytes {
  explicit StagedBytes(const Transfer& copy) {
    for (size_t row = 0; row < copy.rowCount(); ++row)
      bytes.append(copy.row(copy.from, row), copy.box.width);
    total += bytes.size();
  }
  StagedBytes(const StagedBytes&) = delete;
  StagedBytes& operator=(const StagedBytes&) = delete;
  ~StagedBytes() { total -= bytes.size(); }

  std::string bytes;
  static inline size_t total = 0;
};

bool isEmpty(const Box& box) {
  return box.width == 0 || box.height == 0 || box.depth == 0;
}

Status checkRows(const Transfer& transfer, const Rows& rows, bool onDevice) {
  if (transfer.rowCount() > 1 && rows.pitch < transfer.box.width)
    return Status::invalidPitch;
  return isCopyable(rows.first, transfer.span(rows), onDevice) ? Status::success
                                                               : Status::invalidValue;
}

bool isPinned(const Allocation* memory) {
  return memory && (memory->kind == MemoryKind::pinned || memory->kind == MemoryKind::registered);
}

bool isOnDevice(const Allocation* memory) {
  return memory && !isPinned(memory) && memory->kind != MemoryKind::managed;
}

/// A variable may be a managed one, which the host can read.
bool isOnlyOnDevice(const Allocation* memory) {
  return isOnDevice(memory) && memory->kind != MemoryKind::variable;
}

// Where a vendor may either wait or not, these wait, so that no right program is found wrong.

Return returnOfCopy(const Transfer& copy, const Queue& queue) {
  const Allocation* to = allocationHolding(copy.to.first);
  const Allocation* from = allocationHolding(copy.from.first);
  if (queue.waits) {
    if (!isOnlyOnDevice(to) || !isOnlyOnDevice(from))
      return Return::afterWaiting;
    return to->device == from->device ? Return::atOnce : Return::onceDone;
  }
  if (!to || (isPinned(to) && isPinned(from)))
    return Return::onceDone;
  if (from)
    return Return::atOnce;
  const size_t size = copy.rowCount() * copy.box.width;
  return isOnDevice(to) && size <= maxStagedBytes && StagedBytes::total + size <= stagingRoom &&
                 !heapArea.contains(addressOf(copy.from.first))
             ? Return::onceStaged
             : Return::onceDone;
}

Return returnOfFill(const Transfer& fill, const Queue& queue) {
  const Allocation* to = allocationHolding(fill.to.first);
  if (!queue.waits)
    return Return::atOnce;
  if (!isOnlyOnDevice(to))
    return Return::afterWaiting;
  // AMD's runtime waits unless the fill starts where its allocation does.
  return isAmd() && to->bytes() != fill.to.first ? Return::onceDone : Return::atOnce;
}

void moveBytes(const Transfer& copy) {
  for (size_t row = 0; row < copy.rowCount(); ++row) {
    noteCopy(copy.row(copy.to, row), copy.row(copy.from, row), copy.box.width);
    std::memmove(copy.row(copy.to, row), copy.row(copy.from, row), copy.box.width);
  }
}

void fillBytes(const Transfer& fill) {
  for (size_t row = 0; row < fill.rowCount(); ++row) {
    char* bytes = fill.row(fill.to, row);
    noteWrite(bytes, fill.box.width, Stored::bytes);
    if (fill.valueSize == 1)
      std::memset(bytes, static_cast<int>(fill.value), fill.box.width);
    else
      for (size_t offset = 0; offset < fill.box.width; offset += fill.valueSize)
        std::memcpy(bytes + offset, &fill.value, fill.valueSize);
  }
}

void stageSource(StreamTask& task) {
  Transfer copy = *task.transfer;
  const auto staged = std::make_shared<StagedBytes>(copy);
  copy.from = {staged->bytes.data(), copy.box.width, copy.box.width * copy.box.height};
  task.work = [copy, staged] { moveBytes(copy); };
  task.transfer->from = {};
}

Status submitTransfer(const Queue& queue, StreamTask task, Return when) {
  const Stream* stream = findStream(queue.stream);
  if (!stream)
    return Status::invalidHandle;
  // AMD's synchronous calls refuse to run beside any capture. Its other calls do not look.
  if (isAmd() && queue.waits && !queue.stream && submissionOfRunningWork() == 0 &&
      spoilOpenCaptures())
    return Status::captureImplicit;
  // A wait is what spoils a capture, and a graph reads its sources when it runs.
  if (stream->isCapturing())
    return queue.waits ? synchronize(queue.stream) : submitTask(queue.stream, std::move(task));
  if (when == Return::onceStaged && schedule::mayPutOffWork())
    stageSource(task);
  const Status status = submitTask(queue.stream, std::move(task), when >= Return::onceDone);
  return when == Return::afterWaiting ? synchronize(queue.stream) : status;
}

} // namespace

Status copyBox(Rows to, Rows from, Box box, Direction direction, Queue queue) {
  if (direction < Direction::hostToHost || direction > Direction::inferred)
    return Status::invalidDirection;
  if (isEmpty(box))
    return Status::success;
  // HIP goes by the pointers alone, whatever direction it is told.
  const bool betweenDevices = direction == Direction::deviceToDevice;
  const bool toDevice = !isAmd() && (betweenDevices || direction == Direction::hostToDevice);
  const bool fromDevice = !isAmd() && (betweenDevices || direction == Direction::deviceToHost);
  const Transfer copy = {to, from, box, direction};
  for (const Status status : {checkRows(copy, to, toDevice), checkRows(copy, from, fromDevice)})
    if (status != Status::success)
      return status;
  return submitTransfer(queue, {TaskKind::copy, [copy] { moveBytes(copy); }, copy},
                        returnOfCopy(copy, queue));
}

Status fillBox(Rows to, uint32_t value, size_t valueSize, Box box, Queue queue) {
  if (isEmpty(box))
    return Status::success;
  const Transfer fill = {to, {}, box, Direction::inferred, value, valueSize};
  if (checkRows(fill, to, true) != Status::success)
    return Status::invalidValue;
  return submitTransfer(queue, {TaskKind::fill, [fill] { fillBytes(fill); }, fill},
                        returnOfFill(fill, queue));
}

Status locateSymbol(void*& address, const void* standIn, size_t offset, size_t size) {
  const Variable* variable = variableFor(standIn);
  // The host names a managed variable by its real address.
  const Allocation* managed = allocationHolding(standIn);
  if (!variable && !(managed && managed->kind == MemoryKind::variable))
    return Status::invalidSymbol;
  const uint64_t total = variable ? variable->size : managed->size;
  if (offset > total || size > total - offset)
    return Status::invalidValue;
  address = (variable ? static_cast<char*>(variable->address) : managed->bytes()) + offset;
  return Status::success;
}

} // namespace hipwright::runtime
