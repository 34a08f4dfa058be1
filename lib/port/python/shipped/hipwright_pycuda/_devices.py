"""Devices, contexts, streams and events."""

from __future__ import annotations

import enum
import threading
from typing import Any

import cupy
from cupy.cuda import runtime

# The port keeps the warps and takes the branches of this GPU.
_WARP_SIZE = 32
_CAPABILITY = (8, 0)


class device_attribute(enum.Enum):
    """Each is a property's name, with its index if that holds three numbers."""

    MAX_THREADS_PER_BLOCK = "maxThreadsPerBlock"
    MAX_BLOCK_DIM_X = ("maxThreadsDim", 0)
    MAX_BLOCK_DIM_Y = ("maxThreadsDim", 1)
    MAX_BLOCK_DIM_Z = ("maxThreadsDim", 2)
    MAX_GRID_DIM_X = ("maxGridSize", 0)
    MAX_GRID_DIM_Y = ("maxGridSize", 1)
    MAX_GRID_DIM_Z = ("maxGridSize", 2)
    MAX_SHARED_MEMORY_PER_BLOCK = "sharedMemPerBlock"
    MAX_REGISTERS_PER_BLOCK = "regsPerBlock"
    MAX_THREADS_PER_MULTIPROCESSOR = "maxThreadsPerMultiProcessor"
    TOTAL_CONSTANT_MEMORY = "totalConstMem"
    MULTIPROCESSOR_COUNT = "multiProcessorCount"
    CLOCK_RATE = "clockRate"
    MEMORY_CLOCK_RATE = "memoryClockRate"
    GLOBAL_MEMORY_BUS_WIDTH = "memoryBusWidth"
    L2_CACHE_SIZE = "l2CacheSize"
    CONCURRENT_KERNELS = "concurrentKernels"
    CAN_MAP_HOST_MEMORY = "canMapHostMemory"
    INTEGRATED = "integrated"
    PCI_BUS_ID = "pciBusID"
    WARP_SIZE = ("ours", 0)
    COMPUTE_CAPABILITY_MAJOR = ("ours", 1)
    COMPUTE_CAPABILITY_MINOR = ("ours", 2)

    def __str__(self) -> str:
        return self.name


class Device:
    def __init__(self, number: int) -> None:
        self._number = number
        self._properties = {
            **runtime.getDeviceProperties(number),
            "ours": (_WARP_SIZE, *_CAPABILITY),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other._number == self._number

    def __hash__(self) -> int:
        return self._number

    def __getattr__(self, name: str) -> int:
        if name.upper() not in device_attribute.__members__:
            raise AttributeError(name)
        return self.get_attribute(device_attribute[name.upper()])

    @staticmethod
    def count() -> int:
        return int(runtime.getDeviceCount())

    def name(self) -> str:
        return str(self._properties["name"].decode())

    def compute_capability(self) -> tuple[int, int]:
        return _CAPABILITY

    def total_memory(self) -> int:
        return int(self._properties["totalGlobalMem"])

    def get_attribute(self, attribute: device_attribute) -> int:
        key: Any = attribute.value
        return int(
            self._properties[key] if isinstance(key, str) else self._properties[key[0]][key[1]]
        )

    def get_attributes(self) -> dict[device_attribute, int]:
        return {attribute: self.get_attribute(attribute) for attribute in device_attribute}

    def retain_primary_context(self) -> Context:
        return Context(self)

    def make_context(self, flags: int = 0) -> Context:
        context = Context(self)
        context.push()
        return context


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.stack: list[Context] = []


_contexts = _Contexts()


class Context:
    """All the contexts of one device share its memory and its modules."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def push(self) -> None:
        runtime.setDevice(self._device._number)
        _contexts.stack.append(self)

    def detach(self) -> None:
        if _contexts.stack[-1:] == [self]:
            self.pop()

    @staticmethod
    def pop() -> None:
        _contexts.stack.pop()
        if _contexts.stack:
            runtime.setDevice(_contexts.stack[-1]._device._number)

    @staticmethod
    def get_current() -> Context | None:
        return _contexts.stack[-1] if _contexts.stack else None

    @staticmethod
    def get_device() -> Device:
        return Device(runtime.getDevice())

    @staticmethod
    def synchronize() -> None:
        runtime.deviceSynchronize()


class Stream:
    def __init__(self, flags: int = 0) -> None:
        self._stream = cupy.cuda.Stream(non_blocking=bool(flags & 1))
        self.handle = int(self._stream.ptr)

    def synchronize(self) -> None:
        self._stream.synchronize()

    def is_done(self) -> bool:
        return bool(self._stream.done)

    def wait_for_event(self, event: Event) -> None:
        self._stream.wait_event(event._event)


def stream_of(stream: Stream | None) -> Any:
    return stream._stream if stream else cupy.cuda.Stream.null


class event_flags:
    DEFAULT = 0
    BLOCKING_SYNC = 1
    DISABLE_TIMING = 2


class Event:
    def __init__(self, flags: int = 0) -> None:
        self._event = cupy.cuda.Event(
            block=bool(flags & event_flags.BLOCKING_SYNC),
            disable_timing=bool(flags & event_flags.DISABLE_TIMING),
        )

    def record(self, stream: Stream | None = None) -> Event:
        self._event.record(stream_of(stream))
        return self

    def synchronize(self) -> Event:
        self._event.synchronize()
        return self

    def query(self) -> bool:
        return bool(self._event.done)

    def time_since(self, start: Event) -> float:
        return float(cupy.cuda.get_elapsed_time(start._event, self._event))

    def time_till(self, end: Event) -> float:
        return end.time_since(self)
