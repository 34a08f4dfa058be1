// Every warp operation, under each shape of divergence, against a scalar model.
//
// A kernel performs all the operations at each of its *steps*. The host works out from the shape
// alone which threads take a step, and from that each result. CUDA is given the masks; on AMD the
// lanes that arrive together take part, so there this also checks where lanes reconverge.
#include "gpu.h"

#include <algorithm>
#include <functional>

constexpr int threads = 150; // 10 x 5 x 3: the last warp is partial on every width.
constexpr int steps = 12;

enum Operation {
  Index, IndexWidth8, Up, UpWidth16, Down, DownWidth4, Xor, XorWidth16, Index64, XorDouble,
  Ballot, Any, All, Active, MatchAny, MatchAny64, MatchAll, SharedExchange,
  Add, Min, MaxUnsigned, And, Or, XorAll, OperationCount
};

struct Data {
  uint32_t choice[threads];
  uint64_t masks[steps][threads];
  uint64_t results[steps][threads][OperationCount];
  int taken[steps][threads];
};

__host__ __device__ uint32_t valueOf(int step, int thread) { return scramble(step * 1000 + thread); }
__host__ __device__ uint64_t wideValueOf(int step, int thread) {
  return uint64_t{valueOf(step, thread)} << 32 | valueOf(step + 50, thread);
}
__host__ __device__ bool isRare(uint32_t value) { return value % 23 == 0; }

#ifdef __HIP__
#define SHUFFLE(kind, ...) __shfl##kind(__VA_ARGS__)
#define VOTE(name, ...) __##name(__VA_ARGS__)
__device__ void syncLanes(uint64_t) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#else
#define SHUFFLE(kind, ...) __shfl##kind##_sync(mask, __VA_ARGS__)
#define VOTE(name, ...) __##name##_sync(mask, __VA_ARGS__)
__device__ void syncLanes(uint64_t mask) { __syncwarp(mask); }
#endif

__device__ int threadIndex() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ __forceinline__ void takeStep(Data* data, int step) {
  __shared__ uint32_t posted[steps][threads];
  const int thread = threadIndex();
  const uint64_t mask = data->masks[step][thread];
  const uint32_t value = valueOf(step, thread);
  uint64_t* result = data->results[step][thread];
  ++data->taken[step][thread];

  result[Index] = SHUFFLE(, value, value >> 8 & 63);
  result[IndexWidth8] = SHUFFLE(, value, value >> 8 & 63, 8);
  result[Up] = SHUFFLE(_up, value, 3);
  result[UpWidth16] = SHUFFLE(_up, value, 5, 16);
  result[Down] = SHUFFLE(_down, value, 17);
  result[DownWidth4] = SHUFFLE(_down, value, 1, 4);
  result[Xor] = SHUFFLE(_xor, value, 21);
  result[XorWidth16] = SHUFFLE(_xor, value, 6, 16);
  result[Index64] = SHUFFLE(, static_cast<unsigned long long>(wideValueOf(step, thread)), 7);
  result[XorDouble] = static_cast<uint64_t>(SHUFFLE(_xor, value * 4.0, 1));
  result[Ballot] = VOTE(ballot, value & 4);
  result[Any] = VOTE(any, isRare(value)) != 0;
  result[All] = VOTE(all, !isRare(value)) != 0;
  result[Active] = __activemask();
  result[MatchAny] = VOTE(match_any, value % 5);
  result[MatchAny64] = VOTE(match_any, static_cast<unsigned long long>(value % 3) << 40);
  int same = 0;
  result[MatchAll] = VOTE(match_all, int{isRare(value)}, &same);
  result[MatchAll] ^= same != 0;

  posted[step][thread] = value;
  syncLanes(mask);
  result[SharedExchange] = posted[step][thread / warpSize * warpSize + 63 - __clzll(mask)];
#ifndef __HIP__
  result[Add] = __reduce_add_sync(mask, value);
  result[Min] = static_cast<uint32_t>(__reduce_min_sync(mask, static_cast<int>(value)));
  result[MaxUnsigned] = __reduce_max_sync(mask, value);
  result[And] = __reduce_and_sync(mask, value | scramble(value) | 0x0ff00ff0);
  result[Or] = __reduce_or_sync(mask, value & scramble(value) & 0x0ff00ff0);
  result[XorAll] = __reduce_xor_sync(mask, value);
#endif
}

__device__ __noinline__ void callStep(Data* data, int step) { takeStep(data, step); }

__global__ void branches(Data* data) {
  const uint32_t choice = data->choice[threadIndex()];
  callStep(data, 0);
  if (choice & 1) {
    takeStep(data, 1);
    if (choice & 2)
      callStep(data, 2);
    callStep(data, 3);
  } else if (choice & 4) {
    callStep(data, 4);
    data->choice[threadIndex()] = choice;
  }
  callStep(data, 5);
  if (choice & 8)
    return;
  callStep(data, 6);
}

