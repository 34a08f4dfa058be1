"""cupy.cuda.nvrtc, which is hipRTC on ROCm."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

from hipwright_verify import target

from .runtime import status_of


class NVRTCError(RuntimeError):
    pass


def _call(name: str, *arguments: Any) -> None:
    symbol = "hiprtc" + name.replace("PTX", "Code") if target.IS_AMD else "nvrtc" + name
    if status := status_of(target.library("compiler"), symbol, *arguments):
        raise NVRTCError(f"{symbol} failed with status {status}")


def _strings(texts: Sequence[bytes]) -> Any:
    return (ctypes.c_char_p * len(texts))(*texts)


def _read(what: str, program: int) -> bytes:
    size = ctypes.c_uint64()
    _call(f"Get{what}Size", program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value + 1)
    _call(f"Get{what}", program, buffer)
    return buffer.raw


def createProgram(source: str, name: str, headers: Sequence[bytes], names: Sequence[bytes]) -> int:
    program = ctypes.c_uint64()
    _call(
        "CreateProgram",
        ctypes.byref(program),
        source.encode(),
        name.encode(),
        len(headers),
        _strings(headers),
        _strings(names),
    )
    return program.value


def destroyProgram(program: int) -> None:
    _call("DestroyProgram", ctypes.byref(ctypes.c_uint64(program)))


def addNameExpression(program: int, name: str) -> None:
    _call("AddNameExpression", program, name.encode())


def compileProgram(program: int, options: Sequence[str]) -> None:
    _call(
        "CompileProgram", program, len(options), _strings([option.encode() for option in options])
    )


def getLoweredName(program: int, name: str) -> str:
    symbol = ctypes.c_char_p()
    _call("GetLoweredName", program, name.encode(), ctypes.byref(symbol))
    return (symbol.value or b"").decode()


def getPTX(program: int) -> bytes:
    return _read("PTX", program)


def getProgramLog(program: int) -> str:
    return _read("ProgramLog", program).rstrip(b"\0").decode(errors="replace")
