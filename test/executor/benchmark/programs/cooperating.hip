// Ten kernels with barriers and shuffles, in the HIP that ROCm's HIP-CPU takes too. Each is checked
// against a plain loop. Prints the best processor time of each, in seconds: NAME TIME.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <numeric>
#include <vector>

constexpr int side = 256, count = side * side, block = 256, tile = 16, lanes = 64;
using Values = std::vector<int>;

#define KERNEL(name) __global__ void name(const int* in, int* out)
#define INDICES const int thread = threadIdx.x, index = blockIdx.x * block + thread

KERNEL(product) {
  __shared__ int left[tile][tile], right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  int sum = 0;
  for (int start = 0; start < side; start += tile) {
    left[y][x] = in[row * side + start + x];
    right[y][x] = in[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

KERNEL(transpose) {
  __shared__ int square[tile][tile + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  square[y][x] = in[(blockIdx.y * tile + y) * side + blockIdx.x * tile + x];
  __syncthreads();
  out[(blockIdx.x * tile + y) * side + blockIdx.y * tile + x] = square[x][y];
}

KERNEL(treeSum) {
  __shared__ int part[block];
  INDICES;
  part[thread] = in[index];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (thread < half)
      part[thread] += part[thread + half];
    __syncthreads();
  }
  out[index] = part[0];
}

KERNEL(blockScan) {
  __shared__ int part[block];
  INDICES;
  int sum = in[index];
  for (int distance = 1; distance < block; distance *= 2) {
    part[thread] = sum;
    __syncthreads();
    if (thread >= distance)
      sum += part[thread - distance];
    __syncthreads();
  }
  out[index] = sum;
}

KERNEL(bitonicSort) {
  __shared__ int keys[block];
  INDICES;
  keys[thread] = in[index];
  __syncthreads();
  for (int size = 2; size <= block; size *= 2) {
    for (int distance = size / 2; distance > 0; distance /= 2) {
      const int other = thread ^ distance;
      if (other > thread && (keys[thread] > keys[other]) == ((thread & size) == 0)) {
        const int own = keys[thread];
        keys[thread] = keys[other];
        keys[other] = own;
      }
      __syncthreads();
    }
  }
  out[index] = keys[thread];
}

KERNEL(histogram) {
  __shared__ int bins[block];
  INDICES;
  bins[thread] = 0;
  __syncthreads();
  atomicAdd(&bins[in[index]], 1);
  __syncthreads();
  out[index] = bins[thread];
}

KERNEL(butterflySum) {
  INDICES;
  int sum = in[index];
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_xor(sum, distance);
  out[index] = sum;
}

KERNEL(warpScan) {
  INDICES;
  int sum = in[index];
  for (int distance = 1; distance < lanes; distance *= 2)
    if (const int before = __shfl_up(sum, distance); thread % lanes >= distance)
      sum += before;
  out[index] = sum;
}

KERNEL(twoLevelSum) {
  __shared__ int part[block / lanes];
  INDICES;
  int sum = in[index];
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (thread % lanes == 0)
    part[thread / lanes] = sum;
  __syncthreads();
  out[index] = part[0] + part[1] + part[2] + part[3];
}

KERNEL(rank) {
  INDICES;
  const int own = in[index];
  int smaller = 0;
  for (int lane = 0; lane < lanes; ++lane)
    smaller += __shfl(own, lane) < own;
  out[index] = smaller;
}

double processorTime() {
  timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main() {
  Values input(count), output(count);
  for (unsigned index = 0; index < count; ++index)
    input[index] = index * 2654435761U >> 24;
  int *in, *out;
  bool isRight = hipMalloc(&in, 4 * count) == hipSuccess && hipMalloc(&out, 4 * count) == hipSuccess &&
                 hipMemcpy(in, input.data(), 4 * count, hipMemcpyHostToDevice) == hipSuccess;
  const auto measure = [&](const char* name, auto launch, std::function<int(int)> expected) {
    double best = 1e9;
    for (int run = 0; run < 5; ++run) {
      const double start = processorTime();
      launch();
      isRight &= hipDeviceSynchronize() == hipSuccess;
      best = std::min(best, processorTime() - start);
    }
    isRight &= hipMemcpy(output.data(), out, 4 * count, hipMemcpyDeviceToHost) == hipSuccess;
    int wrong = 0;
    for (int index = 0; index < count; ++index)
      wrong += output[index] != expected(index);
    if (wrong != 0)
      std::fprintf(stderr, "%s: %d values are wrong\n", name, wrong);
    isRight &= wrong == 0;
    std::printf("%s %g\n", name, best);
  };
#define MEASURE(kernel, grid, threads, ...)                                                        \
  measure(#kernel, [&] { hipLaunchKernelGGL(kernel, grid, threads, 0, 0, in, out); },             \
          [&](int at) -> int { __VA_ARGS__; })
  const auto group = [&](int at, int size) { return input.begin() + at / size * size; };
  const auto sum = [&](int at, int size, int length) {
    return std::accumulate(group(at, size), group(at, size) + length, 0);
  };
  const dim3 squares(side / tile, side / tile), square(tile, tile), rows(count / block), row(block);
  MEASURE(product, squares, square, int total = 0;
          for (int k = 0; k < side; ++k) total += group(at, side)[k] * input[k * side + at % side];
          return total);
  MEASURE(transpose, squares, square, return input[at % side * side + at / side]);
  MEASURE(treeSum, rows, row, return sum(at, block, block));
  MEASURE(blockScan, rows, row, return sum(at, block, at % block + 1));
  MEASURE(bitonicSort, rows, row, Values keys(group(at, block), group(at, block) + block);
          std::nth_element(keys.begin(), keys.begin() + at % block, keys.end());
          return keys[at % block]);
  MEASURE(histogram, rows, row, return std::count(group(at, block), group(at, block) + block, at % block));
  MEASURE(butterflySum, rows, row, return sum(at, lanes, lanes));
  MEASURE(warpScan, rows, row, return sum(at, lanes, at % lanes + 1));
  MEASURE(twoLevelSum, rows, row, return sum(at, block, block));
  MEASURE(rank, rows, row, return std::count_if(group(at, lanes), group(at, lanes) + lanes,
                                                [&](int other) { return other < input[at]; }));
  return !isRight;
}
