// What only CUDA has. The entry points that nvcc's generated code calls are in lib/executor/nvidia.
#include "executor/runtime/api/driver/contexts.h"
#include "executor/runtime/hooks.h"
#include "executor/runtime/memory.h"

namespace hipwright::runtime {
namespace {

#if CUDART_VERSION >= 13000
int deviceAt(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}
#endif

} // namespace

bool successClearsLastError() {
  return false;
}

bool launchesAnswerAsDriver() {
  return CUDART_VERSION >= 13000;
}

} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

ApiError cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                     size_t sharedBytes, ApiStream stream) {
  return answer(launchKernel(kernel, shapeOf(grid, block, sharedBytes, stream, true), arguments));
}

ApiError cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                             void** arguments) {
  if (!config)
    return answer(Status::invalidValue);
  LaunchShape shape =
      shapeOf(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream);
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      shape.cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      hipwright_unsupported("thread block clusters");
  }
  return answer(launchKernel(kernel, shape, arguments));
}

ApiError cudaStreamGetDevice(ApiStream stream, int* device) {
  return answerWith([&] { return giveDeviceOf(stream, device); });
}

ApiError cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return answerWith([&] {
    if (checkDevice(device) == Status::success && (flags & cudaInitDeviceFlagsAreValid) != 0)
      primaryContext(device).flags = deviceFlags;
    return checkDevice(device);
  });
}

/// There is no cache to reset.
ApiError cudaCtxResetPersistingL2Cache() {
  return answer(Status::success);
}

#if CUDART_VERSION >= 13000
ApiError cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise,
                       cudaMemLocation location) {
  return answerWith([&] { return checkHint(pointer, size, deviceAt(location)); });
}

ApiError cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location, unsigned,
                              ApiStream) {
  return answerWith([&] { return checkHint(pointer, size, deviceAt(location)); });
}
#else
ApiError cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise, int device) {
  return answerWith([&] { return checkHint(pointer, size, device); });
}

ApiError cudaMemPrefetchAsync(const void* pointer, size_t size, int device, ApiStream) {
  return answerWith([&] { return checkHint(pointer, size, device); });
}
#endif
}
