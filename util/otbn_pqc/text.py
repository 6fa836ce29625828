# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Bytes that a file or an argument holds as text."""

import json
import re
import unicodedata

from otbn_pqc.errors import InputError

# The longest seed that a release has written raw. So few bytes could be text by chance or choice.
_SHORT = 64
_NOT_PRINTABLE_ASCII = re.compile("[^!-~]")


def as_text(data: bytes) -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def name_character(character: str) -> str:
    """Name a misplaced character; but not a letter or a digit, which may be part of a secret."""
    if character.isascii() and character.isalnum():
        return "a letter" if character.isalpha() else "a digit"
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def from_hex(text: str) -> bytes:
    """Decode hex in either case, with any white space, colons, or 0x in front."""
    digits = re.sub(r"^\s*0[xX]|[\s:]", "", text)
    if wrong := re.search(r"[^0-9A-Fa-f]", digits):
        character = name_character(wrong[0])
        raise InputError(f"not hex: after {wrong.start()} digits comes {character}")
    if len(digits) % 2:
        raise InputError(f"not hex: {len(digits)} digits are not a whole number of bytes")
    return bytes.fromhex(digits)


def raw_or_hex(data: bytes) -> bytes:
    """Return the bytes that a file stands for: text must be hex, and anything else is raw.

    Text is printable ASCII and white space. A longer file may have one other character in eight,
    so that hex with a stray one is refused, not taken as raw. Random bytes, 32 or more of them,
    are text less than once in 2^43 times.
    """
    text = as_text(data)
    visible = "".join(text.split())
    strays = len(_NOT_PRINTABLE_ASCII.findall(visible))
    if strays > (len(visible) // 8 if len(data) > _SHORT else 0):
        return data
    try:
        return from_hex(text)
    except InputError as error:
        raise InputError(f"{error}; text must be hex, so decode any base64 first") from None


def to_hex(data: bytes) -> bytes:
    return f"{data.hex()}\n".encode()