bool takesBranch(uint32_t choice, int step) {
  const bool taken[steps] = {true, (choice & 1) != 0, (choice & 3) == 3, (choice & 1) != 0,
                             (choice & 5) == 4, true, (choice & 8) == 0};
  return taken[step];
}

// Lanes skip some iterations and leave after different numbers of them.
__global__ void loop(Data* data) {
  const uint32_t choice = data->choice[threadIndex()];
#pragma unroll 1
  for (int step = 0; step < static_cast<int>(choice % steps); ++step)
    if (choice >> (8 + step) & 1)
      takeStep(data, step);
  callStep(data, steps - 1);
}

bool takesIteration(uint32_t choice, int step) {
  return step == steps - 1 || (step < static_cast<int>(choice % steps) && (choice >> (8 + step) & 1));
}

__global__ void nestedLoops(Data* data, int rounds) {
  const uint32_t choice = data->choice[threadIndex()];
#pragma unroll 1
  for (int outer = 0; outer < rounds; ++outer) {
#pragma unroll 1
    for (int inner = 0; inner < static_cast<int>(choice >> 2 * outer & 3); ++inner)
      callStep(data, 4 * outer + inner);
    callStep(data, 4 * outer + 3);
  }
}

bool takesNested(uint32_t choice, int step) {
  return step % 4 == 3 || step % 4 < static_cast<int>(choice >> 2 * (step / 4) & 3);
}

__device__ __noinline__ void recurse(Data* data, int depth, int limit) {
  if (depth < limit) {
    callStep(data, depth);
    recurse(data, depth + 1, limit);
    callStep(data, steps - 1 - depth);
  }
}

__global__ void recursion(Data* data) { recurse(data, 0, data->choice[threadIndex()] % 7); }

bool takesLevel(uint32_t choice, int step) {
  return std::min(step, steps - 1 - step) < static_cast<int>(choice % 7);
}

void checkThread(const Data& data, const char* shape, int width, int step, int thread) {
  const int lane = thread % width;
  const int first = thread - lane;
  const uint64_t mask = data.masks[step][thread];
  const uint32_t own = valueOf(step, thread);
  const auto expect = [&](Operation operation, uint64_t expected) {
    const uint64_t actual = data.results[step][thread][operation];
    if (isNewsworthy(actual == expected))
      printf("%s, step %d, thread %d, operation %d: %lx, not %lx\n", shape, step, thread, operation,
             actual, expected);
  };
  // From a lane that takes no part AMD reads 0, and CUDA's result is undefined.
  const auto expectFrom = [&](Operation operation, int source, uint64_t value) {
    if (mask >> source & 1 || isAmd)
      expect(operation, mask >> source & 1 ? value : 0);
  };
  const auto expectShuffle = [&](Operation operation, int source) {
    expectFrom(operation, source, valueOf(step, first + source));
  };
  const auto lanesWhere = [&](const std::function<bool(uint32_t)>& holds) {
    uint64_t lanes = 0;
    for (int other = 0; other < width; ++other)
      lanes |= uint64_t{holds(valueOf(step, first + other))} << other;
    return lanes & mask;
  };

  expectShuffle(Index, (own >> 8 & 63) % width);
  expectShuffle(IndexWidth8, lane / 8 * 8 + (own >> 8) % 8);
  expectShuffle(Up, lane >= 3 ? lane - 3 : lane);
  expectShuffle(UpWidth16, lane % 16 >= 5 ? lane - 5 : lane);
  expectShuffle(Down, lane + 17 < width ? lane + 17 : lane);
  expectShuffle(DownWidth4, lane % 4 < 3 ? lane + 1 : lane);
  expectShuffle(Xor, lane ^ 21);
  expectShuffle(XorWidth16, lane ^ 6);
  expectFrom(Index64, 7, wideValueOf(step, first + 7));
  expectFrom(XorDouble, lane ^ 1, uint64_t{valueOf(step, thread ^ 1)} * 4);

  const uint64_t rare = lanesWhere(isRare);
  expect(Ballot, lanesWhere([](uint32_t value) { return (value & 4) != 0; }));
  expect(Any, rare != 0);
  expect(All, rare == 0);
  // CUDA does not promise that lanes stay together.
  const uint64_t active = data.results[step][thread][Active];
  expect(Active, isAmd ? mask : (active & mask) | uint64_t{1} << lane);
  expect(MatchAny, lanesWhere([&](uint32_t value) { return value % 5 == own % 5; }));
  expect(MatchAny64, lanesWhere([&](uint32_t value) { return value % 3 == own % 3; }));
  expect(MatchAll, rare == 0 || rare == mask ? mask ^ 1 : 0);
  expect(SharedExchange, valueOf(step, first + 63 - __builtin_clzll(mask)));
  if (isAmd)
    return;

  uint32_t sum = 0, most = 0, all = ~0U, any = 0, parity = 0;
  int32_t least = INT32_MAX;
  for (int other = 0; other < width; ++other) {
    if ((mask >> other & 1) == 0)
      continue;
    const uint32_t value = valueOf(step, first + other);
    sum += value;
    least = std::min(least, static_cast<int32_t>(value));
    most = std::max(most, value);
    all &= value | scramble(value) | 0x0ff00ff0;
    any |= value & scramble(value) & 0x0ff00ff0;
    parity ^= value;
  }
  expect(Add, sum);
  expect(Min, static_cast<uint32_t>(least));
  expect(MaxUnsigned, most);
  expect(And, all);
  expect(Or, any);
  expect(XorAll, parity);
}

