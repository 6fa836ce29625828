# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The marks by which a program's source declares a value public.

A mark is a label `_public_N` on an instruction, with symbols `_public_N_FIELD` that say what it
is about. N counts within one object. The macros of sw/otbn/crypto/common/public.inc write them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from otbn_tools.elf import Symbol
from otbn_tools.errors import ToolError

_SYMBOL = re.compile(r"(_public_[0-9]+)(?:_([a-z]+))?")


class RegisterMark(NamedTuple):
    pc: int
    register: str


class DmemMark(NamedTuple):
    pc: int
    base: int  # a GPR's number
    offset: int
    size: int


Mark = RegisterMark | DmemMark


def _mark(name: str, fields: dict[str, int]) -> Mark:
    match fields:
        case {"label": pc, "base": base, "offset": offset, "bytes": size} if base < 32:
            return DmemMark(pc, base, offset, size)
        case {"label": pc, **rest} if len(rest) == 1:
            [(kind, index)] = rest.items()
            if index < {"x": 32, "w": 32, "fg": 2}.get(kind, 0):
                return RegisterMark(pc, f"{kind}{index}")
    raise ToolError(f"the mark {name} names no register, flag group or range of DMEM")


def read_marks(symbols: Iterable[tuple[str, Symbol]]) -> list[Mark]:
    marks: defaultdict[tuple[int, str], dict[str, int]] = defaultdict(dict)
    for name, symbol in symbols:
        if match := _SYMBOL.fullmatch(name):
            fields, field = marks[symbol.unit, match[1]], match[2] or "label"
            if field in fields:
                raise ToolError(f"{name} is defined twice: was the ELF file stripped?")
            fields[field] = symbol.address
    # Where the linker drops unused code, the label goes and the constants stay.
    return [_mark(name, fields) for (_, name), fields in marks.items() if "label" in fields]
