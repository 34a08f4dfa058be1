// What only HIP has, and the entry points that Clang's generated code calls.
#include "executor/runtime/api/driver/contexts.h"
#include "executor/runtime/api/driver/properties.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/transfers.h"

#include <atomic>

namespace hipwright::runtime {
namespace {

/// Where a real build has its device code, ours has the unit's id.
struct FatBinary {
  int magic;
  int version;
  const char* unit;
};

thread_local int openRanges = 0;

const char* unitOf(void** handle) {
  return reinterpret_cast<const FatBinary*>(handle)->unit;
}

} // namespace

bool successClearsLastError() {
  return HIP_VERSION_MAJOR < 7;
}

bool launchesAnswerAsDriver() {
  return false;
}

} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

// NOLINTBEGIN(clang-diagnostic-reserved-*): Clang chooses these names.
void** __hipRegisterFatBinary(void* fatBinary) {
  return static_cast<void**>(fatBinary);
}

void __hipUnregisterFatBinary(void**) {
  const auto lock = lockRuntime();
  finishAllWork();
}

int __hipRegisterFunction(void** handle, const void* standIn, const char* name) {
  registerKernel(standIn, unitOf(handle), name);
  return 0;
}

void __hipRegisterVar(void** handle, const void* standIn, const char* name) {
  registerVariable(standIn, unitOf(handle), name);
}

/// Both halves reach a managed variable through a pointer that has its name.
void __hipRegisterManagedVar(void** handle, void** hostPointer, void* standIn, const char* name) {
  const std::string storageName = std::string(name) + ".managed";
  const Variable* storage = registerVariable(standIn, unitOf(handle), storageName.c_str());
  *hostPointer = storage ? storage->address : standIn;
  if (const Variable* devicePointer =
          registerVariable(static_cast<void*>(hostPointer), unitOf(handle), name))
    *static_cast<void**>(devicePointer->address) = *hostPointer;
}

ApiError __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, ApiStream stream) {
  pushLaunchShape(shapeOf(grid, block, sharedBytes, stream));
  return hipSuccess;
}

ApiError __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                   ApiStream* stream) {
  LaunchShape shape;
  const Status status = popLaunchShape(shape);
  *grid = {shape.grid.x, shape.grid.y, shape.grid.z};
  *block = {shape.block.x, shape.block.y, shape.block.z};
  *sharedBytes = shape.dynamicSharedBytes;
  *stream = static_cast<ApiStream>(shape.stream);
  return static_cast<ApiError>(status);
}
// NOLINTEND(clang-diagnostic-reserved-*)

ApiError hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    unsigned sharedBytes, ApiStream stream) {
  return answer(launchKernel(kernel, shapeOf(grid, block, sharedBytes, stream, true), arguments));
}

ApiError hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* standIn,
                                           size_t sharedBytes, int threadLimit) {
  const Kernel* kernel = kernelFor(standIn);
  if (!kernel)
    return answer(Status::invalidFunction);
  return answer(
      suggestBlockSize(blocks, threads, *kernel, threadLimit, [&](int) { return sharedBytes; }));
}

int hipGetStreamDeviceId(ApiStream stream) {
  const auto lock = lockRuntime();
  int device = -1;
  giveDeviceOf(stream, &device);
  return device;
}

ApiError hipStreamGetDevice(ApiStream stream, hipDevice_t* device) {
  return answerWith([&] { return giveDeviceOf(stream, device); });
}

ApiError hipMemMapArrayAsync(hipArrayMapInfo*, unsigned, ApiStream) {
  return answer(Status::notSupported);
}

ApiError hipHostMalloc(void** pointer, size_t size, unsigned flags) {
  return answerWith([&] { return allocate(pointer, size, MemoryKind::pinned, flags); });
}

ApiError hipExtMallocWithFlags(void** pointer, size_t size, unsigned flags) {
  return answerWith([&] { return allocate(pointer, size, MemoryKind::device, flags); });
}

ApiError hipHostFree(void* pointer) {
  return hipFreeHost(pointer);
}

ApiError hipMemcpyWithStream(void* to, const void* from, size_t size, ApiDirection kind,
                             ApiStream stream) {
  // Unlike hipMemcpy, it runs beside a capture.
  const Queue queue{stream ? stream : reinterpret_cast<ApiStream>(legacyStream)};
  return answerWith([&] { return copyBytes(to, from, size, static_cast<Direction>(kind), queue); });
}

ApiError hipMemAdvise(const void* pointer, size_t size, hipMemoryAdvise, int device) {
  return answerWith([&] { return checkHint(pointer, size, device); });
}

ApiError hipMemPrefetchAsync(const void* pointer, size_t size, int device, ApiStream) {
  return answerWith([&] { return checkHint(pointer, size, device); });
}

// Markers for a profiler, of which there is none. NVTX does the same by itself.

[[gnu::weak]] void roctxMarkA(const char*) {}

[[gnu::weak]] int roctxRangePushA(const char*) {
  return openRanges++;
}

[[gnu::weak]] int roctxRangePop() {
  return openRanges > 0 ? --openRanges : -1;
}

[[gnu::weak]] uint64_t roctxRangeStartA(const char*) {
  static std::atomic<uint64_t> started = 0;
  return ++started;
}

[[gnu::weak]] void roctxRangeStop(uint64_t) {}
}
