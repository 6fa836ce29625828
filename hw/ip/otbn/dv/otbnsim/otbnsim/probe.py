# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A way to compile statements of one's own around each instruction, as a leakage model needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from otbn_tools.isa import Decoded


class Probed(NamedTuple):
    """An instruction of a block. An index or address in it is a number or a Python expression."""

    pc: int
    decoded: Decoded | None  # None for an illegal word
    reads: Sequence[int | str]  # WDRs, in the order in which its definition asks for them
    writes: Sequence[tuple[object, ...]]  # as in `State.writes`


class Probe(Protocol):
    """Its statements may use `w`, `s`, `carry`, `result`, `scope`, and locals that start `p_`."""

    @property
    def scope(self) -> Mapping[str, object]: ...

    def instrument(self, insns: Sequence[Probed]) -> Sequence[tuple[Sequence[str], Sequence[str]]]:
        """For each instruction, statements for after its checks, and for after its effects."""
