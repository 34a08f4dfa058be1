// The probe is preloaded into a program and stands in front of the runtime's launch functions. It
// counts launches and, if asked, times them or copies what they leave. probe.cpp reads its log.
//
// The includer defines GPU(name), which adds the vendor's prefix, and RUNTIME_LIBRARY.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef GPU(Error_t) Status;
typedef GPU(Stream_t) Stream;
typedef GPU(Event_t) Event;

static void* findReal(void** known, const char* name, const char* library) {
  void* function = __atomic_load_n(known, __ATOMIC_RELAXED);
  if (function)
    return function;
  function = dlsym(RTLD_NEXT, name);
  // A runtime that came with a plug-in is not among the global symbols.
  void* loaded = function ? NULL : dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (loaded)
    function = dlsym(loaded, name);
  if (!function) {
    fprintf(stderr, "hipwright's probe cannot find %s in %s\n", name, library);
    abort();
  }
  __atomic_store_n(known, function, __ATOMIC_RELAXED);
  return function;
}

#define QUOTE(name) #name
#define QUOTE_VALUE(macro) QUOTE(macro)
#define REAL_IN(library, name)                                                                     \
  ({                                                                                               \
    static void* known;                                                                            \
    (__typeof__(name)*)findReal(&known, QUOTE(name), library);                                     \
  })
#define REAL(name) REAL_IN(RUNTIME_LIBRARY, name)

typedef struct Kernel {
  struct Kernel* next; // In its bucket.
  const void* key;     // What a launch names it by.
  const void* standIn; // The host function that was registered for it, if one was.
  const char* name;
  bool loaded, hasFailed;
  uint64_t launches, timed, nanoseconds;
} Kernel;

typedef struct Launch {
  struct Launch* next; // Among those that may still be running.
  Kernel* kernel;      // Null if the launch does not count.
  Stream stream;
  pthread_t thread;
  Event start, stop;
  bool isOfRuntime;
  bool takesSnapshot;
} Launch;

enum { bucketCount = 1021, launchesBetweenSweeps = 256 };
static Kernel* buckets[bucketCount];
static Launch *oldest, *newest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;
static bool timesKernels;
static bool hasLaunched; // Through the runtime, since the device was last reset.
static char* logPath;
// A runtime may carry out one launch function by calling another.
static __thread int depth;

// Read before main(), which may change its environment.
__attribute__((constructor)) static void readSettings(void) {
  const char* path = getenv("HIPWRIGHT_PROBE_LOG");
  const char* mode = getenv("HIPWRIGHT_PROBE_MODE");
  if (path && !logPath)
    logPath = strdup(path);
  timesKernels = mode && strcmp(mode, "time") == 0;
}

