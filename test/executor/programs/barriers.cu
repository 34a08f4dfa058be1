// Kernels whose only sites are barriers, in the shapes that decide how a kernel is split at them.
// The host works each result out by plain loops.
#include "gpu.h"

#include <algorithm>
#include <numeric>

constexpr int blocks = 3, most = 240;

__device__ int threadNumber() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

#define KERNEL(name)                                                                               \
  __device__ void name##Body(const int* in, int* out, int size, int thread, int* common);          \
  __global__ void name(const int* in, int* out) {                                                  \
    __shared__ int common[most];                                                                   \
    name##Body(in + blockIdx.x * most, out + blockIdx.x * most,                                    \
               blockDim.x * blockDim.y * blockDim.z, threadNumber(), common);                      \
  }                                                                                                \
  __device__ __forceinline__ void name##Body(const int* in, int* out, int size, int thread, int* common)

/// Values of several widths, a counter and its own array outlive each barrier.
KERNEL(rotate) {
  int own[5] = {};
  int* const chosen = &own[in[thread] % 5];
  double wide = in[thread];
  const bool isOdd = in[thread] % 2 != 0;
  int value = in[thread];
  for (int round = 1; round <= in[0] % 3 + 4; ++round) {
    common[thread] = value;
    __syncthreads();
    value = common[(thread + 1) % size];
    *chosen += round;
    wide *= 2;
    __syncthreads();
  }
  out[thread] = value + own[in[thread] % 5] + isOdd + static_cast<int>(wide);
}

/// Scattered threads leave, some at once and some in each round.
KERNEL(dropOut) {
  out[thread] = -1;
  common[thread] = 0;
  if (in[thread] % 7 == 0)
    return;
  for (int round = 0; round < 6; ++round) {
    __syncthreads();
    common[thread] = round + 1;
    __syncthreads();
    out[thread] = common[(thread + 3) % size];
    if (in[thread] % 11 == round)
      return;
  }
}

/// What the block has stored decides when it stops.
KERNEL(spread) {
  __shared__ int changed;
  int value = in[thread];
  do {
    common[thread] = value;
    __syncthreads();
    if (thread == 0)
      changed = 0;
    __syncthreads();
    if (const int left = common[max(thread - 1, 0)]; left > value) {
      value = left;
      changed = 1;
    }
    __syncthreads();
  } while (changed != 0);
  out[thread] = value;
}

/// Threads leave a loop at different counts, and only some set a value that they read later.
KERNEL(uneven) {
  int steps = 0, some;
  for (int rest = in[thread]; rest > 1; rest /= 3)
    ++steps;
  if (thread % 4 == 3)
    some = size * blockIdx.x + in[1];
  common[thread] = steps;
  __syncthreads();
  out[thread] = 100 * steps + common[size - 1 - thread];
  if (thread % 4 == 3)
    out[thread] += some;
}

/// Each block takes one of two barriers.
KERNEL(choose) {
  if (blockIdx.x % 2 == 0) {
    common[thread] = in[thread];
    __syncthreads();
    out[thread] = common[size - 1 - thread];
  } else {
    common[size - 1 - thread] = 2 * in[thread];
    __syncthreads();
    out[thread] = common[thread / 2];
  }
}

int main() {
  int* in = managed<int>(blocks * most);
  int* out = managed<int>(blocks * most);
  for (int index = 0; index < blocks * most; ++index)
    in[index] = scramble(index) % 1000;
  for (const dim3 shape : {dim3(240), dim3(1), dim3(37, 3), dim3(5, 4, 7), dim3(1, 70)}) {
    const int size = shape.x * shape.y * shape.z;
    const auto check = [&](auto kernel, auto expected) {
      kernel<<<blocks, shape>>>(in, out);
      finishLaunch();
      for (int block = 0; block < blocks; ++block)
        for (int thread = 0; thread < size; ++thread)
          CHECK(out[block * most + thread] == expected(in + block * most, block, thread));
    };
    check(rotate, [&](const int* own, int, int thread) {
      const int rounds = own[0] % 3 + 4;
      return own[(thread + rounds) % size] + rounds * (rounds + 1) / 2 + own[thread] % 2 +
             (own[thread] << rounds);
    });
    check(dropOut, [&](const int* own, int, int thread) {
      const auto rounds = [&](int which) {
        return own[which] % 7 == 0 ? 0 : std::min(own[which] % 11 + 1, 6);
      };
      return rounds(thread) == 0 ? -1 : std::min(rounds(thread), rounds((thread + 3) % size));
    });
    check(spread, [&](const int* own, int, int thread) {
      return *std::max_element(own, own + thread + 1);
    });
    check(uneven, [&](const int* own, int block, int thread) {
      const auto steps = [&](int which) {
        int count = 0;
        for (int rest = own[which]; rest > 1; rest /= 3)
          ++count;
        return count;
      };
      return 100 * steps(thread) + steps(size - 1 - thread) +
             (thread % 4 == 3 ? size * block + own[1] : 0);
    });
    check(choose, [&](const int* own, int block, int thread) {
      return block % 2 == 0 ? own[size - 1 - thread] : 2 * own[size - 1 - thread / 2];
    });
  }
  return finishChecks();
}
