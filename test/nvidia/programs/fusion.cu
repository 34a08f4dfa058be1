// Prints the sign of x * x - round(x * x), which is zero unless the two steps are fused.
#include <cstdio>
#include <cuda_fp16.h>

__device__ int sign(double x) { return (x > 0) - (x < 0); }

__global__ void signs(float x, float square, double wide, double wideSquare, __half2 pair, __half2 pairSquare) {
  float replaced;
  asm("mul.f32 %0, %1, %1; mov.f32 %0, %2; sub.f32 %0, %0, %2;" : "=&f"(replaced) : "f"(x), "f"(square));
  printf("%d %d %d %d %d %d %d\n", sign(x * x - square), sign(square - x * x), sign(wide * wide - wideSquare),
         sign(pair.x * pair.x - pairSquare.x), sign(__high2float(pair * pair - pairSquare)),
         sign(__fmul_rn(x, x) - square), sign(replaced));
}

int main() {
  signs<<<1, 1>>>(1 + 0x1p-13f, 1 + 0x1p-12f, 1 + 0x1p-30, 1 + 0x1p-29, __float2half2_rn(1 + 0x1p-7f),
                  __float2half2_rn(1 + 0x1p-6f));
  cudaDeviceSynchronize();
}
