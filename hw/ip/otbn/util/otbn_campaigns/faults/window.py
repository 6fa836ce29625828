# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The parts of a run that decide something, in which every execution is worth skipping."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from otbnsim import Machine, Program, SimulatorError, Stop
from otbnsim.compiler import Block

_Seen = TypeVar("_Seen")


class Point(NamedTuple):
    """One execution of an address, counted from 1."""

    pc: int
    execution: int


@dataclass(frozen=True)
class Window:
    """It opens whenever a run reaches one of `begins`, and closes at each of `ends`."""

    begins: Sequence[str]
    ends: Sequence[str] = ()


class Tracker:
    """Follows a run, instruction by instruction, into and out of a window."""

    def __init__(self, program: Program, window: Window) -> None:
        self._opens = {program.code_address(place): False for place in window.ends}
        self._opens |= {program.code_address(place): True for place in window.begins}
        self._open = False
        self._executions: dict[int, int] = {}

    def arrive(self, pc: int) -> Point | None:
        """The point that runs next, if it is in the window."""
        self._open = self._opens.get(pc, self._open)
        self._executions[pc] = execution = self._executions.get(pc, 0) + 1
        return Point(pc, execution) if self._open else None


class _Until:
    """Stops a run where it jumps to an address."""

    single_step = False

    def __init__(self, pc: int) -> None:
        self._pc = pc

    def retired(self, machine: Machine, block: Block) -> bool:
        return machine.pc == self._pc


def sweep(
    machine: Machine,
    window: Window,
    look: Callable[[Machine], _Seen],
    *,
    max_cycles: int,
    choose: Callable[[Point], bool] = lambda point: True,
    serve: Callable[[Machine], None] = lambda machine: None,
    until: str | None = None,
) -> Iterator[tuple[Point, _Seen]]:
    """Skip each chosen point of a window in turn, in a run that has been set up.

    Gives what `look` sees after each skip, however that run ends. `serve` answers a pause, and must
    keep its state in DMEM. Once the window has opened, a call of the routine `until` ends any run.
    Afterwards the machine is at the end of the undisturbed one.
    """
    tracker, opened = Tracker(machine.program, window), False
    last = machine.program.code_address(until) if until else None
    observer = None if last is None else _Until(last)
    while not (opened and machine.pc == last):
        if point := tracker.arrive(machine.pc):
            opened = True
        if point and choose(point):
            snapshot = machine.snapshot()
            machine.skip()
            try:
                while machine.run(max_cycles, observer) is Stop.PAUSED:
                    serve(machine)
            except SimulatorError:  # It has left the program.
                pass
            seen = look(machine)
            machine.restore(snapshot)
            yield point, seen
        if (stop := machine.step()) is Stop.PAUSED:
            serve(machine)
        elif stop:
            return
