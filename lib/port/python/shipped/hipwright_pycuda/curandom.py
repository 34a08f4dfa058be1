"""pycuda.curandom's rand(), with NumPy's numbers."""

from __future__ import annotations

from typing import Any

import numpy

from .gpuarray import GPUArray, to_gpu


def rand(shape: Any, dtype: Any = numpy.float32, stream: Any = None) -> GPUArray:
    generator = numpy.random.default_rng(numpy.random.randint(2**31 - 1))
    return to_gpu(generator.random(shape, dtype))