// Appended in one write, since a program may be several processes.
__attribute__((format(printf, 1, 2))) static void note(const char* format, ...) {
  char* line = NULL;
  va_list values;
  va_start(values, format);
  const int length = vasprintf(&line, format, values);
  va_end(values);
  if (!logPath) // A library's constructor may come before ours.
    readSettings();
  const int file = logPath ? open(logPath, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (file >= 0 && length > 0 && write(file, line, length) != length)
    perror("hipwright's probe cannot write its log");
  if (file >= 0)
    close(file);
  if (length >= 0)
    free(line);
}

static Kernel* findKernel(const void* key) {
  Kernel* kernel = buckets[(uintptr_t)key % bucketCount];
  while (kernel && kernel->key != key)
    kernel = kernel->next;
  return kernel;
}

// It hides an earlier kernel of that key, whose module is gone.
static Kernel* addKernel(const void* key, const void* standIn, const char* name) {
  Kernel** bucket = &buckets[(uintptr_t)key % bucketCount];
  Kernel* kernel = calloc(1, sizeof *kernel);
  if (!kernel)
    abort();
  *kernel = (Kernel){.next = *bucket, .key = key, .standIn = standIn, .name = strdup(name)};
  return *bucket = kernel;
}

static void nameKernel(const void* key, const void* standIn, const char* name) {
  static bool isAttached;
  pthread_mutex_lock(&lock);
  if (!isAttached)
    note("attached\n");
  isAttached = true;
  const Kernel* known = findKernel(key);
  if (!known || strcmp(known->name, name) != 0)
    addKernel(key, standIn, name);
  pthread_mutex_unlock(&lock);
}

static void destroyEvents(Launch* launch) {
  if (launch->start)
    REAL(GPU(EventDestroy))(launch->start);
  if (launch->stop)
    REAL(GPU(EventDestroy))(launch->stop);
  launch->start = launch->stop = NULL;
}

// Returns false if it is still running.
static bool takeTime(Launch* launch, bool waits) {
  const Status status =
      waits ? REAL(GPU(EventSynchronize))(launch->stop) : REAL(GPU(EventQuery))(launch->stop);
  float milliseconds = 0;
  if (status == GPU(Success) &&
      REAL(GPU(EventElapsedTime))(&milliseconds, launch->start, launch->stop) == GPU(Success)) {
    ++launch->kernel->timed;
    launch->kernel->nanoseconds += milliseconds > 0 ? (uint64_t)(milliseconds * 1e6 + 0.5) : 0;
  }
  return status != GPU(ErrorNotReady);
}

// Takes the times of the launches that have ended. It waits only where the program is ending or
// resetting the device: a running kernel may be waiting for the host.
static void sweep(bool waits) {
  if (!oldest)
    return;
  // Otherwise these calls would spoil a stream capture that is under way.
  enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
  REAL(GPU(ThreadExchangeStreamCaptureMode))(&mode);
  while (oldest && takeTime(oldest, waits)) {
    Launch* launch = oldest;
    destroyEvents(launch);
    oldest = launch->next;
    free(launch);
  }
  REAL(GPU(ThreadExchangeStreamCaptureMode))(&mode);
}

// An event may refer to the stream that it was recorded in, so none outlives its stream. A launch
// that is still running stays untimed, since it may be waiting for the host.
static void leaveStream(void* stream) {
  pthread_mutex_lock(&lock);
  if (oldest && getpid() == owner) {
    enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
    REAL(GPU(ThreadExchangeStreamCaptureMode))(&mode);
    newest = NULL;
    for (Launch** link = &oldest; *link;) {
      Launch* launch = *link;
      if (launch->stream != stream || (launch->stream == GPU(StreamPerThread) &&
                                       !pthread_equal(launch->thread, pthread_self()))) {
        newest = launch;
        link = &launch->next;
        continue;
      }
      takeTime(launch, false);
      destroyEvents(launch);
      *link = launch->next;
      free(launch);
    }
    REAL(GPU(ThreadExchangeStreamCaptureMode))(&mode);
  }
  pthread_mutex_unlock(&lock);
}

int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* library);
extern void* __dso_handle;

// A thread's own stream ends with it. This handler comes before the runtime's, as it is newer.
static void watchThreadEnd(void) {
  static __thread bool isWatched;
  if (!isWatched)
    __cxa_thread_atexit_impl(leaveStream, GPU(StreamPerThread), &__dso_handle);
  isWatched = true;
}

// A kernel's fault lasts, so it shows here even if the program looks at no status.
static void waitForLaunches(void) {
  enum { firstFault = GPU(ErrorIllegalAddress), lastFault = GPU(ErrorLaunchFailure) };
  pthread_mutex_lock(&lock);
  const int status = hasLaunched ? (int)REAL(GPU(DeviceSynchronize))() : 0;
  if (status >= firstFault && status <= lastFault)
    note("fault\t%s\n", REAL(GPU(GetErrorName))((Status)status));
  hasLaunched = false;
  sweep(true);
  pthread_mutex_unlock(&lock);
}

static void writeTotals(void) {
  if (getpid() != owner) // A forked child has the counts, and no device.
    return;
  waitForLaunches();
  pthread_mutex_lock(&lock);
  for (int bucket = 0; bucket < bucketCount; ++bucket)
    for (const Kernel* kernel = buckets[bucket]; kernel; kernel = kernel->next)
      if (kernel->launches > 0)
        note("total\t%ju\t%ju\t%ju\t%s\n", (uintmax_t)kernel->launches, (uintmax_t)kernel->timed,
             (uintmax_t)kernel->nanoseconds, kernel->name);
  pthread_mutex_unlock(&lock);
}

