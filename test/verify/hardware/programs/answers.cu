// Prints how CUDA's runtime answers calls at and past the edge of what it allows, and what a
// kernel's printf makes of each kind of format.
#include <cuda_runtime.h>

#include <cstdio>

// The call's own status, then what it left as the last error.
#define ASK(...)                                                                                   \
  {                                                                                                \
    const cudaError_t status = (__VA_ARGS__);                                                      \
    std::printf("%s: %d %d\n", #__VA_ARGS__, status, cudaGetLastError());                          \
  }
#define LAUNCH(...)                                                                                \
  {                                                                                                \
    __VA_ARGS__;                                                                                   \
    const cudaError_t status = cudaGetLastError();                                                 \
    std::printf("%s: %d %d\n", #__VA_ARGS__, status, cudaDeviceSynchronize());                     \
  }
#define SHOW(...) printf("%s: %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__));

constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
__device__ int symbol[4];
int host[1024];
char* device;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
void notAKernel() {}

void askOfLaunches() {
  LAUNCH(nothing<<<0, 1>>>())
  LAUNCH(nothing<<<1, 0>>>())
  LAUNCH(nothing<<<1, 1025>>>())
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>())
  LAUNCH(nothing<<<1, dim3(32, 33)>>>())
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>())
  LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>())
  LAUNCH(nothing<<<0x80000000, 1>>>())
  LAUNCH(nothing<<<1, 1, 49152>>>())
  LAUNCH(nothing<<<1, 1, 49153>>>())
  LAUNCH(bounded<<<1, 65>>>())
  ASK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20))
  ASK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536))
  LAUNCH(nothing<<<1, 1, 65536>>>())
  ASK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100))
  LAUNCH(nothing<<<1, 1, 101>>>())
  ASK(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101))
  ASK(cudaLaunchKernel((void*)notAKernel, 1, 1, nullptr, 0, nullptr))
  ASK(cudaLaunchCooperativeKernel((void*)nothing, 1 << 20, 1024, nullptr, 0, nullptr))
  int blocks = -1;
  ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0))
  ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0))
  SHOW(blocks)
}

void askOfAllocations() {
  void* memory = host;
  size_t pitch = 0;
  ASK(cudaMalloc(&memory, 0))
  SHOW(memory == nullptr)
  ASK(cudaMalloc((void**)nullptr, 4))
  memory = host;
  ASK(cudaMalloc(&memory, 1ULL << 50))
  SHOW(memory == nullptr)
  ASK(cudaMalloc(&memory, ~0ULL))
  memory = host;
  ASK(cudaMallocManaged(&memory, 0))
  SHOW(memory == nullptr)
  ASK(cudaMallocManaged(&memory, 4, 0))
  memory = host;
  ASK(cudaMallocHost(&memory, 0))
  SHOW(memory == nullptr)
  ASK(cudaHostAlloc(&memory, 4, 0x100))
  ASK(cudaMallocPitch(&memory, &pitch, 0, 4))
  ASK(cudaMallocPitch(&memory, &pitch, 5, 4))
  SHOW(pitch)
  ASK(cudaFree(memory))
  ASK(cudaFree(memory))
  ASK(cudaFree(nullptr))
  ASK(cudaFree(host))
  ASK(cudaFree(device + 4))
  ASK(cudaFreeHost(nullptr))
  ASK(cudaFreeHost(host))
  ASK(cudaFreeHost(device))
  ASK(cudaMallocHost(&memory, 4))
  ASK(cudaFree(memory))
  ASK(cudaMallocAsync(&memory, 0, nullptr))
  ASK(cudaFreeAsync(nullptr, nullptr))
  ASK(cudaHostGetDevicePointer(&memory, host, 0))
  ASK(cudaHostUnregister(host))
  ASK(cudaHostRegister(host, 0, 0))
  ASK(cudaHostRegister(host, sizeof host, 0))
  ASK(cudaHostRegister(host, sizeof host, 0))
  ASK(cudaHostUnregister(host))
  cudaPointerAttributes attributes;
  ASK(cudaPointerGetAttributes(&attributes, host))
  SHOW(attributes.type)
  SHOW(attributes.device)
  ASK(cudaPointerGetAttributes(&attributes, nullptr))
  ASK(cudaPointerGetAttributes(&attributes, device + 4))
  SHOW(attributes.type)
  SHOW(attributes.hostPointer == nullptr)
  ASK(cudaMemPrefetchAsync(device, 4, {cudaMemLocationTypeDevice, 0}, 0))
  ASK(cudaMemAdvise(device, 4, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice, 0}))
  cudaArray_t array;
  const cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat};
  const cudaChannelFormatDesc one = cudaCreateChannelDesc<float>();
  ASK(cudaMallocArray(&array, &three, 4, 4))
  ASK(cudaMallocArray(&array, &one, 0, 4))
  ASK(cudaMallocArray(&array, &one, 1 << 20, 4))
  ASK(cudaFreeArray(nullptr))
}

