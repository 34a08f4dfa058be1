// Texture fetches in software, by the formulas in CUDA's programming guide, and rounded as an H100
// rounds: each texel's weight has 8 bits.
// Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_SOFT_SAMPLING_H
#define HIPWRIGHT_SUPPORT_SOFT_SAMPLING_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_AMD__

#include "texture_objects.h"

// Returns what the texture units give, if the GPU has any and the handle is theirs.
#ifdef __HIP_NO_IMAGE_SUPPORT
#define HIPWRIGHT_BY_UNITS(isTheirs, ...)
#else
#define HIPWRIGHT_BY_UNITS(isTheirs, ...)                                                          \
  if (isTheirs)                                                                                    \
  return __VA_ARGS__
#endif

namespace hipwright {
namespace detail {

// An integer channel's bits are those of its float.
typedef float Channels __attribute__((ext_vector_type(4)));

struct Place {
  float at[3];
  int slice;
};

__device__ inline const hipwrightTexture& softTexture(const void* handle) {
  return *HIPWRIGHT_SOFT(const hipwrightTexture, handle);
}

__device__ inline float channelAt(const hipwrightTexture& texture, const char* texel, int channel) {
  const int bytes = texture.channelBytes;
  texel += channel * bytes;
  if (bytes == 4)
    return *(const float*)texel;
  if (texture.kind == hipChannelFormatKindFloat)
    return (float)*(const _Float16*)texel;
  const bool isSigned = texture.kind == hipChannelFormatKindSigned;
  const int value = bytes == 1
                        ? (isSigned ? *(const signed char*)texel : *(const unsigned char*)texel)
                        : (isSigned ? *(const short*)texel : *(const unsigned short*)texel);
  if (texture.sampling.readMode == hipReadModeElementType)
    return __int_as_float(value);
  const float share = fmaxf((float)(value / (double)((1 << (8 * bytes - isSigned)) - 1)), -1.0f);
  if (!texture.sampling.sRGB || bytes != 1 || isSigned || channel == 3)
    return share;
  return share <= 0.04045f ? share / 12.92f : powf((share + 0.055f) / 1.055f, 2.4f);
}

__device__ inline Channels channelsAt(const hipwrightTexture& texture, const char* texel) {
  Channels channels = {};
  for (int channel = 0; channel < 4; ++channel)
    if (channel < texture.channels)
      channels[channel] = channelAt(texture, texel, channel);
  return channels;
}

#ifndef __HIP_NO_IMAGE_SUPPORT
__device__ inline Channels channelsFromUnit(const hipwrightTexture& texture, const int* index) {
  const float x = index[0] + 0.5f, y = index[1] + 0.5f;
  const float4 found = texture.axes == 3 ? ::tex3D<float4>(texture.unit, x, y, index[2] + 0.5f)
                       : !texture.isLayered
                           ? (texture.axes == 2 ? ::tex2D<float4>(texture.unit, x, y)
                                                : ::tex1D<float4>(texture.unit, x))
                       : texture.axes == 2 ? ::tex2DLayered<float4>(texture.unit, x, y, index[2])
                                           : ::tex1DLayered<float4>(texture.unit, x, index[2]);
  return Channels{found.x, found.y, found.z, texture.channels == 4 ? found.w : 0.0f};
}
#endif

/// Brings each index of an axis within the level by its address mode.
__device__ inline Channels texelAt(const hipwrightTexture& texture, const hipwrightTexels& level,
                                   const long long* wanted, int slice) {
  int index[3] = {0, 0, slice};
  for (int axis = 0; axis < texture.sampledAxes; ++axis) {
    const long long size = level.size[axis];
    const hipTextureAddressMode mode = texture.modes[axis];
    long long at = wanted[axis];
    if (at < 0 || at >= size) {
      const float* colour = texture.sampling.borderColor;
      if (mode == hipAddressModeBorder)
        return Channels{colour[0], colour[1], colour[2], colour[3]};
      const long long phase = (at % (2 * size) + 2 * size) % (2 * size);
      at = mode == hipAddressModeClamp  ? (at < 0 ? 0 : size - 1)
           : phase < size               ? phase
           : mode == hipAddressModeWrap ? phase - size
                                        : 2 * size - 1 - phase;
    }
    index[axis] = (int)at;
  }
  HIPWRIGHT_BY_UNITS(texture.unit, channelsFromUnit(texture, index));
  return channelsAt(texture, level.data +
                                 ((size_t)index[2] * level.size[1] + index[1]) * level.rowBytes +
                                 (size_t)index[0] * texture.channels * texture.channelBytes);
}

/// In 256ths of a texel. To blend, they count from the middle of the first, and are rounded.
__device__ inline long long fixedCoordinate(const hipwrightTexture& texture,
                                            const hipwrightTexels& level, const Place& place,
                                            int axis, bool blends) {
  const float texels =
      place.at[axis] * (texture.sampling.normalizedCoords ? (float)level.size[axis] : 1.0f);
  const double fixed = texels == texels ? (double)texels * 256 - (blends ? 127.5 : 0) : 0;
  return (long long)floor(fmin(fmax(fixed, -1e18), 1e18));
}

/// In 256ths. The slice's weight is split between the columns, and theirs between the rows.
__device__ inline int cornerWeight(const int* fractions, int corner) {
  const int slice = corner & 4 ? fractions[2] : 256 - fractions[2];
  const int right = (slice * fractions[0] + 128) >> 8;
  const int column = corner & 1 ? right : slice - right;
  const int lower = (column * fractions[1] + 127 + (corner & 1)) >> 8;
  return corner & 2 ? lower : column - lower;
}

__device__ inline Channels sampleLevel(const hipwrightTexture& texture, int number,
                                       const Place& place) {
  const hipwrightTexels& level = texture.levels[number];
  const bool blends = texture.sampling.filterMode == hipFilterModeLinear;
  long long first[3] = {};
  int fractions[3] = {};
  for (int axis = 0; axis < texture.sampledAxes; ++axis) {
    const long long fixed = fixedCoordinate(texture, level, place, axis, blends);
    first[axis] = fixed >> 8;
    if (texture.modes[axis] != hipAddressModeClamp ||
        (first[axis] >= 0 && first[axis] + 1 < level.size[axis]))
      fractions[axis] = fixed & 255;
  }
  if (!blends)
    return texelAt(texture, level, first, place.slice);
  typedef double Sums __attribute__((ext_vector_type(4)));
  const bool blendsTo16Bits =
      texture.kind == hipChannelFormatKindUnsigned && !texture.sampling.sRGB;
  Sums sums = -Sums{};
  for (int corner = 0; corner < 1 << texture.sampledAxes; ++corner) {
    const long long index[3] = {first[0] + (corner & 1), first[1] + (corner >> 1 & 1),
                                first[2] + (corner >> 2)};
    if (const int weight = cornerWeight(fractions, corner)) {
      const Sums texel = __builtin_convertvector(texelAt(texture, level, index, place.slice), Sums);
      sums +=
          (blendsTo16Bits ? __builtin_elementwise_round(texel * 65535) : texel) * (weight / 256.0);
    }
  }
  // The factor makes a tie round away from zero.
  return __builtin_convertvector(blendsTo16Bits ? __builtin_elementwise_round(sums) / 65535
                                                : sums * (1 + __DBL_EPSILON__),
                                 Channels);
}

__device__ inline Place onLayer(const void* handle, float x, float y, int layer, int faces = 1) {
  const unsigned last = softTexture(handle).levels[0].size[2] / faces - 1;
  return {{x, y, 0}, faces * (int)((unsigned)layer < last ? (unsigned)layer : last)};
}

__device__ inline Place onCube(const void* handle, float x, float y, float z, int layer) {
  const float largest = fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z)));
  const int face = fabsf(z) == largest ? 4 + (z < 0) : fabsf(y) == largest ? 2 + (y < 0) : x < 0;
  const float across = face == 0 ? -z : face == 1 ? z : face == 5 ? -x : x;
  const float down = face == 2 ? z : face == 3 ? -z : -y;
  Place place = onLayer(handle, (across / largest + 1) / 2, (down / largest + 1) / 2, layer, 6);
  place.slice += face;
  return place;
}

