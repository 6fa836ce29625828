# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""PEM: labelled blocks of base64, with any text around them."""

import base64
import re
import textwrap

from otbn_pqc.errors import InputError
from otbn_pqc.text import name_character

_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,64})-----")


def labels(text: str) -> list[str]:
    return _BEGIN.findall(text)


def decode(text: str, label: str) -> list[bytes]:
    """Return the contents of each block that has this label."""
    blocks = []
    for rest in text.split(f"-----BEGIN {label}-----")[1:]:
        body, end, _ = rest.partition(f"-----END {label}-----")
        if not end:
            raise InputError("the PEM block has no END line")
        try:
            blocks.append(base64.b64decode("".join(body.split()), validate=True))
        except ValueError:
            stray = re.search(r"[^A-Za-z0-9+/=\s]", body)
            cause = f": it holds {name_character(stray[0])}" if stray else ""
            raise InputError(f"the PEM block is not valid base64{cause}") from None
    return blocks


def encode(label: str, data: bytes) -> bytes:
    body = textwrap.fill(base64.b64encode(data).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()
