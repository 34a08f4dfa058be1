#include "executor/runtime/api/vendor.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/transfers.h"
#include "executor/runtime/work/ordered_memory.h"

namespace hipwright::runtime {
namespace {

constexpr size_t pitchAlignment = 512;

Direction directionOf(ApiDirection kind) {
  return static_cast<Direction>(kind);
}

/// Whether NVIDIA's runtime refuses a copy whose one end is a symbol. `viaHost` is the direction
/// that it has if the other end is on the host.
bool contradictsSymbol(ApiDirection kind, Direction viaHost) {
  const Direction direction = directionOf(kind);
  return !isAmd() && direction != viaHost && direction != Direction::deviceToDevice &&
         direction != Direction::inferred;
}

/// CUDA does not look at the offset of an empty copy.
size_t checkedOffset(size_t offset, size_t size) {
  return !isAmd() && size == 0 ? 0 : offset;
}

Status copyRows(Rows to, Rows from, Box box, ApiDirection kind, Queue queue) {
  // CUDA wants a pitch that holds the row even if there is only one, but has another status for it.
  if (!isAmd() && box.height == 1 && box.width > std::min(to.pitch, from.pitch))
    return Status::invalidValue;
  return copyBox(to, from, box, directionOf(kind), queue);
}

Status copyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                    ApiDirection kind, Queue queue) {
  if (contradictsSymbol(kind, Direction::hostToDevice))
    return Status::invalidDirection;
  void* to = nullptr;
  const Status status = locateSymbol(to, symbol, checkedOffset(offset, size), size);
  return status == Status::success ? copyBytes(to, from, size, directionOf(kind), queue) : status;
}

Status copyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, ApiDirection kind,
                      Queue queue) {
  if (contradictsSymbol(kind, Direction::deviceToHost))
    return Status::invalidDirection;
  void* from = nullptr;
  const Status status = locateSymbol(from, symbol, checkedOffset(offset, size), size);
  return status == Status::success ? copyBytes(to, from, size, directionOf(kind), queue) : status;
}

Status allocateRows(void** pointer, size_t* pitch, size_t width, size_t rows) {
  size_t size = 0;
  if (give(pitch, roundUp(width, pitchAlignment)) != Status::success)
    return Status::invalidValue;
  if (*pitch < width || __builtin_mul_overflow(*pitch, rows, &size))
    return Status::outOfMemory;
  return allocateAfterFrees(pointer, size, MemoryKind::device);
}

const Allocation* pinnedAllocation(const void* pointer) {
  const Allocation* allocation = allocationHolding(pointer);
  return allocation && allocation->kind != MemoryKind::device ? allocation : nullptr;
}

} // namespace
} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

ApiError GPU(Malloc)(void** pointer, size_t size) {
  return answerWith([&] { return allocateAfterFrees(pointer, size, MemoryKind::device); });
}

ApiError GPU(MallocManaged)(void** pointer, size_t size, unsigned flags) {
  if (!isAmd() && flags != GPU(MemAttachGlobal) && flags != GPU(MemAttachHost))
    return answer(Status::invalidValue);
  return answerWith([&] { return allocateAfterFrees(pointer, size, MemoryKind::managed, flags); });
}

ApiError GPU(HostAlloc)(void** pointer, size_t size, unsigned flags) {
  constexpr unsigned portableMappedAndCombined = 7;
  if (!isAmd() && flags > portableMappedAndCombined)
    return answer(Status::invalidValue);
  return answerWith([&] { return allocateAfterFrees(pointer, size, MemoryKind::pinned, flags); });
}

ApiError GPU(MallocHost)(void** pointer, size_t size) {
  return answerWith([&] { return allocateAfterFrees(pointer, size, MemoryKind::pinned); });
}

ApiError GPU(MallocPitch)(void** pointer, size_t* pitch, size_t width, size_t height) {
  return answerWith([&] { return allocateRows(pointer, pitch, width, height); });
}

ApiError GPU(Malloc3D)(GPU(PitchedPtr) * memory, GPU(Extent) extent) {
  return answerWith([&] {
    if (!memory)
      return Status::invalidValue;
    *memory = {nullptr, 0, extent.width, extent.height};
    return allocateRows(&memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth);
  });
}

ApiError GPU(Free)(void* pointer) {
  return answerWith([&] { return waitAndRelease(pointer, false); });
}

ApiError GPU(FreeHost)(void* pointer) {
  return answerWith([&] { return waitAndRelease(pointer, true); });
}

ApiError GPU(HostRegister)(void* pointer, size_t size, unsigned flags) {
  return answerWith([&] { return registerHostMemory(pointer, size, flags); });
}

ApiError GPU(HostUnregister)(void* pointer) {
  return answerWith([&] {
    finishAllWork();
    return unregisterHostMemory(pointer);
  });
}

ApiError GPU(HostGetDevicePointer)(void** onDevice, void* onHost, unsigned) {
  return answerWith(
      [&] { return pinnedAllocation(onHost) ? give(onDevice, onHost) : Status::invalidValue; });
}

ApiError GPU(HostGetFlags)(unsigned* flags, void* onHost) {
  return answerWith([&] {
    const Allocation* allocation = pinnedAllocation(onHost);
    return allocation ? give(flags, allocation->flags) : Status::invalidValue;
  });
}

ApiError GPU(MemGetInfo)(size_t* available, size_t* total) {
  return answerWith([&] {
    give(available, deviceMemoryBytes - bytesInUse());
    give(total, deviceMemoryBytes);
    return Status::success;
  });
}

