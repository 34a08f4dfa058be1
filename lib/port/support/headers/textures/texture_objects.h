// Texture and surface objects. Where the GPU's texture units would not do as CUDA's, or there are
// none, an object is a description in device memory, from which kernels sample in software. For C
// and C++ alike. Written by hipwright (MIT licence).
//
// Supplies: cudaCreateTextureObject cudaCreateTextureObject_v2=cudaCreateTextureObject
//   cudaDestroyTextureObject cudaGetTextureObjectResourceDesc cudaGetTextureObjectTextureDesc
//   cudaGetTextureObjectTextureDesc_v2=cudaGetTextureObjectTextureDesc
//   cudaGetTextureObjectResourceViewDesc cudaDestroySurfaceObject
// Adapts: cudaCreateSurfaceObject
#ifndef HIPWRIGHT_SUPPORT_TEXTURE_OBJECTS_H
#define HIPWRIGHT_SUPPORT_TEXTURE_OBJECTS_H

#include "soft_arrays.h"

#ifdef __HIP_PLATFORM_AMD__

typedef struct {
  // Set if the texels are in an array of the runtime's. It fetches them one at a time.
  hipTextureObject_t unit;
  int axes, isLayered;
  int sampledAxes;
  int channels, channelBytes;
  hipChannelFormatKind kind;
  int levelCount;
  hipwrightTexels levels[HIPWRIGHT_MOST_LEVELS];
  enum hipTextureAddressMode modes[3]; // As they act.
  hipTextureDesc sampling;
  hipResourceDesc resource;
  struct hipResourceViewDesc view;
} hipwrightTexture;

static inline hipError_t hipwrightLocateTexels(hipwrightTexture* texture) {
  const hipResourceDesc* resource = &texture->resource;
  hipChannelFormatDesc format;
  hipExtent extent = {0, 0, 0};
  unsigned flags = 0;
  texture->levelCount = 1;
  if (resource->resType == hipResourceTypeLinear) {
    format = resource->res.linear.desc;
    extent.width =
        format.x < 8 ? 0 : resource->res.linear.sizeInBytes / hipwrightTexelBytes(format);
    texture->levels[0] = hipwrightTexelsOf(resource->res.linear.devPtr, 0, extent);
  } else if (resource->resType == hipResourceTypePitch2D) {
    format = resource->res.pitch2D.desc;
    extent.width = resource->res.pitch2D.width;
    extent.height = resource->res.pitch2D.height;
    texture->levels[0] =
        hipwrightTexelsOf(resource->res.pitch2D.devPtr, resource->res.pitch2D.pitchInBytes, extent);
  } else {
    const hipArray_t* arrays = &resource->res.array.array;
    hipError_t status;
    if (resource->resType == hipResourceTypeMipmappedArray) {
      const hipwrightMipmap* mipmap = HIPWRIGHT_SOFT(hipwrightMipmap, resource->res.mipmap.mipmap);
      arrays = mipmap->levels;
      texture->levelCount = (int)mipmap->count;
    }
    status = cudaArrayGetInfo(&format, &extent, &flags, arrays[0]);
    if (status != hipSuccess)
      return status;
    for (int level = 0; level < texture->levelCount; ++level)
      texture->levels[level] = HIPWRIGHT_IS_SOFT(arrays[level])
                                   ? HIPWRIGHT_SOFT(hipwrightArray, arrays[level])->texels
                                   : hipwrightTexelsOf(NULL, 0, extent);
  }
  texture->isLayered = (flags & (hipArrayLayered | hipArrayCubemap)) != 0;
  texture->axes = extent.height == 0 ? 1 : extent.depth == 0 || texture->isLayered ? 2 : 3;
  texture->channels = format.w ? 4 : format.y ? 2 : 1;
  texture->channelBytes = format.x / 8;
  texture->kind = format.f;
  return texture->channelBytes > 0 &&
                 (resource->resType <= hipResourceTypeMipmappedArray || texture->levels[0].data)
             ? hipSuccess
             : hipErrorInvalidValue;
}

