// Fills a matrix with a kernel, then has cuBLAS multiply its transpose by it.
// Usage: cublas-gram-matrix [COLUMNS]
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                             \
    }                                                                                      \
  } while (0)

void checkBlas(cublasStatus_t status, const char* what) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    std::fprintf(stderr, "cannot %s: status %d\n", what, static_cast<int>(status));
    std::exit(EXIT_FAILURE);
  }
}

constexpr int rows = 96;

// Small multiples of a power of two keep every sum exact, in whatever order it is added.
__host__ __device__ float element(int row, int column) {
  return 0.25f * ((3 * row + 5 * column) % 11 - 4);
}

// One block fills one column. BLAS stores matrices column by column.
__global__ void fill(float* matrix) {
  matrix[blockIdx.x * rows + threadIdx.x] = element(threadIdx.x, blockIdx.x);
}

int main(int argc, char** argv) {
  const int columns = argc > 1 ? std::atoi(argv[1]) : 64;
  if (columns < 1 || columns > 16384) {
    std::fprintf(stderr, "usage: %s [COLUMNS, 1 to 16384]\n", argv[0]);
    return EXIT_FAILURE;
  }

  std::vector<float> gram(columns * columns);
  float *deviceMatrix, *deviceGram;
  CHECK(cudaMalloc(&deviceMatrix, rows * columns * sizeof(float)));
  CHECK(cudaMalloc(&deviceGram, gram.size() * sizeof(float)));
  fill<<<columns, rows>>>(deviceMatrix);
  CHECK(cudaGetLastError());

  cublasHandle_t blas;
  const float one = 1, zero = 0;
  float trace;
  checkBlas(cublasCreate(&blas), "start");
  checkBlas(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, columns, columns, rows, &one, deviceMatrix,
                        rows, deviceMatrix, rows, &zero, deviceGram, columns),
            "multiply");
  checkBlas(cublasSasum(blas, columns, deviceGram, columns + 1, &trace), "add the diagonal");
  checkBlas(cublasGetMatrix(columns, columns, sizeof(float), deviceGram, columns, gram.data(),
                            columns),
            "copy the result");
  checkBlas(cublasDestroy(blas), "stop");
  CHECK(cudaFree(deviceMatrix));
  CHECK(cudaFree(deviceGram));

  int wrong = 0;
  double expectedTrace = 0;
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < columns; ++j) {
      float expected = 0;
      for (int row = 0; row < rows; ++row)
        expected += element(row, i) * element(row, j);
      wrong += gram[j * columns + i] != expected;
      expectedTrace += i == j ? expected : 0;
    }
  }
  wrong += trace != expectedTrace;
  std::printf("rows: %d, columns: %d\n", rows, columns);
  std::printf("trace: %.4f, corner: %.4f\n", trace, gram[columns - 1]);
  std::printf("wrong results: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
