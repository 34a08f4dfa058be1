"""pycuda.gpuarray. Each array wraps one of CuPy's."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable
from typing import Any

import cupy
import numpy

from . import driver
from ._devices import stream_of
from ._memory import array_at


class _Address(int):
    """Keeps the memory alive, as PyCUDA's `gpudata` does."""

    _is_address = True
    owner: Any = None


def _plain(value: Any) -> Any:
    return value._array if isinstance(value, GPUArray) else value


def _wrap(array: Any) -> GPUArray:
    wrapped = object.__new__(GPUArray)
    wrapped._array = array
    return wrapped


def _divide(a: Any, b: Any) -> Any:
    if all(numpy.dtype(getattr(side, "dtype", type(side))).kind in "biu" for side in (a, b)):
        raise TypeError("PyCUDA divides integer arrays as C does: convert one side with astype()")
    return a / b


def _binary(function: Callable[[Any, Any], Any], is_reflected: bool = False) -> Any:
    def method(self: GPUArray, other: Any) -> GPUArray:
        operands = (self._array, _plain(other))
        return _wrap(function(*(operands[::-1] if is_reflected else operands)))

    return method


def _in_place(function: Callable[[Any, Any], Any]) -> Any:
    def method(self: GPUArray, other: Any) -> GPUArray:
        self._array[...] = function(self._array, _plain(other)).astype(self.dtype)
        return self

    return method


def _comparison(function: Callable[[Any, Any], Any]) -> Any:
    """PyCUDA gives ones and zeros of the array's own type."""
    return _binary(lambda a, b: function(a, b).astype(a.dtype))


def _forwarded(name: str) -> Any:
    return property(lambda self: getattr(self._array, name))


