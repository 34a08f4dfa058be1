// bfloat16 for the files that GCC compiles, which can read cuda_bf16.h but not ROCm's hip_bf16.h.
// The types have ROCm's names and layout, so they pass to and from the files that hipcc compiles.
// Written by hipwright (MIT licence).
#if defined(__cplusplus) && !defined(__clang__) && !defined(__CUDACC__) &&                         \
    !defined(__HIP_PLATFORM_NVIDIA__) && !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
// ROCm's own guard, which keeps its header out.
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#include <cmath>
#include <hip/hip_vector_types.h>
#include <type_traits>

struct alignas(2) __hip_bfloat16_raw {
  unsigned short x;
};

struct alignas(2) __hip_bfloat16 {
  __hip_bfloat16() = default;
  __hip_bfloat16(const __hip_bfloat16_raw& raw) : bits_(raw.x) {}
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  __hip_bfloat16(T number) : bits_(nearest(static_cast<long double>(number))) {}

  operator __hip_bfloat16_raw() const { return {bits_}; }
  operator float() const {
    const unsigned wide = static_cast<unsigned>(bits_) << 16;
    float number;
    __builtin_memcpy(&number, &wide, sizeof number);
    return number;
  }

private:
  static unsigned short nearest(long double exact) {
    if (std::isnan(exact))
      return 0x7fff;
    const float near = static_cast<float>(exact);
    unsigned bits;
    __builtin_memcpy(&bits, &near, sizeof bits);
    // Rounding to odd on the way keeps the second rounding right.
    if (near != exact)
      bits = (bits - (std::fabs(near) > std::fabs(exact))) | 1;
    return static_cast<unsigned short>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  unsigned short bits_;
};

struct alignas(4) __hip_bfloat162 {
  __hip_bfloat162() = default;
  __hip_bfloat162(const __hip_bfloat16& low, const __hip_bfloat16& high) : x(low), y(high) {}
  // As ROCm's is written out, since that decides how a pair is passed.
  __hip_bfloat162(const __hip_bfloat162& other) : x(other.x), y(other.y) {}
  __hip_bfloat162& operator=(const __hip_bfloat162&) = default;

  __hip_bfloat16 x, y;
};

inline float __bfloat162float(__hip_bfloat16 a) {
  return a;
}
inline __hip_bfloat16 __float2bfloat16(float a) {
  return a;
}
inline __hip_bfloat16 __double2bfloat16(double a) {
  return a;
}
inline float2 __bfloat1622float2(__hip_bfloat162 a) {
  return float2{a.x, a.y};
}
inline __hip_bfloat162 __float22bfloat162_rn(float2 a) {
  return {a.x, a.y};
}
inline float __low2float(__hip_bfloat162 a) {
  return a.x;
}
inline float __high2float(__hip_bfloat162 a) {
  return a.y;
}

#define HIPWRIGHT_BFLOAT16_OPERATOR(sign, name)                                                    \
  inline __hip_bfloat16 name(__hip_bfloat16 a, __hip_bfloat16 b) {                                 \
    return static_cast<float>(a) sign static_cast<float>(b);                                       \
  }                                                                                                \
  inline __hip_bfloat16 operator sign(__hip_bfloat16 a, __hip_bfloat16 b) {                        \
    return name(a, b);                                                                             \
  }                                                                                                \
  inline __hip_bfloat16& operator sign## = (__hip_bfloat16 & a, __hip_bfloat16 b) {                \
    return a = name(a, b);                                                                         \
  }
HIPWRIGHT_BFLOAT16_OPERATOR(+, __hadd)
HIPWRIGHT_BFLOAT16_OPERATOR(-, __hsub)
HIPWRIGHT_BFLOAT16_OPERATOR(*, __hmul)
HIPWRIGHT_BFLOAT16_OPERATOR(/, __hdiv)
#undef HIPWRIGHT_BFLOAT16_OPERATOR
inline __hip_bfloat16 operator-(__hip_bfloat16 a) {
  return -static_cast<float>(a);
}

#endif
