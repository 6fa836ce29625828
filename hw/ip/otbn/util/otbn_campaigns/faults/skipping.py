# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs of one input, each with one instruction skipped."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from otbn_campaigns.faults.outcome import Flag, Outcome, Output, Verdict
from otbn_campaigns.faults.window import Point, Tracker, Window
from otbn_campaigns.runs import Prepare, begin, finish, run_until
from otbnsim import Block, Machine, SimulatorError, Stop

EXECUTIONS = 2  # of each address that are skipped, unless there is a window

# Close to its limit, the simulator takes slow single steps. This keeps most runs clear of that.
_SLACK_CYCLES = 10_000


class Host(NamedTuple):
    """What the host looks at after a run."""

    ok: Flag | None
    output: Output | None
    fixed_count: bool

    def observe(self, machine: Machine) -> Outcome:
        """Raises SimulatorError for a word that was never written, which no host can read."""
        if self.ok and not self.ok.holds(machine):
            return Outcome(Verdict.NOT_OK)
        return Outcome(None, self.output.read(machine) if self.output else 0)


class _Survey:
    """Notes the cycle at which each of a block's first executions starts."""

    single_step = False

    def __init__(self, cycle: int) -> None:
        self._cycle = cycle
        self._starts: dict[range, list[int]] = {}

    def retired(self, machine: Machine, block: Block) -> None:
        starts = self._starts.setdefault(block.addresses, [])
        if len(starts) < EXECUTIONS:
            starts.append(self._cycle)
        self._cycle = machine.cycles

    def points(self) -> dict[Point, tuple[int, int]]:
        """In the order of the run: the cycle of each point's block, and the steps from there."""
        visits = sorted(
            (cycle, steps, pc)
            for addresses, starts in self._starts.items()
            for cycle in starts
            for steps, pc in enumerate(addresses)
        )
        counts: dict[int, int] = {}
        points = {}
        for cycle, steps, pc in visits:
            counts[pc] = counts.get(pc, 0) + 1
            if counts[pc] <= EXECUTIONS:
                points[Point(pc, counts[pc])] = cycle, steps
        return points


class _WindowSurvey:
    """Notes the cycle at which each execution in a window starts."""

    single_step = True

    def __init__(self, machine: Machine, window: Window) -> None:
        self._tracker = Tracker(machine.program, window)
        self._points: dict[Point, tuple[int, int]] = {}
        self._start = machine.cycles

    def retired(self, machine: Machine, block: Block) -> None:
        if point := self._tracker.arrive(block.start):
            self._points[point] = self._start, 0
        self._start = machine.cycles

    def points(self) -> dict[Point, tuple[int, int]]:
        return self._points


class Reference:
    """An undisturbed run, from which the runs with a skip branch off."""

    def __init__(
        self,
        machine: Machine,
        prepare: Prepare,
        host: Host,
        seed: str,
        max_cycles: int,
        window: Window | None = None,
    ) -> None:
        self._machine, self._prepare, self._host, self._seed = machine, prepare, host, seed
        begin(machine, prepare, seed)
        survey = _WindowSurvey(machine, window) if window else _Survey(machine.cycles)
        self.outcome, self.problem = Outcome(Verdict.CRASHED), ""
        if finish(machine, max_cycles, survey):
            try:
                self.outcome = host.observe(machine)
                self.problem = "its flag has another value"
            except SimulatorError as error:
                self.problem = str(error)
        else:
            self.problem = machine.explain()
        self.points = survey.points()
        self.cycles, self._count = machine.cycles, machine.insn_cnt

    def skip_each(self, points: Iterable[Point], limit: int) -> dict[Point, Outcome]:
        """The outcome for those of the points that this run reaches, within `limit` cycles."""
        machine = self._machine
        reached = sorted((self.points[point], point) for point in points if point in self.points)
        if reached:
            begin(machine, self._prepare, self._seed)
        outcomes = {}
        block, done = None, 0
        for (cycle, steps), point in reached:
            if cycle != block:
                run_until(machine, cycle)
                block, done = cycle, 0
            for _ in range(done, steps):
                machine.step()
            done = steps
            snapshot, rnd = machine.snapshot(), machine.rnd
            machine.reseed(random.Random(f"{self._seed} {point}").getrandbits(128))
            outcomes[point] = self._skip(limit)
            machine.restore(snapshot)
            machine.rnd = rnd
        return outcomes

    def _skip(self, limit: int) -> Outcome:
        machine = self._machine
        machine.skip()
        try:
            stop = run_until(machine, limit + _SLACK_CYCLES)
            if machine.cycles >= limit:
                return Outcome(Verdict.TOO_LONG)
            if stop is not Stop.DONE:
                return Outcome(Verdict.CRASHED)
            if self._host.fixed_count and machine.insn_cnt != self._count:
                return Outcome(Verdict.MISCOUNTED)
            return self._host.observe(machine)
        except SimulatorError:  # It has left the program, or not written what the host reads.
            return Outcome(Verdict.CRASHED)
