// Heat spreading through a square plate with one hot edge: a five-point stencil on pitched memory,
// with its weights in constant memory.
// Usage: heat-stencil [SIDE]
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(EXIT_FAILURE);                                                             \
    }                                                                                      \
  } while (0)

struct Weights {
  double centre;
  double neighbour;
};

constexpr int steps = 40;

__constant__ Weights deviceWeights;

// `stride` is the distance between rows, in cells.
__host__ __device__ double nextTemperature(const double* cell, int stride, Weights weights) {
  return weights.centre * cell[0] +
         weights.neighbour * (cell[-1] + cell[1] + cell[-stride] + cell[stride]);
}

// The edges keep their temperature.
__global__ void diffuse(const double* before, double* after, int side, int stride) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < side - 1 && y > 0 && y < side - 1)
    after[y * stride + x] = nextTemperature(before + y * stride + x, stride, deviceWeights);
}

std::vector<double> diffuseOnHost(std::vector<double> before, int side, Weights weights) {
  std::vector<double> after = before;
  for (int step = 0; step < steps; ++step) {
    for (int y = 1; y < side - 1; ++y)
      for (int x = 1; x < side - 1; ++x)
        after[y * side + x] = nextTemperature(&before[y * side + x], side, weights);
    std::swap(before, after);
  }
  return before;
}

int main(int argc, char** argv) {
  const int side = argc > 1 ? std::atoi(argv[1]) : 60;
  if (side < 8 || side > 16384) {
    std::fprintf(stderr, "usage: %s [SIDE, 8 to 16384]\n", argv[0]);
    return EXIT_FAILURE;
  }

  const Weights weights = {0.2, 0.2};
  std::vector<double> plate(side * side, 20.0);
  for (int x = 0; x < side; ++x)
    plate[x] = 100.0;
  const std::vector<double> expected = diffuseOnHost(plate, side, weights);

  const size_t rowBytes = side * sizeof(double);
  size_t pitch;
  double *before, *after;
  CHECK(cudaMallocPitch(&before, &pitch, rowBytes, side));
  CHECK(cudaMalloc(&after, pitch * side));
  for (double* copy : {before, after})
    CHECK(cudaMemcpy2D(copy, pitch, plate.data(), rowBytes, rowBytes, side, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToSymbol(deviceWeights, &weights, sizeof weights));

  const dim3 block(16, 8);
  const dim3 grid((side + block.x - 1) / block.x, (side + block.y - 1) / block.y);
  for (int step = 0; step < steps; ++step) {
    diffuse<<<grid, block>>>(before, after, side, static_cast<int>(pitch / sizeof(double)));
    CHECK(cudaGetLastError());
    std::swap(before, after);
  }
  CHECK(cudaMemcpy2D(plate.data(), rowBytes, before, pitch, rowBytes, side, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(before));
  CHECK(cudaFree(after));

  int wrong = 0;
  for (size_t i = 0; i < plate.size(); ++i)
    wrong += !(std::fabs(plate[i] - expected[i]) < 1e-9);
  std::printf("side: %d, steps: %d\n", side, steps);
  for (int depth = 1; depth <= 6; ++depth)
    std::printf("depth %d: %.6f\n", depth, plate[depth * side + side / 2]);
  std::printf("wrong cells: %d\n", wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
