"""Kernels whose whole source the program gives."""

from __future__ import annotations

import ctypes
import functools
from typing import Any

import numpy
from hipwright_verify import target

from ._arrays import ndarray
from .cuda import MemoryPointer, Stream, UnownedMemory, driver, get_current_stream, nvrtc

# CuPy adds these.
_OPTIONS = ("--std=c++17", "-fgpu-flush-denormals-to-zero" if target.IS_AMD else "-ftz=true")
_C_TYPES = {bool: numpy.bool_, int: numpy.int64, float: numpy.float64, complex: numpy.complex128}


class CompileException(Exception):
    pass


@functools.cache
def _loaded(
    code: str, options: tuple[str, ...], names: tuple[str, ...]
) -> tuple[int, dict[str, str]]:
    if "<cupy/" in code or '"cupy/' in code:
        target.unsupported("a kernel that includes CuPy's own headers")
    program = nvrtc.createProgram(code, "kernel.cu", [], [])
    for name in names:
        nvrtc.addNameExpression(program, name)
    has_standard = any("std=" in option for option in options)
    try:
        nvrtc.compileProgram(program, options + _OPTIONS[has_standard:])
    except nvrtc.NVRTCError:
        raise CompileException(nvrtc.getProgramLog(program)) from None
    symbols = {name: nvrtc.getLoweredName(program, name) for name in names}
    return driver.moduleLoadData(nvrtc.getPTX(program)), symbols


def _as_bytes(argument: Any) -> bytes:
    if isinstance(argument, ndarray):
        argument = argument.data
    if argument is None or isinstance(argument, MemoryPointer):
        argument = argument.ptr if argument else 0
    if type(argument) in _C_TYPES:
        argument = _C_TYPES[type(argument)](argument)
    if not isinstance(argument, (numpy.generic, numpy.ndarray)) or argument.size != 1:
        raise TypeError(f"Unsupported type {type(argument)}")
    return argument.tobytes()


class RawModule:
    def __init__(
        self,
        *,
        code: str | None = None,
        options: Any = (),
        backend: str = "nvrtc",
        name_expressions: Any = None,
        **others: Any,
    ) -> None:
        for name, value in {**others, "backend": backend != "nvrtc"}.items():
            if value:
                target.unsupported(f"CuPy's kernels with the argument '{name}'")
        self.code = code
        self.options = tuple(options)
        self._names = tuple(name_expressions or ())

    def compile(self, log_stream: Any = None) -> tuple[int, dict[str, str]]:
        return _loaded(self.code, self.options, self._names)

    def get_function(self, name: str) -> RawKernel:
        kernel = RawKernel(str(self.code), name)
        kernel._module = self
        kernel.compile()
        return kernel

    def get_global(self, name: str) -> MemoryPointer:
        address, size = driver.global_variable(self.compile()[0], name)
        return MemoryPointer(UnownedMemory(address, size, self), 0)


class RawKernel:
    def __init__(
        self, code: str, name: str, options: Any = (), backend: str = "nvrtc", **others: Any
    ) -> None:
        self.code = code
        self.name = name
        self._module = RawModule(code=code, options=options, backend=backend, **others)

    def compile(self, log_stream: Any = None) -> int:
        module, symbols = self._module.compile()
        return driver.moduleGetFunction(module, symbols.get(self.name, self.name))

    def __call__(
        self, grid: Any, block: Any, args: Any, shared_mem: int = 0, stream: Stream | None = None
    ) -> None:
        values = [ctypes.create_string_buffer(_as_bytes(argument)) for argument in args]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        driver.launchKernel(
            self.compile(),
            *(*grid, 1, 1)[:3],
            *(*block, 1, 1)[:3],
            shared_mem,
            (stream or get_current_stream()).ptr,
            ctypes.addressof(pointers),
            0,
        )

    max_threads_per_block = property(lambda self: driver.funcGetAttribute(0, self.compile()))
    shared_size_bytes = property(lambda self: driver.funcGetAttribute(1, self.compile()))
    num_regs = property(lambda self: driver.funcGetAttribute(4, self.compile()))
    max_dynamic_shared_size_bytes = property(
        lambda self: driver.funcGetAttribute(8, self.compile()),
        lambda self, size: driver.funcSetAttribute(self.compile(), 8, size),
    )
