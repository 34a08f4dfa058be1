"""pycuda.cumath"""

from __future__ import annotations

from typing import Any

import cupy

from ._devices import Stream, stream_of
from .gpuarray import GPUArray, _wrap, empty_like


def _unary(name: str) -> Any:
    def function(
        array: GPUArray, out: GPUArray | None = None, stream: Stream | None = None
    ) -> GPUArray:
        result = empty_like(array) if out is None else out
        with stream_of(stream):
            result._array[...] = getattr(cupy, name)(array._array)
        return result

    return function


fabs = _unary("absolute")
ceil = _unary("ceil")
floor = _unary("floor")
exp = _unary("exp")
log = _unary("log")
log10 = _unary("log10")
sqrt = _unary("sqrt")
sin = _unary("sin")
cos = _unary("cos")
tan = _unary("tan")
asin = _unary("arcsin")
acos = _unary("arccos")
atan = _unary("arctan")
sinh = _unary("sinh")
cosh = _unary("cosh")
tanh = _unary("tanh")


def fmod(arg: GPUArray, mod: GPUArray) -> GPUArray:
    return _wrap(cupy.fmod(arg._array, mod._array))
