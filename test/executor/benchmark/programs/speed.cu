// Times two kernels, and the plain C++ loops that do the same work. Prints the best of several
// runs of each, in seconds: NAME KERNEL_CPU KERNEL_WALL LOOP_CPU.
#include "../../programs/gpu.h"

#include <algorithm>
#include <ctime>

constexpr int tile = 16;

__global__ void add(const float* a, const float* b, float* sum, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    sum[index] = a[index] + b[index];
}

__attribute__((noinline)) void addOnHost(const float* a, const float* b, float* sum, int count) {
  for (int index = 0; index < count; ++index)
    sum[index] = a[index] + b[index];
}

__global__ void multiply(const float* a, const float* b, float* product, int size) {
  __shared__ float left[tile][tile], right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < size; start += tile) {
    left[y][x] = a[row * size + start + x];
    right[y][x] = b[(start + y) * size + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  product[row * size + column] = sum;
}

__attribute__((noinline)) void multiplyOnHost(const float* a, const float* b, float* product, int size) {
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      float sum = 0;
      for (int k = 0; k < size; ++k)
        sum += a[row * size + k] * b[k * size + column];
      product[row * size + column] = sum;
    }
  }
}

double now(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

/// `kernel` and `loop` take two inputs and an output, each of `count` values.
template <typename Kernel, typename Loop>
void compare(const char* name, int count, int runs, Kernel kernel, Loop loop) {
  float* a = managed<float>(count);
  float* b = managed<float>(count);
  float* actual = managed<float>(count);
  float* expected = managed<float>(count);
  // Small whole numbers, so that every sum is exact.
  for (int index = 0; index < count; ++index) {
    a[index] = scramble(index) % 8;
    b[index] = scramble(~index) % 8;
  }
  double kernelCpu = 1e9, kernelWall = 1e9, loopCpu = 1e9;
  // Launches follow one another, so that a second thread's core is not woken from idle for each.
  for (int run = 0; run < 3 * runs; ++run) {
    const double wall = now(CLOCK_MONOTONIC), start = now(CLOCK_PROCESS_CPUTIME_ID);
    kernel(a, b, actual);
    finishLaunch();
    kernelCpu = std::min(kernelCpu, now(CLOCK_PROCESS_CPUTIME_ID) - start);
    kernelWall = std::min(kernelWall, now(CLOCK_MONOTONIC) - wall);
  }
  for (int run = 0; run < runs; ++run) {
    const double start = now(CLOCK_PROCESS_CPUTIME_ID);
    loop(a, b, expected);
    loopCpu = std::min(loopCpu, now(CLOCK_PROCESS_CPUTIME_ID) - start);
  }
  CHECK(std::equal(actual, actual + count, expected));
  printf("%s %g %g %g\n", name, kernelCpu, kernelWall, loopCpu);
}

int main() {
  for (const int count : {1 << 20, 1 << 24})
    compare(count == 1 << 20 ? "vector-add-1M" : "vector-add-16M", count, 15,
            [=](float* a, float* b, float* sum) { add<<<count / 256, 256>>>(a, b, sum, count); },
            [=](float* a, float* b, float* sum) { addOnHost(a, b, sum, count); });
  // A size that is a power of two makes the naive loop miss the cache, and so flatters the kernel.
  for (const int size : {400, 512})
    compare(size == 400 ? "matrix-product-400" : "matrix-product-512", size * size, 7,
            [=](float* a, float* b, float* product) {
              multiply<<<dim3(size / tile, size / tile), dim3(tile, tile)>>>(a, b, product, size);
            },
            [=](float* a, float* b, float* product) { multiplyOnHost(a, b, product, size); });
  return failures != 0;
}