ApiError GPU(StreamAttachMemAsync)(ApiStream stream, void*, size_t, unsigned) {
  return answerWith([&] { return findStream(stream) ? Status::success : Status::invalidHandle; });
}

ApiError GPU(Memcpy)(void* to, const void* from, size_t size, ApiDirection kind) {
  return answerWith([&] { return copyBytes(to, from, size, directionOf(kind)); });
}

ApiError GPU(MemcpyAsync)(void* to, const void* from, size_t size, ApiDirection kind,
                          ApiStream stream) {
  return answerWith([&] { return copyBytes(to, from, size, directionOf(kind), on(stream)); });
}

ApiError GPU(MemcpyPeer)(void* to, int toDevice, const void* from, int fromDevice, size_t size) {
  if (checkDevice(toDevice) != Status::success || checkDevice(fromDevice) != Status::success)
    return answer(Status::invalidDevice);
  return answerWith([&] {
    // It is ordered with all the work of both devices, whatever the stream.
    finishAllWork();
    const Status status = copyBytes(to, from, size, Direction::deviceToDevice);
    finishAllWork();
    return status;
  });
}

ApiError GPU(MemcpyPeerAsync)(void* to, int toDevice, const void* from, int fromDevice, size_t size,
                              ApiStream stream) {
  if (checkDevice(toDevice) != Status::success || checkDevice(fromDevice) != Status::success)
    return answer(Status::invalidDevice);
  return GPU(MemcpyAsync)(to, from, size, GPU(MemcpyDeviceToDevice), stream);
}

ApiError GPU(Memcpy2D)(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                       size_t height, ApiDirection kind) {
  return answerWith(
      [&] { return copyRows({to, toPitch}, {from, fromPitch}, {width, height}, kind, {}); });
}

ApiError GPU(Memcpy2DAsync)(void* to, size_t toPitch, const void* from, size_t fromPitch,
                            size_t width, size_t height, ApiDirection kind, ApiStream stream) {
  return answerWith([&] {
    return copyRows({to, toPitch}, {from, fromPitch}, {width, height}, kind, on(stream));
  });
}

ApiError GPU(MemcpyToSymbol)(const void* symbol, const void* from, size_t size, size_t offset,
                             ApiDirection kind) {
  return answerWith([&] { return copyToSymbol(symbol, from, size, offset, kind, {}); });
}

ApiError GPU(MemcpyToSymbolAsync)(const void* symbol, const void* from, size_t size, size_t offset,
                                  ApiDirection kind, ApiStream stream) {
  return answerWith([&] { return copyToSymbol(symbol, from, size, offset, kind, on(stream)); });
}

ApiError GPU(MemcpyFromSymbol)(void* to, const void* symbol, size_t size, size_t offset,
                               ApiDirection kind) {
  return answerWith([&] { return copyFromSymbol(to, symbol, size, offset, kind, {}); });
}

ApiError GPU(MemcpyFromSymbolAsync)(void* to, const void* symbol, size_t size, size_t offset,
                                    ApiDirection kind, ApiStream stream) {
  return answerWith([&] { return copyFromSymbol(to, symbol, size, offset, kind, on(stream)); });
}

ApiError GPU(GetSymbolAddress)(void** address, const void* symbol) {
  return answerWith(
      [&] { return address ? locateSymbol(*address, symbol, 0, 0) : Status::invalidValue; });
}

ApiError GPU(GetSymbolSize)(size_t* size, const void* symbol) {
  const Variable* variable = variableFor(symbol);
  return answer(variable ? give(size, variable->size) : Status::invalidSymbol);
}

ApiError GPU(Memset)(void* to, int value, size_t size) {
  return answerWith([&] { return fillValues(to, value, 1, size); });
}

ApiError GPU(MemsetAsync)(void* to, int value, size_t size, ApiStream stream) {
  return answerWith([&] { return fillValues(to, value, 1, size, on(stream)); });
}

ApiError GPU(Memset2D)(void* to, size_t pitch, int value, size_t width, size_t height) {
  return answerWith([&] { return fillBox({to, pitch}, value, 1, {width, height}); });
}

ApiError GPU(Memset2DAsync)(void* to, size_t pitch, int value, size_t width, size_t height,
                            ApiStream stream) {
  return answerWith([&] { return fillBox({to, pitch}, value, 1, {width, height}, on(stream)); });
}

#ifdef __HIP_PLATFORM_AMD__
ApiError hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
#else
ApiError cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
#endif
  return answerWith([&] {
    if (!attributes)
      return Status::invalidValue;
    *attributes = {};
    attributes->type = GPU(MemoryTypeUnregistered);
    attributes->device = GPU(InvalidDeviceId);
    attributes->hostPointer = const_cast<void*>(pointer);
    const Allocation* allocation = allocationHolding(pointer);
    if (!allocation)
      return Status::success;
    attributes->device = allocation->device;
    attributes->devicePointer = attributes->hostPointer;
    if (allocation->kind == MemoryKind::device || allocation->kind == MemoryKind::variable ||
        allocation->kind == MemoryKind::virtualRange) {
      attributes->type = GPU(MemoryTypeDevice);
      attributes->hostPointer = nullptr;
    } else {
      attributes->type =
          allocation->kind == MemoryKind::managed ? GPU(MemoryTypeManaged) : GPU(MemoryTypeHost);
    }
#ifdef __HIP_PLATFORM_AMD__
    attributes->isManaged = allocation->kind == MemoryKind::managed;
    attributes->allocationFlags = allocation->flags;
#endif
    return Status::success;
  });
}
}
