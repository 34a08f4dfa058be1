"""cupy.cuda.driver"""

from __future__ import annotations

import ctypes
from typing import Any

from hipwright_verify import target
from hipwright_verify.pycuda_work import paired_unless_for_arrays

from . import runtime

CUDADriverError = runtime.CUDARuntimeError


def _call(name: str, *arguments: Any) -> None:
    hips = {"LaunchKernel": "ModuleLaunchKernel", "ModuleGetGlobal_v2": "ModuleGetGlobal"}
    symbol = "hip" + hips.get(name, name) if target.IS_AMD else "cu" + name
    if status := runtime.status_of(target.library(), symbol, *arguments):
        raise CUDADriverError(status)


def _ask(name: str, *arguments: Any) -> int:
    answer = ctypes.c_uint64()
    _call(name, ctypes.byref(answer), *arguments)
    return answer.value


def moduleLoadData(image: bytes) -> int:
    runtime.free(0)  # That makes the device's context the current one.
    with paired_unless_for_arrays():
        return _ask("ModuleLoadData", image)


def moduleGetFunction(module: int, name: str) -> int:
    return _ask("ModuleGetFunction", module, name.encode())


def global_variable(module: int, name: str) -> tuple[int, int]:
    size = ctypes.c_uint64()
    return _ask("ModuleGetGlobal_v2", ctypes.byref(size), module, name.encode()), size.value


def moduleGetGlobal(module: int, name: str) -> int:
    return global_variable(module, name)[0]


def funcGetAttribute(attribute: int, function: int) -> int:
    return _ask("FuncGetAttribute", attribute, function)


def funcSetAttribute(function: int, attribute: int, value: int) -> None:
    if target.IS_AMD:
        raise CUDADriverError(801)  # CuPy's own answer on ROCm: not supported.
    _call("FuncSetAttribute", function, attribute, value)


def launchKernel(*arguments: int) -> None:
    with paired_unless_for_arrays():
        _call("LaunchKernel", *arguments)
