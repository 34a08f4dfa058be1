// The part of the probe that copies device memory after each launch. gpu_snapshots.h has the files.

typedef struct Allocation {
  struct Allocation* next; // In the order made.
  char* address;
  uint64_t number, size;
  char *before, *kept; // Samples: as the launch found it, and as the file last has it.
  uint64_t keptSize, keptAt;
} Allocation;

enum {
  chunkBytes = 1024,
  firstSampleBytes = 256 * 1024, // Halves whenever the number of launches doubles.
  mostLaunches = 1024,
  mostAllocations = 256,
  mostParameters = 64
};
static pthread_mutex_t memoryLock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Allocation* allocations;
static uint64_t allocationCount, snapshotCount;
static char* pointers[mostParameters]; // Of the launch under way, as the rest of these are.
static enum GPU(StreamCaptureMode) programsMode;
static bool isSnapshotWhole;
static char* wantedKernels;
static int snapshotFile = -1;

static void openSnapshots(void) {
  const char* mode = getenv("HIPWRIGHT_PROBE_MODE");
  char* path = NULL;
  size_t size = 0;
  readSettings();
  if (!mode || strcmp(mode, "memory") != 0 || asprintf(&path, "%s.kernels", logPath) < 0)
    return;
  FILE* list = fopen(path, "re");
  if (list && getdelim(&wantedKernels, &size, '\0', list) > 0 &&
      asprintf(&path, "%s.snapshots", logPath) > 0)
    snapshotFile = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (list)
    fclose(list);
}

__attribute__((constructor)) static bool takesSnapshots(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, openSnapshots);
  return snapshotFile >= 0;
}

// Fresh memory is cleared, or what no kernel ever wrote would differ between the runs.
static Status addAllocation(Status status, void* address, size_t size, Stream stream) {
  if (status != GPU(Success) || !address || depth > 0 || !takesSnapshots())
    return status;
  enum GPU(StreamCaptureStatus) capture = GPU(StreamCaptureStatusNone);
  if (stream)
    REAL(GPU(StreamIsCapturing))(stream, &capture);
  Allocation* allocation = calloc(1, sizeof *allocation);
  if (!allocation || capture != GPU(StreamCaptureStatusNone))
    return free(allocation), status;
  REAL(GPU(MemsetAsync))(address, 0, size, stream);
  REAL(GPU(StreamSynchronize))(stream);
  pthread_mutex_lock(&memoryLock);
  *allocation = (Allocation){.address = address, .number = ++allocationCount, .size = size};
  Allocation** end = &allocations;
  while (*end)
    end = &(*end)->next;
  *end = allocation;
  pthread_mutex_unlock(&memoryLock);
  return status;
}

static void forgetAllocation(const void* address) {
  pthread_mutex_lock(&memoryLock);
  Allocation** link = &allocations;
  while (*link && (*link)->address != address)
    link = &(*link)->next;
  Allocation* allocation = *link;
  if (allocation) {
    *link = allocation->next;
    free(allocation->before);
    free(allocation->kept);
    free(allocation);
  }
  pthread_mutex_unlock(&memoryLock);
}

static void forgetAllocations(void) {
  pthread_mutex_lock(&memoryLock);
  while (allocations)
    forgetAllocation(allocations->address);
  pthread_mutex_unlock(&memoryLock);
}

// It follows from the launch's number alone, so both sides sample the same chunks.
static uint64_t strideFor(const Allocation* allocation) {
  uint64_t room = firstSampleBytes, stride = 1;
  for (uint64_t count = snapshotCount + 1; count > 1 && room > chunkBytes; count /= 2)
    room /= 2;
  while (allocation->size > room * stride)
    stride *= 2;
  return stride;
}

// Every chunk whose number is a multiple of the stride.
static char* readSample(const Allocation* allocation, Stream stream, uint64_t* size) {
  const uint64_t step = strideFor(allocation) * chunkBytes;
  const uint64_t rows = (allocation->size + step - chunkBytes) / step;
  const uint64_t rest = allocation->size > rows * step ? allocation->size - rows * step : 0;
  char* sample = malloc((*size = rows * chunkBytes + rest) + 1);
  isSnapshotWhole = isSnapshotWhole && sample &&
                    (rows == 0 || REAL(GPU(Memcpy2DAsync))(sample, chunkBytes, allocation->address,
                                                           rows > 1 ? step : chunkBytes, chunkBytes,
                                                           rows, GPU(MemcpyDefault),
                                                           stream) == GPU(Success)) &&
                    (rest == 0 || REAL(GPU(MemcpyAsync))(sample + rows * chunkBytes,
                                                         allocation->address + rows * step, rest,
                                                         GPU(MemcpyDefault),
                                                         stream) == GPU(Success)) &&
                    REAL(GPU(StreamSynchronize))(stream) == GPU(Success);
  return sample;
}

