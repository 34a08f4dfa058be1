// PTX's floating-point instructions. The approximate ones are at least as accurate as NVIDIA's, and
// so differ from them in the last bits. Written by hipwright (MIT licence).
#ifndef HIPWRIGHT_SUPPORT_PTX_FLOATS_H
#define HIPWRIGHT_SUPPORT_PTX_FLOATS_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include "directed_rounding.h"
#include "narrowing.h"
#include "ptx.h"

#ifdef __HIP_PLATFORM_AMD__

namespace hipwright {
namespace ptx {

using detail::Rounding;
constexpr Rounding rn = Rounding::rn, rz = Rounding::rz, rm = Rounding::rd, rp = Rounding::ru;

template <class T>
__device__ inline T fabs(T x) {
  return __builtin_elementwise_abs(x);
}
// The sign of `a` on `b`.
template <class T>
__device__ inline T copysign(T a, T b) {
  return __builtin_elementwise_copysign(b, a);
}
__device__ inline float ftz(float x) {
  return ptx::fabs(x) < __FLT_MIN__ ? ptx::copysign(x, 0.0f) : x;
}
template <class T>
__device__ inline T saturate(T x) {
  return x > 0 ? detail::smaller(x, T(1)) : T(0);
}

__device__ inline uint16_t ftz_f16(uint16_t bits) {
  return bits & 0x7c00 ? bits : bits & 0x8000;
}
__device__ inline uint16_t ftz_bf16(uint16_t bits) {
  return bits & 0x7f80 ? bits : bits & 0x8000;
}
// A NaN stays.
template <class T>
__device__ inline T relu(T x) {
  return x <= 0 ? T(0) : x;
}

template <class T>
__device__ inline T add(T a, T b, Rounding rounding) {
  return detail::roundedSum(a, b, rounding);
}
template <class T>
__device__ inline T sub(T a, T b, Rounding rounding) {
  return detail::roundedSum(a, -b, rounding);
}
template <class T>
__device__ inline T mul(T a, T b, Rounding rounding) {
  return detail::roundedProduct(a, b, rounding);
}
template <class T>
__device__ inline T fma(T a, T b, T c, Rounding rounding) {
  return detail::roundedFused(a, b, c, rounding);
}
// A double holds enough of the sum for one rounding to half.
__device__ inline double fma_f16(double a, double b, double c) {
  return a * b + c;
}
// The sum is rounded to odd, so that it rounds to bfloat16 as the exact one does.
__device__ inline double fma_bf16(double a, double b, double c) {
  const double nearest = detail::sum(a * b, c);
  const double error = detail::sumError(a * b, c, nearest);
  return as<double>(as<uint64_t>(detail::steer(nearest, error, rz)) | (error < 0 || error > 0));
}
template <class T>
__device__ inline T div(T a, T b, Rounding rounding) {
  return detail::roundedQuotient(a, b, rounding);
}
template <class T>
__device__ inline T rcp(T x, Rounding rounding) {
  return detail::roundedQuotient(T(1), x, rounding);
}
template <class T>
__device__ inline T sqrt(T x, Rounding rounding) {
  return detail::roundedRoot(x, rounding);
}
// NVIDIA's reciprocal of a number beyond 2^126 is zero.
__device__ inline float div_approx(float a, float b) {
  return ptx::fabs(b) > 1 / __FLT_MIN__ ? a * ptx::copysign(b, 0.0f) : a / b;
}
__device__ inline float rsqrt(float x) {
  return ::rsqrtf(x);
}
__device__ inline double rsqrt(double x) {
  return ::rsqrt(x);
}
// NVIDIA's take the angle as a float that counts turns, so a large one loses its last digits.
__device__ inline float half_turns(float x) {
  return 2 * ptx::mul(x, 0.15915494f, rz);
}
__device__ inline float sin(float x) {
  return ::sinpif(half_turns(x));
}
__device__ inline float cos(float x) {
  return ::cospif(half_turns(x));
}
__device__ inline float lg2(float x) {
  return ::log2f(x);
}
__device__ inline float ex2(float x) {
  return ::exp2f(x);
}
__device__ inline float tanh(float x) {
  return ::tanhf(x);
}

// A number wins over a NaN, and -0 is less than +0.
template <class T>
__device__ inline T fmin(T a, T b) {
  return b != b || a < b || (a == b && __builtin_signbit(a)) ? a : b;
}
template <class T>
__device__ inline T fmax(T a, T b) {
  return b != b || a > b || (a == b && __builtin_signbit(b)) ? a : b;
}
__device__ inline float fmin_nan(float a, float b) {
  return __builtin_isunordered(a, b) ? as<float>(0x7fffffff) : ptx::fmin(a, b);
}
__device__ inline float fmax_nan(float a, float b) {
  return __builtin_isunordered(a, b) ? as<float>(0x7fffffff) : ptx::fmax(a, b);
}
template <class T, class Tested>
__device__ inline T slct(T a, T b, Tested c) {
  return c >= 0 ? a : b;
}

template <class T>
__device__ inline bool is_finite(T x) {
  return __builtin_isfinite(x);
}
template <class T>
__device__ inline bool is_infinite(T x) {
  return __builtin_isinf(x);
}
template <class T>
__device__ inline bool is_number(T x) {
  return x == x;
}
template <class T>
__device__ inline bool is_notanumber(T x) {
  return x != x;
}
// PTX counts zero as normal.
template <class T>
__device__ inline bool is_normal(T x) {
  return __builtin_isnormal(x) || x == 0;
}
template <class T>
__device__ inline bool is_subnormal(T x) {
  return is_finite(x) && !is_normal(x);
}

template <class T>
__device__ inline T whole(T x, Rounding rounding) {
  return rounding == rz ? __builtin_elementwise_trunc(x) : detail::wholeNumber(x, rounding);
}
template <class Integer, class T>
__device__ inline Integer to_integer(T x, Rounding rounding) {
  return detail::toInteger<Integer>(x, rounding);
}
template <class T>
__device__ inline T to_real(double x, Rounding rounding) {
  return detail::steer(T(x), x - T(x), rounding);
}
template <class T, class Integer,
          class = typename std::enable_if<std::is_integral<Integer>::value>::type>
__device__ inline T to_real(Integer x, Rounding rounding) {
  // Each half is exact as a double, and so is the error.
  const Integer low = x & Integer(0xffffffff);
  return detail::steer(T(x), double(x - low) - T(x) + double(low), rounding);
}

// Half and bfloat16 values are passed as their bits.
__device__ inline float from_f16(uint16_t bits) {
  return detail::HalfFormat::widen(bits);
}
__device__ inline float from_bf16(uint16_t bits) {
  return detail::BfloatFormat::widen(bits);
}
template <class Format, class Number>
__device__ inline uint16_t to_small(Number number, Rounding rounding) {
  const float x = detail::oddFloat(number);
  const uint16_t nearest = x != x ? 0x7fff : Format::nearest(x);
  return detail::steerBits(nearest, x - Format::widen(nearest), rounding);
}
template <class Number>
__device__ inline uint16_t to_f16(Number number, Rounding rounding) {
  return to_small<detail::HalfFormat>(number, rounding);
}
template <class Number>
__device__ inline uint16_t to_bf16(Number number, Rounding rounding) {
  return to_small<detail::BfloatFormat>(number, rounding);
}

// An infinity becomes the largest number.
__device__ inline uint16_t finite_f16(uint16_t bits) {
  return bits - ((bits & 0x7fff) == 0x7c00);
}
__device__ inline uint16_t finite_bf16(uint16_t bits) {
  return bits - ((bits & 0x7fff) == 0x7f80);
}

// A tf32 is a float whose last 13 bits are zero.
__device__ inline uint32_t to_tf32(float x, uint32_t carry) {
  return x != x ? 0x7fffe000 : (as<uint32_t>(x) + carry) & 0xffffe000;
}
__device__ inline uint32_t to_tf32_rna(float x) {
  return x != x ? as<uint32_t>(x) & 0xffffe000 : to_tf32(x, 0x1000);
}
__device__ inline uint32_t to_tf32_rn(float x) {
  return to_tf32(x, 0xfff + (as<uint32_t>(x) >> 13 & 1));
}
__device__ inline uint32_t to_tf32_rz(float x) {
  return to_tf32(x, 0);
}

} // namespace ptx
} // namespace hipwright

#endif
#endif
#endif
