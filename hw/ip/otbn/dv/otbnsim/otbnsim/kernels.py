# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Loads the library that build_kernels.py compiles from kernels.c."""

import ctypes
import sys
from functools import cache
from pathlib import Path

_LIBRARY = "libkernels.so"
_NEWEST_FUNCTION = "masked_keccak_f1600"  # a checkout may still hold a build from before it


@cache
def library() -> ctypes.CDLL | None:
    """None if it was not built, in which case the definitions in Python run."""
    # A script that Bazel starts may import this package from the sources, where nothing is built.
    for folder in (Path(__file__).parent, *(Path(entry, "otbnsim") for entry in sys.path)):
        path = (folder / _LIBRARY).absolute()
        if path.is_file() and path.stat().st_size:
            loaded = ctypes.PyDLL(str(path))  # its calls are too short to release the GIL for
            if hasattr(loaded, _NEWEST_FUNCTION):
                return loaded
    return None
