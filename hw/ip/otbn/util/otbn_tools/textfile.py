# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Read the text files that users bring."""

import re

from otbn_tools.errors import ToolError

_MAX_LENGTH = 16 << 20


def read_text(name: str, descriptor: int | None = None) -> str:
    """UTF-8 with any line ends, from the named file or an open one. Other bytes survive."""
    try:
        with open(
            name if descriptor is None else descriptor,
            encoding="utf-8-sig",
            errors="surrogateescape",
            closefd=descriptor is None,
        ) as file:
            text = file.read(_MAX_LENGTH + 1)
    except OSError as error:
        raise ToolError(f"{name}: {error.strerror}") from error
    if len(text) > _MAX_LENGTH:
        raise ToolError(f"{name}: larger than the limit of {_MAX_LENGTH >> 20} MiB")
    if re.search(r"[\x00-\x08]", text):
        raise ToolError(f"{name}: not a text file in UTF-8 (if it is UTF-16, save it as UTF-8)")
    return text
