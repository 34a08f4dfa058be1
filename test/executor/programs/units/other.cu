#include "shared.h"

__device__ int bonus = 1000;
static __device__ int own = 50;

__device__ int sumOfWarp(int value) {
  for (int distance = 16; distance != 0; distance /= 2)
    value += __shfl_xor_sync(__activemask(), value, distance);
  return value;
}

static __global__ void step(int* out) { *out += own++; }

void runOther(int* out) {
  step<<<1, 1>>>(out);
  multiply<2><<<1, 1>>>(out);
}
