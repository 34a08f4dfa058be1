// Overlaps copies and kernels in several streams. Events make a last stream wait for them all.
// Usage: streams-and-events [ELEMENTS_PER_STREAM]
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                             \
    }                                                                                      \
  } while (0)

constexpr int streamCount = 4;
constexpr int threads = 128;

__host__ __device__ int collatzSteps(unsigned long long number) {
  int steps = 0;
  for (; number != 1; ++steps)
    number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  return steps;
}

__global__ void countSteps(int* numbers, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    numbers[i] = collatzSteps(numbers[i]);
}

__global__ void findLargest(const int* steps, int count, int* largest) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    atomicMax(largest, steps[i]);
}

int blocksFor(int count) {
  return (count + threads - 1) / threads;
}

int main(int argc, char** argv) {
  const int chunk = argc > 1 ? std::atoi(argv[1]) : 5000;
  if (chunk < 1 || chunk > 100000000) {
    std::fprintf(stderr, "usage: %s [ELEMENTS_PER_STREAM, 1 to 100000000]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int count = chunk * streamCount;

  // Copies overlap with other work only from page-locked memory.
  int *numbers, *deviceNumbers, *deviceLargest;
  CHECK(cudaMallocHost(&numbers, count * sizeof(int)));
  CHECK(cudaMalloc(&deviceNumbers, count * sizeof(int)));
  CHECK(cudaMalloc(&deviceLargest, sizeof(int)));
  for (int i = 0; i < count; ++i)
    numbers[i] = i + 1;

  cudaStream_t last, streams[streamCount];
  cudaEvent_t counted[streamCount];
  CHECK(cudaStreamCreateWithFlags(&last, cudaStreamNonBlocking));
  CHECK(cudaMemsetAsync(deviceLargest, 0, sizeof(int), last));

  for (int s = 0; s < streamCount; ++s) {
    CHECK(cudaStreamCreate(&streams[s]));
    CHECK(cudaEventCreateWithFlags(&counted[s], cudaEventDisableTiming));
    int* hostChunk = numbers + s * chunk;
    int* deviceChunk = deviceNumbers + s * chunk;
    const size_t bytes = chunk * sizeof(int);
    CHECK(cudaMemcpyAsync(deviceChunk, hostChunk, bytes, cudaMemcpyHostToDevice, streams[s]));
    countSteps<<<blocksFor(chunk), threads, 0, streams[s]>>>(deviceChunk, chunk);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(counted[s], streams[s]));
    CHECK(cudaMemcpyAsync(hostChunk, deviceChunk, bytes, cudaMemcpyDeviceToHost, streams[s]));
    CHECK(cudaStreamWaitEvent(last, counted[s], 0));
  }

  int largest;
  findLargest<<<blocksFor(count), threads, 0, last>>>(deviceNumbers, count, deviceLargest);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpyAsync(&largest, deviceLargest, sizeof(int), cudaMemcpyDeviceToHost, last));
  CHECK(cudaStreamSynchronize(last));

  int wrong = 0, expectedLargest = 0;
  std::printf("Collatz steps of 1 to %d\n", count);
  for (int s = 0; s < streamCount; ++s) {
    CHECK(cudaStreamSynchronize(streams[s]));
    long long total = 0;
    for (int i = s * chunk; i < (s + 1) * chunk; ++i) {
      const int expected = collatzSteps(i + 1);
      wrong += numbers[i] != expected;
      total += numbers[i];
      if (expected > expectedLargest)
        expectedLargest = expected;
    }
    std::printf("stream %d: %lld steps\n", s, total);
    CHECK(cudaEventDestroy(counted[s]));
    CHECK(cudaStreamDestroy(streams[s]));
  }
  wrong += largest != expectedLargest;
  std::printf("longest: %d steps\n", largest);
  std::printf("wrong results: %d\n", wrong);

  CHECK(cudaStreamDestroy(last));
  CHECK(cudaFree(deviceNumbers));
  CHECK(cudaFree(deviceLargest));
  CHECK(cudaFreeHost(numbers));
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
