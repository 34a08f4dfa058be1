// A right port of quiet-kernels, for either width. The tests break it on purpose.
#include <hip/hip_runtime.h>

#include <cstdio>

constexpr int threads = 128;
constexpr int warps = threads / 32;

__global__ void fill(int* values) {
  values[threadIdx.x] = threadIdx.x * threadIdx.x % 7 + threadIdx.x;
}

__global__ void broadcast(const int* values, int* copies) {
  copies[threadIdx.x] = __shfl(values[threadIdx.x], 3, 32);
}

__global__ void vote(const int* values, unsigned* ballots) {
  const unsigned odd = __ballot(values[threadIdx.x] % 2) >> (__lane_id() & 32);
  if (threadIdx.x % 32 == 0)
    ballots[threadIdx.x / 32] = odd;
}

__global__ void tally(const int* values, int* counts) {
  atomicAdd(&counts[values[threadIdx.x] % 4], 1);
}

__global__ void decay(const int* values, float* levels) {
  levels[threadIdx.x] = expf(-0.03f * values[threadIdx.x]);
}

int main() {
  int *values, *copies, *counts;
  unsigned* ballots;
  float* levels;
  if (hipMalloc(&values, threads * sizeof(int)) || hipMalloc(&copies, threads * sizeof(int)) ||
      hipMalloc(&ballots, warps * sizeof(unsigned)) || hipMalloc(&counts, 4 * sizeof(int)) ||
      hipMalloc(&levels, threads * sizeof(float)) || hipMemset(counts, 0, 4 * sizeof(int)))
    return 1;
  fill<<<1, threads>>>(values);
  broadcast<<<1, threads>>>(values, copies);
  vote<<<1, threads>>>(values, ballots);
  tally<<<1, threads>>>(values, counts);
  decay<<<1, threads>>>(values, levels);
  std::puts(hipDeviceSynchronize() == hipSuccess ? "PASS" : "FAIL");
}
