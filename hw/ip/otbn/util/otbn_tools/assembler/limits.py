# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Directives that stop GNU as early when a program grows past any use. The memories hold 48 KiB."""

import re

from otbn_tools.assembler.source import Statement

TOO_LARGE = "the program is too large"

_COUNT, _MAX_COUNT = "otbn$count", 1 << 16
_MAX_ROOM = 1 << 24
_DATA = re.compile(r"\.([248]?byte|half|short|[hd]?word|int|long|quad|octa|asci[iz]|string\d*)")
_ROOM = re.compile(r"\.(?:zero|skip|space|fill|org|balign) ([^,]+)", re.IGNORECASE)


def _stop_if(condition: str, reason: str) -> list[str]:
    return [f".if {condition}", f'.error "{TOO_LARGE}: {reason}"', ".abort", ".endif"]


START = f".set {_COUNT}, 0"
COUNT_ONE = [
    f".set {_COUNT}, {_COUNT} + 1",
    *_stop_if(f"{_COUNT} > {_MAX_COUNT}", f"over {_MAX_COUNT} instructions and data directives"),
]


def guard(directive: Statement) -> list[str]:
    """What goes before a directive."""
    if room := _ROOM.match(directive.text):
        reason = f"a directive takes over {_MAX_ROOM >> 20} MiB"
        return COUNT_ONE + _stop_if(f"({room[1]}) > {_MAX_ROOM}", reason)
    return COUNT_ONE if _DATA.fullmatch(directive.head) else []