/// The level of detail at which the longer of two steps is one texel.
__device__ inline float levelFor(const void* handle, float3 one, float3 other) {
  const int* size = softTexture(handle).levels[0].size;
  return log2f(fmaxf(norm3df(one.x * size[0], one.y * size[1], one.z * size[2]),
                     norm3df(other.x * size[0], other.y * size[1], other.z * size[2])));
}

/// A face is twice as wide as it is far from the middle.
__device__ inline float levelOnCube(const void* handle, float x, float y, float z, float4 one,
                                    float4 other) {
  const float step = fmaxf(norm3df(one.x, one.y, one.z), norm3df(other.x, other.y, other.z));
  return log2f(step * softTexture(handle).levels[0].size[0] /
               (2 * fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z)))));
}

// Out of line, so that a kernel with many fetches holds one copy.
__device__ inline __attribute__((noinline)) Channels sample(const void* handle, Place place,
                                                            float detail = 0) {
  const hipwrightTexture& texture = softTexture(handle);
  const hipTextureDesc& sampling = texture.sampling;
  detail = fminf(fmaxf(detail + sampling.mipmapLevelBias, sampling.minMipmapLevelClamp),
                 sampling.maxMipmapLevelClamp);
  detail = fminf(fmaxf(detail, 0.0f), texture.levelCount - 1.0f);
  const int fixed = sampling.mipmapFilterMode == hipFilterModeLinear ? (int)(detail * 256 + 0.5f)
                                                                     : (int)(detail + 0.5f) << 8;
  const Channels finer = sampleLevel(texture, fixed >> 8, place);
  const float weight = (fixed & 255) / 256.0f;
  return weight == 0
             ? finer
             : finer * (1 - weight) + sampleLevel(texture, (fixed >> 8) + 1, place) * weight;
}

__device__ inline __attribute__((noinline)) Channels gather(const void* handle, float x, float y,
                                                            int channel) {
  const hipwrightTexture& texture = softTexture(handle);
  Channels four;
  // Anticlockwise from the left of the second row.
  for (int corner = 0; corner < 4; ++corner) {
    const long long index[3] = {
        (fixedCoordinate(texture, texture.levels[0], {{x, y, 0}, 0}, 0, true) >> 8) +
            (corner == 1 || corner == 2),
        (fixedCoordinate(texture, texture.levels[0], {{x, y, 0}, 0}, 1, true) >> 8) + (corner < 2),
        0};
    four[corner] = texelAt(texture, texture.levels[0], index, 0)[channel & 3];
  }
  return four;
}

__device__ inline Channels fetch(const void* handle, int x) {
  const hipwrightTexture& texture = softTexture(handle);
  if ((unsigned)x >= (unsigned)texture.levels[0].size[0])
    return Channels{};
  return channelsAt(texture,
                    texture.levels[0].data + (size_t)x * texture.channels * texture.channelBytes);
}

} // namespace detail
} // namespace hipwright

#endif
#endif
#endif
