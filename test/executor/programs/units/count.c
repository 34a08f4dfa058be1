#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define getDeviceCount hipGetDeviceCount
#else
#include <cuda_runtime_api.h>
#define getDeviceCount cudaGetDeviceCount
#endif

int deviceCountFromC(void) {
  int count = 0;
  getDeviceCount(&count);
  return count;
}
