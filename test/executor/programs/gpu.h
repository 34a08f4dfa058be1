// Lets one source be both a CUDA and a HIP program. Nothing here knows about the executor, so these
// programs can also be built for a real GPU. Each counts its checks, and fails if any is wrong.
#pragma once

#ifdef __HIP__
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
constexpr bool isAmd = true;
using Properties = hipDeviceProp_t;
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
constexpr bool isAmd = false;
using Properties = cudaDeviceProp;
#endif

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline long checks = 0;
inline long failures = 0;

/// Returns whether the caller should describe a failure.
inline bool isNewsworthy(bool holds) {
  ++checks;
  return !holds && ++failures <= 20;
}

#define CHECK(...)                                                                                 \
  do {                                                                                             \
    if (isNewsworthy(__VA_ARGS__))                                                                 \
      printf("line %d: %s is false\n", __LINE__, #__VA_ARGS__);                                    \
  } while (false)

#define OK(...) CHECK((__VA_ARGS__) == GPU(Success))

inline void finishLaunch() {
  OK(GPU(GetLastError)());
  OK(GPU(DeviceSynchronize)());
}

inline int finishChecks() {
  printf("%ld checks, %ld wrong\n", checks, failures);
  return failures != 0;
}

template <typename T>
T* managed(size_t count) {
  T* memory = nullptr;
  OK(GPU(MallocManaged)(reinterpret_cast<void**>(&memory), count * sizeof(T)));
  memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

inline int warpWidth() {
  Properties properties;
  OK(GPU(GetDeviceProperties)(&properties, 0));
  return properties.warpSize;
}

__host__ __device__ inline uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 15) * 0x2c1b3c6dU + 0x9e3779b9U;
  x = (x ^ x >> 12) * 0x297a2d39U;
  return x ^ x >> 15;
}
