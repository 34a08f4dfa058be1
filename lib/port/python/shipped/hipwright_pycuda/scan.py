"""pycuda.scan"""

from __future__ import annotations

from typing import Any

import numpy

from .driver import Stream
from .elementwise import _function
from .gpuarray import GPUArray, empty_like
from .tools import dtype_to_ctype

_CHUNK = 256
_THREADS = 128


class InclusiveScanKernel:
    _is_exclusive = False

    def __init__(
        self,
        dtype: Any,
        scan_expr: str,
        neutral: str | None = None,
        name_prefix: str = "scan",
        options: Any = None,
        preamble: str = "",
    ) -> None:
        if self._is_exclusive and neutral is None:
            raise ValueError("neutral element is required for exclusive scan")
        self._name = name_prefix
        self._options = tuple(options or ())
        # Each thread takes a chunk. With no `out` it only gives that chunk's total.
        self._source = f"""{preamble}
typedef {dtype_to_ctype(dtype)} scan_type;
extern "C" __global__ void {name_prefix}(const scan_type* in, scan_type* out, scan_type* totals, size_t n, bool excludes) {{
  const auto combine = [](scan_type a, scan_type b) -> scan_type {{ return {scan_expr}; }};
  const size_t chunk = blockIdx.x * size_t(blockDim.x) + threadIdx.x, first = chunk * {_CHUNK};
  if (first >= n)
    return;
  const bool continues = out && chunk > 0;
  scan_type total = continues ? totals[chunk - 1] : scan_type({neutral or "in[first]"});
  for (size_t i = first; i < n && i < first + {_CHUNK}; ++i) {{
    const scan_type before = total;
    total = continues || i > first ? combine(total, in[i]) : in[i];
    if (out)
      out[i] = excludes ? before : total;
  }}
  if (!out)
    totals[chunk] = total;
}}"""

    def _scan(
        self, source: GPUArray, target: GPUArray, excludes: bool, stream: Stream | None
    ) -> None:
        kernel = _function(self._source, self._name, self._options)
        totals = GPUArray(-(-source.size // _CHUNK), source.dtype)
        rest = totals, numpy.intp(source.size), numpy.bool_(excludes)
        shape: Any = {
            "block": (_THREADS,),
            "grid": (-(-totals.size // _THREADS),),
            "stream": stream,
        }
        if totals.size > 1:
            kernel(source, numpy.intp(0), *rest, **shape)
            self._scan(totals, totals, False, stream)
        kernel(source, target, *rest, **shape)

    def __call__(
        self,
        input_ary: GPUArray,
        output_ary: Any = None,
        allocator: Any = None,
        stream: Stream | None = None,
    ) -> GPUArray:
        if isinstance(output_ary, str):
            output_ary = empty_like(input_ary)
        target: GPUArray = input_ary if output_ary is None else output_ary
        if not input_ary.flags.forc:
            raise RuntimeError("the kernel cannot deal with non-contiguous arrays")
        if input_ary.size:
            self._scan(input_ary, target, self._is_exclusive, stream)
        return target


class ExclusiveScanKernel(InclusiveScanKernel):
    _is_exclusive = True
