"""Allocations and copies."""

from __future__ import annotations

import builtins
from typing import Any

import cupy
import numpy
from cupy.cuda import runtime

from ._devices import Stream, stream_of

Error = runtime.CUDARuntimeError
_OUT_OF_MEMORY = 2


class MemoryError(builtins.MemoryError, RuntimeError):
    pass


class DeviceAllocation:
    def __init__(self, size: int) -> None:
        self._address = 0
        try:
            self._address = int(runtime.malloc(int(size)))
        except Error as error:
            if error.status == _OUT_OF_MEMORY:
                raise MemoryError(str(error)) from None
            raise

    def __index__(self) -> int:
        return self._address

    def free(self, release: Any = runtime.free) -> None:
        address, self._address = self._address, 0
        if address:
            release(address)

    __del__ = free


def mem_alloc(size: int) -> DeviceAllocation:
    return DeviceAllocation(size)


def mem_alloc_like(array: Any) -> DeviceAllocation:
    return DeviceAllocation(array.nbytes)


def mem_get_info() -> tuple[int, int]:
    free, total = runtime.memGetInfo()
    return free, total


def _host_span(buffer: Any, is_written: bool = False) -> tuple[int, int]:
    if isinstance(buffer, numpy.generic):
        buffer = memoryview(buffer)
    array = buffer if isinstance(buffer, numpy.ndarray) else numpy.frombuffer(buffer, numpy.uint8)
    if not array.flags.forc:
        raise ValueError("ndarray is not contiguous")
    if is_written and not array.flags.writeable:
        raise ValueError("buffer is read-only")
    return array.ctypes.data, array.nbytes


def memcpy_htod(dest: Any, src: Any) -> None:
    runtime.memcpy(int(dest), *_host_span(src), runtime.memcpyHostToDevice)


def memcpy_dtoh(dest: Any, src: Any) -> None:
    address, size = _host_span(dest, is_written=True)
    runtime.memcpy(address, int(src), size, runtime.memcpyDeviceToHost)


def memcpy_dtod(dest: Any, src: Any, size: int) -> None:
    runtime.memcpy(int(dest), int(src), size, runtime.memcpyDeviceToDevice)


def memcpy_htod_async(dest: Any, src: Any, stream: Stream | None = None) -> None:
    runtime.memcpyAsync(
        int(dest), *_host_span(src), runtime.memcpyHostToDevice, stream_of(stream).ptr
    )


def memcpy_dtoh_async(dest: Any, src: Any, stream: Stream | None = None) -> None:
    address, size = _host_span(dest, is_written=True)
    runtime.memcpyAsync(address, int(src), size, runtime.memcpyDeviceToHost, stream_of(stream).ptr)


def memcpy_dtod_async(dest: Any, src: Any, size: int, stream: Stream | None = None) -> None:
    runtime.memcpyAsync(
        int(dest), int(src), size, runtime.memcpyDeviceToDevice, stream_of(stream).ptr
    )


def array_at(place: Any, shape: Any, dtype: Any, strides: Any = None, order: str = "C") -> Any:
    """A CuPy array over memory that `place` owns or points to."""
    size = int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize
    memory = cupy.cuda.UnownedMemory(int(place), size, place, runtime.getDevice())
    return cupy.ndarray(shape, dtype, cupy.cuda.MemoryPointer(memory, 0), strides, order)


def memset_d8(dest: Any, data: int, count: int) -> None:
    runtime.memset(int(dest), data, count)


def memset_d16(dest: Any, data: int, count: int) -> None:
    array_at(dest, (count,), numpy.uint16).fill(data)


def memset_d32(dest: Any, data: int, count: int) -> None:
    array_at(dest, (count,), numpy.uint32).fill(data)


def to_device(buffer: Any) -> DeviceAllocation:
    allocation = DeviceAllocation(_host_span(buffer)[1])
    memcpy_htod(allocation, buffer)
    return allocation


def from_device(devptr: Any, shape: Any, dtype: Any, order: Any = "C") -> Any:
    array = numpy.empty(shape, dtype, order)
    memcpy_dtoh(array, devptr)
    return array


def from_device_like(devptr: Any, other_ary: Any) -> Any:
    array = numpy.empty_like(other_ary)
    memcpy_dtoh(array, devptr)
    return array


def pagelocked_empty(shape: Any, dtype: Any, order: Any = "C") -> Any:
    count = int(numpy.prod(shape))
    memory = cupy.cuda.alloc_pinned_memory(max(count * numpy.dtype(dtype).itemsize, 1))
    return numpy.frombuffer(memory, dtype, count).reshape(shape, order=order)


def pagelocked_zeros(shape: Any, dtype: Any, order: Any = "C") -> Any:
    array = pagelocked_empty(shape, dtype, order)
    array.fill(0)
    return array


def pagelocked_empty_like(array: Any) -> Any:
    return pagelocked_empty(array.shape, array.dtype, "C" if array.flags.c_contiguous else "F")


def pagelocked_zeros_like(array: Any) -> Any:
    return pagelocked_zeros(array.shape, array.dtype, "C" if array.flags.c_contiguous else "F")
