"""Arrays in the executor's managed memory, on which NumPy computes."""

from __future__ import annotations

import importlib
import sys
import types
from collections.abc import Callable
from typing import Any

import numpy

from .cuda import Device, Memory, MemoryPointer, UnownedMemory, runtime


class _Bytes:
    """What a NumPy array on the device has for its base."""

    def __init__(self, pointer: MemoryPointer) -> None:
        self.pointer = pointer
        size = pointer.mem.ptr + pointer.mem.size - pointer.ptr
        # NumPy takes a null pointer for none.
        self.__array_interface__ = {
            "shape": (size,),
            "typestr": "|u1",
            "data": (pointer.ptr or 1, False),
        }


def _owner(values: Any) -> _Bytes | None:
    while values is not None and not isinstance(values, _Bytes):
        values = getattr(values, "base", None)
    return values


def _from_device(value: Any) -> Any:
    if isinstance(value, ndarray):
        return value._values
    if isinstance(value, (list, tuple)):
        return type(value)(map(_from_device, value))
    return value


def _to_device(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_to_device, value))
    if isinstance(value, (numpy.random.Generator, numpy.random.RandomState)):
        return _Mirror(value, "cupy.random")
    if not isinstance(value, (numpy.ndarray, numpy.generic)):
        return value
    if _owner(value):
        view = object.__new__(ndarray)
        view._values = value
        return view
    result = ndarray(value.shape, value.dtype, order="F" if value.flags.fnc else "C")
    result._values[...] = value
    return result


def on_host(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        runtime.deviceSynchronize()
        options = {name: _from_device(value) for name, value in options.items()}
        with numpy.errstate(all="ignore"):
            return _to_device(function(*_from_device(arguments), **options))

    return call


def _drawing(draw: Callable[..., Any]) -> Callable[..., Any]:
    """CuPy's take a dtype, and give an array even of one number."""

    def call(*arguments: Any, dtype: Any = None, **options: Any) -> Any:
        drawn = draw(*arguments, **options)
        return (
            numpy.asarray(drawn, dtype) if isinstance(drawn, (numpy.ndarray, float, int)) else drawn
        )

    return call


def forwarded(owner: Any, name: str, shown: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    if not hasattr(owner, name):
        return runtime.Absent(f"{shown}.{name}")
    member = getattr(owner, name)
    if not callable(member) or (isinstance(member, type) and shown != "cupy.random"):
        return member
    return on_host(_drawing(member) if shown == "cupy.random" else member)


class _Mirror(types.ModuleType):
    def __init__(self, owner: Any, name: str) -> None:
        super().__init__(name)
        self._owner = owner

    def __getattr__(self, name: str) -> Any:
        if isinstance(self._owner, str):
            self._owner = importlib.import_module(self._owner)
        return forwarded(self._owner, name, self.__name__)


def mirror_of(name: str) -> types.ModuleType:
    return sys.modules.setdefault(f"cupy.{name}", _Mirror(f"numpy.{name}", f"cupy.{name}"))


class ndarray:
    __array_priority__ = 100
    _values: Any

    def __init__(
        self,
        shape: Any,
        dtype: Any = float,
        memptr: Any = None,
        strides: Any = None,
        order: Any = "C",
    ) -> None:
        if memptr is None:
            memptr = MemoryPointer(Memory(int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize), 0)
        self._values = numpy.ndarray(shape, dtype, numpy.asarray(_Bytes(memptr)), 0, strides, order)

    @property
    def data(self) -> MemoryPointer:
        owner = _owner(self._values)
        assert owner
        memory = owner.pointer.mem
        return MemoryPointer(memory, self._values.ctypes.data - memory.ptr if memory.ptr else 0)

    @property
    def device(self) -> Device:
        return Device()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {**self._values.__array_interface__, "data": (self.data.ptr, False)}

    def get(self, stream: Any = None, order: Any = "C", out: Any = None, **_: Any) -> Any:
        runtime.deviceSynchronize()
        if out is None:
            return numpy.array(self._values, order=order)
        out[...] = self._values
        return out

    def set(self, arr: Any, stream: Any = None) -> None:
        on_host(numpy.copyto)(self, arr)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        member = getattr(self._values, name)
        return on_host(member) if callable(member) else _to_device(member)

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Use `.get()`.")

    def __array_ufunc__(self, ufunc: Any, method: str, *arguments: Any, **options: Any) -> Any:
        return on_host(getattr(ufunc, method))(*arguments, **options)

    def __array_function__(self, function: Any, _types: Any, arguments: Any, options: Any) -> Any:
        return on_host(function)(*arguments, **options)

    def __iter__(self) -> Any:
        return iter(on_host(list)(self))


_OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift"
_OTHER_METHODS = (
    "eq ne lt le gt ge neg pos abs invert getitem setitem len "
    "bool int float complex index str repr format"
)
for _name in [
    side + name for name in _OPERATORS.split() for side in ("", "r", "i")
] + _OTHER_METHODS.split():
    setattr(ndarray, f"__{_name}__", on_host(getattr(numpy.ndarray, f"__{_name}__")))


def empty(shape: Any, dtype: Any = float, order: str = "C") -> ndarray:
    return ndarray(shape, dtype, order=order)


def _adopted(value: Any) -> Any:
    """Another library's array on the device stays where it is."""
    interface = getattr(value, "__cuda_array_interface__", None)
    if interface is None or isinstance(value, ndarray):
        return value
    shape, dtype = interface["shape"], numpy.dtype(interface["typestr"])
    strides = interface.get("strides")
    last = (
        sum(s * (n - 1) for n, s in zip(shape, strides))
        if strides
        else (numpy.prod(shape) - 1) * dtype.itemsize
    )
    memory = UnownedMemory(interface["data"][0], int(last) + dtype.itemsize, value)
    return ndarray(shape, dtype, MemoryPointer(memory, 0), strides)


def array(obj: Any, *arguments: Any, **options: Any) -> Any:
    return on_host(numpy.array)(_adopted(obj), *arguments, **options)


def asarray(a: Any, *arguments: Any, **options: Any) -> Any:
    return on_host(numpy.asarray)(_adopted(a), *arguments, **options)


def asnumpy(a: Any, stream: Any = None, order: Any = "C", **options: Any) -> Any:
    a = _adopted(a)
    return (
        a.get(order=order, **options) if isinstance(a, ndarray) else numpy.asarray(a, order=order)
    )
