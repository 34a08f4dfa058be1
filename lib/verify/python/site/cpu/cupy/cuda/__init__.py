"""cupy.cuda: devices, memory, streams and events."""

from __future__ import annotations

import ctypes
import threading
import weakref
from typing import Any

from hipwright_verify import target

from . import driver, nvrtc, runtime

__all__ = ["driver", "nvrtc", "runtime"]


class Device:
    def __init__(self, device: int | None = None) -> None:
        self.id = device or 0

    def use(self) -> Device:
        runtime.setDevice(self.id)
        return self

    __enter__ = use

    def __exit__(self, *_: object) -> None:
        """There is one device."""

    def synchronize(self) -> None:
        runtime.deviceSynchronize()

    @property
    def compute_capability(self) -> str:
        return "{major}{minor}".format(**target.properties())

    @property
    def attributes(self) -> dict[str, Any]:
        return {name[0].upper() + name[1:]: value for name, value in target.properties().items()}

    mem_info = property(lambda self: runtime.memGetInfo())


class UnownedMemory:
    def __init__(self, ptr: int, size: int, owner: Any, device_id: int = -1) -> None:
        self.ptr, self.size, self._owner = ptr, size, owner


class Memory(UnownedMemory):
    def __init__(self, size: int) -> None:
        super().__init__(runtime.malloc(size), size, None)
        weakref.finalize(self, runtime.free, self.ptr)


class MemoryPointer:
    def __init__(self, mem: UnownedMemory, offset: int) -> None:
        self.mem = mem
        self.ptr = mem.ptr + offset

    def __int__(self) -> int:
        return self.ptr


def alloc(size: int) -> MemoryPointer:
    return MemoryPointer(Memory(size), 0)


def alloc_pinned_memory(size: int) -> Any:
    address = runtime.ask("HostMalloc" if target.IS_AMD else "HostAlloc", size, 0)
    memory = (ctypes.c_char * size).from_address(address)
    weakref.finalize(memory, runtime.call, "HostFree" if target.IS_AMD else "FreeHost", address)
    return memory


class _Streams(threading.local):
    def __init__(self) -> None:
        self.entered: list[Stream] = []


_streams = _Streams()


class Stream:
    null: Stream

    def __init__(self, null: bool = False, non_blocking: bool = False) -> None:
        self.ptr = 0 if null else runtime.ask("StreamCreateWithFlags", non_blocking)

    def use(self) -> Stream:
        _streams.entered.append(self)
        return self

    __enter__ = use

    def __exit__(self, *_: object) -> None:
        _streams.entered.pop()

    def synchronize(self) -> None:
        runtime.call("StreamSynchronize", self.ptr)

    def record(self, event: Event | None = None) -> Event:
        event = event or Event(disable_timing=True)
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        runtime.call("StreamWaitEvent", self.ptr, event.ptr, 0)

    done = property(lambda self: _is_done("Stream", self.ptr))


Stream.null = Stream(null=True)


class Event:
    def __init__(self, block: bool = False, disable_timing: bool = False) -> None:
        self.ptr = runtime.ask("EventCreateWithFlags", block + 2 * disable_timing)

    def record(self, stream: Stream | None = None) -> None:
        runtime.call("EventRecord", self.ptr, (stream or get_current_stream()).ptr)

    def synchronize(self) -> None:
        runtime.call("EventSynchronize", self.ptr)

    done = property(lambda self: _is_done("Event", self.ptr))


def _is_done(kind: str, handle: int) -> bool:
    return runtime.status_of(target.library(), f"{target.PREFIX}{kind}Query", handle) == 0


def get_current_stream() -> Stream:
    return _streams.entered[-1] if _streams.entered else Stream.null


def get_elapsed_time(start: Event, end: Event) -> float:
    milliseconds = ctypes.c_float()
    runtime.call("EventElapsedTime", ctypes.byref(milliseconds), start.ptr, end.ptr)
    return milliseconds.value


def is_available() -> bool:
    return True


def __getattr__(name: str) -> Any:
    return getattr(runtime.Absent("cupy.cuda"), name)