static void startTiming(Launch* launch) {
  Kernel* kernel = launch->kernel;
  pthread_mutex_lock(&lock);
  static unsigned sinceSweep;
  if (++sinceSweep % launchesBetweenSweeps == 0)
    sweep(false);
  const bool mustLoad = kernel->standIn && !kernel->loaded;
  kernel->loaded = true;
  pthread_mutex_unlock(&lock);

  // Both runtimes load a kernel when it is first used, which would fall between the events.
  struct GPU(FuncAttributes) attributes;
  if (mustLoad)
    REAL(GPU(FuncGetAttributes))(&attributes, kernel->standIn);
  if (REAL(GPU(EventCreate))(&launch->start) != GPU(Success) ||
      REAL(GPU(EventCreate))(&launch->stop) != GPU(Success) ||
      REAL(GPU(EventRecord))(launch->start, launch->stream) != GPU(Success))
    destroyEvents(launch);
}

#include "snapshots.inc"

// `unknownName` serves if no kernel was registered under `key`.
static Launch beginCounting(const void* key, const char* unknownName) {
  if (depth++ > 0)
    return (Launch){0};
  pthread_mutex_lock(&lock);
  Kernel* kernel = findKernel(key);
  if (!kernel)
    kernel = addKernel(key, NULL, unknownName);
  pthread_mutex_unlock(&lock);
  return (Launch){.kernel = kernel};
}

static Launch beginLaunch(const void* key, const char* unknownName, Stream stream,
                          void* const* arguments) {
  Launch launch = beginCounting(key, unknownName);
  launch.stream = stream;
  launch.thread = pthread_self();
  launch.isOfRuntime = true;
  // A captured launch runs only as part of a graph, and is counted with that.
  enum GPU(StreamCaptureStatus) capture = GPU(StreamCaptureStatusNone);
  if (launch.kernel && REAL(GPU(StreamIsCapturing))(stream, &capture) == GPU(Success) &&
      capture != GPU(StreamCaptureStatusNone))
    launch.kernel = NULL;
  if (launch.kernel && timesKernels)
    startTiming(&launch);
  launch.takesSnapshot = launch.kernel && beginSnapshot(launch.kernel->name, stream, arguments);
  return launch;
}

// After a failed launch nothing is called: before ROCm 7, a success would clear HIP's last error.
static int endLaunch(Launch launch, int status) {
  Kernel* kernel = launch.kernel;
  const bool isTimed = status == 0 && launch.stop &&
                       REAL(GPU(EventRecord))(launch.stop, launch.stream) == GPU(Success);
  if (launch.takesSnapshot)
    endSnapshot(kernel->name, launch.stream, status == 0);
  --depth;
  if (!kernel)
    return status;
  if (isTimed && launch.stream == GPU(StreamPerThread))
    watchThreadEnd();
  pthread_mutex_lock(&lock);
  if (status != 0 && !kernel->hasFailed)
    note("failed\t%d\t%s\n", status, kernel->name);
  kernel->hasFailed |= status != 0;
  hasLaunched |= status == 0 && launch.isOfRuntime;
  // Said at once, in case the program ends without exit().
  if (status == 0 && kernel->launches++ == 0)
    note("first\t%s\n", kernel->name);
  // Handlers run in reverse, so this one comes before those of the runtime, which is now set up.
  if (status == 0 && owner == 0) {
    owner = getpid();
    atexit(writeTotals);
  }
  Launch* kept = isTimed ? malloc(sizeof *kept) : NULL;
  if (kept) {
    *kept = launch;
    *(oldest ? &newest->next : &oldest) = kept;
    newest = kept;
  }
  pthread_mutex_unlock(&lock);
  return status;
}

static const char graphName[] = "(graphs)";

#define PER_THREAD(stream) ((stream) ? (stream) : GPU(StreamPerThread))
#define WATCH(key, unknownName, stream, call)                                                      \
  const Launch launch = beginLaunch(key, unknownName, stream, NULL);                               \
  return (Status)endLaunch(launch, call)
// Every launcher calls its kernel's arguments by this name.
#define WATCH_KERNEL(key, stream, call)                                                            \
  const Launch launch = beginLaunch(key, "(unnamed)", stream, arguments);                          \
  return (Status)endLaunch(launch, call)
#define WATCH_GRAPH(stream, call) WATCH(graphName, graphName, stream, call)

// It destroys the events.
Status GPU(DeviceReset)(void) {
  waitForLaunches();
  forgetAllocations();
  return REAL(GPU(DeviceReset))();
}

Status GPU(StreamDestroy)(Stream stream) {
  if (stream)
    leaveStream(stream);
  return REAL(GPU(StreamDestroy))(stream);
}
