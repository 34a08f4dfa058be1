// The runtime API, by what its documentation promises.
#include "gpu.h"

#ifndef __HIP__
#include <cuda.h>
#endif

#include <numeric>
#include <string>
#include <thread>

__device__ int symbol[4] = {1, 2, 3, 4};

__global__ void affine(int* values, int factor, int offset) {
  values[threadIdx.x] = values[threadIdx.x] * factor + offset;
}

__global__ void readWarpSize(int* out) { *out = warpSize; }

__global__ __launch_bounds__(128) void bounded(int* out) {
  __shared__ int fixed[256];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = sized[threadIdx.x] = 21;
  __syncthreads();
  *out = fixed[1] + sized[2];
}

template <typename T>
void** untyped(T** pointer) {
  return reinterpret_cast<void**>(pointer);
}

int firstOf(const int* device) {
  int value = -1;
  OK(GPU(Memcpy)(&value, device, sizeof value, GPU(MemcpyDefault)));
  return value;
}

int memoryTypeOf(const void* pointer) {
#ifdef __HIP__
  hipPointerAttribute_t attributes;
#else
  cudaPointerAttributes attributes;
#endif
  OK(GPU(PointerGetAttributes)(&attributes, pointer));
  return attributes.type;
}

void checkLinearMemory() {
  int *device, *other, *pinned, *mapped, host[4] = {1, 2, 3, 4};
  OK(GPU(Malloc)(untyped(&device), sizeof host));
  OK(GPU(MallocAsync)(untyped(&other), sizeof host, nullptr));
  CHECK(reinterpret_cast<uintptr_t>(device) % 256 == 0);
  OK(GPU(Memcpy)(device, host, sizeof host, GPU(MemcpyHostToDevice)));
  OK(GPU(Memset)(device + 1, 0x101, 3));
  OK(GPU(Memcpy)(other, device, sizeof host, GPU(MemcpyDeviceToDevice)));
  OK(GPU(Memcpy)(host, other, sizeof host, GPU(MemcpyDeviceToHost)));
  CHECK(host[0] == 1 && host[1] == 0x010101 && host[3] == 4);

  OK(GPU(HostAlloc)(untyped(&pinned), sizeof(int), 2));
  OK(GPU(HostGetDevicePointer)(untyped(&mapped), pinned, 0));
  *pinned = 5;
  affine<<<1, 1>>>(mapped, 2, 1);
  std::vector<int> registered(1024, 7);
  OK(GPU(HostRegister)(registered.data(), 4096, 0));
  OK(GPU(HostGetDevicePointer)(untyped(&mapped), registered.data(), 0));
  affine<<<1, 1024>>>(mapped, 3, 0);
  finishLaunch();
  CHECK(*pinned == 11 && registered[1023] == 21);

  CHECK(memoryTypeOf(device + 2) == GPU(MemoryTypeDevice));
  CHECK(memoryTypeOf(pinned) == GPU(MemoryTypeHost));
  CHECK(memoryTypeOf(managed<int>(1)) == GPU(MemoryTypeManaged));
  CHECK(memoryTypeOf(host) == GPU(MemoryTypeUnregistered));

  CHECK(GPU(Memcpy)(device + 1, host, sizeof host, GPU(MemcpyHostToDevice)) == GPU(ErrorInvalidValue));
  CHECK(GPU(Memset)(device, 0, 1 << 24) == GPU(ErrorInvalidValue));
  CHECK(GPU(Free)(host) == GPU(ErrorInvalidValue));
  CHECK(GPU(Malloc)(untyped(&mapped), size_t{1} << 50) == GPU(ErrorMemoryAllocation));
  OK(GPU(HostUnregister)(registered.data()));
  CHECK(GPU(HostUnregister)(registered.data()) == GPU(ErrorHostMemoryNotRegistered));
  OK(GPU(FreeAsync)(other, nullptr));
  OK(GPU(FreeHost)(pinned));
  OK(GPU(Free)(device));
  OK(GPU(Free)(nullptr));
  CHECK(GPU(Free)(device) == GPU(ErrorInvalidValue));
  static_cast<void>(GPU(GetLastError)());
}

