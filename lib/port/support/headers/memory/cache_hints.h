// Loads and stores with CUDA's cache operators. Those that pass by the first-level cache are
// relaxed atomic accesses, since programs rely on them to see what other blocks write. Written by
// hipwright (MIT licence).
//
// Supplies: __ldg __ldca __ldcs __ldlu __ldcv __stwb __stcs __stcg __stwt
// Replaces: __ldcg
#ifndef HIPWRIGHT_SUPPORT_CACHE_HINTS_H
#define HIPWRIGHT_SUPPORT_CACHE_HINTS_H
#if defined(__HIPCC__) || defined(__CUDACC__)

#include "basics.h"

#ifdef __HIP_PLATFORM_AMD__

struct __hip_bfloat16;
struct __hip_bfloat162;
namespace c10 {
struct Half;
}

namespace hipwright {
namespace detail {

// A value as the aligned words, of up to 8 bytes, that one access can move.
template <class T>
struct Pieces {
  typedef typename UnsignedOfSize<smaller<int>(alignof(T), 8)>::Type
      __attribute__((may_alias)) Word;
  static constexpr int count = sizeof(T) / sizeof(Word);
  Word words[count];
};

template <class T, class Load>
__device__ inline T loadPieces(const T* address, Load load) {
  Pieces<T> pieces;
  for (int index = 0; index < Pieces<T>::count; ++index)
    pieces.words[index] = load(reinterpret_cast<const typename Pieces<T>::Word*>(address) + index);
  return bitCast<T>(pieces);
}

template <int scope, class T>
__device__ inline T coherentLoad(const T* address) {
  return loadPieces(address, [](const typename Pieces<T>::Word* word) {
    return __hip_atomic_load(word, __ATOMIC_RELAXED, scope);
  });
}

template <class T>
__device__ inline T streamingLoad(const T* address) {
  return loadPieces(address, [](const typename Pieces<T>::Word* word) {
    return __builtin_nontemporal_load(word);
  });
}

template <int scope, class T>
__device__ inline void coherentStore(T* address, const T& value) {
  typename Pieces<T>::Word* target = reinterpret_cast<typename Pieces<T>::Word*>(address);
  for (const auto word : bitCast<Pieces<T>>(value).words)
    __hip_atomic_store(target++, word, __ATOMIC_RELAXED, scope);
}

// The types that CUDA's __ldg takes and HIP's does not.
__device__ ushort4 lacksLdg(const ushort4*);
__device__ __hip_bfloat16 lacksLdg(const __hip_bfloat16*);
__device__ __hip_bfloat162 lacksLdg(const __hip_bfloat162*);
// PyTorch has this one for CUDA alone.
__device__ c10::Half lacksLdg(const c10::Half*);

} // namespace detail

// HIP has this name for __half, as a plain load.
template <class T>
__device__ inline T ldcg(const T* address) {
  return detail::coherentLoad<__HIP_MEMORY_SCOPE_AGENT>(address);
}

} // namespace hipwright

template <class T>
__device__ inline auto __ldg(const T* address) -> decltype(hipwright::detail::lacksLdg(address)) {
  return *address;
}
template <class T, int = 0>
__device__ inline T __ldca(const T* address) {
  return *address;
}
template <class T, int = 0>
__device__ inline T __ldcs(const T* address) {
  return hipwright::detail::streamingLoad(address);
}
template <class T, int = 0>
__device__ inline T __ldlu(const T* address) {
  return hipwright::detail::streamingLoad(address);
}
template <class T, int = 0>
__device__ inline T __ldcv(const T* address) {
  return hipwright::detail::coherentLoad<__HIP_MEMORY_SCOPE_SYSTEM>(address);
}

template <class T>
__device__ inline void __stwb(T* address, hipwright::detail::Same<T> value) {
  *address = value;
}
template <class T>
__device__ inline void __stcs(T* address, hipwright::detail::Same<T> value) {
  using Pieces = hipwright::detail::Pieces<T>;
  typename Pieces::Word* target = reinterpret_cast<typename Pieces::Word*>(address);
  for (const auto word : hipwright::detail::bitCast<Pieces>(value).words)
    __builtin_nontemporal_store(word, target++);
}
template <class T>
__device__ inline void __stcg(T* address, hipwright::detail::Same<T> value) {
  hipwright::detail::coherentStore<__HIP_MEMORY_SCOPE_AGENT>(address, value);
}
template <class T>
__device__ inline void __stwt(T* address, hipwright::detail::Same<T> value) {
  hipwright::detail::coherentStore<__HIP_MEMORY_SCOPE_SYSTEM>(address, value);
}

#else // On NVIDIA, each is CUDA's own.

namespace hipwright {
HIPWRIGHT_USE_CUDA(ldcg)
} // namespace hipwright

#endif
#endif
#endif
