// What each generated program stands on.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

constexpr int threads = 64, mostValues = 80;
using Bits = unsigned long long;
template <class T>
using Same = T;

__constant__ Bits integers[] = {
    0, 1, 2, 7, 31, 32, 33, 63, 64, 127, 128, 255, 257, 2049, 32767, 32768, 65519, 65520, 65535,
    0xffffff, 0x1000001, 0x1010001, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x20000000000001,
    0x7fffffffffffffff, 0x8000000000000000, 0x8080000000000001, 0x9e3779b97f4a7c15};
__constant__ double reals[] = {
    0, 0.5, 1, 1.5, 2.5, 0.1, 0.49999997, 1.00048828125, 1.00390625, 1.0039062500001, 3.14159, 127.5,
    255.9, 256, 32767.5, 65504, 65520, 65536, 16777217, 2147483647, 2147483648., 4294967296., 9.3e18,
    1.9e19, 3.4e38, 1e300, 6e-5, 3e-8, 1e-38, 1e-45, 1e-310, __builtin_inf(), __builtin_nan("")};

template <class T>
constexpr bool isHalf = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
__device__ __noinline__ T edge(unsigned salt) {
  const unsigned choice = (threadIdx.x * 1009 + salt) * 2654435761U >> 9;
  const bool isNegative = (choice & 1) != 0;
  const Bits whole = integers[choice / 2 % (sizeof integers / sizeof *integers)];
  const double real = reals[choice / 2 % (sizeof reals / sizeof *reals)];
  if constexpr (std::is_integral_v<T>)
    return static_cast<T>(isNegative ? 0 - whole : whole);
  else if constexpr (isHalf<T>)
    return T(static_cast<float>(isNegative ? -real : real));
  else
    return static_cast<T>(isNegative ? -real : real);
}

template <class T>
__device__ Bits bitsOf(T value) {
  Bits bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

/// Keeps a product from being fused with a later sum.
template <class T>
__device__ T settled(T value) {
  const volatile Bits held = bitsOf(value);
  const Bits bits = held;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

struct Results {
  Bits values[mostValues][threads];
  int types[mostValues];

  template <class T>
  __device__ __noinline__ void add(int index, T value) {
    using Wide = std::conditional_t<isHalf<T>, float, T>;
    const Wide wide = static_cast<Wide>(value);
    values[index][threadIdx.x] = wide != wide ? ~Bits() : bitsOf(value);
    types[index] = 10 * sizeof value + (std::is_integral_v<T> ? std::is_signed_v<T> : 2);
  }
};

void show(unsigned seed, void (*kernel)(Results*), const char* const* texts) {
  static Results* results = nullptr;
  if (!results)
    cudaMallocManaged(&results, sizeof *results);
  kernel<<<1, threads>>>(results);
  cudaDeviceSynchronize();
  for (int index = 0; texts[index]; ++index) {
    printf("%u: %s :: %d ::", seed, texts[index], results->types[index]);
    for (const Bits value : results->values[index])
      printf(" %llx", value);
    printf("\n");
  }
}
