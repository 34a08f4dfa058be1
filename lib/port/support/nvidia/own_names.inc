// HIP's names that have no CUDA equivalent, or that take other arguments than CUDA's do.
#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)                               \
  do {                                                                                             \
    (kernel)<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);                                \
  } while (0)

#define hipHostMallocDefault cudaHostAllocDefault
#define hipHostMallocPortable cudaHostAllocPortable
#define hipHostMallocMapped cudaHostAllocMapped
#define hipHostMallocWriteCombined cudaHostAllocWriteCombined

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#if CUDART_VERSION >= 13000 && defined(__cplusplus)
namespace hipwright_nvidia {
inline cudaMemLocation placeOf(int device) {
  cudaMemLocation place = {};
  place.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  place.id = device == cudaCpuDeviceId ? 0 : device;
  return place;
}
} // namespace hipwright_nvidia
#define HIPWRIGHT_NVIDIA_PLACE(device) hipwright_nvidia::placeOf(device)
#define HIPWRIGHT_NVIDIA_PLACE_AND_FLAGS(device) hipwright_nvidia::placeOf(device), 0
#else
#define HIPWRIGHT_NVIDIA_PLACE(device) device
#define HIPWRIGHT_NVIDIA_PLACE_AND_FLAGS(device) device
#endif

#ifdef __cplusplus
#undef hipMemAdvise
inline cudaError_t hipMemAdvise(const void* data, size_t bytes, cudaMemoryAdvise advice,
                                int device) {
  return cudaMemAdvise(data, bytes, advice, HIPWRIGHT_NVIDIA_PLACE(device));
}

#undef hipMemPrefetchAsync
inline cudaError_t hipMemPrefetchAsync(const void* data, size_t bytes, int device,
                                       cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(data, bytes, HIPWRIGHT_NVIDIA_PLACE_AND_FLAGS(device), stream);
}
#endif
