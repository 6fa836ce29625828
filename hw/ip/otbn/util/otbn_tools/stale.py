# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""After a failed build, leave no earlier result that could pass for the new one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_BUILT = (b"\x7fELF", b"!<arch>\n")


@contextlib.contextmanager
def removed_on_failure(*outputs: str | Path) -> Iterator[None]:
    """Only objects, programs and archives go. Any other file was named by mistake, and stays."""
    try:
        yield
    except BaseException:
        for output in filter(os.path.isfile, outputs):
            with contextlib.suppress(OSError), open(output, "rb") as file:
                if file.read(8).startswith(_BUILT):
                    os.unlink(output)
        raise
