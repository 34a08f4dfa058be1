"""The target that the program is verified on, and the executor's libraries for it."""

from __future__ import annotations

import ctypes
import functools
import json
from pathlib import Path
from typing import Any, NoReturn

SITE = Path(__file__).resolve().parent.parent
_FACTS = json.loads((SITE / "target.json").read_text(encoding="utf-8"))

IS_AMD: bool = _FACTS["is_amd"]
HAS_GPU: bool = _FACTS["has_gpu"]
IS_ON_CPU = "runtime" in _FACTS
ARCHITECTURE: str = _FACTS["architecture"]
RELEASE: str = _FACTS["release"]
HEADERS: str = _FACTS["headers"]
PREFIX = "hip" if IS_AMD else "cuda"


@functools.cache
def library(name: str = "runtime") -> Any:
    """`name` is "runtime", "compiler" or "driver"."""
    if name not in _FACTS:
        unsupported(f"a {name} that only code outside the project asks for")
    return ctypes.CDLL(_FACTS[name], ctypes.RTLD_GLOBAL)


def unsupported(what: str) -> NoReturn:
    """Stops the run, whose verdict then names `what`."""
    library().hipwright_unsupported(what.encode())
    raise NotImplementedError(what)


@functools.cache
def properties() -> dict[str, Any]:
    function = library().hipwright_python_properties_as_json
    function.restype = ctypes.c_char_p
    return dict(json.loads(function()))
