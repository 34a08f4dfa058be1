// Gravity between all pairs of bodies, in single precision and managed memory, checked against
// double precision on the host.
// Usage: n-body [BODIES]
#include <cuda_runtime.h>

#include <array>
#include <cmath>
#include <cstdint>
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

constexpr int threads = 128;
constexpr int steps = 8;
constexpr float timeStep = 0.03125f;
constexpr float softening = 0.0625f;

// A body is its position in x, y and z, and its mass in w.
__global__ void accelerate(const float4* bodies, float3* velocities, int count) {
  __shared__ float4 others[threads];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 nobody = make_float4(0, 0, 0, 0);
  const float4 self = i < count ? bodies[i] : nobody;

  float3 pull = make_float3(0, 0, 0);
  for (int start = 0; start < count; start += threads) {
    const int other = start + threadIdx.x;
    others[threadIdx.x] = other < count ? bodies[other] : nobody;
    __syncthreads();
    for (int j = 0; j < threads; ++j) {
      const float dx = others[j].x - self.x, dy = others[j].y - self.y, dz = others[j].z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      const float strength = others[j].w * inverse * inverse * inverse;
      pull.x += strength * dx;
      pull.y += strength * dy;
      pull.z += strength * dz;
    }
    __syncthreads();
  }

  if (i < count) {
    velocities[i].x += timeStep * pull.x;
    velocities[i].y += timeStep * pull.y;
    velocities[i].z += timeStep * pull.z;
  }
}

__global__ void drift(float4* bodies, const float3* velocities, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    bodies[i].x += timeStep * velocities[i].x;
    bodies[i].y += timeStep * velocities[i].y;
    bodies[i].z += timeStep * velocities[i].z;
  }
}

using Vector = std::array<double, 3>;

std::vector<Vector> simulateOnHost(const float4* bodies, int count) {
  std::vector<Vector> positions(count), velocities(count);
  for (int i = 0; i < count; ++i)
    positions[i] = {bodies[i].x, bodies[i].y, bodies[i].z};

  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) {
        double squared = softening;
        for (int axis = 0; axis < 3; ++axis)
          squared += std::pow(positions[j][axis] - positions[i][axis], 2);
        const double strength = bodies[j].w / (squared * std::sqrt(squared));
        for (int axis = 0; axis < 3; ++axis)
          velocities[i][axis] += timeStep * strength * (positions[j][axis] - positions[i][axis]);
      }
    }
    for (int i = 0; i < count; ++i)
      for (int axis = 0; axis < 3; ++axis)
        positions[i][axis] += timeStep * velocities[i][axis];
  }
  return positions;
}

// Pseudo-random, from -1 to 1.
float nextCoordinate(uint32_t& state) {
  state = state * 1664525u + 1013904223u;
  return (state >> 16) / 32768.0f - 1.0f;
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 256;
  if (count < 1) {
    std::fprintf(stderr, "usage: %s [BODIES]\n", argv[0]);
    return EXIT_FAILURE;
  }

  float4* bodies;
  float3* velocities;
  CHECK(cudaMallocManaged(&bodies, count * sizeof(float4)));
  CHECK(cudaMallocManaged(&velocities, count * sizeof(float3)));
  uint32_t state = 1;
  for (int i = 0; i < count; ++i) {
    bodies[i].x = nextCoordinate(state);
    bodies[i].y = nextCoordinate(state);
    bodies[i].z = nextCoordinate(state);
    bodies[i].w = 4.0f / count;
    velocities[i] = make_float3(0, 0, 0);
  }
  const std::vector<Vector> expected = simulateOnHost(bodies, count);

  const int blocks = (count + threads - 1) / threads;
  for (int step = 0; step < steps; ++step) {
    accelerate<<<blocks, threads>>>(bodies, velocities, count);
    drift<<<blocks, threads>>>(bodies, velocities, count);
  }
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int wrong = 0;
  double energy = 0;
  for (int i = 0; i < count; ++i) {
    const double error = std::fabs(bodies[i].x - expected[i][0]) +
                         std::fabs(bodies[i].y - expected[i][1]) +
                         std::fabs(bodies[i].z - expected[i][2]);
    wrong += !(error < 1e-4);
    const float3 v = velocities[i];
    energy += 0.5 * bodies[i].w * (v.x * v.x + v.y * v.y + v.z * v.z);
  }
  std::printf("bodies: %d, steps: %d\n", count, steps);
  std::printf("first body: %.4f %.4f %.4f\n", bodies[0].x, bodies[0].y, bodies[0].z);
  std::printf("kinetic energy: %.4f\n", energy);
  std::printf("wrong bodies: %d\n", wrong);

  CHECK(cudaFree(bodies));
  CHECK(cudaFree(velocities));
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
