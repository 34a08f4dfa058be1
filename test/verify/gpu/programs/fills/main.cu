// Prints nothing of what its launches leave, so only device memory can tell two builds apart.
#include <cuda_runtime.h>

#include <cstdio>

#ifndef SECOND
#define SECOND 2.5f
#endif

__global__ void fill(float* values, int from, int to, float value) {
  for (int at = from; at < to; ++at)
    values[at] = value;
}

int main() {
  const int many = 300001;
  float *few, *large;
  (void)cudaMalloc(&few, 100 * sizeof(float));
  (void)cudaMalloc(&large, many * sizeof(float));
  fill<<<1, 1>>>(few, 0, 50, 1.5f);
  fill<<<1, 1>>>(large, many / 2, many, SECOND);
  (void)cudaFree(few);
  fill<<<1, 1>>>(large, 0, many, 0.5f);
  (void)cudaFree(large);
  std::puts("done");
}
