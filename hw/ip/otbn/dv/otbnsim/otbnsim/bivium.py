# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Bivium B, the cipher behind URND, as a sequence of blocks that is computed when it is read.

An advance is 389 steps, and their output is a block. The state s is two shift registers. They are
kept reversed, so that the bits which come out first are lowest and many steps can be taken at once:
bit i of `a` is s[92 - i], and bit i of `b` is s[176 - i].

A record is a block in 56 bytes, then the `a` and `b` that it starts at, in 16 bytes each.
"""

import ctypes
from functools import cache
from typing import NamedTuple

from otbnsim import kernels
from otbnsim.lanes import mask

STATE_BITS = 177
BLOCK_BITS = 389
RECORD_BYTES = 88

_A_BITS, _B_BITS = 93, 84
_BLOCK_BYTES = 56
_MAX_AHEAD = 512


def _reversed(state: int) -> int:
    return int(f"{state:0{STATE_BITS}b}"[::-1], 2)


def registers_of(state: int) -> bytes:
    """A state's `a` and `b`, as a record has them."""
    a, b = divmod(_reversed(state), 1 << _B_BITS)
    return (a | b << 128).to_bytes(32, "little")


@cache
def _strides(bits: int) -> list[tuple[int, int, int]]:
    """No new bit reaches a tap in 66 steps, so that many can be taken at once."""
    counts = [(done, min(66, bits - done)) for done in range(0, bits, 66)]
    return [(done, count, mask(count)) for done, count in counts]


def keystream(registers: bytes, bits: int) -> tuple[int, bytes]:
    """So many bits of output, the first lowest, and the registers after them."""
    a, b = int.from_bytes(registers[:16], "little"), int.from_bytes(registers[16:], "little")
    output = 0
    for done, steps, new in _strides(bits):
        from_a, from_b = a ^ a >> 27, b ^ b >> 15
        into_a = from_b ^ b >> 1 & b >> 2 ^ a >> 24
        into_b = from_a ^ a >> 1 & a >> 2 ^ b >> 6
        a = (a | (into_a & new) << _A_BITS) >> steps
        b = (b | (into_b & new) << _B_BITS) >> steps
        output |= ((from_a ^ from_b) & new) << done
    return output, (a | b << 128).to_bytes(32, "little")


def records_in_python(registers: bytes, skip: int, count: int) -> bytes:
    """The records of `count` advances, which follow `skip` others from the given registers."""
    records = []
    for index in range(skip + count):
        block, after = keystream(registers, BLOCK_BITS)
        if index >= skip:
            records.append(block.to_bytes(_BLOCK_BYTES, "little") + registers)
        registers = after
    return b"".join(records)


def _records(registers: bytes, skip: int, count: int) -> bytes:
    if not (library := kernels.library()):
        return records_in_python(registers, skip, count)
    records = ctypes.create_string_buffer(count * RECORD_BYTES)
    library.bivium_records(records, registers, ctypes.c_uint64(skip), ctypes.c_uint64(count))
    return records.raw


def block_at(records: bytes, index: int) -> int:
    start = index * RECORD_BYTES
    return int.from_bytes(records[start : start + _BLOCK_BYTES], "little")


class Window(NamedTuple):
    """The records of a sequence from advance `first` on, of which there may be none yet."""

    first: int
    records: bytes
    registers: bytes  # at `first`

    @classmethod
    def starting_at(cls, state: int) -> "Window":
        return cls(0, b"", registers_of(state))

    def covering(self, index: int, count: int = 1) -> "Window":
        """This window or a later one, with `count` records from `index`, which is not earlier."""
        known = len(self.records) // RECORD_BYTES
        if index + count <= self.first + known:
            return self
        nearest = min(index, self.first + known - 1) if known else self.first
        count = max(count, min(2 * known + 4, _MAX_AHEAD))
        records = _records(self._registers(nearest), index - nearest, count)
        return Window(index, records, records[_BLOCK_BYTES:RECORD_BYTES])

    def span(self, index: int, count: int) -> bytes:
        start = (index - self.first) * RECORD_BYTES
        return self.records[start : start + count * RECORD_BYTES]

    def state(self, index: int) -> int:
        b, a = divmod(int.from_bytes(self._registers(index), "little"), 1 << 128)
        return _reversed(a << _B_BITS | b)

    def _registers(self, index: int) -> bytes:
        return self.registers if index == self.first else self.span(index, 1)[_BLOCK_BYTES:]
