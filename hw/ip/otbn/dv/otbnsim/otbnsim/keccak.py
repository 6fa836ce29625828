# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keccak-f[1600], and a state that leaves ordinary hashing to hashlib."""

import ctypes
import hashlib
import struct
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from otbnsim import kernels
from otbnsim.lanes import M64
from otbnsim.snapshot import Stateful

ROUNDS = 24
LANES = 25
STATE_BYTES = 200

# `kc.save` gives the state in rows of 32 bytes. The position follows the bytes of the last one.
LAST_ROW, LAST_ROW_BYTES = divmod(STATE_BYTES, 32)

# More input or output than this is not kept for hashlib, which bounds a sponge's memory.
_SHORTCUT_BYTES = 1 << 16


def round_constants() -> Iterator[int]:
    """FIPS 202, algorithms 5 and 6."""
    lfsr = 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << (1 << j) - 1
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        yield constant


def _linear() -> Iterator[str]:
    """Theta, rho and pi as statements from the lanes a00..a44, named by x and y, to b00..b44."""

    def rotated(name: str, count: int) -> str:
        return f"({name} << {count} & {M64} | {name} >> {64 - count})"

    for x in range(5):  # theta
        yield f"c{x} = " + " ^ ".join(f"a{x}{y}" for y in range(5))
    for x in range(5):
        yield f"d{x} = c{(x - 1) % 5} ^ {rotated(f'c{(x + 1) % 5}', 1)}"
    yield "b00 = a00 ^ d0"
    x, y = 1, 0
    for t in range(24):  # rho and pi, which walk the lanes in the same order
        yield f"t = a{x}{y} ^ d{x}"
        x, y = y, (2 * x + 3 * y) % 5
        yield f"b{x}{y} = {rotated('t', (t + 1) * (t + 2) // 2 % 64)}"


def _round() -> Iterator[str]:
    yield from _linear()
    for y in range(5):  # chi, with ~u & v as (u | v) ^ u because negative integers are slow
        for x in range(5):
            u, v = f"b{(x + 1) % 5}{y}", f"b{(x + 2) % 5}{y}"
            yield f"a{x}{y} = b{x}{y} ^ ({u} | {v}) ^ {u}"
    yield "a00 ^= constant"  # iota


def _lanes(name: str) -> str:
    return ", ".join(f"{name}{x}{y}" for y in range(5) for x in range(5))


@cache
def linear_steps() -> Callable[[list[int]], list[int]]:
    """Theta, rho and pi, on a list of lanes."""
    lines = ["def apply(a):", f"{_lanes('a')} = a", *_linear(), f"return [{_lanes('b')}]"]
    scope: dict[str, Callable[[list[int]], list[int]]] = {}
    exec("\n    ".join(lines), scope)
    return scope["apply"]


@cache
def _unrolled() -> Callable[[bytes], bytes]:
    lanes = _lanes("a")
    lines = [
        "def permute(state):",
        f"    {lanes} = layout.unpack(state)",
        "    for constant in constants:",
        *(f"        {statement}" for statement in _round()),
        f"    return layout.pack({lanes})",
    ]
    scope: dict[str, Any] = {"layout": struct.Struct("<25Q"), "constants": [*round_constants()]}
    exec("\n".join(lines), scope)
    function: Callable[[bytes], bytes] = scope["permute"]
    return function


def permute_in_python(state: int) -> int:
    """Keccak-f[1600] on a state whose first byte is the least significant."""
    return int.from_bytes(_unrolled()(state.to_bytes(STATE_BYTES, "little")), "little")


def permutation() -> Callable[[int], int]:
    """The quickest equal of `permute_in_python`, for use by one thread."""
    if not (library := kernels.library()):
        return permute_in_python
    compiled, result = library.keccak_f1600, ctypes.create_string_buffer(STATE_BYTES)
    constants = struct.pack(f"<{ROUNDS}Q", *round_constants())
    from_bytes = int.from_bytes

    def permute(state: int) -> int:
        compiled(result, state.to_bytes(STATE_BYTES, "little"), constants)
        return from_bytes(result.raw, "little")

    return permute


class Function(NamedTuple):
    """One of the functions of FIPS 202."""

    name: str
    rate: int
    domain: int
    digest_bytes: int | None = None


FUNCTIONS = {
    "shake128": Function("shake128", 168, 0x1F),
    "shake256": Function("shake256", 136, 0x1F),
    **{
        f"sha3_{bits}": Function(f"sha3_{bits}", STATE_BYTES - bits // 4, 0x06, bits // 8)
        for bits in (224, 256, 384, 512)
    },
}


class KeccakState(Stateful):
    """The 1600-bit state, which in Python alone is computed only as far as a program looks at it.

    While a program absorbs, pads as FIPS 202 says and then squeezes, the blocks that it absorbs
    are only recorded, and those that it squeezes come from hashlib, a hundred times quicker. When
    it does anything else, `realise` replays the record and the state is real from then on. With
    the compiled permutation it is real from the start.

    `value` holds the first `readable` bytes of the state. XORing into it is right if `writable`.
    """

    __slots__ = ("_absorbed", "_hash", "_output", "_permute", "_squeezed", "function", "readable",
                 "value", "writable")  # fmt: skip

    def __init__(self) -> None:
        self._permute = permutation()
        self._absorbed: list[int] = []
        self._hash: Any = None
        self._output = b""
        self._squeezed = 0  # blocks of output that have been left behind
        self.function = FUNCTIONS["shake128"]
        self.value, self.readable, self.writable = 0, STATE_BYTES, True

    def clear(self) -> None:
        self.value = 0
        if self._permute is permute_in_python:
            self.readable, self.writable = 0, True
            self._absorbed, self._output, self._squeezed = [], b"", 0

    def realise(self) -> None:
        if self.readable == STATE_BYTES:
            return
        state = 0
        for block in self._absorbed:
            state = self._permute(state ^ block)
        for _ in range(self._squeezed):
            state = self._permute(state)
        self.value = state ^ self.value if self.writable else state
        self.readable, self.writable = STATE_BYTES, True

    def permute(self) -> None:
        if self.readable == STATE_BYTES:
            self.value = self._permute(self.value)
        elif self.writable:
            self._absorbed.append(self.value)
            self.value = 0
            if len(self._absorbed) * self.function.rate > _SHORTCUT_BYTES:
                self.realise()
        else:
            self._squeezed += 1
            self._fetch_output()

    def pad_and_permute(self, pos: int, domain: int) -> None:
        name, rate, standard_domain, digest_bytes = self.function
        if not self.writable or domain != standard_domain:
            self.realise()
        padded = self.value ^ domain << 8 * pos ^ 0x80 << 8 * (rate - 1)
        if self.readable == STATE_BYTES:
            self.value = self._permute(padded)
            return
        message = b"".join([block.to_bytes(rate, "little") for block in self._absorbed])
        self._hash = getattr(hashlib, name.replace("shake", "shake_"))(
            message + self.value.to_bytes(pos, "little")
        )
        self._absorbed.append(padded)
        self.readable, self.writable = digest_bytes or rate, False
        self._fetch_output()

    def _fetch_output(self) -> None:
        rate = self.function.rate
        start = self._squeezed * rate
        if self.function.digest_bytes and not start:
            self._output = self._hash.digest()
        elif self.function.digest_bytes or start > _SHORTCUT_BYTES:
            self.realise()
            return
        elif start == len(self._output):
            self._output = self._hash.digest(2 * start + 6 * rate)
        self.value = int.from_bytes(self._output[start : start + rate], "little")
