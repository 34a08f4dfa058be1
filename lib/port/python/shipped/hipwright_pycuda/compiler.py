"""pycuda.compiler, on hipRTC. CuPy's own RawModule would flush subnormal numbers to zero."""

from __future__ import annotations

import functools
from typing import Any

from cupy.cuda import nvrtc, runtime

from ._complex import COMPLEX_HEADER
from .driver import CompileError, Module

# What nvcc does unasked.
_OPTIONS = (
    ("-std=c++17", "-fno-strict-aliasing", "-fno-strict-float-cast-overflow")
    if runtime.is_hip
    else ("-std=c++17",)
)


@functools.cache
def _compiled(source: str, options: tuple[str, ...], device: int) -> bytes:
    program = nvrtc.createProgram(
        source, "kernel.cu", [COMPLEX_HEADER.encode()], [b"pycuda-complex.hpp"]
    )
    try:
        nvrtc.compileProgram(program, options)
        return bytes(nvrtc.getPTX(program))
    except nvrtc.NVRTCError:
        raise CompileError(nvrtc.getProgramLog(program)) from None
    finally:
        nvrtc.destroyProgram(program)


def compile(
    source: Any,
    nvcc: Any = None,
    options: Any = None,
    keep: bool = False,
    no_extern_c: bool = False,
    arch: Any = None,
    code: Any = None,
    cache_dir: Any = None,
    include_dirs: Any = None,
) -> bytes:
    text = str(source) if no_extern_c else f'extern "C" {{\n{source}\n}}\n'
    folders = [f"-I{folder}" for folder in include_dirs or []]
    return _compiled(text, (*_OPTIONS, *map(str, options or []), *folders), runtime.getDevice())


class SourceModule(Module):
    def __init__(self, source: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(compile(source, *arguments, **options))