void askOfCopies() {
  ASK(cudaMemcpy(nullptr, nullptr, 0, up))
  ASK(cudaMemcpy(nullptr, host, 4, up))
  ASK(cudaMemcpy(device, nullptr, 4, up))
  ASK(cudaMemcpy(nullptr, device, 4, down))
  ASK(cudaMemcpy(device, host, 1025, up))
  ASK(cudaMemcpy(host, device + 1021, 4, down))
  ASK(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)))
  ASK(cudaMemcpy(device, host, 4, down))
  ASK(cudaMemcpy(host, device, 4, up))
  ASK(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice))
  ASK(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice))
  ASK(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost))
  ASK(cudaMemcpy(device, device + 8, 4, up))
  ASK(cudaMemcpy(device, device + 8, 4, down))
  ASK(cudaMemcpy(host, host + 8, 4, up))
  ASK(cudaMemcpy(host, host + 8, 4, down))
  ASK(cudaMemcpy(host, host + 8, 4, cudaMemcpyDeviceToDevice))
  ASK(cudaMemcpy2D(device, 4, host, 8, 8, 2, up))
  ASK(cudaMemcpy2D(device, 8, host, 4, 8, 2, up))
  ASK(cudaMemcpy2D(device, 4, host, 4, 8, 1, up))
  ASK(cudaMemcpy2D(device, 0, host, 0, 0, 0, up))
  ASK(cudaMemcpy2D(device, 512, host, 8, 8, 3, up))
  ASK(cudaMemset(nullptr, 0, 0))
  ASK(cudaMemset(nullptr, 0, 4))
  ASK(cudaMemset(host, 0, 4))
  ASK(cudaMemset(device, 0, 1025))
  ASK(cudaMemset2D(device, 4, 0, 8, 2))
  ASK(cudaMemcpyToSymbol(symbol, host, 17))
  ASK(cudaMemcpyToSymbol(symbol, host, 4, 13))
  ASK(cudaMemcpyToSymbol(symbol, host, 0, 32))
  ASK(cudaMemcpyToSymbol(symbol, host, 4, 0, down))
  ASK(cudaMemcpyToSymbol(host, host, 4))
  ASK(cudaMemcpyToSymbol("symbol", host, 4))
  ASK(cudaMemcpyFromSymbol(host, symbol, 4, 0, up))
  ASK(cudaMemcpyPeer(device, 0, device + 8, 99, 4))
}

void askOfDevices() {
  int value = 0, least = 0;
  cudaDeviceProp properties;
  size_t limit = 0;
  ASK(cudaSetDevice(-1))
  ASK(cudaSetDevice(99))
  ASK(cudaGetDeviceCount(nullptr))
  ASK(cudaGetDeviceProperties(&properties, 99))
  ASK(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0))
  ASK(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99))
  ASK(cudaDeviceCanAccessPeer(&value, 0, 0))
  SHOW(value)
  ASK(cudaDeviceEnablePeerAccess(0, 0))
  ASK(cudaDeviceDisablePeerAccess(0))
  ASK(cudaSetDeviceFlags(cudaDeviceScheduleSpin))
  ASK(cudaSetDeviceFlags(0xffff))
  ASK(cudaDeviceGetLimit(&limit, cudaLimit(99)))
  ASK(cudaDeviceGetLimit(&limit, cudaLimitStackSize))
  SHOW(limit)
  ASK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize))
  SHOW(limit)
  ASK(cudaDeviceGetStreamPriorityRange(&least, &value))
  SHOW(least)
  SHOW(value)
}

void askOfStreams() {
  cudaStream_t stream;
  cudaEvent_t first, second, untimed;
  cudaGraph_t graph;
  float time = 0;
  int priority = 0;
  ASK(cudaStreamCreateWithFlags(&stream, 99))
  ASK(cudaStreamCreateWithPriority(&stream, 0, 100))
  ASK(cudaStreamGetPriority(stream, &priority))
  SHOW(priority)
  ASK(cudaStreamDestroy(nullptr))
  ASK(cudaEventCreateWithFlags(&first, 99))
  ASK(cudaEventCreateWithFlags(&first, cudaEventInterprocess))
  cudaEventCreate(&first), cudaEventCreate(&second);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  ASK(cudaEventQuery(first))
  ASK(cudaEventSynchronize(first))
  ASK(cudaStreamWaitEvent(stream, first))
  ASK(cudaEventElapsedTime(&time, first, second))
  cudaEventRecord(first), cudaEventRecord(untimed), cudaDeviceSynchronize();
  ASK(cudaEventElapsedTime(&time, first, untimed))
  ASK(cudaEventElapsedTime(nullptr, first, first))
  ASK(cudaEventRecord(nullptr))
  ASK(cudaEventDestroy(nullptr))
  ASK(cudaStreamWaitEvent(stream, nullptr))
  ASK(cudaStreamEndCapture(stream, &graph))
  ASK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal))
  ASK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal))
  ASK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal))
  ASK(cudaStreamSynchronize(stream))
  ASK(cudaMemsetAsync(device, 0, 4, stream))
  ASK(cudaStreamEndCapture(stream, &graph))
  ASK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal))
  ASK(cudaMemcpy(device, host, 4, up))
  ASK(cudaStreamEndCapture(stream, &graph))
  ASK(cudaGraphLaunch(nullptr, stream))
  ASK(cudaGraphDestroy(nullptr))
}

__global__ void print(const char* none) {
  SHOW(printf("%d %s\n", 1, "two"))
  SHOW(printf("plain\n"))
  printf("%hd %hu %ld %lld %llx\n", short(-2), 65535, -3L, -4LL, ~0ULL);
  printf("%5.2f|%-8.3e|%+g|%a|%08.3f|% d|%#x|%#o\n", 1.005, 2.5f, 1e-5, 0.75, -1.5, 3, 255, 8);
  printf("%c|%5s|%-5s|%.2s|%%|%s|%p\n", 'x', "ab", "ab", "abc", none, none);
  printf("%f %f %f\n", __int_as_float(0x7f800000), __int_as_float(0x7fffffff), -0.f);
  printf("%zu\n", sizeof none);
  printf("%hhu\n", 257);
  printf("%*d|%.*f\n", 4, 7, 1, 2.25);
}

int main() {
  if (cudaMalloc(&device, 1024) != cudaSuccess)
    return 1;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  askOfLaunches();
  askOfAllocations();
  askOfDevices();
  askOfStreams();
  print<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
  askOfCopies();
  return cudaDeviceSynchronize();
}
