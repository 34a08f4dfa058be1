// Stands in for libcudart.so or libamdhip64.so. It runs no kernel: a launch only moves the device's
// clock, by a microsecond for each block, or by two on "AMD". It aborts where a caller breaks a
// rule that the vendors document for events and stream capture.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#define INTERNAL(name) __hip##name
enum { microsecondsForBlock = 2 };
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#define INTERNAL(name) __cuda##name
enum { microsecondsForBlock = 1 };
#endif

#define MEMCPY_KIND enum GPU(MemcpyKind)
typedef GPU(Error_t) Status;
typedef GPU(Stream_t) Stream;
typedef GPU(Event_t) Event;

static struct Kernel {
  const void* standIn;
  const char* name;
  int loaded;
} kernels[64];
static struct Mark {
  double time;
  int epoch, recorded;
  const char* stream; // Its byte is set once it is destroyed.
} * mark;
static struct {
  dim3 grid, block;
  size_t shared;
  Stream stream;
} pushed;
static int kernelCount, epoch, hasShutDown, hasStarted;
static double now, finished, captured;
static Stream capturing;
static enum GPU(StreamCaptureMode) captureMode = GPU(StreamCaptureModeGlobal);
static Status lastError, fault;

static void require(int holds, const char* rule) {
  if (holds)
    return;
  fprintf(stderr, "mock runtime: %s\n", rule);
  abort();
}

static void shutDown(void) { hasShutDown = 1; }

static void start(void) {
  require(!hasShutDown, "called after the runtime shut down");
  if (!hasStarted++)
    atexit(shutDown);
}

static void useEvent(Event event) {
  start();
  mark = (struct Mark*)event;
  require(mark->epoch == epoch, "an event was used after its device was reset");
  require(!mark->stream || !*mark->stream, "an event was used after its stream was destroyed");
}

static void beUnsafe(void) {
  require(!capturing || captureMode == GPU(StreamCaptureModeRelaxed), "a capture was spoiled");
}

static struct Kernel* load(const void* standIn) {
  start();
  struct Kernel* kernel = kernels;
  while (kernel->standIn != standIn)
    require(++kernel < kernels + kernelCount, "no such kernel");
  now += kernel->loaded++ ? 0 : 50000;
  return kernel;
}

void** INTERNAL(RegisterFatBinary)(void* binary) { return binary; }
void INTERNAL(RegisterFatBinaryEnd)(void** binary) {}
void INTERNAL(UnregisterFatBinary)(void** binary) {}
char INTERNAL(InitModule)(void** binary) { return 1; }

void INTERNAL(RegisterFunction)(void** binary, const char* standIn, char* function,
                                const char* name, int threadLimit) {
  require(threadLimit == -1, "an argument was lost");
  kernels[kernelCount++] = (struct Kernel){standIn, name};
}

Status INTERNAL(PushCallConfiguration)(dim3 grid, dim3 block, size_t shared, Stream stream) {
  pushed = (__typeof__(pushed)){grid, block, shared, stream};
  return GPU(Success);
}

Status INTERNAL(PopCallConfiguration)(dim3* grid, dim3* block, size_t* shared, Stream* stream) {
  *grid = pushed.grid, *block = pushed.block, *shared = pushed.shared, *stream = pushed.stream;
  return GPU(Success);
}

Status GPU(LaunchKernel)(const void* standIn, dim3 grid, dim3 block, void** arguments,
                         size_t shared, Stream stream) {
  if (block.x > 1024)
    return lastError = GPU(ErrorInvalidConfiguration);
  // The one kernel with an effect: fill(float* values, int from, int to, float value).
  if (strstr(load(standIn)->name, "fill"))
    for (int at = *(int*)arguments[1]; at < *(int*)arguments[2]; ++at)
      (*(float**)arguments[0])[at] = *(float*)arguments[3];
  if (strstr(load(standIn)->name, "faulty"))
    fault = GPU(ErrorIllegalAddress);
  *(capturing && stream == capturing ? &captured : &now) += grid.x * microsecondsForBlock;
  return GPU(Success);
}

#ifdef __HIP_PLATFORM_AMD__
Status hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }
Status hipModuleLaunchCooperativeKernel(hipFunction_t kernel, unsigned gridX, unsigned gridY,
                                        unsigned gridZ, unsigned blockX, unsigned blockY,
                                        unsigned blockZ, unsigned shared, Stream stream,
                                        void** arguments) {
  return now += gridX * microsecondsForBlock, hipSuccess;
}
#if HIP_VERSION_MAJOR >= 7
Status hipLaunchKernelExC(const hipLaunchConfig_t* launch, const void* standIn, void** arguments) {
  return now += launch->gridDim.x * microsecondsForBlock, hipSuccess;
}
Status hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG* launch, hipFunction_t kernel, void** arguments,
                            void** extra) {
  return now += launch->gridDimX * microsecondsForBlock, hipSuccess;
}
#endif
Status hipGetDeviceCount(int* count) { return *count = 2, hipSuccess; }
Status hipGetDeviceProperties(hipDeviceProp_t* device, int index) {
  *device = (hipDeviceProp_t){.totalGlobalMem = (size_t)64 << 30};
  sprintf(device->name, "Mock AMD %d", index);
  strcpy(device->gcnArchName, index == 0 ? "gfx90a:sramecc+:xnack-" : "gfx1100");
  return hipSuccess;
}
#elif CUDART_VERSION >= 13000
// A handle is not the stand-in. The second calls the first launcher, through the probe.
Status __cudaGetKernel(cudaKernel_t* handle, const void* standIn) {
  return *handle = (cudaKernel_t)((const char*)standIn + 1), cudaSuccess;
}
Status __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** arguments,
                          size_t shared, Stream stream) {
  return cudaLaunchKernel((const char*)handle - 1, grid, block, arguments, shared, stream);
}
#endif

