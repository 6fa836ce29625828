# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What is known statically at one point of a path."""

import math
import operator
from typing import NamedTuple

from otbn_tools.checks import intervals
from otbn_tools.checks.dataflow import CHOSEN, NODES
from otbn_tools.checks.intervals import ANY, Interval
from otbn_tools.checks.ranges import Ranges
from otbn_tools.registers import DMEM_WINDOW_BYTES, SCRATCH_BYTES

DMEM_BYTES = DMEM_WINDOW_BYTES + SCRATCH_BYTES

# Each node's place in `State.secrets`.
SLOT = {node: index for index, node in enumerate([*NODES, CHOSEN])}
# The place of that CSR in `State.values`, after the GPRs.
KMAC_CFG = 32


class Count(NamedTuple):
    """A number of instructions. `most` is infinite if nothing bounds it."""

    least: int = 0
    most: int | float = 0

    def plus(self, other: "Count") -> "Count":
        """The count of this and then the other."""
        return Count(self.least + other.least, self.most + other.most)

    def times(self, least: int, most: int | float) -> "Count":
        """The count of this, repeated."""
        return Count(self.least * least, self.most * most if most and self.most else 0)


class State(NamedTuple):
    """A set of secrets is an integer with a bit for each. The default is all public and unknown."""

    secrets: tuple[int, ...] = (0,) * len(SLOT)  # those that each node may depend on
    values: tuple[Interval, ...] = ((0, 0), *[ANY] * KMAC_CFG)
    dmem_secrets: Ranges[int] = Ranges((0,), (0,))
    dmem_values: Ranges[Interval] = Ranges((0,), (ANY,))  # of the word that holds each byte
    executed: Count = Count()  # since the start of the routine or loop that is being followed

    def join(self, other: "State | None", widen: bool = False) -> "State":
        """What holds whichever of the two did. With `widen`, joining over and over soon settles."""
        if other is None or other == self:
            return self
        (least, most), (other_least, other_most) = self.executed, other.executed
        return State(
            tuple(map(operator.or_, self.secrets, other.secrets)),
            tuple(map(intervals.widen if widen else intervals.hull, self.values, other.values)),
            self.dmem_secrets.merge(other.dmem_secrets, operator.or_),
            self.dmem_values.merge(other.dmem_values, lambda a, b: a if a == b else ANY),
            Count(
                min(least, other_least),
                math.inf if widen and other_most > most else max(most, other_most),
            ),
        )

    def after(self, earlier: Count) -> "State":
        """With the instructions that came before added to the count."""
        return self._replace(executed=earlier.plus(self.executed)) if earlier.most else self

    def restarted(self) -> "State":
        """With the count at zero."""
        return self._replace(executed=Count()) if self.executed.most else self


class Draft:
    """A state that instructions change in place, from one fork or join of paths to the next."""

    __slots__ = ("dmem_secrets", "dmem_values", "secrets", "values")

    def __init__(self, state: State) -> None:
        self.secrets = list(state.secrets)
        self.values = list(state.values)
        self.dmem_secrets = state.dmem_secrets
        self.dmem_values = state.dmem_values

    def state(self, executed: Count) -> State:
        self.secrets[SLOT["dmem"]] = self.secrets[SLOT[CHOSEN]] = 0  # they last one instruction
        return State(
            tuple(self.secrets), tuple(self.values), self.dmem_secrets, self.dmem_values, executed
        )
