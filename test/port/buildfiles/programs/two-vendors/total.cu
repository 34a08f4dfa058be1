#include "total.h"

#include <cuda_bf16.h>

#include <cstdio>

__device__ short narrow(nv_bfloat16 value) { return static_cast<short>(float(value)); }

__global__ void reduce(const float* values, float* total) {
  float sum = values[threadIdx.x] * SCALE;
  for (int step = warpSize / 2; step > 0; step /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, __expf(sum));
}

cudaError_t addUp(const float* values, float* total) {
  std::puts(__FILE__);
  reduce<<<1, 64>>>(values, total);
  return cudaGetLastError();
}
