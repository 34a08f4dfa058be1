// CUDA's integer functions that HIP lacks, or declares with other types. Written by hipwright (MIT
// licence).
//
// Supplies: umin umax llmin llmax ullmin ullmax __nv_bswap16 __nv_bswap32 __nv_bswap64
// Replaces: __popc __popcll __mul24 __umul24 __fns __ffs __ffsll
#ifndef HIPWRIGHT_SUPPORT_INTEGERS_H
#define HIPWRIGHT_SUPPORT_INTEGERS_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include "basics.h"

#ifdef __HIP_PLATFORM_AMD__

namespace hipwright {

// HIP's results have the other signedness, which changes `__popc(a) - __popc(b)`.
__device__ inline int popc(unsigned x) {
  return __builtin_popcount(x);
}
__device__ inline int popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
// HIP's multiplies signed numbers, so the optimiser takes it never to overflow.
__device__ inline int mul24(int a, int b) {
  const auto low = [](unsigned x) { return static_cast<unsigned>(static_cast<int>(x << 8) >> 8); };
  return static_cast<int>(low(a) * low(b));
}
__device__ inline unsigned umul24(unsigned a, unsigned b) {
  return static_cast<unsigned>(__umul24(a, b));
}
__device__ inline unsigned fns(unsigned mask, unsigned base, int offset) {
  return static_cast<unsigned>(__fns(mask, base, offset));
}

// HIP has two of each, and a call with a long or a uint64_t is ambiguous.
__device__ inline int ffs(int x) {
  return __builtin_ffs(x);
}
__device__ inline int ffsll(long long x) {
  return __builtin_ffsll(x);
}

} // namespace hipwright

template <int = 0>
__host__ __device__ inline unsigned umin(unsigned a, unsigned b) {
  return hipwright::detail::smaller(a, b);
}
template <int = 0>
__host__ __device__ inline unsigned umax(unsigned a, unsigned b) {
  return hipwright::detail::larger(a, b);
}
template <int = 0>
__host__ __device__ inline long long llmin(long long a, long long b) {
  return hipwright::detail::smaller(a, b);
}
template <int = 0>
__host__ __device__ inline long long llmax(long long a, long long b) {
  return hipwright::detail::larger(a, b);
}
template <int = 0>
__host__ __device__ inline unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return hipwright::detail::smaller(a, b);
}
template <int = 0>
__host__ __device__ inline unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return hipwright::detail::larger(a, b);
}

template <int = 0>
__host__ __device__ inline unsigned short __nv_bswap16(unsigned short x) {
  return __builtin_bswap16(x);
}
template <int = 0>
__host__ __device__ inline unsigned __nv_bswap32(unsigned x) {
  return __builtin_bswap32(x);
}
template <int = 0>
__host__ __device__ inline unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

#else // On NVIDIA, each is CUDA's own.

namespace hipwright {
HIPWRIGHT_USE_CUDA(popc)
HIPWRIGHT_USE_CUDA(popcll)
HIPWRIGHT_USE_CUDA(mul24)
HIPWRIGHT_USE_CUDA(umul24)
HIPWRIGHT_USE_CUDA(fns)
HIPWRIGHT_USE_CUDA(ffs)
HIPWRIGHT_USE_CUDA(ffsll)
} // namespace hipwright

#endif
#endif
#endif
