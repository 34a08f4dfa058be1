// Properties and attributes come from one table, which holds each vendor's value. Where a real GPU
// of either vendor could give the same value, both sides give it.
//
// With settings().otherDevice, each value on which the sides differ is claimed a little lower, so
// that verify can find where a program prints it. A program that keeps to a lower limit still runs.
// Programs choose their code by the warp size, which stays, and by the compute capability, which
// has a setting of its own.
#include "executor/runtime/api/driver/properties.h"

#include "executor/runtime/settings.h"
#include "executor/runtime/text.h"

#include <algorithm>
#include <array>
#include <cstring>

#ifdef __HIP_PLATFORM_AMD__
#define ATTRIBUTES(cuda, hip) hipDeviceAttribute##hip
#define CUDA_ATTRIBUTE(name) noAttribute
#else
#define ATTRIBUTES(cuda, hip) cudaDevAttr##cuda
#define CUDA_ATTRIBUTE(name) cudaDevAttr##name
#endif
#define ATTRIBUTE(name) ATTRIBUTES(name, name)

namespace hipwright::runtime {
namespace {

constexpr int noAttribute = -1;

/// A size changes by enough to show in kilobytes.
uint64_t claimed(uint64_t value, uint64_t counterpart) {
  if (!settings().otherDevice || value == counterpart)
    return value;
  if (value == 0)
    return 1;
  return value - (value > 1024 && value % 1024 == 0 ? 1024 : 1);
}

int claimedMinor() {
  return deviceModel().minor + (settings().otherCapability ? 1 : 0);
}

struct Description {
  explicit Description(int device) {
    identify(device);
    describeThreads();
    describeMemory();
    describeFeatures();
    describeTextures();
    describeSurfaces();
    describeVendorsOwn();
  }

  ApiProperties has{};
  std::map<int, uint64_t> attributes;

private:
  template <typename Field>
  void same(Field& field, int attribute, uint64_t value) {
    field = static_cast<Field>(attributes[attribute] = value);
  }

  template <typename Field>
  void each(Field& field, int attribute, uint64_t nvidia, uint64_t amd) {
    same(field, attribute, isAmd() ? claimed(amd, nvidia) : claimed(nvidia, amd));
  }

  template <size_t size>
  void each(int (&fields)[size], std::array<int, size> attribute, std::array<uint64_t, size> nvidia,
            std::array<uint64_t, size> amd) {
    for (size_t axis = 0; axis < size; ++axis)
      each(fields[axis], attribute[axis], nvidia[axis], amd[axis]);
  }

  void identify(int device) {
    std::snprintf(has.name, sizeof has.name, "%s",
                  settings().otherDevice ? "Another imaginary GPU" : "hipwright CPU executor");
    std::memcpy(has.uuid.bytes, formatted("hipwright-%06d", device).data(), sizeof has.uuid.bytes);
    same(has.pciBusID, ATTRIBUTE(PciBusId), device + 1);
    same(has.major, ATTRIBUTE(ComputeCapabilityMajor), deviceModel().major);
    same(has.minor, ATTRIBUTE(ComputeCapabilityMinor), claimedMinor());
  }

  void describeThreads() {
    same(has.warpSize, ATTRIBUTE(WarpSize), hipwright_target.warpSize);
    same(has.multiProcessorCount, ATTRIBUTES(MultiProcessorCount, MultiprocessorCount),
         multiprocessorCount);
    same(has.maxThreadsPerBlock, ATTRIBUTE(MaxThreadsPerBlock), maxBlockThreads);
    same(has.maxThreadsPerMultiProcessor, ATTRIBUTE(MaxThreadsPerMultiProcessor),
         threadsPerMultiprocessor);
    same(has.maxBlocksPerMultiProcessor,
         ATTRIBUTES(MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor),
         blocksPerMultiprocessor);
    same(has.regsPerBlock, ATTRIBUTE(MaxRegistersPerBlock), 65536);
    same(has.regsPerMultiprocessor, ATTRIBUTE(MaxRegistersPerMultiprocessor), 65536);
    const int block[] = {ATTRIBUTE(MaxBlockDimX), ATTRIBUTE(MaxBlockDimY), ATTRIBUTE(MaxBlockDimZ)};
    const int grid[] = {ATTRIBUTE(MaxGridDimX), ATTRIBUTE(MaxGridDimY), ATTRIBUTE(MaxGridDimZ)};
    for (int axis = 0; axis < 3; ++axis) {
      each(has.maxThreadsDim[axis], block[axis], nvidia_.maxBlock[axis], amd_.maxBlock[axis]);
      each(has.maxGridSize[axis], grid[axis], nvidia_.maxGrid[axis], amd_.maxGrid[axis]);
    }
  }

