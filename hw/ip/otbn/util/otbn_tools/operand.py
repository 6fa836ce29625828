# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""An instruction's operand: its legal values and their place in the word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

GPR_KINDS = ("grs", "grd")
WDR_KINDS = ("wrs", "wrd", "wrb")


def scatter(field: int, bits: Sequence[int]) -> int:
    """Spread a field over the word's `bits`, which are listed most significant first."""
    return sum((field >> i & 1) << bit for i, bit in enumerate(reversed(bits)))


@dataclass(frozen=True)
class Operand:
    """One operand.

    Its value is a register's number, an immediate as the programmer writes it, an enum's index,
    0 or 1 for an option, or `first << 2 | log2(count)` for a selection from TW. The word holds
    `(value - bias) >> shift`.
    """

    name: str
    kind: str  # One of GPR_KINDS, WDR_KINDS, "csr", "wsr", "imm", "enum", "option" or "tw".
    bits: tuple[int, ...] = ()  # Most significant first. Empty in a pseudo-instruction.
    signed: bool = False
    shift: int = 0
    bias: int = 0
    pc_rel: bool = False
    items: tuple[str, ...] = ()  # The spellings of an enum, or the one of an option.
    values: tuple[int, ...] = ()  # The legal values, if the field can hold others.
    unused: bool = False

    @cached_property
    def runs(self) -> tuple[tuple[int, int, int], ...]:
        """The contiguous pieces of the field: (lowest bit in the field, in the word, length)."""
        runs: list[tuple[int, int, int]] = []
        for i, bit in enumerate(reversed(self.bits)):
            if runs and runs[-1][1] + runs[-1][2] == bit:
                runs[-1] = (runs[-1][0], runs[-1][1], runs[-1][2] + 1)
            else:
                runs.append((i, bit, 1))
        return tuple(runs)

    def field_values(self) -> range:
        """Every value that the field can hold."""
        count = 1 << len(self.bits)
        low = -count // 2 if self.signed else 0
        step = 1 << self.shift
        return range(low * step + self.bias, (low + count) * step + self.bias, step)

    def legal_values(self) -> Sequence[int]:
        """Every legal value, in ascending order."""
        return self.values or self.field_values()

    def encode(self, value: int) -> int:
        """The bits that a value sets in the word."""
        if value not in self.legal_values():
            raise ValueError(f"{value} is no legal value of the operand {self.name}")
        return scatter((value - self.bias) >> self.shift, self.bits)

    def decode(self, word: int) -> int:
        """The value that a word holds."""
        field = 0
        for at, bit, length in self.runs:
            field |= (word >> bit & ((1 << length) - 1)) << at
        if self.signed:
            field -= field >> (len(self.bits) - 1) << len(self.bits)
        return (field << self.shift) + self.bias
