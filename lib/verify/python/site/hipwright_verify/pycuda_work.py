"""PyCUDA and its port compute on arrays in different ways, so those launches have no partners.

What the program fetches with GPUArray.get() is compared in their place.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from . import imports, target

_PACKAGES = ("pycuda", "hipwright_pycuda")
_ARRAY_MODULES = {
    f"{package}.{module}"
    for package in _PACKAGES
    for module in ("gpuarray", "cumath", "curandom", "reduction", "scan", "characterize")
}
# As the runtime's Stored has them, by NumPy's letters. All else is compared as integers.
_STORED = {"e": 2, "f": 4, "F": 4, "d": 5, "D": 5}


def _is_for_arrays(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__") not in _ARRAY_MODULES:
        frame = frame.f_back
    return frame is not None


@contextlib.contextmanager
def paired_unless_for_arrays() -> Iterator[None]:
    """Goes around the loading of a module, or a launch."""
    target.library().hipwright_python_set_unpaired(_is_for_arrays(sys._getframe()))
    try:
        yield
    finally:
        target.library().hipwright_python_set_unpaired(False)


def _watch_driver(driver: Any) -> None:
    for owner, name in ((driver, "module_from_buffer"), (driver.Function, "_launch_kernel")):
        setattr(owner, name, paired_unless_for_arrays()(getattr(owner, name)))


def _compared(get: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(get)
    def get_and_compare(*arguments: Any, **options: Any) -> Any:
        array = get(*arguments, **options)
        is_awaited = not options.get("async_")
        if is_awaited and not _is_for_arrays(sys._getframe(1)):
            data = array.tobytes()
            target.library().hipwright_python_compare(
                data, ctypes.c_uint64(len(data)), _STORED.get(array.dtype.char, 1)
            )
        return array

    return get_and_compare


def _watch_arrays(gpuarray: Any) -> None:
    gpuarray.GPUArray.get = _compared(gpuarray.GPUArray.get)


def _hide_folder_names(compiler: Any) -> None:
    """With keep=True it prints the name of a temporary folder."""
    compiler.print = lambda *_: None


def install() -> None:
    # The two compilers warn of different things.
    warnings.filterwarnings("ignore", "The CUDA compiler succeeded")
    imports.before["pycuda._driver"].append(lambda _: target.library("driver"))
    imports.after["pycuda.compiler"].append(_hide_folder_names)
    imports.after["pycuda._driver"].append(_watch_driver)
    for package in _PACKAGES:
        imports.after[f"{package}.gpuarray"].append(_watch_arrays)