  void describeMemory() {
    has.totalGlobalMem = deviceMemoryBytes;
    same(has.totalConstMem, ATTRIBUTE(TotalConstantMemory), 64 << 10);
    each(has.sharedMemPerBlock, ATTRIBUTE(MaxSharedMemoryPerBlock), nvidia_.sharedBytesPerBlock,
         amd_.sharedBytesPerBlock);
    each(has.sharedMemPerBlockOptin,
         ATTRIBUTES(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin), nvidia_.sharedBytesOptIn,
         amd_.sharedBytesOptIn);
    each(has.sharedMemPerMultiprocessor,
         ATTRIBUTES(MaxSharedMemoryPerMultiprocessor, SharedMemPerMultiprocessor),
         nvidia_.sharedBytesPerMultiprocessor, amd_.sharedBytesPerMultiprocessor);
    each(has.reservedSharedMemPerBlock,
         ATTRIBUTES(ReservedSharedMemoryPerBlock, ReservedSharedMemPerBlock),
         nvidia_.sharedBytesPerMultiprocessor - nvidia_.sharedBytesOptIn, 0);
    same(has.l2CacheSize, ATTRIBUTE(L2CacheSize), 4 << 20);
    each(has.persistingL2CacheMaxSize,
         ATTRIBUTES(MaxPersistingL2CacheSize, PersistingL2CacheMaxSize), 3 << 20, 4 << 20);
    each(has.accessPolicyMaxWindowSize,
         ATTRIBUTES(MaxAccessPolicyWindowSize, AccessPolicyMaxWindowSize), 128 << 20, 0);
    same(has.memoryBusWidth, ATTRIBUTES(GlobalMemoryBusWidth, MemoryBusWidth), 256);
    same(has.memPitch, ATTRIBUTE(MaxPitch), INT32_MAX);
    attributes[ATTRIBUTE(ClockRate)] = attributes[ATTRIBUTE(MemoryClockRate)] = clockKilohertz;
  }

  void describeFeatures() {
    same(has.asyncEngineCount, ATTRIBUTE(AsyncEngineCount), 2);
    same(has.concurrentKernels, ATTRIBUTE(ConcurrentKernels), 1);
    same(has.cooperativeLaunch, ATTRIBUTE(CooperativeLaunch), 1);
    same(has.unifiedAddressing, ATTRIBUTE(UnifiedAddressing), 1);
    same(has.canMapHostMemory, ATTRIBUTE(CanMapHostMemory), 1);
    same(has.managedMemory, ATTRIBUTE(ManagedMemory), 1);
    same(has.concurrentManagedAccess, ATTRIBUTE(ConcurrentManagedAccess), 1);
    same(has.hostRegisterSupported, ATTRIBUTE(HostRegisterSupported), 1);
    same(has.canUseHostPointerForRegisteredMem, ATTRIBUTE(CanUseHostPointerForRegisteredMem), 1);
    same(has.memoryPoolsSupported, ATTRIBUTE(MemoryPoolsSupported), 1);
    same(has.streamPrioritiesSupported, ATTRIBUTE(StreamPrioritiesSupported), 1);
    same(has.globalL1CacheSupported, ATTRIBUTE(GlobalL1CacheSupported), 1);
    same(has.localL1CacheSupported, ATTRIBUTE(LocalL1CacheSupported), 1);
    each(has.computePreemptionSupported, ATTRIBUTE(ComputePreemptionSupported), 1, 0);
    attributes[ATTRIBUTES(GpuOverlap, DeviceOverlap)] = 1;
    attributes[PER_VENDOR(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                          hipDeviceAttributeVirtualMemoryManagementSupported)] = 1;
  }

