"""pycuda.driver"""

from __future__ import annotations

from ._devices import Context, Device, Event, Stream, device_attribute, event_flags
from ._functions import Function, In, InOut, Module, Out
from ._memory import (
    DeviceAllocation,
    Error,
    MemoryError,
    from_device,
    from_device_like,
    mem_alloc,
    mem_alloc_like,
    mem_get_info,
    memcpy_dtod,
    memcpy_dtod_async,
    memcpy_dtoh,
    memcpy_dtoh_async,
    memcpy_htod,
    memcpy_htod_async,
    memset_d8,
    memset_d16,
    memset_d32,
    pagelocked_empty,
    pagelocked_empty_like,
    pagelocked_zeros,
    pagelocked_zeros_like,
    to_device,
)

LogicError = Error
LaunchError = Error


class CompileError(RuntimeError):
    pass


class func_cache:
    PREFER_NONE = 0
    PREFER_SHARED = 1
    PREFER_L1 = 2
    PREFER_EQUAL = 3


def init(flags: int = 0) -> None:
    Device.count()


def get_version() -> tuple[int, int, int]:
    """The release of CUDA whose branches the port takes."""
    return 12, 9, 0


def get_driver_version() -> int:
    return 12090


def module_from_buffer(buffer: bytes) -> Module:
    return Module(bytes(buffer))
