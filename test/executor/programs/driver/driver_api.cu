// Takes the module of module_kernels.cu, and needs three devices. With "describe", it prints what
// it is told of the device instead; with "real", it loads a GPU's own code.
#include "run_time_compilation.h"

#include <fstream>
#include <sstream>

using Context = EITHER(CUcontext, hipCtx_t);

__global__ void number(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
}

int deviceNow() {
  int device = -1;
  OK(GPU(GetDevice)(&device));
  return device;
}

void checkContexts() {
  Context made, primary, seen;
  DONE(DRIVER(Init)(0));
  DONE(DRIVER(CtxGetCurrent)(&seen));
  CHECK((seen != nullptr) == isAmd);
  GIVES(201, DRIVER(CtxPopCurrent)(&seen));
#if CUDA_VERSION >= 13000
  DONE(cuCtxCreate(&made, nullptr, 0, 1));
#else
  DONE(DRIVER(CtxCreate)(&made, 0, 1));
#endif
  // AMD's runtime keeps its device when a context is made or popped.
  CHECK(deviceNow() == (isAmd ? 0 : 1));
  DONE(DRIVER(DevicePrimaryCtxRetain)(&primary, 2));
  DONE(DRIVER(CtxPushCurrent)(primary));
  CHECK(deviceNow() == 2);
  DONE(DRIVER(CtxPopCurrent)(&seen));
  CHECK(seen == primary && deviceNow() == (isAmd ? 2 : 1));
  GIVES(isAmd ? 801 : 0, DRIVER(CtxSynchronize)());
  DONE(DRIVER(CtxDestroy)(made));
  if (!isAmd)
    GIVES(201, DRIVER(CtxSetCurrent)(made));
  GIVES(101, DRIVER(DevicePrimaryCtxRetain)(&primary, 3));
  // HIP has one last error for both of its APIs.
  GIVES(isAmd ? 101 : 0, GPU(GetLastError)());
}

