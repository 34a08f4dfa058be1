"""Runs functions just before or after a module is imported."""

from __future__ import annotations

import collections
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

Hook = Callable[[Any], None]
# Those before get the module's spec, and those after the module.
before: dict[str, list[Hook]] = collections.defaultdict(list)
after: dict[str, list[Hook]] = collections.defaultdict(list)


class _Loader:
    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def create_module(self, spec: ModuleSpec) -> Any:
        for hook in before.pop(spec.name, []):
            hook(spec)
        return self._real.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        for hook in after.pop(module.__spec__.name, []):
            hook(module)


class _Finder:
    def __init__(self) -> None:
        self._asking: set[str] = set()

    def find_spec(self, name: str, _path: Any = None, _target: Any = None) -> ModuleSpec | None:
        if name in self._asking or (name not in before and name not in after):
            return None
        self._asking.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._asking.remove(name)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader)
        return spec if isinstance(spec, ModuleSpec) else None


def watch() -> None:
    sys.meta_path.insert(0, _Finder())
