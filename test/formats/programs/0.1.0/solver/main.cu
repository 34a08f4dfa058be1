#include <cstdio>
#include <cstdlib>

__global__ void scale(float* values) { values[threadIdx.x] = threadIdx.x * FACTOR; }

int main(int, char** arguments) {
  float* values;
  cudaMallocManaged(&values, 4 * sizeof *values);
  scale<<<1, 4>>>(values);
  cudaDeviceSynchronize();
  std::printf("value: %.1f\ntime: %p\n", values[std::atoi(arguments[1])], (void*)values);
  FILE* file = std::fopen("field.bin", "wb");
  std::fwrite(values, sizeof *values, 4, file);
  std::fclose(file);
  return 3;
}