#define FOR_EACH_ALLOCATION(allocation)                                                            \
  int listed = 0;                                                                                  \
  for (Allocation* allocation = allocations; allocation && listed++ < mostAllocations;             \
       allocation = allocation->next)

// If it returns true, other threads' launches wait for endSnapshot().
static bool beginSnapshot(const char* symbol, Stream stream, void* const* arguments) {
  char* key = NULL;
  if (!takesSnapshots() || asprintf(&key, "\n%s ", symbol) < 0)
    return false;
  const char* entry = strstr(wantedKernels, key);
  const uint64_t pointerMask = entry ? strtoull(entry + strlen(key), NULL, 10) : 0;
  free(key);
  pthread_mutex_lock(&memoryLock);
  if (!entry || snapshotCount >= mostLaunches)
    return pthread_mutex_unlock(&memoryLock), false;
  for (int index = 0; index < mostParameters; ++index)
    pointers[index] = arguments && pointerMask >> index & 1 ? *(char**)arguments[index] : NULL;
  isSnapshotWhole = true;
  programsMode = GPU(StreamCaptureModeRelaxed);
  REAL(GPU(ThreadExchangeStreamCaptureMode))(&programsMode);
  FOR_EACH_ALLOCATION(allocation) {
    uint64_t size = 0;
    free(allocation->before);
    allocation->before = readSample(allocation, stream, &size);
  }
  return true;
}

static void describeAllocation(Allocation* allocation, Stream stream, FILE* line) {
  uint64_t size = 0;
  char* sample = readSample(allocation, stream, &size);
  if (!isSnapshotWhole)
    return free(sample);
  const bool hasChanged = memcmp(sample, allocation->before, size) != 0;
  if (allocation->keptSize != size || memcmp(sample, allocation->kept, size) != 0) {
    isSnapshotWhole = write(snapshotFile, sample, size) == (ssize_t)size;
    allocation->keptAt = lseek(snapshotFile, 0, SEEK_CUR) - size;
  }
  free(allocation->kept);
  allocation->kept = sample;
  allocation->keptSize = size;
  fprintf(line, "\t%ju %ju %ju %ju %ju %d", (uintmax_t)allocation->number,
          (uintmax_t)(uintptr_t)allocation->address, (uintmax_t)allocation->size,
          (uintmax_t)strideFor(allocation), (uintmax_t)allocation->keptAt, hasChanged);
  for (int index = 0; index < mostParameters; ++index)
    if ((uintptr_t)pointers[index] - (uintptr_t)allocation->address < allocation->size)
      fprintf(line, " %d %td", index, pointers[index] - allocation->address);
}

static void endSnapshot(const char* symbol, Stream stream, bool wasLaunched) {
  char* text = NULL;
  size_t length = 0;
  FILE* line = wasLaunched ? open_memstream(&text, &length) : NULL;
  if (line) {
    FOR_EACH_ALLOCATION(allocation) describeAllocation(allocation, stream, line);
    fclose(line);
    note("snapshot\t%d\t%d\t%d\t%s%s\n", (int)getpid(), gettid() != getpid(), isSnapshotWhole,
         symbol, text);
    free(text);
    ++snapshotCount;
  }
  REAL(GPU(ThreadExchangeStreamCaptureMode))(&programsMode);
  pthread_mutex_unlock(&memoryLock);
}

// A runtime may make one kind of allocation through another.
#define ALLOCATE(size, stream, call)                                                               \
  ++depth;                                                                                         \
  const Status status = call;                                                                      \
  --depth;                                                                                         \
  return status == GPU(Success) ? addAllocation(status, *address, size, stream) : status

Status GPU(Malloc)(void** address, size_t size) {
  ALLOCATE(size, NULL, REAL(GPU(Malloc))(address, size));
}

Status GPU(MallocManaged)(void** address, size_t size, unsigned flags) {
  ALLOCATE(size, NULL, REAL(GPU(MallocManaged))(address, size, flags));
}

Status GPU(MallocAsync)(void** address, size_t size, Stream stream) {
  ALLOCATE(size, stream, REAL(GPU(MallocAsync))(address, size, stream));
}

Status GPU(MallocPitch)(void** address, size_t* pitch, size_t width, size_t height) {
  ALLOCATE(*pitch * height, NULL, REAL(GPU(MallocPitch))(address, pitch, width, height));
}

Status GPU(Free)(void* address) {
  forgetAllocation(address);
  return REAL(GPU(Free))(address);
}

Status GPU(FreeAsync)(void* address, Stream stream) {
  forgetAllocation(address);
  return REAL(GPU(FreeAsync))(address, stream);
}
