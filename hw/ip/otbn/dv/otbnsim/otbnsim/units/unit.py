# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the core asks of a unit, and what it offers one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partialmethod
from typing import Any, ClassVar, NamedTuple, Protocol

from otbn_tools.registers import ErrBits
from otbnsim.generator import Generator
from otbnsim.snapshot import Stateful

Garbage = Callable[[int], int]  # gives so many bits of what a wipe leaves
Fields = dict[str, int | str | bytes]


class Core(Protocol):
    mod: int
    generator: Generator
    follow_rtl: bool  # where OpenTitan's simulator and RTL differ
    urnd_ctrl_enabled: bool
    zero_masks: bool  # for controls of leakage tests; no hardware has it
    units: dict[str, "Unit"]  # while they are made, those before this one


class Refusal(NamedTuple):
    """The error that a write raises."""

    bits: ErrBits
    cause: str


def numbered(method: Callable[..., Any], count: int) -> list["partialmethod[Any]"]:
    """Methods for registers that differ only in a number, which is `method`'s first argument."""
    return [partialmethod(method, number) for number in range(count)]


class Unit(Stateful, ABC):
    """A unit is not clocked: each access names its cycle, and the unit catches up with that.

    A run's first instruction executes in cycle 1.

    Registers: for each CSR and WSR that the table gives it, a unit has `read_NAME(cycle)` and,
    unless that is read-only, `write_NAME(cycle, value)`.

    Errors: `refuse_NAME(cycle, value)`, if there is one, gives a write's `Refusal` or None.

    Instructions: their definitions in `semantics` reach the unit by its key, and stall with
    `Emitter.wait_until` or `Emitter.stall`.

    URND: a unit that draws on it joins `core.generator.consumers`, and reads a `forecast`. If
    it must leave an instruction's random bits alone, it has `urnd_drawn(cycle)` to hear of those.
    """

    # 256-bit attributes that only its instructions reach. A `Machine` gets and sets them by name.
    registers: ClassVar[tuple[str, ...]] = ()
    # Fields that are computed for the reader, and that no wire of the hardware carries.
    derived: ClassVar[tuple[str, ...]] = ()

    def __init__(self, core: Core) -> None:
        self.core = core

    @abstractmethod
    def reset(self, garbage: Garbage) -> None:
        """Be as a run finds it."""

    @abstractmethod
    def describe(self, cycle: int) -> Fields:
        """Its state for a person, as an instruction in that cycle would find it."""
