# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Read text as editors on any system save it."""

import codecs
import re

from otbn_tools.errors import ToolError

MAX_TEXT_BYTES = 16 << 20


def decode_text(data: bytes, name: str) -> str:
    """UTF-8, or UTF-16 with its mark, with any line ends. Other 8-bit bytes survive as they are."""
    if len(data) > MAX_TEXT_BYTES:
        raise ToolError(f"{name}: larger than the limit of {MAX_TEXT_BYTES >> 20} MiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        text = data.decode("utf-8-sig", "surrogateescape")
    if re.search(r"[\x00-\x08]", text):
        raise ToolError(
            f"{name}: not a text file (expected UTF-8, or UTF-16 with a byte-order mark)"
        )
    return re.sub(r"\r\n?", "\n", text)


def read_text(path: str) -> str:
    """The text of a file."""
    try:
        with open(path, "rb") as file:
            return decode_text(file.read(MAX_TEXT_BYTES + 1), path)
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from error
