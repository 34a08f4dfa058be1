"""Sums the rows of a matrix with CuPy, one warp to a row.

Renamed and no more, it is wrong where a wavefront has 64 lanes: `warpSize` is then 64, while the
loop and the launch still count on 32.
"""

import cupy
import numpy

row_sums = cupy.RawKernel(
    r"""
extern "C" __global__ void row_sums(const float* matrix, float* sums, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const int lane = threadIdx.x % warpSize;
  float sum = 0;
  for (int column = lane; column < columns; column += warpSize)
    sum += matrix[row * columns + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0)
    sums[row] = sum;
}
""",
    "row_sums",
    options=("--fmad=false",),
)
set_bits = cupy.ElementwiseKernel("float32 x", "int32 bits", "bits = __popc((int)x)", "set_bits")
squares = cupy.ReductionKernel("T x", "T y", "x * x", "a + b", "y = a", "0", "squares")

rows, columns = 8, 100
matrix = cupy.arange(rows * columns, dtype=cupy.float32).reshape(rows, columns) % 17
sums = cupy.zeros(rows, dtype=cupy.float32)
row_sums((rows // 4,), (128,), (matrix, sums, numpy.int32(columns)))

print("sums:", sums)
print("their set bits:", set_bits(sums))
print("the sum of their squares:", squares(sums))
assert (sums.get() == matrix.get().sum(axis=1)).all()
