"""Gives both sides the same seeds and the same clock."""

from __future__ import annotations

import ctypes
import functools
import random
import time
from typing import Any

from . import imports, target


def _seed_numpy(module: Any) -> None:
    module.randbits = random.Random(1).getrandbits


def fix_seeds() -> None:
    random.seed(0)
    imports.after["numpy.random.bit_generator"].append(_seed_numpy)
    imports.after["torch"].append(lambda torch: torch.default_generator.manual_seed(0))


def use_imaginary_clock() -> None:
    """time.monotonic() stays real, since waits and time-outs go by it."""
    read = target.library().clock_gettime

    def replace(name: str, clock: int) -> None:
        def nanoseconds() -> int:
            reading = (ctypes.c_int64 * 2)()
            read(clock, reading)
            return int(reading[0] * 10**9 + reading[1])

        # Unlike a function, a partial is not bound when a class keeps it as its timer.
        setattr(time, name + "_ns", functools.partial(nanoseconds))
        setattr(time, name, functools.partial(lambda: nanoseconds() / 1e9))

    replace("time", time.CLOCK_REALTIME)
    replace("perf_counter", time.CLOCK_MONOTONIC)
    replace("process_time", time.CLOCK_MONOTONIC)
