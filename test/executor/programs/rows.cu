// Kernels whose neighbouring threads use neighbouring elements, which are checked a row at a time.
// With an argument, one thread in the middle or at the end of a row makes that mistake.
#include "gpu.h"

#include <string>

constexpr int count = 1000;

__global__ void copy(const float* from, float* to, int low, int high) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= low && index < high)
    to[index] = from[index];
}

__global__ void carry(int* numbers) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  numbers[index] += numbers[count - 1];
}

// The index goes from 255 to 0 within a row.
__global__ void wrap(int* numbers, int start) {
  numbers[static_cast<unsigned char>(start + threadIdx.x)] = threadIdx.x + 1;
}

// Both ends of the row pass the test, and its middle does not.
__global__ void wrapInGuard(char* bytes, unsigned start) {
  if (static_cast<unsigned char>(start + threadIdx.x) < 200)
    bytes[threadIdx.x] = 1;
}

int main(int arguments, char** words) {
  const std::string mistake = arguments > 1 ? words[1] : "";
  float *from, *to, host[count];
  OK(GPU(Malloc)(&from, sizeof host));
  OK(GPU(Malloc)(&to, sizeof host));
  for (int index = 0; index < count; ++index)
    host[index] = index;
  const int gap = mistake == "unwritten" ? 301 : count;
  OK(GPU(Memcpy)(from, host, gap * sizeof(float), GPU(MemcpyHostToDevice)));
  if (gap != count)
    OK(GPU(Memcpy)(from + gap + 1, host, (count - gap - 1) * sizeof(float), GPU(MemcpyHostToDevice)));
  if (mistake == "overrun")
    copy<<<10, 100>>>(from, to + 1, 0, count);
  if (mistake == "skipped") {
    copy<<<10, 100>>>(from, to, 0, 950);
    copy<<<10, 100>>>(to, from, 0, count);
  }
  copy<<<10, 100>>>(from, to, 0, count);
  OK(GPU(Memset)(to, 0, sizeof host));
  copy<<<8, 128>>>(from, to, 130, 900);
  OK(GPU(Memcpy)(host, to, sizeof host, GPU(MemcpyDeviceToHost)));
  for (int index = 0; index < count; ++index)
    CHECK(host[index] == (index >= 130 && index < 900 ? index : 0));

  int* numbers = managed<int>(count);
  numbers[count - 1] = 3;
  for (int launch = 0; launch < 3; ++launch)
    carry<<<4, 64>>>(numbers);
  finishLaunch();
  for (int index = 0; index < count - 1; ++index)
    CHECK(numbers[index] == (index < 256 ? 9 : 0));

  numbers = managed<int>(count);
  char* bytes = managed<char>(count);
  wrap<<<1, 64>>>(numbers, 230);
  wrapInGuard<<<1, 256>>>(bytes, 100);
  finishLaunch();
  for (int index = 0; index < 512; ++index) {
    CHECK(numbers[index] == (index < 38 ? index + 27 : index >= 230 && index < 256 ? index - 229 : 0));
    CHECK(bytes[index] == (index < 100 || (index >= 156 && index < 256)));
  }
  return finishChecks();
}
