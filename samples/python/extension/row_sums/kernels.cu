// A PyTorch operator that sums the rows of a matrix, one warp to a row.
//
// Renamed and no more, it is wrong where a wavefront has 64 lanes: `warpSize` is then 64, while the
// loop and the launch still count on 32.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

template <typename T>
__global__ void sumRows(const T* matrix, T* sums, int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const int lane = threadIdx.x % warpSize;
  T sum = 0;
  for (int column = lane; row < rows && column < columns; column += warpSize)
    sum += matrix[row * columns + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0 && row < rows)
    sums[row] = sum;
}

at::Tensor rowSums(const at::Tensor& given) {
  TORCH_CHECK(given.dim() == 2, "row_sums takes a matrix");
  const at::Tensor matrix = given.contiguous();
  const int rows = matrix.size(0);
  at::Tensor sums = at::zeros({rows}, matrix.options());
  cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  AT_DISPATCH_FLOATING_TYPES(matrix.scalar_type(), "row_sums", [&] {
    sumRows<<<(rows + 3) / 4, 128, 0, stream>>>(matrix.data_ptr<scalar_t>(),
                                                sums.data_ptr<scalar_t>(), rows, matrix.size(1));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return sums;
}

TORCH_LIBRARY(row_sums, library) {
  library.def("row_sums(Tensor matrix) -> Tensor");
  library.impl("row_sums", c10::DispatchKey::CUDA, rowSums);
}