  void describeTextures() {
    // The stricter vendor's alignments suit both.
    each(has.textureAlignment, ATTRIBUTE(TextureAlignment), 512, 256);
    same(has.texturePitchAlignment, ATTRIBUTE(TexturePitchAlignment), 256);
    each(has.maxTexture1D, ATTRIBUTE(MaxTexture1DWidth), 131072, 16384);
    each(has.maxTexture1DMipmap, ATTRIBUTES(MaxTexture1DMipmappedWidth, MaxTexture1DMipmap), 32768,
         INT32_MAX);
    each(linearTextureWidth_, ATTRIBUTES(MaxTexture1DLinearWidth, MaxTexture1DLinear), 1 << 28,
         INT32_MAX);
    each(has.maxTexture2D, {ATTRIBUTE(MaxTexture2DWidth), ATTRIBUTE(MaxTexture2DHeight)},
         {131072, 65536}, {16384, 16384});
    each(has.maxTexture2DMipmap,
         {CUDA_ATTRIBUTE(MaxTexture2DMipmappedWidth), CUDA_ATTRIBUTE(MaxTexture2DMipmappedHeight)},
         {32768, 32768}, {});
    each(has.maxTexture2DLinear,
         {CUDA_ATTRIBUTE(MaxTexture2DLinearWidth), CUDA_ATTRIBUTE(MaxTexture2DLinearHeight),
          CUDA_ATTRIBUTE(MaxTexture2DLinearPitch)},
         {131072, 65000, 2097120}, {});
    each(has.maxTexture2DGather,
         {CUDA_ATTRIBUTE(MaxTexture2DGatherWidth), CUDA_ATTRIBUTE(MaxTexture2DGatherHeight)},
         {32768, 32768}, {});
    each(
        has.maxTexture3D,
        {ATTRIBUTE(MaxTexture3DWidth), ATTRIBUTE(MaxTexture3DHeight), ATTRIBUTE(MaxTexture3DDepth)},
        {16384, 16384, 16384}, {16384, 16384, 8192});
    each(has.maxTexture3DAlt,
         {CUDA_ATTRIBUTE(MaxTexture3DWidthAlt), CUDA_ATTRIBUTE(MaxTexture3DHeightAlt),
          CUDA_ATTRIBUTE(MaxTexture3DDepthAlt)},
         {8192, 8192, 32768}, {});
    each(has.maxTexture1DLayered,
         {CUDA_ATTRIBUTE(MaxTexture1DLayeredWidth), CUDA_ATTRIBUTE(MaxTexture1DLayeredLayers)},
         {32768, 2048}, {16384, 8192});
    each(has.maxTexture2DLayered,
         {CUDA_ATTRIBUTE(MaxTexture2DLayeredWidth), CUDA_ATTRIBUTE(MaxTexture2DLayeredHeight),
          CUDA_ATTRIBUTE(MaxTexture2DLayeredLayers)},
         {32768, 32768, 2048}, {16384, 16384, 8192});
    each(has.maxTextureCubemap, CUDA_ATTRIBUTE(MaxTextureCubemapWidth), 32768, 0);
    each(has.maxTextureCubemapLayered,
         {CUDA_ATTRIBUTE(MaxTextureCubemapLayeredWidth),
          CUDA_ATTRIBUTE(MaxTextureCubemapLayeredLayers)},
         {32768, 2046}, {});
  }

  void describeSurfaces() {
    same(has.surfaceAlignment, ATTRIBUTE(SurfaceAlignment), 512);
    each(has.maxSurface1D, ATTRIBUTES(MaxSurface1DWidth, MaxSurface1D), 32768, 16384);
    each(has.maxSurface2D, {CUDA_ATTRIBUTE(MaxSurface2DWidth), CUDA_ATTRIBUTE(MaxSurface2DHeight)},
         {131072, 65536}, {16384, 16384});
    each(has.maxSurface3D,
         {CUDA_ATTRIBUTE(MaxSurface3DWidth), CUDA_ATTRIBUTE(MaxSurface3DHeight),
          CUDA_ATTRIBUTE(MaxSurface3DDepth)},
         {16384, 16384, 16384}, {16384, 16384, 8192});
    each(has.maxSurface1DLayered,
         {CUDA_ATTRIBUTE(MaxSurface1DLayeredWidth), CUDA_ATTRIBUTE(MaxSurface1DLayeredLayers)},
         {32768, 2048}, {16384, 8192});
    each(has.maxSurface2DLayered,
         {CUDA_ATTRIBUTE(MaxSurface2DLayeredWidth), CUDA_ATTRIBUTE(MaxSurface2DLayeredHeight),
          CUDA_ATTRIBUTE(MaxSurface2DLayeredLayers)},
         {32768, 32768, 2048}, {16384, 16384, 8192});
    each(has.maxSurfaceCubemap, CUDA_ATTRIBUTE(MaxSurfaceCubemapWidth), 32768, 0);
    each(has.maxSurfaceCubemapLayered,
         {CUDA_ATTRIBUTE(MaxSurfaceCubemapLayeredWidth),
          CUDA_ATTRIBUTE(MaxSurfaceCubemapLayeredLayers)},
         {32768, 2046}, {});
  }