static inline hipError_t hipwrightApplyView(hipwrightTexture* texture) {
  const struct hipResourceViewDesc* view = &texture->view;
  // The formats come in threes, of 1, 2 and 4 channels: six kinds of integer, halves and floats.
  const int format = (int)view->format - 1, type = format / 3,
            texelBytes = texture->channels * texture->channelBytes;
  if (view->format > hipResViewFormatFloat4)
    return hipErrorNotSupported;
  if (format >= 0) {
    texture->channels = 1 << format % 3;
    texture->channelBytes = type < 6 ? 1 << type / 2 : type == 6 ? 2 : 4;
    texture->kind = type >= 6  ? hipChannelFormatKindFloat
                    : type % 2 ? hipChannelFormatKindSigned
                               : hipChannelFormatKindUnsigned;
  }
  if (texture->channels * texture->channelBytes != texelBytes ||
      view->firstMipmapLevel > view->lastMipmapLevel ||
      view->lastMipmapLevel >= (unsigned)texture->levelCount ||
      view->firstLayer > view->lastLayer || view->lastLayer >= (unsigned)texture->levels[0].size[2])
    return hipErrorInvalidValue;
  texture->levelCount = (int)(view->lastMipmapLevel - view->firstMipmapLevel + 1);
  for (int level = 0; level < texture->levelCount; ++level) {
    hipwrightTexels* texels = texture->levels + level;
    *texels = texels[view->firstMipmapLevel];
    if (texture->isLayered && view->lastLayer > 0) {
      texels->data += texels->data ? view->firstLayer * texels->rowBytes * texels->size[1] : 0;
      texels->size[2] = (int)(view->lastLayer - view->firstLayer + 1);
    }
  }
  return hipSuccess;
}

static inline int hipwrightUnitsServe(const hipwrightTexture* texture) {
  const hipResourceDesc* resource = &texture->resource;
  const float* colour = texture->sampling.borderColor;
  const float black[4] = {0, 0, 0, 0};
  hipDeviceProp_t properties;
  int device = 0;
  if (resource->resType <= hipResourceTypeMipmappedArray ? texture->levels[0].data != NULL
                                                         : !hipwrightHasTextureUnits())
    return 0;
  if (resource->resType == hipResourceTypeLinear)
    return 1;
  // AMD's border is black, and before ROCm 7 the first address mode serves every axis.
  for (int axis = 0; axis < texture->axes; ++axis)
    if ((HIP_VERSION_MAJOR < 7 && texture->modes[axis] != texture->modes[0]) ||
        (texture->modes[axis] == hipAddressModeBorder && memcmp(colour, black, sizeof black) != 0))
      return 0;
  if (resource->resType == hipResourceTypePitch2D && texture->levels[0].rowBytes % 256 != 0)
    return 0;
  return texture->sampling.filterMode == hipFilterModePoint ||
         hipGetDevice(&device) != hipSuccess ||
         hipGetDeviceProperties(&properties, device) != hipSuccess ||
         strncmp(properties.gcnArchName, "gfx90a", 6) != 0;
}

static inline hipError_t hipwrightUpload(const hipwrightTexture* texture, char** handle) {
  hipError_t status = hipMalloc((void**)handle, sizeof *texture);
  if (status == hipSuccess)
    status = hipMemcpy((*handle)++, texture, sizeof *texture, hipMemcpyHostToDevice);
  return status;
}

static inline hipError_t hipwrightDownload(void* part, size_t offset, size_t bytes,
                                           const void* handle) {
  return hipMemcpy(part, (const char*)handle - 1 + offset, bytes, hipMemcpyDeviceToHost);
}

