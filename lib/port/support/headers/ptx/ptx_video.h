// PTX's video instructions. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_PTX_VIDEO_H
#define HIPWRIGHT_SUPPORT_PTX_VIDEO_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include "ptx_integers.h"

#ifdef __HIP_PLATFORM_AMD__

namespace hipwright {
namespace ptx {

enum Video {
  vadd,
  vsub,
  vavrg,
  vabsdiff,
  vmin,
  vmax,
  vshl_clamp,
  vshl_wrap,
  vshr_clamp,
  vshr_wrap,
  vset_eq,
  vset_ne,
  vset_lt,
  vset_le,
  vset_gt,
  vset_ge,
};

// Wide must hold the exact result.
template <class Wide>
__device__ inline Wide combine(Video operation, Wide a, Wide b) {
  const int count =
      operation == vshl_wrap || operation == vshr_wrap ? b & 31 : ptx::min<Wide>(b, 32);
  switch (operation) {
  case vadd:
    return a + b;
  case vsub:
    return a - b;
  case vavrg:
    return (a + b + (a + b >= 0)) >> 1;
  case vabsdiff:
    return a < b ? b - a : a - b;
  case vmin:
    return ptx::min(a, b);
  case vmax:
    return ptx::max(a, b);
  case vshl_clamp:
  case vshl_wrap:
    return a * (Wide(1) << count);
  case vshr_clamp:
  case vshr_wrap:
    return a >> count;
  case vset_eq:
    return a == b;
  case vset_ne:
    return a != b;
  case vset_lt:
    return a < b;
  case vset_le:
    return a <= b;
  case vset_gt:
    return a > b;
  default:
    return a >= b;
  }
}

template <class A, class B>
__device__ inline __int128 video(Video operation, A a, B b) {
  if (sizeof a > 8 || operation == vshl_clamp || operation == vshl_wrap)
    return combine<__int128>(operation, a, b);
  return combine<int64_t>(operation, a, b);
}

__device__ inline __int128 negative_as_greatest(__int128 value) {
  return value < 0 ? UINT32_MAX : value;
}

// These work on each of a word's `count` parts that has its bit in `lanes`.
template <int count, class A, class B>
__device__ inline uint32_t simd_add(Video operation, A a, B b, uint32_t sum, int lanes = 15) {
  for (int index = 0; index < count; ++index)
    if (lanes >> index & 1)
      sum += combine(operation, part<count>(a, index), part<count>(b, index));
  return sum;
}
template <int count, class A, class B>
__device__ inline uint32_t simd(Video operation, A a, B b, uint32_t result, int lanes = 15,
                                int lowest = -0x20000, int highest = 0x20000) {
  for (int index = 0; index < count; ++index) {
    const int value = combine(operation, part<count>(a, index), part<count>(b, index));
    if (lanes >> index & 1)
      result = bfi<uint32_t>(ptx::min(ptx::max(value, lowest), highest), result, 32 / count * index,
                             32 / count);
  }
  return result;
}
template <int count, class Result, class A, class B>
__device__ inline uint32_t simd_sat(Video operation, A a, B b, uint32_t c, int lanes = 15) {
  const int values = 1 << 32 / count;
  const int lowest = std::is_signed<Result>::value ? -values / 2 : 0;
  return simd<count>(operation, a, b, c, lanes, lowest, lowest + values - 1);
}

} // namespace ptx
} // namespace hipwright

#endif
#endif
#endif
