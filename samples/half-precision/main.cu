// Computes a * x + y in half precision, two elements at a time, and measures what rounding lost.
// Usage: half-precision [PAIRS]
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cmath>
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

__global__ void narrow(const float2* wide, __half2* halves, int pairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs)
    halves[i] = __float22half2_rn(wide[i]);
}

__global__ void scaleAndAdd(float a, const __half2* x, __half2* y, int pairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs)
    y[i] = __hfma2(__float2half2_rn(a), x[i], y[i]);
}

// Rounds to half precision's 11 significant bits, ties to even.
double roundToHalf(double value) {
  int exponent;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, 11)), exponent - 11);
}

int main(int argc, char** argv) {
  const int pairs = argc > 1 ? std::atoi(argv[1]) : 10000;
  if (pairs < 1 || pairs > 500000000) {
    std::fprintf(stderr, "usage: %s [PAIRS, 1 to 500000000]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int count = 2 * pairs;

  const float a = 1.5f;
  std::vector<float> x(count), y(count);
  for (int i = 0; i < count; ++i) {
    x[i] = 1.0f + (i % 4999) / 4096.0f;
    y[i] = 2.0f + (i % 3001) / 1024.0f;
  }

  float2* staging;
  __half2 *deviceX, *deviceY;
  CHECK(cudaMalloc(&staging, pairs * sizeof(float2)));
  CHECK(cudaMalloc(&deviceX, pairs * sizeof(__half2)));
  CHECK(cudaMalloc(&deviceY, pairs * sizeof(__half2)));

  const int threads = 256, blocks = (pairs + threads - 1) / threads;
  CHECK(cudaMemcpy(staging, x.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  narrow<<<blocks, threads>>>(staging, deviceX, pairs);
  CHECK(cudaMemcpy(staging, y.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  narrow<<<blocks, threads>>>(staging, deviceY, pairs);
  scaleAndAdd<<<blocks, threads>>>(a, deviceX, deviceY, pairs);
  CHECK(cudaGetLastError());

  std::vector<__half> result(count);
  CHECK(cudaMemcpy(result.data(), deviceY, count * sizeof(__half), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(staging));
  CHECK(cudaFree(deviceX));
  CHECK(cudaFree(deviceY));

  int wrong = 0;
  double total = 0, largestLoss = 0;
  for (int i = 0; i < count; ++i) {
    const double value = __half2float(result[i]);
    wrong += value != roundToHalf(a * roundToHalf(x[i]) + roundToHalf(y[i]));
    total += value;
    largestLoss = std::fmax(largestLoss, std::fabs(value - (double(a) * x[i] + y[i])));
  }
  std::printf("elements: %d\n", count);
  std::printf("total: %.4f, largest loss: %.6f\n", total, largestLoss);
  std::printf("wrong elements: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