Status GPU(FuncGetAttributes)(struct GPU(FuncAttributes) * attributes, const void* standIn) {
  return load(standIn), GPU(Success);
}

const char* GPU(GetErrorName)(Status status) {
  return status == GPU(ErrorIllegalAddress) ? "illegalAddress" : "other";
}

Status GPU(GetLastError)(void) {
  const Status status = lastError;
  return lastError = GPU(Success), status;
}

Status GPU(DeviceSynchronize)(void) { return start(), beUnsafe(), finished = now, fault; }
Status GPU(DeviceReset)(void) { return ++epoch, fault = GPU(Success); }

Status GPU(StreamSynchronize)(Stream stream) { return GPU(DeviceSynchronize)(); }

// Each vendor's fresh memory holds other rubbish.
Status GPU(Malloc)(void** address, size_t size) {
  return *address = memset(malloc(size), microsecondsForBlock, size), GPU(Success);
}
Status GPU(Free)(void* address) { return free(address), GPU(Success); }

Status GPU(MemsetAsync)(void* address, int byte, size_t size, Stream stream) {
  return memset(address, byte, size), GPU(Success);
}

Status GPU(MemcpyAsync)(void* to, const void* from, size_t size, MEMCPY_KIND kind, Stream stream) {
  return memcpy(to, from, size), GPU(Success);
}

Status GPU(Memcpy2DAsync)(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                          size_t rows, MEMCPY_KIND kind, Stream stream) {
  for (size_t row = 0; row < rows; ++row)
    memcpy((char*)to + row * toPitch, (const char*)from + row * fromPitch, width);
  return GPU(Success);
}

Status GPU(EventCreate)(Event* event) {
  start();
  *event = calloc(1, sizeof *mark);
  return ((struct Mark*)*event)->epoch = epoch, GPU(Success);
}

Status GPU(EventRecord)(Event event, Stream stream) {
  require(!capturing || stream != capturing, "an event became part of the program's graph");
  return useEvent(event), mark->time = now, mark->recorded = 1, mark->stream = (char*)stream, GPU(Success);
}

Status GPU(EventQuery)(Event event) {
  return useEvent(event), beUnsafe(), mark->time <= finished ? fault : GPU(ErrorNotReady);
}

Status GPU(EventSynchronize)(Event event) {
  return useEvent(event), beUnsafe(), finished = mark->time > finished ? mark->time : finished, fault;
}

Status GPU(EventElapsedTime)(float* milliseconds, Event begin, Event end) {
  useEvent(begin);
  const struct Mark first = *mark;
  useEvent(end);
  require(first.recorded && mark->recorded && mark->time <= finished, "an event was not complete");
  return *milliseconds = (float)((mark->time - first.time) / 1000), GPU(Success);
}

Status GPU(EventDestroy)(Event event) { return useEvent(event), mark->epoch = -1, GPU(Success); }

Status GPU(StreamCreate)(Stream* stream) { return *stream = calloc(1, 1), GPU(Success); }
Status GPU(StreamDestroy)(Stream stream) { return *(char*)stream = 1, GPU(Success); }

Status GPU(StreamBeginCapture)(Stream stream, enum GPU(StreamCaptureMode) mode) {
  return capturing = stream, GPU(Success);
}

Status GPU(StreamIsCapturing)(Stream stream, enum GPU(StreamCaptureStatus) * status) {
  *status = capturing && stream == capturing ? GPU(StreamCaptureStatusActive)
                                             : GPU(StreamCaptureStatusNone);
  return GPU(Success);
}

Status GPU(ThreadExchangeStreamCaptureMode)(enum GPU(StreamCaptureMode) * mode) {
  const enum GPU(StreamCaptureMode) old = captureMode;
  return captureMode = *mode, *mode = old, GPU(Success);
}

Status GPU(StreamEndCapture)(Stream stream, GPU(Graph_t) * graph) {
  require(captureMode == GPU(StreamCaptureModeGlobal), "the capture mode was not put back");
  return capturing = NULL, GPU(Success);
}

Status GPU(GraphLaunch)(GPU(GraphExec_t) graph, Stream stream) {
  return now += captured, GPU(Success);
}