  void describeVendorsOwn() {
#if defined(__HIP_PLATFORM_AMD__) || CUDART_VERSION < 13000
    has.clockRate = has.memoryClockRate = clockKilohertz;
    has.deviceOverlap = 1;
    has.maxTexture1DLinear = linearTextureWidth_;
#endif
#ifdef __HIP_PLATFORM_AMD__
    const std::string_view architecture = hipwright_target.architecture;
    architecture.copy(has.gcnArchName, sizeof has.gcnArchName - 1);
    same(has.maxSharedMemoryPerMultiProcessor, hipDeviceAttributeMaxSharedMemoryPerMultiprocessor,
         has.sharedMemPerMultiprocessor);
    same(has.clockInstructionRate, hipDeviceAttributeClockInstructionRate, clockKilohertz);
    attributes[hipDeviceAttributeWallClockRate] = clockKilohertz;
    attributes[hipDeviceAttributePhysicalMultiProcessorCount] = multiprocessorCount;
    attributes[hipDeviceAttributeImageSupport] =
        !architecture.starts_with("gfx94") && !architecture.starts_with("gfx95");
    hipDeviceArch_t& can = has.arch;
    can.hasGlobalInt32Atomics = can.hasGlobalInt64Atomics = can.hasGlobalFloatAtomicExch = 1;
    can.hasSharedInt32Atomics = can.hasSharedInt64Atomics = can.hasSharedFloatAtomicExch = 1;
    can.hasFloatAtomicAdd = can.hasDoubles = can.has3dGrid = can.hasThreadFenceSystem = 1;
    can.hasWarpVote = can.hasWarpBallot = can.hasWarpShuffle = 1;
#endif
  }

  const DeviceModel& nvidia_ = isAmd() ? counterpartModel() : deviceModel();
  const DeviceModel& amd_ = isAmd() ? deviceModel() : counterpartModel();
  int linearTextureWidth_ = 0; ///< CUDA 13 has no property for it.
};

const Description& descriptionOf(int device) {
  const auto lock = lockRuntime();
  return immortal<std::map<int, Description>>().try_emplace(device, device).first->second;
}

bool isRefused(int attribute) {
#ifdef __HIP_PLATFORM_AMD__
  // AMD's runtime has no answer for these; mappings/clr lists them.
  static constexpr int refused[] = {hipDeviceAttributeMaxSurface1DLayered,
                                    hipDeviceAttributeMaxSurface2D,
                                    hipDeviceAttributeMaxSurface2DLayered,
                                    hipDeviceAttributeMaxSurface3D,
                                    hipDeviceAttributeMaxSurfaceCubemap,
                                    hipDeviceAttributeMaxSurfaceCubemapLayered,
                                    hipDeviceAttributeMaxTexture1DLayered,
                                    hipDeviceAttributeMaxTexture2DGather,
                                    hipDeviceAttributeMaxTexture2DLayered,
                                    hipDeviceAttributeMaxTexture2DLinear,
                                    hipDeviceAttributeMaxTexture2DMipmap,
                                    hipDeviceAttributeMaxTexture3DAlt,
                                    hipDeviceAttributeMaxTextureCubemapLayered,
                                    hipDeviceAttributeSingleToDoublePrecisionPerfRatio,
                                    hipDeviceAttributeTccDriver};
  if (std::ranges::count(refused, attribute) != 0)
    return true;
#else
  if (attribute >= cudaDevAttrMax)
    return true;
#endif
  return attribute < 0;
}

/// One that the table leaves out is a feature that the device lacks.
Status giveAttribute(int* value, int attribute, int device) {
  if (checkDevice(device) != Status::success)
    return Status::invalidDevice;
  if (isRefused(attribute))
    return Status::invalidValue;
  const auto& attributes = descriptionOf(device).attributes;
  const auto found = attributes.find(attribute);
  return give(value, found == attributes.end() ? 0 : found->second);
}

/// The other device is one major and one minor release ahead.
int claimedVersion() {
  return PER_VENDOR(CUDART_VERSION, HIP_VERSION) +
         (settings().otherDevice ? PER_VENDOR(1010, 10'100'000) : 0);
}

std::string busIdOf(int device) {
  return formatted("0000:%02x:00.0", descriptionOf(device).has.pciBusID);
}

Status giveText(char* to, int size, const std::string& text) {
  if (!to || size <= 0)
    return Status::invalidValue;
  std::snprintf(to, size, "%s", text.c_str());
  return Status::success;
}

} // namespace

ApiProperties deviceProperties(int device) {
  return descriptionOf(device).has;
}

GPU(FuncAttributes) attributesOf(const Kernel& kernel) {
  GPU(FuncAttributes) known{};
  known.maxThreadsPerBlock = static_cast<int>(kernel.maxThreads);
  known.sharedSizeBytes = staticSharedBytes(kernel);
  uint64_t dynamicBytes = dynamicSharedLimit(kernel);
  // A limit that the program set reads back as it was set.
  if (dynamicBytes != 0 &&
      dynamicBytes + known.sharedSizeBytes == deviceModel().sharedBytesPerBlock)
    dynamicBytes = claimed(dynamicBytes, counterpartModel().sharedBytesPerBlock);
  known.maxDynamicSharedSizeBytes = static_cast<int>(dynamicBytes);
  known.numRegs = 32;
  known.ptxVersion = known.binaryVersion = deviceModel().major * 10 + deviceModel().minor;
  return known;
}

Status suggestBlockSize(int* blocks, int* threads, const Kernel& kernel, int threadLimit,
                        const std::function<size_t(int)>& sharedBytesFor) {
  if (!blocks || !threads)
    return Status::invalidValue;
  const auto most = static_cast<int>(kernel.maxThreads);
  *blocks = *threads = 0;
  for (int size = threadLimit > 0 ? std::min(threadLimit, most) : most; size > 0;
       size = (size - 1) / 64 * 64) {
    const auto resident =
        static_cast<int>(residentBlocks(kernel, size, sharedBytesFor(size)) * multiprocessorCount);
    if (resident * size > *blocks * *threads) {
      *blocks = resident;
      *threads = size;
    }
  }
  return Status::success;
}

} // namespace hipwright::runtime

