"""Lets a PyTorch for the CPU build extensions as one for the target's vendor does.

It has the CUDA headers. Those for ROCm are made of them, by PyTorch's own renaming.
"""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from . import imports, target

_HEADERS = target.SITE / "torch-headers"
_RENAMED = ("c10/cuda", "ATen/cuda", "ATen/native/cuda", "THC", "torch/headeronly/cuda")


def header_folders(package: Path) -> list[Path]:
    """A wheel keeps them in the package, and conda beside Python's."""
    return [package / "include", Path(sys.prefix, "include")]


def _rename_headers(original: Path, folder: Path) -> None:
    from torch.utils.hipify import hipify_python

    # It goes by where a file lies in PyTorch's own tree.
    places = [
        name if name.startswith(("c10", "torch")) else f"aten/src/{name}" for name in _RENAMED
    ]
    for name, place in zip(_RENAMED, places):
        if (original / name).exists():
            shutil.copytree(original / name, folder / place)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        hipify_python.hipify(
            str(folder),
            output_directory=str(folder),
            includes=[f"{folder}/{place}/*" for place in places],
            show_progress=False,
        )
    for name in ("ATen", "THH"):
        (folder / name).symlink_to(f"aten/src/{name}")


def _make_headers(package: Path) -> None:
    if _HEADERS.exists():
        return
    folder = _HEADERS.with_suffix(f".{os.getpid()}")
    if target.IS_AMD:
        _rename_headers(next(f for f in header_folders(package) if (f / "c10").exists()), folder)
    vendor = target.PREFIX
    generated = {
        f"c10/{vendor}/impl/{vendor}_cmake_macros.h": "",
        f"ATen/{vendor}/{vendor.upper()}Config.h": "".join(
            f"#define AT_{name}_ENABLED() {int(name == 'ROCM' and target.IS_AMD)}\n"
            for name in ("CUDNN", "CUSPARSELT", "HIPSPARSELT", "ROCM", "MAGMA")
        ),
    }
    for name, text in generated.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    try:
        folder.rename(_HEADERS)
    except OSError:  # Another process was first.
        shutil.rmtree(folder)


def _pose_as_vendors(torch: Any) -> None:
    torch.cuda.is_available = lambda: True
    if torch.version.cuda or torch.version.hip:
        return
    torch.cuda._is_compiled = lambda: True
    # Dynamo then imports it, and optimizers and opcheck import Dynamo.
    torch._C._cuda_getCurrentRawStream = lambda _device: 0
    setattr(torch.version, target.PREFIX, target.RELEASE)
    imports.after["torch.utils.cpp_extension"].append(_add_headers)
    # Their functions are found as the extension is loaded.
    (target.SITE / "libraries").mkdir(exist_ok=True)
    for name in ("c10", "torch"):
        (target.SITE / f"libraries/lib{name}_{target.PREFIX}.so").write_text("/* */\n")


def _add_headers(cpp_extension: Any) -> None:
    usual = cpp_extension.include_paths

    def include_paths(*arguments: Any, **options: Any) -> list[str]:
        _make_headers(Path(cpp_extension._TORCH_PATH))
        return [str(_HEADERS), *usual(*arguments, **options), target.HEADERS]

    cpp_extension.include_paths = include_paths


def install() -> None:
    imports.after["torch"].append(_pose_as_vendors)
