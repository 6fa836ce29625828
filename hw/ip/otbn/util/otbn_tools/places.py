# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""How users name a place in a program: `symbol`, `symbol+offset` or `file:line`."""

import os
import re
from collections.abc import Mapping

from otbn_tools.errors import ToolError

_NUMBER = r"0[xX][0-9a-fA-F]{1,8}|[0-9]{1,10}"


def _number(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10)


def split_offset(place: str) -> tuple[str, int]:
    """The symbol and the offset of `key`, `key+32` or `key-0x20`."""
    match = re.fullmatch(rf"(.*?\S) *([-+]) *({_NUMBER})", place)
    return (match[1], _number(match[3]) * int(match[2] + "1")) if match else (place, 0)


def parse_size(text: str, least: int = 1) -> tuple[str, int]:
    """The place and the size of `key+32:16`."""
    place, _, size = text.rpartition(":")
    if not (place and re.fullmatch(_NUMBER, size) and _number(size) >= least):
        raise ToolError(f"expected SYMBOL:BYTES, with a size of at least {least}, not {text!r}")
    return place, _number(size)


def split_line(place: str) -> tuple[str, int] | None:
    """The file and the line of `ntt.s:12`. None for any other kind of place."""
    match = re.fullmatch("(.+):([0-9]{1,9})", place)
    return (match[1], int(match[2])) if match else None


def line_addresses(lines: Mapping[int, tuple[str, int]], file: str, line: int) -> list[int]:
    """All the instructions of a source line. The file's name may have more or fewer folders."""
    given, files = os.path.normpath(file), {name for name, _ in lines.values()}
    fitting = files & {given} or {
        name for name in files if f"/{name}".endswith(f"/{given}") or given.endswith(f"/{name}")
    }
    if not fitting:
        hint = "" if lines else ": it has no line numbers"
        raise ToolError(f"no instruction of the program comes from a file {file!r}{hint}")
    if len(fitting) > 1:
        raise ToolError(f"{file} could be {' or '.join(sorted(fitting))}")
    [name] = fitting
    found = sorted(pc for pc, source in lines.items() if source == (name, line))
    if not found:
        numbers = (number for other, number in lines.values() if other == name)
        nearest = min(numbers, key=lambda number: (abs(number - line), -number))
        raise ToolError(f"{file}:{line} has no instruction; the nearest is on line {nearest}")
    return found
