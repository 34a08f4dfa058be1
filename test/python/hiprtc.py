"""hiprtc.py LIBRARY FILE...: compiles each file for gfx90a, and prints the logs of those that fail."""

import ctypes
import sys
from pathlib import Path

library = ctypes.CDLL(sys.argv[1])
options = (ctypes.c_char_p * 2)(b"--offload-arch=gfx90a", b"-std=c++17")
failures = 0
for name in sys.argv[2:]:
    program, source = ctypes.c_void_p(), Path(name).read_bytes()
    library.hiprtcCreateProgram(ctypes.byref(program), source, b"k.cu", 0, None, None)
    if library.hiprtcCompileProgram(program, len(options), options) != 0:
        size = ctypes.c_size_t()
        library.hiprtcGetProgramLogSize(program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        library.hiprtcGetProgramLog(program, log)
        errors = [line for line in log.value.decode().splitlines() if "error" in line]
        print(name, *errors[:4], sep="\n  ")
        failures += 1
sys.exit(1 if failures else 0)
