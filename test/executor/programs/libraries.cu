// CUB and Thrust, or hipCUB and rocThrust, against the standard library.
#include "gpu.h"

#ifdef __HIP__
#include <hipcub/block/block_scan.hpp>
#include <hipcub/warp/warp_reduce.hpp>
namespace cub = hipcub;
#else
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#endif

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

__global__ void collectives(const int* in, int* prefixes, int* sums) {
  using Scan = cub::BlockScan<int, 256>;
  using Reduce = cub::WarpReduce<int, 32>;
  __shared__ Scan::TempStorage scanStorage;
  __shared__ Reduce::TempStorage reduceStorage[8];
  const int thread = threadIdx.x;
  Scan(scanStorage).InclusiveSum(in[thread], prefixes[thread]);
  const int sum = Reduce(reduceStorage[thread / 32]).Sum(in[thread]);
  if (thread % 32 == 0)
    sums[thread / 32] = sum;
}

int main() {
  std::vector<int> values(40000);
  for (size_t index = 0; index < values.size(); ++index)
    values[index] = scramble(index) % 2001 - 1000;
  std::vector<int> prefixes(values.size()), actual(values.size());
  std::partial_sum(values.begin(), values.end(), prefixes.begin());

  thrust::device_vector<int> device(values.begin(), values.end()), scanned(values.size());
  int* blockPrefixes = managed<int>(256);
  int* sums = managed<int>(8);
  collectives<<<1, 256>>>(thrust::raw_pointer_cast(device.data()), blockPrefixes, sums);
  finishLaunch();
  CHECK(std::equal(blockPrefixes, blockPrefixes + 256, prefixes.begin()));
  for (int warp = 0; warp < 8; ++warp)
    CHECK(sums[warp] == std::accumulate(&values[32 * warp], &values[32 * warp + 32], 0));

  CHECK(thrust::reduce(device.begin(), device.end()) == prefixes.back());
  thrust::inclusive_scan(device.begin(), device.end(), scanned.begin());
  thrust::copy(scanned.begin(), scanned.end(), actual.begin());
  CHECK(actual == prefixes);
  thrust::sort(device.begin(), device.end());
  thrust::copy(device.begin(), device.end(), actual.begin());
  std::sort(values.begin(), values.end());
  CHECK(actual == values);
  return finishChecks();
}
