"""Stands in for CuPy on the CPU. Kernels run on the executor, and all else is NumPy's work."""

from __future__ import annotations

import functools
import sys
from typing import Any

import numpy

from . import cuda
from ._arrays import array, asarray, asnumpy, empty, forwarded, mirror_of, ndarray
from ._generated import ElementwiseKernel, ReductionKernel
from ._raw import RawKernel, RawModule

__all__ = [
    "ElementwiseKernel",
    "RawKernel",
    "RawModule",
    "ReductionKernel",
    "array",
    "asarray",
    "asnumpy",
    "cuda",
    "empty",
    "ndarray",
]
__version__ = "14.0.0"

fft = mirror_of("fft")
linalg = mirror_of("linalg")
random = mirror_of("random")
testing = mirror_of("testing")


def get_array_module(*arrays: Any) -> Any:
    return sys.modules[__name__] if any(isinstance(one, ndarray) for one in arrays) else numpy


def is_available() -> bool:
    return True


def memoize(for_each_device: bool = False) -> Any:
    return functools.cache


def fuse(function: Any = None, **_: Any) -> Any:
    return function or fuse


def __getattr__(name: str) -> Any:
    return forwarded(numpy, name, "cupy")
