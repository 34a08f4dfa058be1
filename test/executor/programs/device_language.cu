// What kernels can do besides warp operations, against values calculated on the host.
#include "gpu.h"

#ifdef __HIP__
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#else
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#include <algorithm>
#include <cmath>

namespace cg = cooperative_groups;

struct Mixed {
  char letter;
  double weight;
  int table[3];
  int* out;
};

// Changes its copy of the structure, which no other thread may see.
__global__ void indices(bool flag, Mixed mixed, short small, long long large) {
  const int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int index = block * blockDim.x * blockDim.y * blockDim.z + thread;
  mixed.table[thread % 3] += index;
  mixed.out[index] = mixed.table[index % 3] + flag + mixed.letter + small + (large >> 40) + static_cast<int>(mixed.weight);
}

void checkIndicesAndParameters() {
  int* out = managed<int>(24 * 105);
  indices<<<dim3(2, 3, 4), dim3(7, 5, 3)>>>(true, {10, 100.5, {1000, 2000, 3000}, out}, -3, 5LL << 40);
  finishLaunch();
  for (int index = 0; index < 24 * 105; ++index)
    CHECK(out[index] == 1000 * (index % 3 + 1) + index + 113);
}

__global__ void rotateThroughShared(int* out, int rounds) {
  __shared__ int fixed[200];
  extern __shared__ double sized[];
  const int thread = threadIdx.x;
  int value = blockIdx.x * 1000 + thread;
  for (int round = 0; round < rounds; ++round) {
    fixed[thread] = value;
    __syncthreads();
    sized[thread] = fixed[(thread + 33) % 200];
    __syncthreads();
    value = static_cast<int>(sized[(thread + 70) % 200]);
  }
  out[blockIdx.x * 200 + thread] = value;
}

void checkSharedMemory() {
  int* out = managed<int>(40 * 200);
  rotateThroughShared<<<40, 200, 200 * sizeof(double)>>>(out, 5);
  finishLaunch();
  for (int index = 0; index < 40 * 200; ++index)
    CHECK(out[index] == index / 200 * 1000 + (index + 5 * 103) % 200);
}

struct Totals {
  int sum, difference, least, most, viaShared, swapped;
  unsigned up, down, all, any, parity, exchanged, last;
  unsigned long long wide;
  float real;
  double precise;
};

__global__ void atomics(Totals* totals) {
  __shared__ int local;
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned bits = scramble(index);
  if (threadIdx.x == 0)
    local = 0;
  __syncthreads();
  atomicAdd(&local, index);
  atomicAdd(&totals->sum, index);
  atomicSub(&totals->difference, 2);
  atomicMin(&totals->least, static_cast<int>(bits));
  atomicMax(&totals->most, static_cast<int>(bits));
  atomicInc(&totals->up, 99);
  atomicDec(&totals->down, 99);
  atomicAnd(&totals->all, bits | 0x1234);
  atomicOr(&totals->any, bits & 0x4321);
  atomicXor(&totals->parity, bits);
  atomicAdd(&totals->exchanged, atomicExch(&totals->last, index));
  atomicAdd(&totals->wide, 1ULL << 33);
  atomicAdd(&totals->real, 0.5F);
  atomicAdd(&totals->precise, 0.25);
  for (int seen = 0, now; (now = atomicCAS(&totals->swapped, seen, seen + 3)) != seen;)
    seen = now;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&totals->viaShared, local);
}

void checkAtomics() {
  constexpr int count = 90 * 97, sum = count * (count - 1) / 2;
  Totals* totals = managed<Totals>(1);
  totals->all = ~0U;
  atomics<<<90, 97>>>(totals);
  finishLaunch();
  int least = 0, most = 0;
  unsigned parity = 0;
  for (int index = 0; index < count; ++index) {
    least = std::min<int>(least, scramble(index));
    most = std::max<int>(most, scramble(index));
    parity ^= scramble(index);
  }
  CHECK(totals->sum == sum && totals->viaShared == sum && totals->difference == -2 * count);
  CHECK(totals->least == least && totals->most == most && totals->swapped == 3 * count);
  CHECK(totals->up == count % 100 && totals->down == 100 - count % 100);
  CHECK(totals->all == 0x1234 && totals->any == 0x4321 && totals->parity == parity);
  CHECK(totals->exchanged + totals->last == sum && totals->wide == (1ULL << 33) * count);
  CHECK(totals->real == count * 0.5F && totals->precise == count * 0.25);
}

