// CUDA's 32-lane warps on every AMD GPU. A 64-lane wavefront acts as two warps: each operation
// reads only its own half, so the halves may diverge freely. Written by hipwright (MIT licence).
//
// Replaces: warpSize __activemask __syncwarp __ballot __any __all __ballot_sync __any_sync
//   __all_sync __uni_sync __shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync
//   __shfl_down_sync __shfl_xor_sync __match_any_sync __match_all_sync __reduce_add_sync
//   __reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync
#ifndef HIPWRIGHT_SUPPORT_WARP_H
#define HIPWRIGHT_SUPPORT_WARP_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include <hip/hip_runtime.h>

// A lane that only receives may pass a variable that it never set. Without this mark, Clang takes
// that call as one that cannot happen.
#ifdef __HIP__
#define HIPWRIGHT_UNSET __attribute__((maybe_undef))
#else
#define HIPWRIGHT_UNSET
#endif

namespace hipwright {

#if defined(__HIP_PLATFORM_AMD__) || defined(__clang__)
constexpr int warpSize = 32;
#else
using ::warpSize; // A constant would change the code that nvcc makes.
#endif

namespace detail {

__device__ inline int settled(HIPWRIGHT_UNSET int word) {
  return word;
}

// Sends a value of any size through `move`, 32 bits at a time. Any of its parts may be unset.
template <class T, class Move>
__device__ inline T byWords(HIPWRIGHT_UNSET T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int& word : words)
    word = move(settled(word));
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

// Warps are cut from a block in this order.
__device__ inline unsigned rankInBlock() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

} // namespace detail
} // namespace hipwright