void checkPitchedMemory() {
  char source[4][3][5], result[4][3][5] = {};
  std::iota(&source[0][0][0], &source[0][0][0] + 60, 0);
  char* rows;
  size_t pitch;
  OK(GPU(MallocPitch)(untyped(&rows), &pitch, 5, 3));
  OK(GPU(Memcpy2D)(rows, pitch, source, 5, 5, 3, GPU(MemcpyHostToDevice)));
  OK(GPU(Memset2D)(rows + pitch + 1, pitch, 99, 2, 2));
  OK(GPU(Memcpy2D)(result, 5, rows, pitch, 5, 3, GPU(MemcpyDeviceToHost)));
  const char expected[3][5] = {{0, 1, 2, 3, 4}, {5, 99, 99, 8, 9}, {10, 99, 99, 13, 14}};
  CHECK(memcmp(result, expected, 15) == 0);

  GPU(Memcpy3DParms) copy = {};
  copy.extent = {5, 3, 4};
  OK(GPU(Malloc3D)(&copy.dstPtr, copy.extent));
  copy.srcPtr = {source, 5, 5, 3};
  copy.kind = GPU(MemcpyHostToDevice);
  OK(GPU(Memcpy3D)(&copy));
  copy.srcPtr = copy.dstPtr;
  copy.srcPos = {1, 1, 2};
  copy.dstPtr = {result, 5, 5, 3};
  copy.extent = {2, 2, 2};
  copy.kind = GPU(MemcpyDeviceToHost);
  OK(GPU(Memcpy3D)(&copy));
  CHECK(result[0][0][0] == 36 && result[1][1][1] == 57 && result[0][0][2] == 2);
}

void checkSymbols() {
  int values[2] = {};
  void* address;
  size_t size;
  OK(GPU(GetSymbolAddress)(&address, symbol));
  OK(GPU(GetSymbolSize)(&size, symbol));
  affine<<<1, 4>>>(static_cast<int*>(address), 10, 0);
  OK(GPU(MemcpyFromSymbol)(values, symbol, sizeof values, 8));
  CHECK(size == 16 && values[0] == 30 && values[1] == 40);
  CHECK(GPU(MemcpyFromSymbol)(values, symbol, sizeof values, 12) == GPU(ErrorInvalidValue));
  CHECK(GPU(MemcpyToSymbol)(static_cast<const void*>(values), values, 4) == GPU(ErrorInvalidSymbol));
  static_cast<void>(GPU(GetLastError)());
}

