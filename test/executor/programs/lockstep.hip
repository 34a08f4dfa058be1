// Right only if the lanes of a wavefront all read before any writes.
#include "gpu.h"

__global__ void rotate(int* values) { values[threadIdx.x] = values[(threadIdx.x + 31) % 32]; }

int main() {
  int* values = managed<int>(32);
  for (int lane = 0; lane < 32; ++lane)
    values[lane] = lane;
  rotate<<<1, 32>>>(values);
  finishLaunch();
  for (int lane = 0; lane < 32; ++lane)
    CHECK(values[(lane + 1) % 32] == lane);
  return finishChecks();
}
