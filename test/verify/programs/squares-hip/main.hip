// Prints the sum of the first N squares, and writes each square to squares.txt.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

__global__ void square(int* squares, int count) {
  const int i = threadIdx.x;
  if (i < count)
    squares[i] = i * i;
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 12;
  int squares[64], *device;
  if (count > 64)
    return 3;
  if (hipMalloc(&device, count * sizeof(int)) != hipSuccess)
    return 1;
  square<<<1, 64>>>(device, count);
  if (hipMemcpy(squares, device, count * sizeof(int), hipMemcpyDeviceToHost) != hipSuccess)
    return 1;

  std::FILE* file = std::fopen("squares.txt", "w");
  int sum = 0;
  for (int i = 0; i < count; ++i) {
    std::fprintf(file, "%d\n", squares[i]);
    sum += squares[i];
  }
  std::printf("sum: %d\n", sum);
  return std::fclose(file);
}
