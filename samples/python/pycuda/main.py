"""Counts with PyCUDA the values above a limit, by one vote in each warp.

Renamed and no more, it is wrong where a wavefront has 64 lanes: the vote then has 64 bits, of
which `__popc` counts the lower half twice.
"""

import numpy
import pycuda.autoinit  # noqa: F401
import pycuda.driver as cuda
from pycuda import gpuarray
from pycuda.compiler import SourceModule

THREADS = 128

module = SourceModule(
    """
__global__ void count_above(const float* values, float limit, int* counts) {
  __shared__ int of_warps[%(warps)d];
  const unsigned votes = __ballot_sync(0xffffffff, values[blockIdx.x * blockDim.x + threadIdx.x] > limit);
  if (threadIdx.x %% 32 == 0)
    of_warps[threadIdx.x / 32] = __popc(votes);
  __syncthreads();
  int count = threadIdx.x < %(warps)d ? of_warps[threadIdx.x] : 0;
  for (int distance = 16; distance > 0; distance /= 2)
    count += __shfl_xor_sync(0xffffffff, count, distance);
  if (threadIdx.x == 0)
    counts[blockIdx.x] = count;
}
"""
    % {"warps": THREADS // 32}
)

values = numpy.random.default_rng(1).random(6 * THREADS, dtype=numpy.float32)
counts = gpuarray.zeros(6, numpy.int32)
module.get_function("count_above")(
    cuda.In(values), numpy.float32(0.25), counts, block=(THREADS, 1, 1), grid=(6, 1)
)

print("counts:", counts.get())
print("in all:", gpuarray.sum(counts).get())
assert (counts.get() == (values > 0.25).reshape(6, THREADS).sum(axis=1)).all()
