"""Makes the executor the "cuda" device of a PyTorch for the CPU. torch_device.cpp is the rest."""

from __future__ import annotations

import _imp
import ctypes
import os
import re
import subprocess
import time
import types
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from . import imports, target
from .torch_builds import header_folders


def _load_device(spec: ModuleSpec) -> None:
    """It must be there before PyTorch first asks for it, which it does as it is imported."""
    package = Path(str(spec.origin)).parent
    if any((package / f"lib/libtorch_{vendor}.so").exists() for vendor in ("cuda", "hip")):
        target.unsupported("a PyTorch that is built for GPUs; install one for the CPU")
    library = target.SITE / "torch_device.so"
    if not library.exists():
        folders = [f"-isystem{folder}" for folder in header_folders(package)]
        source, unit = Path(__file__).with_suffix(".cpp"), library.with_suffix(".o")
        made = library.with_suffix(f".{os.getpid()}")
        compile_ = ["-std=c++20", "-fPIC", f"-DVENDOR={target.PREFIX}", *folders, "-c", str(source)]
        link = ["-shared", str(unit), f"-L{package}/lib", f"-Wl,-rpath,{package}/lib"]
        for words in (
            [*compile_, "-o", str(unit)],
            [*link, "-ltorch_cpu", "-lc10", "-o", str(made)],
        ):
            subprocess.run(["c++", *words], cwd=target.SITE, check=True)
        made.rename(library)
    ctypes.CDLL(str(package / "lib/libtorch_global_deps.so"), ctypes.RTLD_GLOBAL)
    ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)


def _wait(*_: Any, **__: Any) -> None:
    getattr(target.library(), target.PREFIX + "DeviceSynchronize")()


class _Event:
    def __init__(self, *_: Any, **__: Any) -> None:
        self._time = 0.0

    def record(self, _stream: Any = None) -> None:
        self._time = time.perf_counter()

    def elapsed_time(self, end: _Event) -> float:
        return 1000 * (end._time - self._time)

    synchronize = _wait


def _giving(value: Any) -> Callable[..., Any]:
    return lambda *_, **__: value


def _refusing(name: str) -> Callable[..., Any]:
    return lambda *_, **__: target.unsupported(name)


def _naming_absent_functions(load: Callable[..., Any]) -> Callable[..., Any]:
    def load_or_name(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except (ImportError, OSError) as error:
            text = f"{error} {error.__cause__}"
            if absent := re.search(r"undefined symbol: (_ZNK?(2at|3c10)(4cuda|3hip)\w+)", text):
                target.unsupported(f"PyTorch's {absent[1]}")
            raise

    return load_or_name


def _answer_for_device(torch: Any) -> None:
    device = target.properties()
    capability = device["major"], device["minor"]
    stream = types.SimpleNamespace(cuda_stream=0, synchronize=_wait)
    answers = {
        "_lazy_init": None,
        "init": None,
        "empty_cache": None,
        "set_device": None,
        "device_count": 1,
        "current_device": 0,
        "_exchange_device": 0,
        "_maybe_exchange_device": 0,
        "is_bf16_supported": True,
        "is_current_stream_capturing": False,
        "current_stream": stream,
        "default_stream": stream,
        "get_device_name": device["name"],
        "get_device_capability": capability,
        "get_device_properties": types.SimpleNamespace(
            name=device["name"],
            major=capability[0],
            minor=capability[1],
            gcnArchName=target.ARCHITECTURE,
            warp_size=device["warpSize"],
            total_memory=device["totalGlobalMem"],
            multi_processor_count=device["multiProcessorCount"],
            max_threads_per_multi_processor=device["maxThreadsPerMultiProcessor"],
        ),
    }
    for name, value in answers.items():
        setattr(torch.cuda, name, _giving(value))
    torch.cuda.synchronize = _wait
    torch.cuda.Event = _Event
    torch.cuda.get_rng_state = lambda *_, **__: torch.get_rng_state()
    torch.cuda.set_rng_state = lambda state, *_, **__: torch.set_rng_state(state)
    for name in ("Stream", "CUDAGraph"):
        getattr(torch.cuda, name).__new__ = _refusing(f"torch.cuda.{name}")
    # Its code for a GPU is Triton's, so functions run as they are written.
    torch.compile = lambda model=None, **_: (lambda later: later) if model is None else model
    torch.ops.load_library = _naming_absent_functions(torch.ops.load_library)
    _imp.create_dynamic = _naming_absent_functions(_imp.create_dynamic)
    # Its own sums then come out the same in every run.
    torch.set_num_threads(1)


def install() -> None:
    imports.before["torch"].append(_load_device)
    imports.after["torch"].append(_answer_for_device)
