// Two units that share a template, and each have a kernel and a variable of the same name.
#pragma once

#include "../gpu.h"

extern __device__ int bonus;
__device__ int sumOfWarp(int value);
void runOther(int* out);
extern "C" int deviceCountFromC();

template <int factor>
__global__ void multiply(int* out) {
  *out *= factor;
}
