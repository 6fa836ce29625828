# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""One entry of the instruction table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from otbn_tools.operand import Operand, scatter


class Flow(NamedTuple):
    """Data moves from `sources` to `targets` if each test, such as `grs != 0`, holds."""

    targets: tuple[str, ...]
    sources: tuple[str, ...]
    tests: tuple[str, ...]


class Access(NamedTuple):
    """A use of DMEM or of a special register, at the sum of the operands in `target`."""

    kind: str
    target: tuple[str, ...]
    size: int


@dataclass(frozen=True, eq=False)
class Insn:
    """An instruction or a pseudo-instruction. CONTRIBUTING.md describes the attributes."""

    mnemonic: str
    operands: tuple[Operand, ...]
    syntaxes: tuple[str, ...]  # All are accepted; the first is printed.
    glued: bool
    synopsis: str
    doc: str
    errors: tuple[str, ...]
    unit: str | None  # None for the core's own
    rv32i: bool
    mask: int
    match: int
    expansion: tuple[str, ...]
    cycles: int
    late: bool
    waits_for_late: bool
    sponge: bool
    straight_line: bool
    constraint: str | None
    access: Access | None
    flows: tuple[Flow, ...]

    @property
    def pqc(self) -> bool:
        """Whether it belongs to the post-quantum extension."""
        return self.unit == "pqc"

    def operand(self, name: str) -> Operand:
        """The operand of that name."""
        return {operand.name: operand for operand in self.operands}[name]

    def names_of(self, *kinds: str) -> tuple[str, ...]:
        """The names of the operands of those kinds that the instruction uses."""
        return tuple(op.name for op in self.operands if op.kind in kinds and not op.unused)

    @cached_property
    def wdr_reads(self) -> tuple[str, ...]:
        """The operands that name a WDR which is read, as the interlock sees it."""
        return self.names_of("wrs", "wrb")

    @cached_property
    def wdr_writes(self) -> tuple[str, ...]:
        """The operands that name a WDR which is written."""
        return self.names_of("wrd", "wrb")

    @cached_property
    def patterns(self) -> tuple[tuple[int, int], ...]:
        """Disjoint (mask, match) pairs that cover exactly the words which decode to this."""
        patterns = [(self.mask, self.match)]
        for operand in self.operands:
            if operand.values:
                field = scatter(-1, operand.bits)
                patterns = [
                    (mask | field, match | operand.encode(value))
                    for mask, match in patterns
                    for value in operand.values
                ]
        return tuple(patterns)

    def encode(self, ops: Mapping[str, int]) -> int:
        """The word for these operand values. Raises ValueError if one is illegal."""
        return self.match | sum(op.encode(ops[op.name]) for op in self.operands)

    def decode(self, word: int) -> dict[str, int] | None:
        """The operand values, or None if the word is not this instruction."""
        if word & self.mask != self.match:
            return None
        ops = {}
        for operand in self.operands:
            ops[operand.name] = value = operand.decode(word)
            if operand.values and value not in operand.values:
                return None
        return ops
