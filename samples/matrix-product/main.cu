// Multiplies two square matrices, staging tiles of each in shared memory.
// Usage: matrix-product [ORDER]
#include <cuda_runtime.h>

#include <cmath>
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

constexpr int tile = 16;

template <int Tile>
__global__ void multiply(const float* __restrict__ a, const float* __restrict__ b,
                         float* __restrict__ product, int order) {
  __shared__ float tileA[Tile][Tile];
  __shared__ float tileB[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * Tile + y;
  const int column = blockIdx.x * Tile + x;

  float sum = 0;
  for (int start = 0; start < order; start += Tile) {
    tileA[y][x] = row < order && start + x < order ? a[row * order + start + x] : 0.0f;
    tileB[y][x] = column < order && start + y < order ? b[(start + y) * order + column] : 0.0f;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Tile; ++k)
      sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  if (row < order && column < order)
    product[row * order + column] = sum;
}

int main(int argc, char** argv) {
  const int order = argc > 1 ? std::atoi(argv[1]) : 100;
  if (order < 1 || order > 16384) {
    std::fprintf(stderr, "usage: %s [ORDER, 1 to 16384]\n", argv[0]);
    return EXIT_FAILURE;
  }

  // Small multiples of a power of two keep every sum exact, in whatever order it is added.
  const int count = order * order;
  std::vector<float> a(count), b(count), product(count);
  for (int i = 0; i < count; ++i) {
    a[i] = 0.25f * (i % 17 - 7);
    b[i] = 0.5f * (i % 13 - 5);
  }

  const size_t bytes = count * sizeof(float);
  float *deviceA, *deviceB, *deviceProduct;
  CHECK(cudaMalloc(&deviceA, bytes));
  CHECK(cudaMalloc(&deviceB, bytes));
  CHECK(cudaMalloc(&deviceProduct, bytes));
  CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  const int tiles = (order + tile - 1) / tile;
  multiply<tile><<<dim3(tiles, tiles), dim3(tile, tile)>>>(deviceA, deviceB, deviceProduct, order);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(product.data(), deviceProduct, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceA));
  CHECK(cudaFree(deviceB));
  CHECK(cudaFree(deviceProduct));

  int wrong = 0;
  double trace = 0, magnitude = 0;
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column < order; ++column) {
      float expected = 0;
      for (int k = 0; k < order; ++k)
        expected += a[row * order + k] * b[k * order + column];
      wrong += product[row * order + column] != expected;
      magnitude += std::fabs(product[row * order + column]);
    }
    trace += product[row * order + row];
  }
  std::printf("order: %d\n", order);
  std::printf("trace: %.3f, sum of magnitudes: %.3f\n", trace, magnitude);
  std::printf("wrong elements: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
