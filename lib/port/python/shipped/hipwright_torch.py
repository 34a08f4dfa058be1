"""torch.utils.cpp_extension for a ported extension, with either build of PyTorch.

With ROCm it turns nvcc's flags into Clang's. With CUDA it adds the headers that let nvcc compile
HIP's names. Written by hipwright (MIT licence).
"""

from __future__ import annotations

import fnmatch
import inspect
import json
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch.utils import cpp_extension

_FOLDER = Path(__file__).resolve().parent
_TABLE = json.loads((_FOLDER / "nvcc_flags.json").read_text(encoding="utf-8"))
_HIP_FOR_NVIDIA = _FOLDER / "nvidia"
# nvcc lets kernels rely on casts such as ((int*)floats)[i], and (int)huge.
_AS_NVCC_DOES = [
    "-Xarch_device",
    "-fno-strict-aliasing",
    "-Xarch_device",
    "-fno-strict-float-cast-overflow",
]

_ON_AMD = bool(torch.version.hip)
CUDA_HOME = cpp_extension.CUDA_HOME or cpp_extension.ROCM_HOME
# The port takes the branches of this release.
CUDA_VERSION = _TABLE["release"] if _ON_AMD else torch.version.cuda


def ask_nvcc(command: Any, **options: Any) -> Any:
    """subprocess.check_output() of `nvcc -V`."""
    if not _ON_AMD:
        return subprocess.check_output(command, **options)
    answer = f"Cuda compilation tools, release {CUDA_VERSION}, V{CUDA_VERSION}.0\n"
    wants_text = any(options.get(key) for key in ("text", "universal_newlines", "encoding"))
    return answer if wants_text else answer.encode()


def _fits(row: dict[str, Any], value: str) -> bool:
    patterns = [pattern.replace("#", "[0-9]*") for pattern in row["when"]]
    return not patterns or any(fnmatch.fnmatchcase(value, pattern) for pattern in patterns)


def _definition(flag: str) -> list[str]:
    """PyTorch puts HIP for CUDA in a flag, but not in a value that stands apart."""
    if "CUDA" not in flag:
        return [flag]
    switch = [flag.replace("CUDA", "HIP", 1)] if flag[2:].startswith("__CUDA_NO_") else []
    return [flag[:2], flag[2:], *switch]


def _for_clang(flags: Iterable[str]) -> Iterator[str]:
    words = iter(map(str, flags))
    for word in words:
        name, joint, value = word.partition("=" if "=" in word.split(" ")[0] else " ")
        rows = [row for row in _TABLE["flags"] if name in row["names"]]
        if word.startswith(("-D", "-U")) and len(word) > 2:
            yield from _definition(word)
            continue
        if word.startswith("-l") and not rows:
            yield from _link_flags([word])
            continue
        spelled = [word]
        if word.startswith("-Xarch_") or (rows and rows[0]["takes"] and not joint):
            spelled.append(value := next(words, ""))
        value = value.strip("'\"")
        row = next((row for row in rows if _fits(row, value)), None)
        if row is None:
            yield from spelled
            continue
        is_host = row["hip"] == ["{}"]
        items = (value.replace(" ", ",") if is_host else value).split(",")
        for item in filter(None, items) if row["takes"] == "list" else [value]:
            if is_host:
                yield from _for_clang([item])
                continue
            for pattern in " ".join(row["hip"]).split():
                yield pattern.replace("{name}", name).replace("{}", item)


def _libraries(names: Iterable[str]) -> list[str]:
    return list(filter(None, (_TABLE["libraries"].get(name, name) for name in names)))


def _link_flags(flags: Iterable[str]) -> Iterator[str]:
    for flag in flags:
        if flag.startswith("-l"):
            yield from (f"-l{name}" for name in _libraries([flag[2:]]))
        else:
            yield flag


def _host_flags(flags: Iterable[str] | None, uses_gpu: bool = True) -> list[str]:
    if _ON_AMD:
        return list(flags or [])
    # A source may have had CUDA's names from PyTorch's headers alone.
    names = ["-include", str(_HIP_FOR_NVIDIA / "hipwright_nvidia.h")] if uses_gpu else []
    return [*(flags or []), "-D__HIP_PLATFORM_NVIDIA__", f"-I{_HIP_FOR_NVIDIA}", *names]


def _device_flags(flags: Iterable[str] | None) -> list[str]:
    return [*_AS_NVCC_DOES, *_for_clang(flags or [])] if _ON_AMD else _host_flags(flags)


def _extension(make: Callable[..., Any], uses_gpu: bool) -> Callable[..., Any]:
    def extension(*arguments: Any, **options: Any) -> Any:
        given = options.get("extra_compile_args") or []
        flags = dict(given) if isinstance(given, dict) else {"cxx": given, "nvcc": given}
        flags["cxx"] = _host_flags(flags.get("cxx"), uses_gpu)
        flags["nvcc"] = _device_flags(flags.get("nvcc"))
        options["extra_compile_args"] = (
            flags if uses_gpu or isinstance(given, dict) else flags["cxx"]
        )
        if _ON_AMD:
            options["libraries"] = _libraries(options.get("libraries") or [])
            options["extra_link_args"] = list(_link_flags(options.get("extra_link_args") or []))
        return make(*arguments, **options)

    return extension


def _loader(load: Callable[..., Any]) -> Callable[..., Any]:
    def loader(*arguments: Any, **options: Any) -> Any:
        call = inspect.signature(load).bind(*arguments, **options)
        given = call.arguments
        sources = given.get("sources", [])
        sources = sources if isinstance(sources, (list, tuple)) else [sources]
        uses_gpu = bool(given.get("with_cuda") or given.get("cuda_sources")) or any(
            str(source).endswith((".cu", ".cuh", ".hip")) for source in sources
        )
        given["extra_cflags"] = _host_flags(given.get("extra_cflags"), uses_gpu)
        given["extra_cuda_cflags"] = _device_flags(given.get("extra_cuda_cflags"))
        if _ON_AMD:
            given["extra_ldflags"] = list(_link_flags(given.get("extra_ldflags") or []))
        return load(*call.args, **call.kwargs)

    return loader


CUDAExtension = _extension(cpp_extension.CUDAExtension, uses_gpu=True)
CppExtension = _extension(cpp_extension.CppExtension, uses_gpu=False)
load = _loader(cpp_extension.load)
load_inline = _loader(cpp_extension.load_inline)
