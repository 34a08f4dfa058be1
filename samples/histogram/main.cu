// Counts bytes into bins: each block counts in shared memory, then adds to the global histogram.
// Usage: histogram [BYTES]
#include <cuda_runtime.h>

#include <cstdint>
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

constexpr int bins = 16;
constexpr int binWidth = 256 / bins;

__global__ void countBytes(const uint8_t* bytes, int count, unsigned* histogram) {
  __shared__ unsigned local[bins];
  if (threadIdx.x < bins)
    local[threadIdx.x] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&local[bytes[i] / binWidth], 1u);
  __syncthreads();

  if (threadIdx.x < bins)
    atomicAdd(&histogram[threadIdx.x], local[threadIdx.x]);
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 200000;
  if (count < 1) {
    std::fprintf(stderr, "usage: %s [BYTES]\n", argv[0]);
    return EXIT_FAILURE;
  }

  // The mean of two pseudo-random bytes has a triangular distribution.
  std::vector<uint8_t> bytes(count);
  unsigned expected[bins] = {};
  uint32_t state = 1;
  for (uint8_t& byte : bytes) {
    state = state * 1664525u + 1013904223u;
    byte = ((state >> 24) + (state >> 16 & 0xff)) / 2;
    ++expected[byte / binWidth];
  }

  unsigned histogram[bins];
  uint8_t* deviceBytes;
  unsigned* deviceHistogram;
  CHECK(cudaMalloc(&deviceBytes, count));
  CHECK(cudaMalloc(&deviceHistogram, sizeof histogram));
  CHECK(cudaMemcpy(deviceBytes, bytes.data(), count, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(deviceHistogram, 0, sizeof histogram));

  countBytes<<<32, 256>>>(deviceBytes, count, deviceHistogram);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(histogram, deviceHistogram, sizeof histogram, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceBytes));
  CHECK(cudaFree(deviceHistogram));

  int wrong = 0;
  std::printf("bytes: %d\n", count);
  for (int bin = 0; bin < bins; ++bin) {
    std::printf("%3d to %3d: %u\n", bin * binWidth, (bin + 1) * binWidth - 1, histogram[bin]);
    wrong += histogram[bin] != expected[bin];
  }
  std::printf("wrong bins: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
