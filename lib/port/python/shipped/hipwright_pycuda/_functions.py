"""Modules, kernels and their arguments."""

from __future__ import annotations

import ctypes
import operator
import re
import struct
import time
from typing import Any

import numpy
from cupy.cuda import driver

from ._devices import Context, Stream, stream_of
from ._memory import DeviceAllocation, mem_alloc_like, memcpy_dtoh, memcpy_htod


class In:
    _is_read = True
    _is_written = False

    def __init__(self, ary: Any) -> None:
        self.array = ary
        self._allocation: DeviceAllocation | None = None

    def get_device_alloc(self) -> DeviceAllocation:
        if self._allocation is None:
            self._allocation = mem_alloc_like(self.array)
        return self._allocation


class Out(In):
    _is_read = False
    _is_written = True


class InOut(In):
    _is_written = True


def _as_bytes(argument: Any) -> bytes:
    """NumPy's numbers and arrays go by value, and all else is a pointer."""
    if isinstance(argument, (numpy.generic, numpy.ndarray)):
        return argument.tobytes()
    if isinstance(argument, In):
        return struct.pack("P", int(argument.get_device_alloc()))
    if isinstance(argument, DeviceAllocation):
        return struct.pack("P", int(argument))
    if hasattr(argument, "__cuda_array_interface__"):
        return struct.pack("P", argument.__cuda_array_interface__["data"][0])
    if hasattr(argument, "gpudata") or hasattr(argument, "_is_address"):
        return struct.pack("P", int(getattr(argument, "gpudata", argument)))
    raise TypeError(f"invalid type of a kernel's argument: {type(argument).__name__}")


def _packed(code: str, argument: Any) -> bytes:
    """By a code of `struct`, or F or D for a complex number."""
    if code in ("F", "D"):
        return numpy.array(argument, code).tobytes()
    if code == "P":
        return struct.pack(code, 0 if argument is None else int(argument))
    return struct.pack(code, _as_bytes(argument) if code.endswith("s") else argument)


def _three(size: Any) -> list[int]:
    return [operator.index(length) for length in (*size, 1, 1)[:3]]


class Function:
    def __init__(self, module: Module, name: str) -> None:
        self._module = module
        self._handle = driver.moduleGetFunction(module._handle, name)
        self._codes: list[str] = []

    def _launch(
        self, grid: Any, block: Any, values: list[bytes], shared: int, stream: Stream | None
    ) -> None:
        buffers = [ctypes.create_string_buffer(value, len(value)) for value in values]
        pointers = (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
        driver.launchKernel(
            self._handle,
            *_three(grid),
            *_three(block),
            int(shared),
            stream_of(stream).ptr,
            ctypes.addressof(pointers),
            0,
        )

    def __call__(
        self,
        *arguments: Any,
        block: Any,
        grid: Any = (1, 1),
        stream: Stream | None = None,
        shared: int = 0,
        time_kernel: bool = False,
    ) -> float | None:
        staged = [argument for argument in arguments if isinstance(argument, In)]
        for argument in staged:
            if argument._is_read:
                memcpy_htod(argument.get_device_alloc(), argument.array)
        if time_kernel:
            Context.synchronize()
        start = time.time()
        self._launch(grid, block, list(map(_as_bytes, arguments)), shared, stream)
        if time_kernel or staged:
            Context.synchronize()
        seconds = time.time() - start
        for argument in staged:
            if argument._is_written:
                memcpy_dtoh(argument.array, argument.get_device_alloc())
        return seconds if time_kernel else None

    def prepare(self, arg_types: Any) -> Function:
        self._codes = []
        for kind in re.findall(r"\d*\S", arg_types) if isinstance(arg_types, str) else arg_types:
            code = (
                kind if isinstance(kind, str) else "P" if kind is None else numpy.dtype(kind).char
            )
            self._codes += [code] if code[-1] == "s" else [code[-1]] * int(code[:-1] or 1)
        return self

    def prepared_async_call(
        self, grid: Any, block: Any, stream: Stream | None, *arguments: Any, shared_size: int = 0
    ) -> None:
        if len(arguments) != len(self._codes):
            raise TypeError(f"the kernel was prepared for {len(self._codes)} arguments")
        self._launch(grid, block, list(map(_packed, self._codes, arguments)), shared_size, stream)

    def prepared_call(self, grid: Any, block: Any, *arguments: Any, shared_size: int = 0) -> None:
        self.prepared_async_call(grid, block, None, *arguments, shared_size=shared_size)

    def set_cache_config(self, preference: int) -> None:
        """AMD's GPUs do not divide one memory between the cache and the blocks."""

    def _attribute(self, number: int) -> int:
        return int(driver.funcGetAttribute(number, self._handle))

    max_threads_per_block = property(lambda self: self._attribute(0))
    shared_size_bytes = property(lambda self: self._attribute(1))
    const_size_bytes = property(lambda self: self._attribute(2))
    local_size_bytes = property(lambda self: self._attribute(3))
    num_regs = property(lambda self: self._attribute(4))


class Module:
    def __init__(self, image: bytes) -> None:
        self._handle = driver.moduleLoadData(image)

    def get_function(self, name: str) -> Function:
        return Function(self, name)

    def get_global(self, name: str) -> tuple[int, None]:
        """CuPy does not tell a variable's size."""
        return int(driver.moduleGetGlobal(self._handle, name)), None
