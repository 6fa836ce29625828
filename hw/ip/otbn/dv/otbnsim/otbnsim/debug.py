# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Observers that stop a run, and one that combines several."""

from otbnsim.compiler import Block
from otbnsim.dmem import check_range
from otbnsim.machine import Machine, Observer
from otbnsim.program import Program


class Breakpoint:
    """Stops a run on arriving at any of the given instructions, before it executes."""

    single_step = True

    def __init__(self, program: Program, *places: str | int) -> None:
        self._addresses = {pc for place in places for pc in program.arrivals(place)}

    def retired(self, machine: Machine, block: Block) -> bool:
        return machine.pc in self._addresses


class Watchpoint:
    """Stops a run just after a store to a range of DMEM. `pc` is then that store's address."""

    single_step = True

    def __init__(self, program: Program, where: str | int, size: int = 4) -> None:
        self._start = program.address(where)
        check_range(self._start, size)
        self._end = self._start + size
        self.pc: int | None = None

    def retired(self, machine: Machine, block: Block) -> bool:
        for write in machine.state.writes:
            match write:
                case (_, start, size) if start < self._end and self._start < start + size:
                    self.pc = block.start
                    return True
        return False


class Observers:
    """Several observers as one, which stops a run when any of them would."""

    def __init__(self, *observers: Observer) -> None:
        self._observers = observers
        self.single_step = any(observer.single_step for observer in observers)

    def retired(self, machine: Machine, block: Block) -> bool:
        return any([observer.retired(machine, block) for observer in self._observers])  # noqa: C419
