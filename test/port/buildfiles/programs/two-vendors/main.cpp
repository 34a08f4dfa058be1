#include "total.h"

int main() {
  float* memory = nullptr;
  if (cudaMalloc(&memory, 65 * sizeof(float)) != cudaSuccess)
    return 1;
  return addUp(memory, memory + 64) != cudaSuccess;
}
