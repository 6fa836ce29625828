# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Arithmetic on the lanes of a 256-bit integer.

Python is quick at one operation on a long integer and slow at a loop over short ones, so whatever
can be done on all lanes at once is. The rest goes through `lanewise`, which unrolls a formula.
"""

import struct
from collections.abc import Callable
from functools import cache
from typing import Any

WIDTH = 256
M32 = (1 << 32) - 1
M64 = (1 << 64) - 1
M128 = (1 << 128) - 1
M256 = (1 << WIDTH) - 1


def mask(bits: int) -> int:
    return (1 << bits) - 1


def repeat(value: int, bits: int) -> int:
    """The vector that has `value` in each lane of `bits` bits."""
    return value * (M256 // mask(bits))


@cache
def lanewise(formula: str, bits: int, vectors: str = "a", scalars: str = "") -> Callable[..., int]:
    """Compile `formula` to a function that applies it to each lane of 16 or 32 bits.

    The function takes the `vectors` and then the `scalars`, both lists of one-letter names. In the
    formula, a vector's lane is written in braces: `lanewise("{a} * {b} % q", 16, "a b", "q")`.
    """
    lanes = range(WIDTH // bits)
    names = vectors.split()
    layout = struct.Struct(f"<{len(lanes)}{'H' if bits == 16 else 'I'}")
    lines = [f"def apply({', '.join(names + scalars.split())}):"]
    for name in names:
        targets = ", ".join(f"{name}{lane}" for lane in lanes)
        lines.append(f"    {targets} = unpack({name}.to_bytes(32, 'little'))")
    results = (formula.format_map({name: f"{name}{lane}" for name in names}) for lane in lanes)
    lines.append(f"    return from_bytes(pack({', '.join(results)}), 'little')")
    scope: dict[str, Any] = {
        "pack": layout.pack,
        "unpack": layout.unpack,
        "from_bytes": int.from_bytes,
    }
    exec("\n".join(lines), scope)
    function: Callable[..., int] = scope["apply"]
    return function


class Lanes:
    """Wrapping and comparing operations on lanes of one size."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.full = mask(bits)
        self.ones = repeat(1, bits)
        self.top = self.ones << bits - 1
        self.rest = M256 ^ self.top

    # With the top bits handled apart, no carry or borrow leaves its lane.
    def add(self, a: int, b: int) -> int:
        return ((a & self.rest) + (b & self.rest)) ^ ((a ^ b) & self.top)

    def subtract(self, a: int, b: int) -> int:
        return ((a | self.top) - (b & self.rest)) ^ ((a ^ b ^ self.top) & self.top)

    def less(self, a: int, b: int) -> int:
        """All ones in the lanes where a < b, unsigned."""
        differ = a ^ b
        borrow = differ & b | (differ ^ M256) & self.subtract(a, b)
        return self._signs(borrow)

    def any_between(self, a: int, low: int, high: int) -> bool:
        """Whether some lane has low <= lane < high."""
        below_high = self.less(a, (high & self.full) * self.ones)
        return bool(below_high & ~self.less(a, (low & self.full) * self.ones))

    def shift_arithmetic(self, a: int, count: int) -> int:
        kept = (self.full >> count) * self.ones
        return a >> count & kept | self._signs(a) & (M256 ^ kept)

    def _signs(self, a: int) -> int:
        return ((a & self.top) >> self.bits - 1) * self.full


LANES = {bits: Lanes(bits) for bits in (16, 32)}


class Fields:
    """Moves between packed fields of `width` bits and the low bits of lanes.

    Spreading moves the upper half of the fields to the upper half of the vector, then does the
    same within each half, and so on. Gathering runs the same steps backwards.
    """

    def __init__(self, bits: int, width: int) -> None:
        self.bytes = WIDTH // bits * width // 8
        self._packed = mask(8 * self.bytes)
        self._low = repeat(mask(width), bits)
        self._steps: list[tuple[int, int]] = []
        half = WIDTH // bits // 2
        while half:
            moving = repeat(mask(half * width) << half * width, 2 * half * bits)
            self._steps.append((moving, half * (bits - width)))
            half //= 2

    def spread(self, value: int) -> int:
        value &= self._packed
        for moving, distance in self._steps:
            moved = value & moving
            value = value ^ moved | moved << distance
        return value

    def gather(self, value: int) -> int:
        value &= self._low
        for moving, distance in reversed(self._steps):
            moved = value & moving << distance
            value = value ^ moved | moved >> distance
        return value


@cache
def fields(bits: int, width: int) -> Fields:
    return Fields(bits, width)


_WORDS = struct.Struct("<8I")
_WORD_PAIRS = struct.Struct("<16I")
_WORDS_APART = struct.Struct("<" + "I4x" * 8)


def zip_words(a: int, b: int) -> tuple[int, int]:
    """The 32-bit words a0 b0 a1 b1 ... a7 b7, as two vectors."""
    even = _WORDS_APART.pack(*_WORDS.unpack(a.to_bytes(32, "little")))
    odd = _WORDS_APART.pack(*_WORDS.unpack(b.to_bytes(32, "little")))
    both = int.from_bytes(even, "little") | int.from_bytes(odd, "little") << 32
    return both & M256, both >> WIDTH


def unzip_words(a: int, b: int) -> tuple[int, int]:
    """The inverse of `zip_words`."""
    words = _WORD_PAIRS.unpack((a | b << WIDTH).to_bytes(64, "little"))
    even, odd = _WORDS.pack(*words[::2]), _WORDS.pack(*words[1::2])
    return int.from_bytes(even, "little"), int.from_bytes(odd, "little")
