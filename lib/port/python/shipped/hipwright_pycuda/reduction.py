"""pycuda.reduction"""

from __future__ import annotations

from typing import Any

import numpy

from .driver import Stream
from .elementwise import _converted, _function
from .gpuarray import GPUArray, _grid_for
from .tools import dtype_to_ctype

_THREADS = 256


class ReductionKernel:
    def __init__(
        self,
        dtype_out: Any,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        arguments: str | None = None,
        name: str = "reduce_kernel",
        keep: bool = False,
        options: Any = None,
        preamble: str = "",
    ) -> None:
        self._dtype = numpy.dtype(dtype_out)
        self._parameters = arguments or f"const {dtype_to_ctype(dtype_out)}* in"
        self._name = name
        self._options = tuple(options or ())
        # A second launch, of one block, reduces what the blocks of the first have left.
        self._source = f"""{preamble}
typedef {dtype_to_ctype(dtype_out)} out_type;
extern "C" __global__ void {name}(out_type* out, const out_type* hipwright_parts, {self._parameters}, size_t n) {{
  extern __shared__ out_type hipwright_totals[];
  const auto hipwright_reduce = [&](out_type a, out_type b) -> out_type {{ return {reduce_expr}; }};
  out_type hipwright_total = {neutral};
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    hipwright_total = hipwright_reduce(
        hipwright_total, hipwright_parts ? hipwright_parts[i] : out_type({map_expr or "in[i]"}));
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {{
    hipwright_totals[threadIdx.x] = hipwright_total;
    __syncthreads();
    if (threadIdx.x < half)
      hipwright_total = hipwright_reduce(hipwright_total, hipwright_totals[threadIdx.x + half]);
    __syncthreads();
  }}
  if (threadIdx.x == 0)
    out[blockIdx.x] = hipwright_total;
}}"""

    def __call__(
        self,
        *arguments: Any,
        stream: Stream | None = None,
        out: GPUArray | None = None,
        allocator: Any = None,
    ) -> GPUArray:
        values, first = _converted(self._parameters, arguments)
        kernel = _function(self._source, self._name, self._options)
        shape: Any = {
            "block": (_THREADS,),
            "shared": _THREADS * self._dtype.itemsize,
            "stream": stream,
        }
        grid = _grid_for(first.size, 8 * _THREADS)
        parts = GPUArray(grid[0], self._dtype)
        result = GPUArray((), self._dtype) if out is None else out
        kernel(parts, numpy.intp(0), *values, numpy.intp(first.size), grid=grid, **shape)
        kernel(result, parts, *values, numpy.intp(parts.size), **shape)
        return result
