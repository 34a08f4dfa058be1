// Inclusive prefix sum of any length: scan each block, scan the blocks' totals, then add those back.
// Usage: prefix-scan [ELEMENTS]
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                             \
    }                                                                                      \
  } while (0)

constexpr int threads = 128;

__global__ void scanBlocks(unsigned* values, unsigned* totals, int count) {
  extern __shared__ unsigned partial[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < count ? values[i] : 0;
  __syncthreads();

  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    const unsigned earlier = threadIdx.x >= distance ? partial[threadIdx.x - distance] : 0;
    __syncthreads();
    partial[threadIdx.x] += earlier;
    __syncthreads();
  }

  if (i < count)
    values[i] = partial[threadIdx.x];
  if (threadIdx.x == blockDim.x - 1)
    totals[blockIdx.x] = partial[threadIdx.x];
}

__global__ void addEarlierBlocks(unsigned* values, const unsigned* scannedTotals, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < count)
    values[i] += scannedTotals[blockIdx.x - 1];
}

// Scans device memory in place.
void scan(unsigned* values, int count) {
  const int blocks = (count + threads - 1) / threads;
  unsigned* totals;
  CHECK(cudaMalloc(&totals, blocks * sizeof(unsigned)));
  scanBlocks<<<blocks, threads, threads * sizeof(unsigned)>>>(values, totals, count);
  CHECK(cudaGetLastError());
  if (blocks > 1) {
    scan(totals, blocks);
    addEarlierBlocks<<<blocks, threads>>>(values, totals, count);
    CHECK(cudaGetLastError());
  }
  CHECK(cudaFree(totals));
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 20000;
  if (count < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS]\n", argv[0]);
    return EXIT_FAILURE;
  }

  std::vector<unsigned> values(count), sums(count);
  for (int i = 0; i < count; ++i)
    values[i] = (i * 7u + 3) % 23;

  const size_t bytes = count * sizeof(unsigned);
  unsigned* deviceValues;
  CHECK(cudaMalloc(&deviceValues, bytes));
  CHECK(cudaMemcpy(deviceValues, values.data(), bytes, cudaMemcpyHostToDevice));
  scan(deviceValues, count);
  CHECK(cudaMemcpy(sums.data(), deviceValues, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceValues));

  int wrong = 0;
  unsigned running = 0;
  for (int i = 0; i < count; ++i) {
    running += values[i];
    wrong += sums[i] != running;
  }
  std::printf("elements: %d\n", count);
  std::printf("first: %u, middle: %u, last: %u\n", sums.front(), sums[count / 2], sums.back());
  std::printf("wrong elements: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