void checkStreamsAndGraphs() {
  GPU(Stream_t) first, second;
  GPU(Event_t) fork, join, start, stop;
  OK(GPU(StreamCreate)(&first));
  OK(GPU(StreamCreateWithFlags)(&second, GPU(StreamNonBlocking)));
  OK(GPU(EventCreateWithFlags)(&fork, GPU(EventDisableTiming)));
  for (GPU(Event_t)* event : {&join, &start, &stop})
    OK(GPU(EventCreate)(event));
  int* value = managed<int>(1);
  int calls = 0;

  GPU(Graph_t) graph;
  GPU(StreamCaptureStatus) status;
  OK(GPU(StreamBeginCapture)(first, GPU(StreamCaptureModeGlobal)));
  affine<<<1, 1, 0, first>>>(value, 2, 1);
  OK(GPU(EventRecord)(fork, first));
  OK(GPU(StreamWaitEvent)(second, fork, 0));
  affine<<<1, 1, 0, second>>>(value, 5, 0);
  OK(GPU(StreamIsCapturing)(second, &status));
  CHECK(status == GPU(StreamCaptureStatusActive));
  OK(GPU(EventRecord)(join, second));
  OK(GPU(StreamWaitEvent)(first, join, 0));
  OK(GPU(LaunchHostFunc)(first, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  OK(GPU(StreamEndCapture)(first, &graph));
  CHECK(firstOf(value) == 0 && calls == 0);

  GPU(GraphExec_t) exec;
  size_t nodes = 0;
  OK(GPU(GraphGetNodes)(graph, nullptr, &nodes));
  OK(GPU(GraphInstantiateWithFlags)(&exec, graph, 0));
  OK(GPU(GraphDestroy)(graph));
  OK(GPU(EventRecord)(start, first));
  for (int launch = 0; launch < 3; ++launch)
    OK(GPU(GraphLaunch)(exec, first));
  OK(GPU(EventRecord)(stop, first));
  OK(GPU(EventSynchronize)(stop));
  OK(GPU(StreamQuery)(first));
  CHECK(nodes == 3 && firstOf(value) == 555 && calls == 3);

  OK(GPU(StreamBeginCapture)(first, GPU(StreamCaptureModeGlobal)));
  affine<<<1, 1, 0, first>>>(value, 1, 1);
  affine<<<1, 1, 0, first>>>(value, 2, 0);
  OK(GPU(LaunchHostFunc)(first, [](void* count) { *static_cast<int*>(count) = 0; }, &calls));
  OK(GPU(StreamEndCapture)(first, &graph));
#ifdef __HIP__
  hipGraphNode_t culprit;
  hipGraphExecUpdateResult outcome;
  OK(hipGraphExecUpdate(exec, graph, &culprit, &outcome));
#else
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(exec, graph, &outcome));
#endif
  OK(GPU(GraphLaunch)(exec, first));
  CHECK(firstOf(value) == 1112 && calls == 0);

  float milliseconds = -1;
  OK(GPU(EventElapsedTime)(&milliseconds, start, stop));
  CHECK(milliseconds >= 0);
  CHECK(GPU(EventElapsedTime)(&milliseconds, fork, stop) != GPU(Success));

  OK(GPU(StreamBeginCapture)(first, GPU(StreamCaptureModeGlobal)));
  CHECK(GPU(StreamSynchronize)(first) == GPU(ErrorStreamCaptureUnsupported));
  CHECK(GPU(StreamEndCapture)(first, &graph) == GPU(ErrorStreamCaptureInvalidated));
  OK(GPU(GraphExecDestroy)(exec));
  OK(GPU(EventDestroy)(fork));
  OK(GPU(StreamDestroy)(first));
  static_cast<void>(GPU(GetLastError)());
}

void checkAttributes() {
  int count = 0, width = 0, blocks = 0, threads = 0;
  OK(GPU(GetDeviceCount)(&count));
  CHECK(GPU(SetDevice)(count) == GPU(ErrorInvalidDevice));
  static_cast<void>(GPU(GetLastError)());
#ifdef __HIP__
  OK(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
#else
  OK(cudaDeviceGetAttribute(&width, cudaDevAttrWarpSize, 0));
#endif
  int* out = managed<int>(1);
  readWarpSize<<<1, 1>>>(out);
  CHECK(firstOf(out) == width && width == warpWidth());
  const void* kernel = reinterpret_cast<const void*>(bounded);
  GPU(FuncAttributes) attributes;
  OK(GPU(FuncGetAttributes)(&attributes, kernel));
  CHECK(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 1024);
  OK(GPU(OccupancyMaxPotentialBlockSize)(&blocks, &threads, bounded));
  CHECK(blocks > 0 && threads > 0 && threads <= 128);

  bounded<<<1, 129, 1024>>>(out);
  CHECK(GPU(GetLastError)() != GPU(Success));
  bounded<<<1, 128, 60000>>>(out);
  CHECK((GPU(GetLastError)() == GPU(Success)) == isAmd);
  OK(GPU(FuncSetAttribute)(kernel, GPU(FuncAttributeMaxDynamicSharedMemorySize), 60000));
  bounded<<<1, 128, 60000>>>(out);
  finishLaunch();
  CHECK(*out == 42);
}

void checkLastError() {
  int* value = managed<int>(1);
  affine<<<1, 2000>>>(value, 1, 1);
  const GPU(Error_t) error = GPU(PeekAtLastError)();
  CHECK(error != GPU(Success));
  std::thread([] { OK(GPU(GetLastError)()); }).join();
  CHECK(GPU(GetLastError)() == error);
  OK(GPU(GetLastError)());

  affine<<<0, 1>>>(value, 1, 1);
  CHECK(firstOf(value) == 0);
#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
  OK(hipGetLastError());
#else
  CHECK(GPU(GetLastError)() != GPU(Success));
#endif
  CHECK(GPU(GetErrorString)(GPU(ErrorInvalidValue)) == std::string("invalid argument"));
  CHECK(GPU(GetErrorName)(GPU(Success)) == std::string(isAmd ? "hipSuccess" : "cudaSuccess"));
}

void checkDriverMemory() {
  uint16_t source[2] = {8, 9}, result[6] = {};
  size_t size = 0;
#ifdef __HIP__
  hipDeviceptr_t memory, base;
  OK(hipMalloc(&memory, sizeof result));
  const hipDeviceptr_t tail = static_cast<char*>(memory) + 8;
#define DRIVER(name, ...) CHECK(hip##name(__VA_ARGS__) == hipSuccess)
#else
#define DRIVER(name, ...) CHECK(cu##name(__VA_ARGS__) == CUDA_SUCCESS)
  CUdeviceptr memory, base;
  DRIVER(MemAlloc, &memory, sizeof result);
  const CUdeviceptr tail = memory + 8;
#endif
  DRIVER(MemsetD32, memory, 0x00020001, 3);
  DRIVER(MemsetD16, memory, 7, 1);
  DRIVER(MemcpyHtoD, tail, source, sizeof source);
  DRIVER(MemcpyDtoH, result, memory, sizeof result);
  DRIVER(MemGetAddressRange, &base, &size, tail);
  const uint16_t expected[6] = {7, 2, 1, 2, 8, 9};
  CHECK(memcmp(result, expected, sizeof result) == 0 && base == memory && size == sizeof result);

  // The second column of the three rows.
#ifdef __HIP__
  hip_Memcpy2D column = {.srcMemoryType = hipMemoryTypeDevice, .dstMemoryType = hipMemoryTypeHost};
#else
  CUDA_MEMCPY2D column = {.srcMemoryType = CU_MEMORYTYPE_DEVICE, .dstMemoryType = CU_MEMORYTYPE_HOST};
#endif
  column.srcDevice = memory;
  column.srcPitch = 4;
  column.srcXInBytes = column.dstPitch = column.WidthInBytes = 2;
  column.dstHost = result;
  column.Height = 3;
#ifdef __HIP__
  DRIVER(MemcpyParam2D, &column);
#else
  DRIVER(Memcpy2DUnaligned, &column);
#endif
  CHECK(result[0] == 2 && result[1] == 2 && result[2] == 9);
}

void checkHostThreads() {
  int* values = managed<int>(4);
  std::vector<std::thread> threads;
  for (int index = 0; index < 4; ++index)
    threads.emplace_back([=] {
      for (int launch = 0; launch < 50; ++launch)
        affine<<<1, 1, 0, GPU(StreamPerThread)>>>(values + index, 1, index);
    });
  for (std::thread& thread : threads)
    thread.join();
  finishLaunch();
  CHECK(values[1] == 50 && values[2] == 100 && values[3] == 150);
}

int main() {
  checkLinearMemory();
  checkPitchedMemory();
  checkSymbols();
  checkStreamsAndGraphs();
  checkAttributes();
  checkLastError();
  checkDriverMemory();
  checkHostThreads();
  OK(GPU(DeviceReset)());
  return finishChecks();
}
