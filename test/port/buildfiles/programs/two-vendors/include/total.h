#pragma once

#include <cuda_runtime.h>

cudaError_t addUp(const float* values, float* total);