// One lane of each wavefront contends on AMD, and every lane on NVIDIA.
__global__ void locked(int* lock, int* count) {
  if (isAmd && threadIdx.x % 64 != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each block waits for the one after it, so all must be live at once.
__global__ void relay(volatile int* done) {
  if (blockIdx.x + 1 < gridDim.x)
    while (done[blockIdx.x + 1] == 0) {
    }
  done[blockIdx.x] = done[blockIdx.x + 1] + 1;
}

// It reads one unchanging value very many times, and is no deadlock.
__global__ void patient(volatile int* limit, int* out) {
  int count = 0;
  while (count < *limit)
    ++count;
  *out = count;
}

void checkWaiting() {
  int* words = managed<int>(9);
  locked<<<5, 192>>>(words, words + 1);
  finishLaunch();
  CHECK(words[1] == (isAmd ? 15 : 960));
  words[1] = 0;
  relay<<<8, 1>>>(words);
  finishLaunch();
  CHECK(words[0] == 8);
  words[0] = 300000;
  patient<<<1, 1>>>(words, words + 1);
  finishLaunch();
  CHECK(words[1] == 300000);
}

__global__ void groups(int* ring, int* tileSums, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const int size = grid.size(), rank = grid.thread_rank();
  int value = rank;
  for (int round = 0; round < rounds; ++round) {
    ring[rank] = value;
    grid.sync();
    value = ring[(rank + 131) % size];
    grid.sync();
  }
  ring[rank] = value;
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int sum = rank;
  for (int distance = 8; distance != 0; distance /= 2)
    sum += tile.shfl_xor(sum, distance);
  tileSums[rank] = sum;
}

void checkCooperativeGroups() {
  constexpr int size = 6 * 128;
  int* ring = managed<int>(size);
  int* tileSums = managed<int>(size);
  int rounds = 7;
  void* arguments[] = {&ring, &tileSums, &rounds};
  OK(GPU(LaunchCooperativeKernel)(reinterpret_cast<void*>(groups), dim3(6), dim3(128), arguments, 0, nullptr));
  finishLaunch();
  for (int rank = 0; rank < size; ++rank)
    CHECK(ring[rank] == (rank + 7 * 131) % size && tileSums[rank] == rank / 16 * 256 + 120);
}

template <typename Real>
__host__ __device__ void evaluate(Real x, Real* out) {
  using namespace std;
  const Real size = fabs(x);
  const Real results[] = {sin(x), cos(x), tan(x), atan(x), sqrt(size), cbrt(x), log(size), log2(size),
                          exp(fmod(x, Real(20))), tanh(x), erf(x), pow(size, Real(0.37)), floor(x), rint(x)};
  for (int index = 0; index < 14; ++index)
    out[index] = results[index];
}

template <typename Real>
__global__ void mathematics(const Real* in, Real* out) {
  evaluate(in[threadIdx.x], out + 14 * threadIdx.x);
}

template <typename Real>
void checkMathematics(double tolerance, double largest) {
  const double inputs[] = {0.001, -0.7, 1.5, 2.5, -33.25, 12345.678, 1e9, -3e15, 1e30, largest};
  Real* in = managed<Real>(10);
  Real* out = managed<Real>(140);
  std::copy_n(inputs, 10, in);
  mathematics<<<1, 10>>>(in, out);
  finishLaunch();
  for (int input = 0; input < 10; ++input) {
    double expected[14];
    evaluate<double>(in[input], expected);
    for (int index = 0; index < 14; ++index)
      if (isNewsworthy(std::fabs(out[14 * input + index] - expected[index]) <= tolerance * std::fabs(expected[index])))
        printf("function %d of %g: %.17g, not %.17g\n", index, in[input] + 0.0, out[14 * input + index] + 0.0, expected[index]);
  }
}

__global__ void narrowAndEdgeCases(const float* in, const int* zero, float* reals, int* integers) {
  reals[0] = __half2float(__float2half(in[0]));
  reals[1] = __half2float(__hfma(__float2half(in[1]), __float2half(in[1]), __float2half(in[1])));
  reals[2] = __high2float(__hmul2(__floats2half2_rn(1, in[1]), __floats2half2_rn(1, 4)));
  reals[3] = __bfloat162float(__float2bfloat16(in[0]));
  reals[4] = __bfloat162float(__hadd(__float2bfloat16(in[1]), __float2bfloat16(256)));
  reals[5] = in[3] * in[3] + in[4]; // Fused, so the product is not rounded.
  integers[0] = __float2int_rz(in[2]);
  integers[1] = __float2int_rz(-in[2]);
  integers[2] = __float2uint_rz(-in[1]);
  integers[3] = 7 / *zero; // Its value is unspecified, but it does not trap.
}

void checkNarrowTypesAndEdgeCases() {
  float* in = managed<float>(5);
  const float inputs[] = {1.0F / 3, 1.5F, 1e20F, 1 + 0x1p-13F, -1 - 0x1p-12F};
  std::copy_n(inputs, 5, in);
  float* reals = managed<float>(6);
  int* integers = managed<int>(4);
  narrowAndEdgeCases<<<1, 1>>>(in, managed<int>(1), reals, integers);
  finishLaunch();
  CHECK(reals[0] == 0x1.554p-2F && reals[1] == 3.75F && reals[2] == 6);
  CHECK(reals[3] == 0x1.56p-2F && reals[4] == 258);
  CHECK(reals[5] == 0x1p-26F);
  CHECK(integers[0] == INT32_MAX && integers[1] == INT32_MIN && integers[2] == 0);
}

__device__ int primes[4] = {2, 3, 5, 7};
__device__ int* chosenPrime = &primes[2];
__constant__ int factors[2] = {1, 1};
__managed__ int tally = 40;

struct Shape {
  __device__ virtual int corners() const = 0;
};
struct Triangle : Shape {
  __device__ int corners() const override { return 3; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ int doubled(int x) { return 2 * x; }
__device__ int plusThread(int x) { return x + threadIdx.x; }
__device__ int (*operations[2])(int) = {doubled, plusThread};

__global__ void symbolsAndPointers(int* out) {
  const int thread = threadIdx.x;
  Shape* shape = thread % 2 ? static_cast<Shape*>(new Square) : new Triangle;
  out[thread] = operations[thread / 2](shape->corners()) * factors[1] + *chosenPrime;
  free(shape);
  atomicAdd(&tally, primes[thread]);
}

void checkSymbolsAndPointers() {
  const int hundred = 100;
#ifdef __HIP__
  OK(hipMemcpyToSymbol(HIP_SYMBOL(factors), &hundred, sizeof hundred, sizeof(int)));
#else
  OK(cudaMemcpyToSymbol(factors, &hundred, sizeof hundred, sizeof(int)));
#endif
  tally += 2;
  int* out = managed<int>(4);
  symbolsAndPointers<<<1, 4>>>(out);
  finishLaunch();
  CHECK(out[0] == 605 && out[1] == 805 && out[2] == 505 && out[3] == 705 && tally == 59);
}

int main() {
  checkIndicesAndParameters();
  checkSharedMemory();
  checkAtomics();
  checkWaiting();
  checkCooperativeGroups();
  checkMathematics<float>(1e-6, 3e38);
  checkMathematics<double>(2e-15, 1e300);
  checkNarrowTypesAndEdgeCases();
  checkSymbolsAndPointers();
  return finishChecks();
}
