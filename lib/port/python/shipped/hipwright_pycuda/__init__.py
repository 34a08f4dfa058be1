"""The common part of PyCUDA's interface, on top of CuPy, which has builds for ROCm.

Written by hipwright (MIT licence).
"""

VERSION = (2025, 1)
VERSION_TEXT = "2025.1"