using namespace hipwright::runtime;

extern "C" {

ApiError GPU(GetDeviceProperties)(ApiProperties* properties, int device) {
  return answer(checkDevice(device) == Status::success ? give(properties, deviceProperties(device))
                                                       : Status::invalidDevice);
}

ApiError GPU(DeviceGetAttribute)(int* value,
                                 PER_VENDOR(cudaDeviceAttr, hipDeviceAttribute_t) attribute,
                                 int device) {
  return answer(giveAttribute(value, attribute, device));
}

ApiError GPU(DriverGetVersion)(int* version) {
  return answer(give(version, claimedVersion()));
}

ApiError GPU(RuntimeGetVersion)(int* version) {
  return answer(give(version, claimedVersion()));
}

ApiError GPU(DeviceGetPCIBusId)(char* id, int size, int device) {
  return answer(checkDevice(device) == Status::success ? giveText(id, size, busIdOf(device))
                                                       : Status::invalidDevice);
}

ApiError GPU(DeviceGetByPCIBusId)(int* device, const char* id) {
  for (int candidate = 0; id && candidate < deviceCount(); ++candidate)
    if (strcasecmp(id, busIdOf(candidate).c_str()) == 0)
      return answer(give(device, candidate));
  return answer(id && !isAmd() ? Status::invalidDevice : Status::invalidValue);
}

DriverError DRIVER(DeviceGetName)(char* name, int size, int device) {
  return driveOn(device, [&] { return giveText(name, size, descriptionOf(device).has.name); });
}

DriverError DRIVER(DeviceGetUuid)(PER_VENDOR(CUuuid, hipUUID) * uuid, int device) {
  return driveOn(device, [&] { return give(uuid, descriptionOf(device).has.uuid); });
}

DriverError DRIVER(DeviceTotalMem)(size_t* bytes, int device) {
  return driveOn(device, [&] { return give(bytes, deviceMemoryBytes); });
}

DriverError DRIVER(DeviceComputeCapability)(int* major, int* minor, int device) {
  return driveOn(device, [&] {
    return give(major, deviceModel().major) == Status::success ? give(minor, claimedMinor())
                                                               : Status::invalidValue;
  });
}

#ifndef __HIP_PLATFORM_AMD__
/// The driver numbers them as the runtime does.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return drive([&] { return giveAttribute(value, attribute, device); });
}
#endif
}
