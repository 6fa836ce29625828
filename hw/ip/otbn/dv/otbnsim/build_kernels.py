# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Compile otbnsim/kernels.c, for Bazel, for pip, or to speed up a checkout that is run in place.

With no working C compiler the output is an empty file, and the simulator uses Python alone.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent / "otbnsim"
LIBRARY = "libkernels.so"


def build(output: Path) -> bool:
    """Returns whether it could."""
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-O2", "-std=c99", "-shared", "-fPIC", "-o", str(output), str(PACKAGE / "kernels.c")]
    try:
        subprocess.run([*compiler, *flags], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"warning: otbnsim will be slower, as its C was not built: {error}", file=sys.stderr)
        output.write_bytes(b"")
        return False
    return True


if __name__ == "__main__":
    build(Path(sys.argv[1]) if sys.argv[1:] else PACKAGE / LIBRARY)