#ifdef __HIP_PLATFORM_AMD__

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace hipwright {

__device__ inline unsigned laneid() {
  return __lane_id() & 31;
}

// A wavefront's lanes run in step, so nothing waits: a mask only selects among the active lanes.

__device__ inline unsigned ballot(HIPWRIGHT_UNSET int predicate) {
  return static_cast<unsigned>(__ballot(predicate) >> (__lane_id() & 32));
}
__device__ inline unsigned activemask() {
  return ballot(1);
}
__device__ inline unsigned ballot_sync(unsigned mask, HIPWRIGHT_UNSET int predicate) {
  return ballot(predicate) & mask;
}
__device__ inline int any_sync(unsigned mask, HIPWRIGHT_UNSET int predicate) {
  return ballot_sync(mask, predicate) != 0;
}
__device__ inline int all_sync(unsigned mask, HIPWRIGHT_UNSET int predicate) {
  return ballot_sync(mask, !predicate) == 0;
}
__device__ inline int uni_sync(unsigned mask, HIPWRIGHT_UNSET int predicate) {
  const unsigned votes = ballot_sync(mask, predicate);
  const unsigned voters = ballot_sync(mask, 1);
  return votes == 0 || votes == voters;
}
__device__ inline int any(HIPWRIGHT_UNSET int predicate) {
  return any_sync(~0u, predicate);
}
__device__ inline int all(HIPWRIGHT_UNSET int predicate) {
  return all_sync(~0u, predicate);
}

__device__ inline void syncwarp(unsigned /*mask*/ = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

namespace detail {

// The types that CUDA's warp functions take. Any other converts to one of them.
__device__ int carried(int);
__device__ unsigned carried(unsigned);
__device__ long carried(long);
__device__ unsigned long carried(unsigned long);
__device__ long long carried(long long);
__device__ unsigned long long carried(unsigned long long);
__device__ float carried(float);
__device__ double carried(double);
__device__ __half carried(const __half&);
__device__ __half2 carried(const __half2&);
__device__ __hip_bfloat16 carried(const __hip_bfloat16&);
__device__ __hip_bfloat162 carried(const __hip_bfloat162&);
template <class T>
using Carried = decltype(carried(*static_cast<T*>(nullptr)));

template <class T>
__device__ inline T fromLane(HIPWRIGHT_UNSET T value, HIPWRIGHT_UNSET int lane, int width = 32) {
  return byWords(value, [=](int word) { return __shfl(word, lane, width); });
}

template <class T>
__device__ inline unsigned long long bitsOf(T value) {
  const Carried<T> converted = value;
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &converted, sizeof converted);
  return bits;
}

// Combines the values of the lanes in `mask`, and gives each of them the result.
template <class T, class Combine>
__device__ inline T reduce(unsigned mask, T value, Combine combine) {
  unsigned rest = ballot_sync(mask, 1);
  if (rest == ~0u) {
    for (int distance = 16; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor(value, distance, 32));
    return value;
  }
  T result = fromLane(value, __builtin_ctz(rest));
  while ((rest &= rest - 1) != 0)
    result = combine(result, fromLane(value, __builtin_ctz(rest)));
  return result;
}

} // namespace detail

template <class T>
__device__ inline detail::Carried<T> shfl(HIPWRIGHT_UNSET T value, HIPWRIGHT_UNSET int lane,
                                          int width = 32) {
  return detail::fromLane<detail::Carried<T>>(value, lane, width);
}
template <class T>
__device__ inline detail::Carried<T> shfl_up(HIPWRIGHT_UNSET T value,
                                             HIPWRIGHT_UNSET unsigned delta, int width = 32) {
  return detail::byWords<detail::Carried<T>>(
      value, [=](int word) { return __shfl_up(word, delta & 31, width); });
}
template <class T>
__device__ inline detail::Carried<T> shfl_down(HIPWRIGHT_UNSET T value,
                                               HIPWRIGHT_UNSET unsigned delta, int width = 32) {
  return detail::byWords<detail::Carried<T>>(
      value, [=](int word) { return __shfl_down(word, delta & 31, width); });
}
template <class T>
__device__ inline detail::Carried<T> shfl_xor(HIPWRIGHT_UNSET T value, HIPWRIGHT_UNSET int bits,
                                              int width = 32) {
  return detail::byWords<detail::Carried<T>>(
      value, [=](int word) { return __shfl_xor(word, bits & 31, width); });
}

template <class T>
__device__ inline detail::Carried<T> shfl_sync(unsigned, HIPWRIGHT_UNSET T value,
                                               HIPWRIGHT_UNSET int lane, int width = 32) {
  return hipwright::shfl(value, lane, width);
}
template <class T>
__device__ inline detail::Carried<T> shfl_up_sync(unsigned, HIPWRIGHT_UNSET T value,
                                                  HIPWRIGHT_UNSET unsigned delta, int width = 32) {
  return hipwright::shfl_up(value, delta, width);
}
template <class T>
__device__ inline detail::Carried<T>
shfl_down_sync(unsigned, HIPWRIGHT_UNSET T value, HIPWRIGHT_UNSET unsigned delta, int width = 32) {
  return hipwright::shfl_down(value, delta, width);
}
template <class T>
__device__ inline detail::Carried<T> shfl_xor_sync(unsigned, HIPWRIGHT_UNSET T value,
                                                   HIPWRIGHT_UNSET int bits, int width = 32) {
  return hipwright::shfl_xor(value, bits, width);
}

// Compares bits and not values, as CUDA does: a NaN matches itself.
template <class T>
__device__ inline unsigned match_any_sync(unsigned mask, HIPWRIGHT_UNSET T value) {
  const unsigned long long bits = detail::bitsOf(value);
  unsigned peers = 0;
  for (unsigned rest = ballot_sync(mask, 1); rest != 0;) {
    const int first = __builtin_ctz(rest);
    const bool matches = detail::fromLane(bits, first) == bits;
    const unsigned group = ballot_sync(rest, matches);
    peers = matches ? group : peers;
    rest &= ~(group | 1u << first);
  }
  return peers;
}
template <class T>
__device__ inline unsigned match_all_sync(unsigned mask, HIPWRIGHT_UNSET T value, int* allMatch) {
  const unsigned lanes = ballot_sync(mask, 1);
  *allMatch = match_any_sync(mask, value) == lanes;
  return *allMatch ? lanes : 0;
}

template <class T>
__device__ inline detail::Carried<T> reduce_add_sync(unsigned mask, HIPWRIGHT_UNSET T value) {
  return detail::reduce<unsigned>(mask, value, [](unsigned a, unsigned b) { return a + b; });
}
template <class T, class Word = detail::Carried<T>>
__device__ inline Word reduce_min_sync(unsigned mask, HIPWRIGHT_UNSET T value) {
  return detail::reduce<Word>(mask, value, [](Word a, Word b) { return a < b ? a : b; });
}
template <class T, class Word = detail::Carried<T>>
__device__ inline Word reduce_max_sync(unsigned mask, HIPWRIGHT_UNSET T value) {
  return detail::reduce<Word>(mask, value, [](Word a, Word b) { return a < b ? b : a; });
}
__device__ inline unsigned reduce_and_sync(unsigned mask, HIPWRIGHT_UNSET unsigned value) {
  return detail::reduce(mask, value, [](unsigned a, unsigned b) { return a & b; });
}
__device__ inline unsigned reduce_or_sync(unsigned mask, HIPWRIGHT_UNSET unsigned value) {
  return detail::reduce(mask, value, [](unsigned a, unsigned b) { return a | b; });
}
__device__ inline unsigned reduce_xor_sync(unsigned mask, HIPWRIGHT_UNSET unsigned value) {
  return detail::reduce(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}

} // namespace hipwright

#else // On NVIDIA, each is CUDA's own.

#define HIPWRIGHT_FORWARD(name)                                                                    \
  template <class... Arguments>                                                                    \
  __device__ inline auto name(Arguments... arguments) {                                            \
    return __##name(arguments...);                                                                 \
  }
// The forms with no mask are gone from sm_70 on.
#define HIPWRIGHT_FORWARD_BOTH(name)                                                               \
  HIPWRIGHT_FORWARD(name##_sync)                                                                   \
  template <class... Arguments>                                                                    \
  __device__ inline auto name(Arguments... arguments) {                                            \
    return __##name##_sync(__activemask(), arguments...);                                          \
  }

namespace hipwright {
__device__ inline unsigned laneid() {
  return detail::rankInBlock() & 31;
}
HIPWRIGHT_FORWARD(activemask)
HIPWRIGHT_FORWARD(syncwarp)
HIPWRIGHT_FORWARD(uni_sync)
HIPWRIGHT_FORWARD(match_any_sync)
HIPWRIGHT_FORWARD(match_all_sync)
HIPWRIGHT_FORWARD(reduce_add_sync)
HIPWRIGHT_FORWARD(reduce_min_sync)
HIPWRIGHT_FORWARD(reduce_max_sync)
HIPWRIGHT_FORWARD(reduce_and_sync)
HIPWRIGHT_FORWARD(reduce_or_sync)
HIPWRIGHT_FORWARD(reduce_xor_sync)
HIPWRIGHT_FORWARD_BOTH(ballot)
HIPWRIGHT_FORWARD_BOTH(any)
HIPWRIGHT_FORWARD_BOTH(all)
HIPWRIGHT_FORWARD_BOTH(shfl)
HIPWRIGHT_FORWARD_BOTH(shfl_up)
HIPWRIGHT_FORWARD_BOTH(shfl_down)
HIPWRIGHT_FORWARD_BOTH(shfl_xor)
} // namespace hipwright

#undef HIPWRIGHT_FORWARD_BOTH
#undef HIPWRIGHT_FORWARD
#endif
#endif
#endif