static inline hipError_t cudaCreateTextureObject(hipTextureObject_t* made,
                                                 const hipResourceDesc* resource,
                                                 const hipTextureDesc* sampling,
                                                 const struct hipResourceViewDesc* view) {
  hipwrightTexture texture;
  hipTextureDesc forUnits;
  hipError_t status;
  char* handle = NULL;
  int isHalfBorder;
  if (!made || !resource || !sampling ||
      (resource->resType == hipResourceTypeMipmappedArray &&
       !HIPWRIGHT_IS_SOFT(resource->res.mipmap.mipmap)))
    return hipCreateTextureObject(made, resource, sampling, view);
  memset(&texture, 0, sizeof texture);
  texture.resource = *resource;
  texture.sampling = forUnits = *sampling;
  for (int axis = 0; axis < 3; ++axis)
    texture.modes[axis] =
        sampling->normalizedCoords || sampling->addressMode[axis] == hipAddressModeBorder
            ? sampling->addressMode[axis]
            : hipAddressModeClamp;
  status = hipwrightLocateTexels(&texture);
  if (status != hipSuccess)
    return status;
  // The runtime refuses these, which mean nothing without mipmaps.
  forUnits.maxAnisotropy = 0;
  forUnits.mipmapLevelBias = 0;
  // Without layers, NVIDIA's line is a plane of one row, read at its edge, so a border gets half
  // the weight.
  isHalfBorder =
      texture.axes == 1 && !texture.isLayered && texture.modes[1] == hipAddressModeBorder &&
      sampling->filterMode == hipFilterModeLinear && resource->resType != hipResourceTypeLinear;
  texture.sampledAxes = texture.axes + isHalfBorder;
  if (!isHalfBorder && hipwrightUnitsServe(&texture))
    return hipCreateTextureObject(made, resource, &forUnits, view);

  if (resource->resType == hipResourceTypeMipmappedArray
          ? !sampling->normalizedCoords
          : (uintptr_t)texture.levels[0].data % 256 != 0)
    return hipErrorInvalidValue;
  if (view) {
    texture.view = *view;
    status = hipwrightApplyView(&texture);
  }
  if (status == hipSuccess && sampling->filterMode == hipFilterModeLinear &&
      resource->resType != hipResourceTypeLinear && texture.kind != hipChannelFormatKindFloat &&
      sampling->readMode == hipReadModeElementType)
    status = hipErrorInvalidValue;
  if (status == hipSuccess && !texture.levels[0].data) {
    forUnits.filterMode = hipFilterModePoint;
    forUnits.normalizedCoords = 0;
    status = hipCreateTextureObject(&texture.unit, resource, &forUnits, view);
  }
  if (status == hipSuccess)
    status = hipwrightUpload(&texture, &handle);
  *made = (hipTextureObject_t)handle;
  return status;
}

static inline hipError_t cudaDestroyTextureObject(hipTextureObject_t texture) {
  hipTextureObject_t unit = texture;
  if (HIPWRIGHT_IS_SOFT(texture)) {
    hipError_t status = hipwrightDownload(&unit, 0, sizeof(void*), texture);
    if (status == hipSuccess)
      status = hipFree(HIPWRIGHT_SOFT(char, texture));
    if (status != hipSuccess)
      return status;
  }
  return unit ? hipDestroyTextureObject(unit) : hipSuccess;
}

#define HIPWRIGHT_GETTER(Part, member)                                                             \
  static inline hipError_t cudaGetTextureObject##Part(struct hip##Part* part,                      \
                                                      hipTextureObject_t texture) {                \
    return HIPWRIGHT_IS_SOFT(texture)                                                              \
               ? hipwrightDownload(part, offsetof(hipwrightTexture, member), sizeof *part,         \
                                   texture)                                                        \
               : hipGetTextureObject##Part(part, texture);                                         \
  }
HIPWRIGHT_GETTER(ResourceDesc, resource)
HIPWRIGHT_GETTER(TextureDesc, sampling)
HIPWRIGHT_GETTER(ResourceViewDesc, view)
#undef HIPWRIGHT_GETTER

static inline hipError_t cudaCreateSurfaceObject(hipSurfaceObject_t* made,
                                                 const hipResourceDesc* resource) {
  hipwrightTexture surface;
  hipError_t status;
  char* handle = NULL;
  if (!made || !resource || resource->resType != hipResourceTypeArray ||
      !HIPWRIGHT_IS_SOFT(resource->res.array.array))
    return hipCreateSurfaceObject(made, resource);
  memset(&surface, 0, sizeof surface);
  surface.resource = *resource;
  status = hipwrightLocateTexels(&surface);
  if (status == hipSuccess)
    status = hipwrightUpload(&surface, &handle);
  *made = (hipSurfaceObject_t)handle;
  return status;
}

static inline hipError_t cudaDestroySurfaceObject(hipSurfaceObject_t surface) {
  return HIPWRIGHT_IS_SOFT(surface) ? hipFree(HIPWRIGHT_SOFT(char, surface))
         : surface                  ? hipDestroySurfaceObject(surface)
                                    : hipSuccess;
}

#endif
#endif
