"""cupy.cuda.runtime. All of its device memory is managed, so that NumPy can reach it."""

from __future__ import annotations

import ctypes
from typing import Any, NoReturn

from hipwright_verify import target

is_hip = target.IS_AMD
memcpyHostToHost, memcpyHostToDevice, memcpyDeviceToHost, memcpyDeviceToDevice, memcpyDefault = (
    range(5)
)


class Absent:
    """A name that CuPy may have and this lacks. Using it stops the run as unsupported."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        target.unsupported(self._name)

    def __getattr__(self, name: str) -> Absent:
        if name.startswith("_"):
            raise AttributeError(name)
        return Absent(f"{self._name}.{name}")


class CUDARuntimeError(RuntimeError):
    def __init__(self, status: int) -> None:
        describe = getattr(target.library(), target.PREFIX + "GetErrorString")
        describe.restype = ctypes.c_char_p
        super().__init__(describe(status).decode())
        self.status = status


def status_of(library: Any, name: str, *arguments: Any) -> int:
    """Passes each whole number in 64 bits, which suits any parameter that takes one."""
    words = [ctypes.c_uint64(int(one)) if hasattr(one, "__index__") else one for one in arguments]
    return int(getattr(library, name)(*words))


def call(name: str, *arguments: Any) -> None:
    if status := status_of(target.library(), target.PREFIX + name, *arguments):
        raise CUDARuntimeError(status)


def ask(name: str, *arguments: Any) -> int:
    """For a call that answers in its first parameter."""
    answer = ctypes.c_uint64()
    call(name, ctypes.byref(answer), *arguments)
    return answer.value


def getDeviceCount() -> int:
    return ask("GetDeviceCount")


def getDevice() -> int:
    return ask("GetDevice")


def setDevice(device: int) -> None:
    call("SetDevice", device)


def getDeviceProperties(device: int) -> dict[str, Any]:
    return {**target.properties(), "name": target.properties()["name"].encode()}


def runtimeGetVersion() -> int:
    return ask("RuntimeGetVersion")


def driverGetVersion() -> int:
    return ask("DriverGetVersion")


def deviceSynchronize() -> None:
    call("DeviceSynchronize")


def memGetInfo() -> tuple[int, int]:
    total = ctypes.c_uint64()
    return ask("MemGetInfo", ctypes.byref(total)), total.value


def malloc(size: int) -> int:
    return ask("MallocManaged", size, 1) if size else 0


def free(pointer: int) -> None:
    call("Free", pointer)


def memcpy(to: int, source: int, size: int, kind: int) -> None:
    call("Memcpy", to, source, size, kind)


def memcpyAsync(to: int, source: int, size: int, kind: int, stream: int) -> None:
    call("MemcpyAsync", to, source, size, kind, stream)


def memset(pointer: int, value: int, size: int) -> None:
    call("Memset", pointer, value, size)


def __getattr__(name: str) -> Absent:
    return getattr(Absent("cupy.cuda.runtime"), name)  # type: ignore[no-any-return]