void checkDevices() {
  int count = 0, can = 0, found = 0;
  OK(GPU(GetDeviceCount)(&count));
  CHECK(count == 3);
  int* values[2];
  for (const int device : {1, 0}) {
    OK(GPU(SetDevice)(device));
    OK(GPU(Malloc)(&values[device], 64));
    number<<<1, 16>>>(values[device]);
    const auto ordinal =
        EITHER(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
    DONE(DRIVER(PointerGetAttribute)(&found, ordinal, (Pointer)(values[device] + 3)));
    CHECK(found == device);
    char id[32];
    OK(GPU(DeviceGetPCIBusId)(id, sizeof id, device));
    OK(GPU(DeviceGetByPCIBusId)(&found, id));
    CHECK(found == device);
  }
  OK(GPU(DeviceCanAccessPeer)(&can, 0, 2));
  CHECK(can == 1);
  GIVES(GPU(ErrorPeerAccessNotEnabled), GPU(DeviceDisablePeerAccess)(1));
  GIVES(isAmd ? GPU(ErrorInvalidDevice) : GPU(ErrorPeerAccessUnsupported), GPU(DeviceEnablePeerAccess)(0, 0));
  OK(GPU(DeviceEnablePeerAccess)(1, 0));
  GIVES(GPU(ErrorPeerAccessAlreadyEnabled), GPU(DeviceEnablePeerAccess)(1, 0));
  OK(GPU(DeviceReset)());
  CHECK(fetch<int>(values[1], 16)[9] == 9);
  GIVES(GPU(ErrorInvalidValue), GPU(Free)(values[0]));

  const char* text = "";
  DONE(EITHER(cuGetErrorName,
              hipDrvGetErrorName)(EITHER(CUDA_ERROR_FILE_NOT_FOUND, hipErrorFileNotFound), &text));
  CHECK(text == std::string(isAmd ? "hipErrorFileNotFound" : "CUDA_ERROR_FILE_NOT_FOUND"));
  CHECK(GPU(GetErrorString)(GPU(ErrorPeerAccessNotEnabled)) ==
        std::string("peer access has not been enabled"));
}

int variableOf(Module module, const char* name) {
  Pointer address;
  size_t size = 0;
  DONE(DRIVER(ModuleGetGlobal)(&address, &size, module, name));
  CHECK(size == sizeof(int));
  return fetch<int>((void*)address, 1)[0];
}

void checkModules(const char* path) {
  std::stringstream bytes;
  // What follows a module in memory is no part of it.
  bytes << std::ifstream(path).rdbuf() << "} rubbish";
  Module first, second, none;
  DONE(DRIVER(ModuleLoad)(&first, path));
  DONE(DRIVER(ModuleLoadDataEx)(&second, bytes.str().data(), 0, nullptr, nullptr));
  GIVES(301, DRIVER(ModuleLoad)(&none, "no such file"));
  GIVES(isAmd ? 200 : 218, DRIVER(ModuleLoadData)(&none, ".version 8.0\n.target sm_80\n}{"));

  Function affine, count;
  GIVES(500, DRIVER(ModuleGetFunction)(&affine, first, "absent"));
  DONE(DRIVER(ModuleGetFunction)(&affine, first, "affine"));
  struct {
    char offset;
    double scale;
    double* values;
  } packed = {3, 0.5, nullptr};
  OK(GPU(Malloc)(&packed.values, 16 * sizeof(double)));
  void* arguments[] = {&packed.offset, &packed.scale, &packed.values};
  DONE(launch(affine, 2, 8, arguments));
  CHECK(fetch<double>(packed.values, 16)[13] == 3 + 2.5 + 1);
  size_t size = sizeof packed;
  void* extra[] = {EITHER(CU_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_POINTER), &packed,
                   EITHER(CU_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_BUFFER_SIZE), &size,
                   EITHER(CU_LAUNCH_PARAM_END, HIP_LAUNCH_PARAM_END)};
  packed.scale = 10;
  DONE(launch(affine, 2, 8, nullptr, extra));
  CHECK(fetch<double>(packed.values, 16)[13] == 3 + 50 + 1);
  GIVES(1, launch(affine, 2, 8, arguments, extra));
  GIVES(1, launch(affine, 1, 2048, arguments));

  // Each load has its own variables.
  DONE(DRIVER(ModuleGetFunction)(&count, second, "count"));
  DONE(launch(count, 3, 64, nullptr));
  CHECK(variableOf(second, "counter") == 40 + 192 && variableOf(first, "counter") == 40);
  CHECK(variableOf(second, "shared") == 7 + 384);
  int value = 0, blocks = 0;
  DONE(DRIVER(FuncGetAttribute)(
      &value, EITHER(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
      count));
  CHECK(value == 256);
#ifdef __HIP__
  DONE(hipModuleOccupancyMaxPotentialBlockSize(&blocks, &value, count, 0, 0));
#else
  DONE(cuOccupancyMaxPotentialBlockSize(&blocks, &value, count, nullptr, 0, 0));
#endif
  CHECK(value == 64 && blocks > 0);
  DONE(DRIVER(ModuleUnload)(second));
  GIVES(400, launch(count, 1, 1, nullptr));
}

void checkVirtualMemory() {
  EITHER(CUmemAllocationProp, hipMemAllocationProp) properties = {};
  properties.type = EITHER(CU_MEM_ALLOCATION_TYPE_PINNED, hipMemAllocationTypePinned);
  properties.location.type = EITHER(CU_MEM_LOCATION_TYPE_DEVICE, hipMemLocationTypeDevice);
  size_t granule = 0;
  DONE(DRIVER(MemGetAllocationGranularity)(
      &granule, &properties,
      EITHER(CU_MEM_ALLOC_GRANULARITY_MINIMUM, hipMemAllocationGranularityMinimum)));
  EITHER(CUmemGenericAllocationHandle, hipMemGenericAllocationHandle_t) handles[2];
  GIVES(1, DRIVER(MemCreate)(&handles[0], granule + 1, &properties, 0));
  Pointer start;
  DONE(DRIVER(MemAddressReserve)(&start, 3 * granule, 0, {}, 0));
  const auto at = [&](int index) { return (Pointer)((char*)start + index * granule); };
  for (int index = 0; index < 2; ++index) {
    DONE(DRIVER(MemCreate)(&handles[index], granule, &properties, 0));
    DONE(DRIVER(MemMap)(at(index), granule, 0, handles[index], 0));
  }
  GIVES(1, DRIVER(MemMap)(at(3), granule, 0, handles[0], 0));
  DONE(DRIVER(MemRelease)(handles[0]));
  GIVES(1, DRIVER(MemsetD8)(start, 0, 16));
  const EITHER(CUmemAccessDesc, hipMemAccessDesc)
      access = {properties.location,
                EITHER(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, hipMemAccessFlagsProtReadWrite)};
  GIVES(1, DRIVER(MemSetAccess)(start, 3 * granule, &access, 1));
  DONE(DRIVER(MemSetAccess)(start, 2 * granule, &access, 1));
  int* border = (int*)at(1);
  number<<<2, 32>>>(border - 32);
  const std::vector<int> values = fetch<int>(border - 32, 64);
  CHECK(values[31] == 31 && values[32] == 32);

  // The contents belong to the handle, and not to the address.
  DONE(DRIVER(MemUnmap)(at(1), granule));
  DONE(DRIVER(MemMap)(at(2), granule, 0, handles[1], 0));
  DONE(DRIVER(MemSetAccess)(at(2), granule, &access, 1));
  CHECK(fetch<int>((void*)at(2), 8)[5] == 37);
  GIVES(1, DRIVER(MemsetD8)(at(1), 0, 16));
  DONE(DRIVER(MemUnmap)(at(0), granule));
  DONE(DRIVER(MemUnmap)(at(2), granule));
  DONE(DRIVER(MemRelease)(handles[1]));
  DONE(DRIVER(MemAddressFree)(start, 3 * granule));
}

/// One value to a line.
void describe() {
  Properties has;
  GPU(FuncAttributes) kernel;
  int version = 0, shared = 0;
  OK(GPU(GetDeviceProperties)(&has, 0));
  OK(GPU(FuncGetAttributes)(&kernel, (const void*)number));
  OK(GPU(RuntimeGetVersion)(&version));
  OK(GPU(DeviceGetAttribute)(
      &shared,
      EITHER(cudaDevAttrMaxSharedMemoryPerBlock, hipDeviceAttributeMaxSharedMemoryPerBlock), 0));
#define SHOW(value) printf("%s: %lld\n", #value, static_cast<long long>(value))
  SHOW(version / 1000);
  SHOW(shared);
  SHOW(kernel.maxDynamicSharedSizeBytes);
  SHOW(has.sharedMemPerBlock / 1024);
  SHOW(has.sharedMemPerBlockOptin / 1024);
  SHOW(has.reservedSharedMemPerBlock);
  SHOW(has.multiProcessorCount);
  SHOW(has.totalGlobalMem);
  SHOW(has.pciBusID);
  SHOW(has.maxTextureCubemap);
  SHOW(has.persistingL2CacheMaxSize >> 20);
  for (int axis = 0; axis < 3; ++axis) {
    SHOW(has.maxThreadsDim[axis]);
    SHOW(has.maxGridSize[axis]);
    SHOW(has.maxTexture3D[axis]);
  }
  // The limit that is enforced stays.
  number<<<1, dim3(1, 1, 64), 48 << 10>>>(managed<int>(1));
  SHOW(GPU(GetLastError)());
  puts(has.name);
}

int main(int, char** argv) {
  if (argv[1] == std::string("describe"))
    return describe(), 0;
  if (Module module; argv[1] == std::string("real"))
    return DRIVER(ModuleLoad)(&module, argv[0]);
  checkContexts();
  checkDevices();
  checkModules(argv[1]);
  int* values = nullptr;
  OK(GPU(Malloc)(&values, 64));
  checkCompilation(values);
  checkFailedCompilation();
  checkLinking(values);
  checkVirtualMemory();
  return finishChecks();
}