class GPUArray:
    __array_priority__ = 100
    __array_ufunc__ = None

    def __init__(
        self,
        shape: Any,
        dtype: Any = numpy.float64,
        allocator: Any = None,
        base: Any = None,
        gpudata: Any = None,
        strides: Any = None,
        order: str = "C",
    ) -> None:
        if gpudata is None and strides is None:
            self._array = cupy.empty(shape, dtype, order)
            return
        if gpudata is None:
            gpudata = driver.mem_alloc(int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize)
        self._array = array_at(gpudata, shape, dtype, strides, order)
        self._base = base

    shape = _forwarded("shape")
    dtype = _forwarded("dtype")
    size = _forwarded("size")
    mem_size = _forwarded("size")
    nbytes = _forwarded("nbytes")
    itemsize = _forwarded("itemsize")
    ndim = _forwarded("ndim")
    strides = _forwarded("strides")
    flags = _forwarded("flags")
    allocator = staticmethod(driver.mem_alloc)
    ptr = property(lambda self: int(self._array.data.ptr))
    T = property(lambda self: _wrap(self._array.T))
    real = property(lambda self: _wrap(self._array.real.copy()))
    imag = property(lambda self: _wrap(self._array.imag.copy()))

    @property
    def gpudata(self) -> int:
        address = _Address(self.ptr)
        address.owner = self._array
        return address

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """CuPy for ROCm withholds its own."""
        return {
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
            "data": (self.ptr, False),
            "version": 2,
        }

    def get(self, ary: Any = None, pagelocked: bool = False) -> Any:
        if ary is None:
            return self._array.get(order="A")
        ary[...] = self._array.get().reshape(ary.shape)
        return ary

    def set(self, ary: Any) -> None:
        if ary.size != self.size or ary.dtype != self.dtype:
            raise ValueError("the two arrays must have the same size and dtype")
        self._array[...] = cupy.asarray(ary).reshape(self.shape)

    def get_async(self, stream: driver.Stream | None = None, ary: Any = None) -> Any:
        stream_of(stream).synchronize()
        return self.get(ary)

    def set_async(self, ary: Any, stream: driver.Stream | None = None) -> None:
        with stream_of(stream):
            self.set(ary)

    def fill(self, value: Any, stream: driver.Stream | None = None) -> GPUArray:
        with stream_of(stream):
            self._array.fill(self.dtype.type(value))
        return self

    def mul_add(self, selffac: Any, other: GPUArray, otherfac: Any) -> GPUArray:
        return _wrap(selffac * self._array + otherfac * other._array)

    def copy(self) -> GPUArray:
        return _wrap(self._array.copy(order="A"))

    def astype(self, dtype: Any) -> GPUArray:
        return _wrap(self._array.astype(dtype))

    def conj(self) -> GPUArray:
        return _wrap(self._array.conj())

    def reverse(self) -> GPUArray:
        return _wrap(self._array.ravel(order="A")[::-1].copy().reshape(self.shape, order="A"))

    def reshape(self, *shape: Any, order: str = "C") -> GPUArray:
        """Like PyCUDA's, it reads the same memory anew, whatever order that had."""
        if not self.flags.forc:
            raise RuntimeError("only contiguous arrays may be reshaped")
        return _wrap(self._array.ravel(order="A").reshape(*shape, order=order))

    def ravel(self, order: str = "C") -> GPUArray:
        return self.reshape(self.size, order=order)

    def view(self, dtype: Any = None) -> GPUArray:
        return _wrap(self._array.view(dtype))

    def squeeze(self) -> GPUArray:
        return _wrap(self._array.squeeze())

    def transpose(self, axes: Any = None) -> GPUArray:
        return _wrap(self._array.transpose(axes))

    def __getitem__(self, index: Any) -> GPUArray:
        return _wrap(self._array[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array[index] = cupy.asarray(_plain(value))

    def __len__(self) -> int:
        return int(self.shape[0]) if self.shape else 1

    def __bool__(self) -> bool:
        return bool(self.get())

    def __str__(self) -> str:
        return str(self.get())

    def __repr__(self) -> str:
        return repr(self.get())

    def __neg__(self) -> GPUArray:
        return _wrap(-self._array)

    def __abs__(self) -> GPUArray:
        return _wrap(abs(self._array))

    __add__ = __radd__ = _binary(operator.add)
    __mul__ = __rmul__ = _binary(operator.mul)
    __sub__ = _binary(operator.sub)
    __rsub__ = _binary(operator.sub, is_reflected=True)
    __truediv__ = _binary(_divide)
    __rtruediv__ = _binary(_divide, is_reflected=True)
    __pow__ = _binary(operator.pow)
    __rpow__ = _binary(operator.pow, is_reflected=True)
    __iadd__ = _in_place(operator.add)
    __isub__ = _in_place(operator.sub)
    __imul__ = _in_place(operator.mul)
    __itruediv__ = _in_place(_divide)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)


def to_gpu(ary: Any, allocator: Any = None) -> GPUArray:
    return _wrap(cupy.array(ary, order="K"))


def to_gpu_async(ary: Any, allocator: Any = None, stream: driver.Stream | None = None) -> GPUArray:
    with stream_of(stream):
        return to_gpu(ary)


empty = GPUArray


def zeros(
    shape: Any, dtype: Any = numpy.float64, allocator: Any = None, order: str = "C"
) -> GPUArray:
    return GPUArray(shape, dtype, order=order).fill(0)


def ones(
    shape: Any, dtype: Any = numpy.float64, allocator: Any = None, order: str = "C"
) -> GPUArray:
    return GPUArray(shape, dtype, order=order).fill(1)


def empty_like(other_ary: Any, dtype: Any = None, order: str = "K") -> GPUArray:
    if order in "KA":
        order = "F" if other_ary.flags.f_contiguous and not other_ary.flags.c_contiguous else "C"
    return GPUArray(other_ary.shape, dtype or other_ary.dtype, order=order)


def zeros_like(other_ary: Any, dtype: Any = None, order: str = "K") -> GPUArray:
    return empty_like(other_ary, dtype, order).fill(0)


def ones_like(other_ary: Any, dtype: Any = None, order: str = "K") -> GPUArray:
    return empty_like(other_ary, dtype, order).fill(1)


def arange(*arguments: Any, dtype: Any = None) -> GPUArray:
    numbers = [number for number in arguments if numpy.isscalar(number)]
    dtype = dtype or next(iter(arguments[len(numbers) :]), None)
    if dtype is None:
        raise ValueError("dtype must be specified")
    return _wrap(cupy.arange(*numbers, dtype=dtype))


def if_positive(criterion: Any, then_: Any, else_: Any, out: GPUArray | None = None) -> GPUArray:
    chosen = cupy.where(_plain(criterion) > 0, _plain(then_), _plain(else_))
    if out is None:
        return _wrap(chosen)
    out._array[...] = chosen
    return out


def where(criterion: Any, then_: Any, else_: Any, out: GPUArray | None = None) -> GPUArray:
    return if_positive(_plain(criterion) != 0, then_, else_, out)


def maximum(a: Any, b: Any) -> GPUArray:
    return _wrap(cupy.fmax(_plain(a), _plain(b)))


def minimum(a: Any, b: Any) -> GPUArray:
    return _wrap(cupy.fmin(_plain(a), _plain(b)))


def sum(a: GPUArray, dtype: Any = None) -> GPUArray:
    return _wrap(a._array.sum(dtype=dtype or a.dtype))


def dot(a: GPUArray, b: GPUArray, dtype: Any = None) -> GPUArray:
    return sum(_wrap(a.ravel()._array * b.ravel()._array), dtype)


def max(a: GPUArray) -> GPUArray:
    return _wrap(cupy.nanmax(a._array))


def min(a: GPUArray) -> GPUArray:
    return _wrap(cupy.nanmin(a._array))


def take(a: GPUArray, indices: GPUArray) -> GPUArray:
    return _wrap(a.ravel()._array[indices._array])


def concatenate(arrays: Any, axis: int = 0) -> GPUArray:
    return _wrap(cupy.concatenate(list(map(_plain, arrays)), axis))


def stack(arrays: Any, axis: int = 0) -> GPUArray:
    return _wrap(cupy.stack(list(map(_plain, arrays)), axis))


def _grid_for(count: int, threads: int) -> tuple[int, int]:
    return builtins.max(1, builtins.min(-(-count // threads), 4096)), 1
