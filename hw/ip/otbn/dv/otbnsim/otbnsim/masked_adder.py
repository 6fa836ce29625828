# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masking accelerator's adder, share by share: a Sklansky prefix adder of HPC3 gadgets.

Level 0 forms the generate bits g and the propagate bits p. Each of five more levels joins pairs of
groups of h bits. A gadget's output shares depend on just one of its two random bits, the second.
Only g is kept in shares here, since no share of p reaches a result.
"""

import ctypes
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otbnsim import kernels
from otbnsim.bivium import block_at
from otbnsim.lanes import M32, M256, mask

LANES = 8

_WORDS = struct.Struct(f"<{LANES}I")

Shares = tuple[int, int]


class _Level(NamedTuple):
    h: int
    upper: int  # the bits that have a gadget
    sources: list[tuple[int, int]]  # each of those, with the place of its random bit in a block


def _levels() -> Iterator[_Level]:
    used = 0
    for h in (0, 1, 2, 4, 8, 16):
        sources = []
        for bit in (bit for bit in range(32) if bit & h or not h):
            sources.append((bit, used + 1))
            used += 4 if 0 < 2 * h <= bit else 2  # p has a gadget too, but in the lowest group
        yield _Level(h, sum(1 << bit for bit, _ in sources), sources)


_LEVELS = [*_levels()]


def _fresh(level: _Level, block: int) -> int:
    return sum([(block >> source & 1) << bit for bit, source in level.sources])


def _add_lane(a: Sequence[int], b: Sequence[int], records: bytes, entry: int) -> list[int]:
    """The shares of the 33-bit sum."""
    p = a[0] ^ a[1] ^ b[0] ^ b[1]
    fresh = _fresh(_LEVELS[0], block_at(records, entry))
    g = [share & (b[0] ^ b[1]) ^ fresh for share in a]
    for cycle, level in enumerate(_LEVELS[1:], entry):
        # Multiplying by `run` copies the top bit of each lower group to all of the upper one.
        firsts, run = level.upper & ~(level.upper << 1), mask(level.h)
        fresh = _fresh(level, block_at(records, cycle))
        g = [share ^ (share << 1 & firsts) * run & p ^ fresh for share in g]
        p &= (p << 1 & firsts) * run | ~level.upper
    return [a[i] ^ b[i] ^ g[i] << 1 for i in range(2)]


def add_in_python(
    a: Shares, b: Shares, records: bytes, entries: Sequence[int]
) -> tuple[Shares, Shares]:
    sums, carries = [0, 0], [0, 0]
    for lane, entry in enumerate(entries):
        words = [[share >> 32 * lane & M32 for share in operand] for operand in (a, b)]
        for i, share in enumerate(_add_lane(words[0], words[1], records, entry)):
            sums[i] |= (share & M32) << 32 * lane
            carries[i] |= share >> 32 << 32 * lane
    return (sums[0], sums[1]), (carries[0], carries[1])


def add(a: Shares, b: Shares, records: bytes, entries: Sequence[int]) -> tuple[Shares, Shares]:
    """The shares of eight lanes' sums, and of their carries in bit 0 of each lane.

    `records` has URND's outputs, and `entries` the index there of the cycle in which each lane
    enters. A lane draws on that output and the next four.
    """
    if not (library := kernels.library()):
        return add_in_python(a, b, records, entries)
    operands = (a[0] | a[1] << 256 | b[0] << 512 | b[1] << 768).to_bytes(128, "little")
    results = (ctypes.c_char * 128)()
    library.masked_add(results, operands, records, _WORDS.pack(*entries))
    every = int.from_bytes(results.raw, "little")
    return (every & M256, every >> 256 & M256), (every >> 512 & M256, every >> 768)
