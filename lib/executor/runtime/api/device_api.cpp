#include "executor/runtime/api/driver/contexts.h"
#include "executor/runtime/api/driver/properties.h"

#include <algorithm>
#include <array>

namespace hipwright::runtime {
namespace {

/// What the program sets only to read it back.
struct Preferences {
  ApiCache cache{};
  std::map<int, size_t> limits = {{GPU(LimitStackSize), 1024},
                                  {GPU(LimitPrintfFifoSize), size_t{1} << 20},
                                  {GPU(LimitMallocHeapSize), size_t{8} << 20}};
};

Preferences& preferences() {
  return immortal<std::array<Preferences, maxDevices>>()[currentDevice()];
}

/// AMD's runtime has these two alone.
Status checkLimit(ApiLimit limit) {
  constexpr unsigned limitsOfCuda = 7;
  if (!isAmd())
    return static_cast<unsigned>(limit) < limitsOfCuda ? Status::success : Status::invalidValue;
  if (limit == GPU(LimitStackSize) || limit == GPU(LimitMallocHeapSize))
    return Status::success;
  return limit == GPU(LimitPrintfFifoSize) ? Status::unsupportedLimit : Status::invalidValue;
}

template <typename Body>
ApiError withKernel(const void* standIn, Body body) {
  const Kernel* kernel = kernelFor(standIn);
  return answer(kernel ? body(*kernel) : Status::invalidFunction);
}

} // namespace
} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

ApiError GPU(GetDeviceCount)(int* count) {
  return answer(give(count, deviceCount()));
}

ApiError GPU(GetDevice)(int* device) {
  return answer(give(device, currentDevice()));
}

ApiError GPU(SetDevice)(int device) {
  return answerWith([&] { return selectDevice(device); });
}

ApiError GPU(ChooseDevice)(int* device, const ApiProperties*) {
  return answer(give(device, 0));
}

ApiError GPU(DeviceSynchronize)() {
  return answerWith([] { return synchronizeDevice(); });
}

ApiError GPU(DeviceReset)() {
  return answerWith([] {
    resetDevice(currentDevice());
    takeLastError();
    return Status::success;
  });
}

ApiError GPU(SetDeviceFlags)(unsigned flags) {
  constexpr unsigned flagsOfCuda = 0xff;
  if (!isAmd() && flags > flagsOfCuda)
    return answer(Status::invalidValue);
  return answerWith([&] { return give(&currentContext().flags, flags); });
}

ApiError GPU(GetDeviceFlags)(unsigned* flags) {
  return answerWith([&] { return give(flags, currentContext().flags); });
}

ApiError GPU(DeviceSetCacheConfig)(ApiCache cache) {
  return answerWith([&] { return give(&preferences().cache, cache); });
}

ApiError GPU(DeviceGetCacheConfig)(ApiCache* cache) {
  return answerWith([&] { return give(cache, isAmd() ? ApiCache{} : preferences().cache); });
}

ApiError GPU(DeviceSetSharedMemConfig)(GPU(SharedMemConfig)) {
  return answer(Status::success);
}

ApiError GPU(DeviceGetSharedMemConfig)(GPU(SharedMemConfig) * banks) {
  return answer(give(banks, GPU(SharedMemBankSizeFourByte)));
}

ApiError GPU(DeviceSetLimit)(ApiLimit limit, size_t value) {
  if (const Status status = checkLimit(limit); status != Status::success)
    return answer(status);
  return answerWith([&] { return give(&preferences().limits[limit], value); });
}

ApiError GPU(DeviceGetLimit)(size_t* value, ApiLimit limit) {
  if (const Status status = checkLimit(limit); status != Status::success)
    return answer(status);
  return answerWith([&] { return give(value, preferences().limits[limit]); });
}

ApiError GPU(ProfilerStart)() {
  return answer(isAmd() ? Status::notSupported : Status::success);
}

ApiError GPU(ProfilerStop)() {
  return GPU(ProfilerStart)();
}

ApiError GPU(SetValidDevices)(int* devices, int count) {
  if (isAmd())
    return answer(Status::notSupported);
  if (count < 0 || (count > 0 && !devices))
    return answer(Status::invalidValue);
  const auto exists = [](int device) { return checkDevice(device) == Status::success; };
  return answer(std::all_of(devices, devices + count, exists) ? Status::success
                                                              : Status::invalidDevice);
}

ApiError GPU(LaunchKernel)(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           size_t sharedBytes, ApiStream stream) {
  return answer(launchKernel(kernel, shapeOf(grid, block, sharedBytes, stream), arguments));
}

ApiError GPU(FuncGetAttributes)(GPU(FuncAttributes) * attributes, const void* standIn) {
  return withKernel(standIn,
                    [&](const Kernel& kernel) { return give(attributes, attributesOf(kernel)); });
}

ApiError GPU(FuncSetAttribute)(const void* standIn, GPU(FuncAttribute) attribute, int value) {
  return withKernel(standIn, [&](const Kernel& kernel) {
    if (!isAmd() && attribute == GPU(FuncAttributePreferredSharedMemoryCarveout))
      return value >= -1 && value <= 100 ? Status::success : Status::invalidValue;
    return attribute == GPU(FuncAttributeMaxDynamicSharedMemorySize)
               ? setDynamicSharedLimit(kernel, value)
               : Status::success;
  });
}

ApiError GPU(FuncSetCacheConfig)(const void* standIn, ApiCache) {
  return withKernel(standIn, [](const Kernel&) { return Status::success; });
}

ApiError GPU(FuncSetSharedMemConfig)(const void* standIn, GPU(SharedMemConfig)) {
  return withKernel(standIn, [](const Kernel&) { return Status::success; });
}

ApiError GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(int* blocks, const void* standIn,
                                                        int threads, size_t sharedBytes) {
  return withKernel(standIn, [&](const Kernel& kernel) {
    if (!isAmd() && threads <= 0)
      return Status::invalidValue;
    return give(blocks, residentBlocks(kernel, threads, sharedBytes));
  });
}

ApiError GPU(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int* blocks, const void* standIn,
                                                                 int threads, size_t sharedBytes,
                                                                 unsigned) {
  return GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, standIn, threads, sharedBytes);
}
}
