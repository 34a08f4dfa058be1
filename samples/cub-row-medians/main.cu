// Finds the median and the sum of each row of a table, with CUB's block-wide sort and reduction.
// Usage: cub-row-medians [ROWS]
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                             \
    }                                                                                      \
  } while (0)

constexpr int threads = 128;
constexpr int itemsPerThread = 4;
constexpr int columns = threads * itemsPerThread;

struct Summary {
  int median; // The upper of the two middle values.
  int sum;
};

// One block takes one row.
__global__ void summarise(const int* table, Summary* summaries) {
  using Sort = cub::BlockRadixSort<int, threads, itemsPerThread>;
  using Reduce = cub::BlockReduce<int, threads>;
  __shared__ Sort::TempStorage sortStorage;
  __shared__ Reduce::TempStorage reduceStorage;

  int items[itemsPerThread];
  for (int i = 0; i < itemsPerThread; ++i)
    items[i] = table[blockIdx.x * columns + threadIdx.x * itemsPerThread + i];

  const int sum = Reduce(reduceStorage).Sum(items);
  if (threadIdx.x == 0)
    summaries[blockIdx.x].sum = sum;

  Sort(sortStorage).Sort(items);
  if (threadIdx.x == threads / 2)
    summaries[blockIdx.x].median = items[0];
}

int main(int argc, char** argv) {
  const int rows = argc > 1 ? std::atoi(argv[1]) : 12;
  if (rows < 1 || rows > 1000000) {
    std::fprintf(stderr, "usage: %s [ROWS, 1 to 1000000]\n", argv[0]);
    return EXIT_FAILURE;
  }

  std::vector<int> table(rows * columns);
  uint32_t state = 1;
  for (int& value : table) {
    state = state * 1664525u + 1013904223u;
    value = static_cast<int>(state >> 16) - 30000;
  }

  std::vector<Summary> summaries(rows);
  int* deviceTable;
  Summary* deviceSummaries;
  CHECK(cudaMalloc(&deviceTable, table.size() * sizeof(int)));
  CHECK(cudaMalloc(&deviceSummaries, rows * sizeof(Summary)));
  CHECK(cudaMemcpy(deviceTable, table.data(), table.size() * sizeof(int), cudaMemcpyHostToDevice));
  summarise<<<rows, threads>>>(deviceTable, deviceSummaries);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(summaries.data(), deviceSummaries, rows * sizeof(Summary), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(deviceTable));
  CHECK(cudaFree(deviceSummaries));

  int wrong = 0;
  std::printf("rows: %d, columns: %d\n", rows, columns);
  for (int row = 0; row < rows; ++row) {
    int* values = &table[row * columns];
    std::nth_element(values, values + columns / 2, values + columns);
    wrong += summaries[row].median != values[columns / 2] ||
             summaries[row].sum != std::accumulate(values, values + columns, 0);
    if (row < 4)
      std::printf("row %d: median %d, sum %d\n", row, summaries[row].median, summaries[row].sum);
  }
  std::printf("wrong rows: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
