# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Vectors of coefficients modulo the primes of ML-KEM and ML-DSA."""

from collections.abc import Callable
from functools import cached_property

from otbnsim.lanes import lanewise, mask, repeat


class Ring:
    """Arithmetic modulo q on lanes whose bits above the coefficient's are zero.

    A coefficient may be q or more. A product is still exact; a sum or a difference is corrected
    once and cut to the coefficient's width.
    """

    def __init__(self, q: int, bits: int) -> None:
        self.q = q
        self.bits = bits
        self.ones = repeat(1, bits)
        self.coefficients = repeat(mask(q.bit_length()), bits)
        # The lane's top bit is free to record a comparison.
        self._flag = bits - 1
        self._top = self.ones << self._flag
        self._top_less_q = self._top - q * self.ones

    def at_least_q(self, a: int) -> int:
        """1 in the lanes where a >= q."""
        return (a + self._top_less_q) >> self._flag & self.ones

    def reduce(self, a: int) -> int:
        return a - self.at_least_q(a) * self.q

    def add(self, a: int, b: int) -> int:
        total = a + b
        over = (total + self._top_less_q) >> self._flag & self.ones
        return (total - over * self.q) & self.coefficients

    def subtract(self, a: int, b: int) -> int:
        difference = (a | self._top) - b
        under = difference >> self._flag & self.ones ^ self.ones
        return (difference + under * self.q) & self.coefficients

    @cached_property
    def multiply(self) -> Callable[[int, int], int]:
        return lanewise(f"{{a}} * {{b}} % {self.q}", self.bits, "a b")


KEM = Ring(3329, 16)
DSA = Ring(8380417, 32)

# The largest value that FIPS 204's BitPack stores in a field of each width: eta, 2^12 or gamma1.
_BIT_PACK_BOUND = {3: 2, 4: 4, 13: 1 << 12, 18: 1 << 17, 20: 1 << 19}


def bit_pack_bounds(width: int) -> int:
    """The vector from which BitUnpack subtracts its fields."""
    return _BIT_PACK_BOUND[width] * DSA.ones