void checkShape(const char* shape, bool (*takes)(uint32_t, int),
                const std::function<void(dim3, Data*)>& launch) {
  const int width = warpWidth();
  Data* data = managed<Data>(1);
  for (uint32_t seed = 0; seed < 4; ++seed) {
    *data = {};
    // The first seed splits lanes in runs of 16, and the others one by one.
    for (int thread = 0; thread < threads; ++thread)
      data->choice[thread] = scramble(seed == 0 ? thread / 16 : seed * 7919 + thread);
    for (int step = 0; step < steps; ++step)
      for (int thread = 0; thread < threads; ++thread)
        for (int other = 0; other < threads; ++other)
          if (other / width == thread / width && takes(data->choice[other], step))
            data->masks[step][thread] |= uint64_t{1} << other % width;
    launch(dim3(10, 5, 3), data);
    finishLaunch();
    for (int step = 0; step < steps; ++step) {
      for (int thread = 0; thread < threads; ++thread) {
        CHECK(data->taken[step][thread] == takes(data->choice[thread], step));
        if (takes(data->choice[thread], step))
          checkThread(*data, shape, width, step, thread);
      }
    }
  }
}

__global__ void blockVotes(int* results) {
  const int thread = threadIdx.x;
  int* own = results + 5 * thread;
  own[0] = __syncthreads_count(thread % 3 == 0);
  own[1] = __syncthreads_and(thread != 77) != 0;
  own[2] = __syncthreads_and(thread < 1000) != 0;
  own[3] = __syncthreads_or(thread == 149) != 0;
  own[4] = __syncthreads_or(thread > 1000) != 0;
}

void checkBlockVotes() {
  int* results = managed<int>(5 * threads);
  blockVotes<<<1, threads>>>(results);
  finishLaunch();
  const int expected[5] = {50, 0, 1, 1, 0};
  for (int index = 0; index < 5 * threads; ++index)
    CHECK(results[index] == expected[index % 5]);
}

// One shuffle in each branch. CUDA's mask joins the two; on AMD each branch has only its own lanes.
__global__ void acrossBranches(int* results) {
  [[maybe_unused]] const unsigned mask = ~0U;
  const int lane = threadIdx.x;
  if (lane & 1)
    atomicAdd(&results[lane], SHUFFLE(_xor, atomicAdd(&results[lane], 0) + lane + 100, 1));
  else
    results[32 + lane] = 2 * SHUFFLE(_xor, lane + 200, 1);
}

void checkAcrossBranches() {
  int* results = managed<int>(64);
  acrossBranches<<<1, 32>>>(results);
  finishLaunch();
  for (int lane = 0; lane < 32; lane += 2) {
    CHECK(results[lane + 1] == (isAmd ? 0 : lane + 200));
    CHECK(results[32 + lane] == (isAmd ? 0 : 2 * (lane + 101)));
  }
}

// The old way to reduce within a warp, which leans on `volatile` and on lockstep.
__global__ void volatileReduction(int* result) {
  __shared__ volatile int sums[64];
  const int lane = threadIdx.x;
  sums[lane] = lane * lane;
  sums[lane + 32] = 0;
  for (int distance = 16; distance != 0; distance /= 2) {
    if (!isAmd)
      syncLanes(~0U);
    const int sum = sums[lane] + sums[lane + distance];
    if (!isAmd)
      syncLanes(~0U);
    sums[lane] = sum;
  }
  if (lane == 0)
    *result = sums[0];
}

int main() {
  checkShape("branches", takesBranch, [](dim3 block, Data* data) { branches<<<1, block>>>(data); });
  checkShape("loop", takesIteration, [](dim3 block, Data* data) { loop<<<1, block>>>(data); });
  checkShape("nested loops", takesNested, [](dim3 block, Data* data) { nestedLoops<<<1, block>>>(data, 3); });
  OK(GPU(DeviceSetLimit)(GPU(LimitStackSize), 8192));
  checkShape("recursion", takesLevel, [](dim3 block, Data* data) { recursion<<<1, block>>>(data); });
  checkBlockVotes();
  checkAcrossBranches();

  int* sum = managed<int>(1);
  volatileReduction<<<1, 32>>>(sum);
  finishLaunch();
  CHECK(*sum == 31 * 32 * 63 / 6);
  return finishChecks();
}
