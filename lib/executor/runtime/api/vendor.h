// The runtime API is a thin layer over the core, compiled against the user's own headers so that
// every structure and constant is the real one. Where CUDA and HIP differ only in a prefix, one
// definition serves both: GPU(Malloc) is cudaMalloc or hipMalloc.
#pragma once

#include "executor/runtime/device.h"
#include "executor/runtime/launch.h"
#include "executor/runtime/memory.h"
#include "executor/runtime/streams.h"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
using ApiProperties = hipDeviceProp_t;
using ApiCache = hipFuncCache_t;
using ApiLimit = hipLimit_t;
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
using ApiProperties = cudaDeviceProp;
using ApiCache = cudaFuncCache;
using ApiLimit = cudaLimit;
#endif

namespace hipwright::runtime {

using ApiError = GPU(Error_t);
using ApiStream = GPU(Stream_t);
using ApiEvent = GPU(Event_t);
using ApiGraph = GPU(Graph_t);
using ApiGraphExec = GPU(GraphExec_t);
using ApiDirection = GPU(MemcpyKind);

inline ApiError answer(Status status) {
  return static_cast<ApiError>(finishCall(status));
}

/// Runs `body`, which returns a Status, under the runtime's lock.
template <typename Body>
ApiError answerWith(Body body) {
  const auto lock = lockRuntime();
  return answer(body());
}

template <typename Result, typename Value>
Status give(Result* result, const Value& value) {
  if (!result)
    return Status::invalidValue;
  *result = static_cast<Result>(value);
  return Status::success;
}

inline Status checkDevice(int device) {
  return device >= 0 && device < deviceCount() ? Status::success : Status::invalidDevice;
}

/// Advice about managed memory changes nothing here, but its arguments must be right.
inline Status checkHint(const void* pointer, size_t size, int device) {
  if (checkDevice(device) != Status::success && device != GPU(CpuDeviceId))
    return Status::invalidDevice;
  const Allocation* memory = allocationHolding(pointer);
  if (!isAmd() && memory && memory->kind == MemoryKind::device)
    return Status::invalidValue;
  return isCopyable(pointer, size, !isAmd()) ? Status::success : Status::invalidValue;
}

inline LaunchShape shapeOf(dim3 grid, dim3 block, size_t sharedBytes, ApiStream stream,
                           bool cooperative = false) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes, stream, cooperative};
}

/// What the program is told, which is not always what is enforced: see driver/properties.cpp.
ApiProperties deviceProperties(int device = 0);

} // namespace hipwright::runtime
