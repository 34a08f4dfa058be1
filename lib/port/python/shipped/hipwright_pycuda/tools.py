"""pycuda.tools"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

import numpy

from . import driver

# The first of each is the one that is written.
_C_TYPES = {
    "bool": ("bool",),
    "int8": ("signed char", "char", "int8_t"),
    "uint8": ("unsigned char", "uint8_t"),
    "int16": ("short", "short int", "signed short", "int16_t"),
    "uint16": ("unsigned short", "unsigned short int", "uint16_t"),
    "int32": ("int", "signed int", "int32_t"),
    "uint32": ("unsigned", "unsigned int", "uint32_t"),
    "int64": (
        "long",
        "long int",
        "long long",
        "long long int",
        "signed long",
        "int64_t",
        "ptrdiff_t",
    ),
    "uint64": ("unsigned long", "unsigned long int", "unsigned long long", "uint64_t", "size_t"),
    "float32": ("float",),
    "float64": ("double",),
    "complex64": ("pycuda::complex<float>",),
    "complex128": ("pycuda::complex<double>",),
}
_caches: list[Any] = []


def dtype_to_ctype(dtype: Any) -> str:
    name = numpy.dtype(dtype).name
    if name not in _C_TYPES:
        raise ValueError(f"unable to map dtype '{name}'")
    return _C_TYPES[name][0]


def ctype_to_dtype(ctype: str) -> Any:
    for name, spellings in _C_TYPES.items():
        if ctype in spellings:
            return numpy.dtype(name)
    raise ValueError(f"unknown type '{ctype}'")


def make_default_context() -> driver.Context:
    return driver.Device(int(os.environ.get("CUDA_DEVICE", "0"))).make_context()


def context_dependent_memoize(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.cache
    def on_device(device: driver.Device, *arguments: Any, **options: Any) -> Any:
        return function(*arguments, **options)

    @functools.wraps(function)
    def memoized(*arguments: Any, **options: Any) -> Any:
        return on_device(driver.Context.get_device(), *arguments, **options)

    _caches.append(on_device)
    return memoized


def clear_context_caches() -> None:
    for cache in _caches:
        cache.cache_clear()


class DeviceMemoryPool:
    """It allocates each time, which differs from a pool only in speed."""

    def allocate(self, size: int) -> driver.DeviceAllocation:
        return driver.mem_alloc(size)

    def free_held(self) -> None:
        """Nothing is held."""

    stop_holding = free_held
