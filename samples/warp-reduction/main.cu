// Sums an array with warp shuffles. Like most CUDA code, it takes a warp to have 32 lanes.
// Usage: warp-reduction [ELEMENTS]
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

constexpr int lanes = 32;
constexpr int threads = 256;
constexpr int blocks = 8;

// Lane 0 gets the sum of the warp's values.
__device__ int warpSum(int value) {
  for (int offset = lanes / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

// Writes one sum for each block.
__global__ void blockSums(const int* values, int* sums, int count) {
  __shared__ int warpSums[threads / lanes];
  const int lane = threadIdx.x % lanes;
  const int warp = threadIdx.x / lanes;

  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += values[i];
  sum = warpSum(sum);
  if (lane == 0)
    warpSums[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    sum = warpSum(lane < threads / lanes ? warpSums[lane] : 0);
    if (lane == 0)
      sums[blockIdx.x] = sum;
  }
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 100000;
  if (count < 1 || count > 100000000) {
    std::fprintf(stderr, "usage: %s [ELEMENTS, 1 to 100000000]\n", argv[0]);
    return EXIT_FAILURE;
  }

  std::vector<int> values(count);
  int expected = 0;
  for (int i = 0; i < count; ++i) {
    values[i] = i % 101 - 40;
    expected += values[i];
  }

  int *deviceValues, *deviceSums, *deviceTotal;
  CHECK(cudaMalloc(&deviceValues, count * sizeof(int)));
  CHECK(cudaMalloc(&deviceSums, blocks * sizeof(int)));
  CHECK(cudaMalloc(&deviceTotal, sizeof(int)));
  CHECK(cudaMemcpy(deviceValues, values.data(), count * sizeof(int), cudaMemcpyHostToDevice));

  blockSums<<<blocks, threads>>>(deviceValues, deviceSums, count);
  CHECK(cudaGetLastError());
  blockSums<<<1, threads>>>(deviceSums, deviceTotal, blocks);
  CHECK(cudaGetLastError());

  int sums[blocks], total;
  CHECK(cudaMemcpy(sums, deviceSums, sizeof sums, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(&total, deviceTotal, sizeof total, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceValues));
  CHECK(cudaFree(deviceSums));
  CHECK(cudaFree(deviceTotal));

  std::printf("elements: %d\nblock sums:", count);
  for (int sum : sums)
    std::printf(" %d", sum);
  std::printf("\ntotal: %d, expected: %d\n", total, expected);
  return total == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
