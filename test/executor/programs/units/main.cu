#include "shared.h"

static __device__ int own = 1;

static __global__ void step(int* out) {
  const int sum = sumOfWarp(threadIdx.x);
  if (threadIdx.x == 0)
    *out = sum + bonus + own++;
}

int main() {
  int* out = managed<int>(1);
  step<<<1, 32>>>(out);
  multiply<2><<<1, 1>>>(out);
  runOther(out);
  finishLaunch();
  CHECK(*out == ((496 + 1000 + 1) * 2 + 50) * 2);
  CHECK(deviceCountFromC() >= 1);
  return finishChecks();
}
