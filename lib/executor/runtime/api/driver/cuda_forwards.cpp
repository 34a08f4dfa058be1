// Driver calls that are runtime calls under another name.
#include "executor/runtime/api/driver/contexts.h"

using namespace hipwright::runtime;

namespace {

void** asPointers(CUdeviceptr* pointer) {
  return reinterpret_cast<void**>(pointer);
}

bool areContexts(CUcontext first, CUcontext second) {
  const auto lock = lockRuntime();
  return findContext(first) && findContext(second);
}

} // namespace

extern "C" {

// Devices and contexts.

CUresult cuDriverGetVersion(int* version) {
  return viaRuntime([&] { return cudaDriverGetVersion(version); });
}

CUresult cuDeviceGetCount(int* count) {
  return viaRuntime([&] { return cudaGetDeviceCount(count); });
}

CUresult cuDeviceGetPCIBusId(char* id, int size, CUdevice device) {
  return viaRuntime([&] { return cudaDeviceGetPCIBusId(id, size, device); });
}

CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* id) {
  return viaRuntime([&] { return cudaDeviceGetByPCIBusId(device, id); });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return viaRuntime([&] { return cudaDeviceCanAccessPeer(can, device, peer); });
}

CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice from,
                                 CUdevice to) {
  return viaRuntime([&] {
    return cudaDeviceGetP2PAttribute(value, static_cast<cudaDeviceP2PAttr>(attribute), from, to);
  });
}

CUresult cuCtxSynchronize() {
  return viaRuntime([&] { return cudaDeviceSynchronize(); });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return viaRuntime([&] { return cudaGetDeviceFlags(flags); });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* cache) {
  return viaRuntime([&] { return cudaDeviceGetCacheConfig(reinterpret_cast<ApiCache*>(cache)); });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache cache) {
  return viaRuntime([&] { return cudaDeviceSetCacheConfig(static_cast<ApiCache>(cache)); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return viaRuntime([&] { return cudaDeviceSetLimit(static_cast<ApiLimit>(limit), value); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return viaRuntime([&] { return cudaDeviceGetLimit(value, static_cast<ApiLimit>(limit)); });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return viaRuntime([&] { return cudaDeviceGetStreamPriorityRange(least, greatest); });
}

CUresult cuCtxResetPersistingL2Cache() {
  return viaRuntime([&] { return cudaCtxResetPersistingL2Cache(); });
}

CUresult cuProfilerStart() {
  return CUDA_SUCCESS;
}

CUresult cuProfilerStop() {
  return CUDA_SUCCESS;
}

// Memory.

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  return viaRuntime(
      [&] { return size == 0 ? cudaErrorInvalidValue : cudaMalloc(asPointers(pointer), size); });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags) {
  return viaRuntime([&] { return cudaMallocManaged(asPointers(pointer), size, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t size, CUstream stream) {
  return viaRuntime([&] { return cudaMallocAsync(asPointers(pointer), size, stream); });
}

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return viaRuntime([&] { return cudaHostAlloc(pointer, size, flags); });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return viaRuntime([&] { return cudaFree(pointerOf(pointer)); });
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return viaRuntime([&] { return cudaFreeAsync(pointerOf(pointer), stream); });
}

CUresult cuMemFreeHost(void* pointer) {
  return viaRuntime([&] { return cudaFreeHost(pointer); });
}

CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags) {
  return viaRuntime([&] { return cudaHostRegister(pointer, size, flags); });
}

CUresult cuMemHostUnregister(void* pointer) {
  return viaRuntime([&] { return cudaHostUnregister(pointer); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* onDevice, void* onHost, unsigned flags) {
  return viaRuntime([&] { return cudaHostGetDevicePointer(asPointers(onDevice), onHost, flags); });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* onHost) {
  return viaRuntime([&] { return cudaHostGetFlags(flags, onHost); });
}

CUresult cuMemGetInfo(size_t* available, size_t* total) {
  return viaRuntime([&] { return cudaMemGetInfo(available, total); });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return viaRuntime(
      [&] { return cudaMemcpy(pointerOf(to), pointerOf(from), size, cudaMemcpyDefault); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return viaRuntime([&] {
    return cudaMemcpyAsync(pointerOf(to), pointerOf(from), size, cudaMemcpyDefault, stream);
  });
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                      size_t size) {
  return areContexts(toContext, fromContext) ? cuMemcpyDtoD(to, from, size)
                                             : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t size, CUstream stream) {
  return areContexts(toContext, fromContext) ? cuMemcpyDtoDAsync(to, from, size, stream)
                                             : CUDA_ERROR_INVALID_CONTEXT;
}

// Streams and events.

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return viaRuntime([&] { return cudaStreamCreateWithFlags(stream, flags); });
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return viaRuntime([&] { return cudaStreamCreateWithPriority(stream, flags, priority); });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  return viaRuntime([&] { return cudaStreamGetFlags(stream, flags); });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return viaRuntime([&] { return cudaStreamGetPriority(stream, priority); });
}

CUresult cuStreamQuery(CUstream stream) {
  return viaRuntime([&] { return cudaStreamQuery(stream); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return viaRuntime([&] { return cudaStreamSynchronize(stream); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return viaRuntime([&] { return cudaStreamWaitEvent(stream, event, flags); });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size, unsigned flags) {
  return viaRuntime(
      [&] { return cudaStreamAttachMemAsync(stream, pointerOf(pointer), size, flags); });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data,
                             unsigned flags) {
  return viaRuntime([&] {
    return cudaStreamAddCallback(stream, reinterpret_cast<cudaStreamCallback_t>(callback), data,
                                 flags);
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return viaRuntime([&] { return cudaStreamDestroy(stream); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return viaRuntime([&] { return cudaLaunchHostFunc(stream, function, data); });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return viaRuntime([&] { return cudaEventCreateWithFlags(event, flags); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return viaRuntime([&] { return cudaEventRecord(event, stream); });
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return viaRuntime([&] { return cudaEventRecordWithFlags(event, stream, flags); });
}

CUresult cuEventQuery(CUevent event) {
  return viaRuntime([&] { return cudaEventQuery(event); });
}

CUresult cuEventSynchronize(CUevent event) {
  return viaRuntime([&] { return cudaEventSynchronize(event); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return viaRuntime([&] { return cudaEventElapsedTime(milliseconds, start, end); });
}

CUresult cuEventDestroy(CUevent event) {
  return viaRuntime([&] { return cudaEventDestroy(event); });
}

// Kernels.

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return viaRuntime([&] {
    return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache cache) {
  return viaRuntime([&] { return cudaFuncSetCacheConfig(function, static_cast<ApiCache>(cache)); });
}

// For a library that was built with a release before the one that gave this a second form.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return cuEventElapsedTime_v2(milliseconds, start, end);
}
#endif
}
