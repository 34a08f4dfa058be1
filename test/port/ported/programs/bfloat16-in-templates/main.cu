// Each number lies just past a tie of bfloat16, which a float in between would make a tie.
#include <cuda_bf16.h>

#include <cstdio>

template <class T>
struct Holder {
  T member;
  template <class From>
  __host__ __device__ Holder(From x) : member(x) {}
};

template <class T>
__host__ __device__ double same(T x) {
  return sizeof x == sizeof(double) ? double(x) : float(x);
}

template <class T, class From>
__host__ __device__ T returned(From x) {
  return x;
}

template <class T, class From>
__host__ __device__ void show(From x) {
  const T copied = x;
  const T direct(x);
  T assigned;
  assigned = x;
  printf("%.17g %.17g %.17g %.17g %.17g %.17g\n", same(copied), same(direct), same(assigned),
         same(returned<T>(x)), same(Holder<T>(x).member), same<T>(x));
}

__host__ __device__ void showAll(double real, int whole, long long wide) {
  show<__nv_bfloat16>(real);
  show<__nv_bfloat16>(whole);
  show<__nv_bfloat16>(wide);
  show<double>(real);
  show<double>(whole);
}

__global__ void showOnDevice(double real, int whole, long long wide) { showAll(real, whole, wide); }

int main() {
  showAll(1.0039062500001, 0x1010001, 0x10100000001);
  showOnDevice<<<1, 1>>>(1.0039062500001, 0x1010001, 0x10100000001);
  return cudaDeviceSynchronize();
}
