# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A fixed-against-random t-test of the whole block, for each signal in each cycle.

Half of the runs have a fixed secret and half a random one. A sample is the number of a signal's
bits that change at a clock edge. Among a million such points some would pass any threshold by
chance, so the runs are split into two independent tests, and a point leaks only if it does in both.
"""

import itertools
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from host import Host
from numpy.typing import NDArray
from toggles import GROUPS, MAX_RUNS_IN_A_GROUP, Points, Recorder, merge

from otbn_campaigns.runs import locate
from otbn_campaigns.workers import spread
from otbn_tools.errors import ToolError
from otbn_tools.registers import Ctrl, Reg, Status
from otbnsim import Program

THRESHOLD = 4.5
MAX_CYCLES = 100_000
MIN_TRACES, MAX_TRACES = 10 * GROUPS, MAX_RUNS_IN_A_GROUP * GROUPS

_SEED_WORDS = 12  # EDN gives URND a seed before the run, and one in its wipe

Prepare = Callable[[Host, random.Random, bool], None]
"""Writes a run's inputs in fresh shares: random values if its last argument is set."""

Floats = NDArray[np.float64]


class Leak(NamedTuple):
    cycle: int
    signal: str
    t: float


@dataclass(frozen=True)
class Assessment:
    leaks: list[Leak]
    """In the order of time, and within a cycle the strongest first."""
    addresses: list[int | None]
    """For each cycle, that of the instruction in it."""
    traces: int
    signals: int
    points: int
    t_by_cycle: Floats
    """The largest |t| that both tests reach at one point."""
    second_order: float
    """The same for a comparison of variances, which sees through the masks."""

    def summary(self) -> str:
        return (
            f"{self.traces:,} traces of {len(self.t_by_cycle):,} cycles, {self.signals:,} signals, "
            f"{self.points:,} points: the largest |t| in both halves is {self.t_by_cycle.max():.1f}"
        )

    def findings(self, program: Program) -> Iterator[str]:
        """One for each cycle. Results show a cycle late, so it names two instructions."""
        for cycle, group in itertools.groupby(self.leaks, lambda leak: leak.cycle):
            worst, *others = group
            before, now = (
                "no instruction" if pc is None else locate(program, pc)
                for pc in [None, *self.addresses, None][min(cycle, len(self.addresses)) :][:2]
            )
            more = f" and {len(others)} more" if others else ""
            what = f"cycle {cycle}: t = {worst.t:.1f} in {worst.signal}{more}"
            yield f"{what}, at {now}, after {before}"


def _in_both(statistic: Floats) -> Floats:
    """How far both tests go in the same direction."""
    first, second = np.nan_to_num(statistic, posinf=np.inf, neginf=-np.inf).T
    return np.where(np.sign(first) == np.sign(second), np.minimum(abs(first), abs(second)), 0)


def _statistics(points: Points, runs: int) -> tuple[Floats, Floats]:
    """Welch's t for each point, and the log of the variances' ratio in standard errors."""
    means = points["sums"] / runs
    variances = np.maximum(points["squares"] / runs - means**2, 0) * runs / (runs - 1)
    fixed, varied = slice(0, None, 2), slice(1, None, 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread_of_means = np.sqrt((variances[:, fixed] + variances[:, varied]) / runs)
        t = (means[:, fixed] - means[:, varied]) / spread_of_means
        # That standard error holds for counts that are near normal, as those of wide signals are.
        ratios = np.log(variances[:, fixed] / variances[:, varied]) * np.sqrt(runs) / 2
    return _in_both(t), _in_both(np.where(means[:, varied] >= 16, ratios, 0))


def _start(host: Host, program: Program, prepare: Prepare, seed: str, varied: bool) -> None:
    rng = random.Random(seed)
    host.write_bytes(Reg.DMEM, program.dmem)
    prepare(host, rng, varied)
    host.script_urnd([rng.getrandbits(32) for _ in range(_SEED_WORDS)])
    host.write(Reg.CTRL, Ctrl.URND_CTRL_ENABLED)
    host.start()


def _check_ending(host: Host, max_cycles: int) -> None:
    if not host["intr"]:
        raise ToolError(f"no end after the limit of {max_cycles} cycles")
    if host.status != Status.IDLE or host.err_bits:
        raise ToolError(f"a run ends with {host.err_bits!r}")


def _follow(host: Host, max_cycles: int, counted: int | None) -> list[int | None]:
    """For each cycle of a run, the address of the instruction in it."""
    (pc,), (counts,) = host.find("u_otbn_core.u_fetch.insn_pc_q"), host.find("insn_cycle")
    addresses: list[int | None] = []
    executed = 0
    while not host["intr"] and len(addresses) < max_cycles and executed != counted:
        host.tick()
        addresses.append(4 * pc.value() if counts.value() else None)
        executed += counts.value()
    return addresses


def assess(
    program: Program,
    prepare: Prepare,
    traces: int,
    *,
    cycles: int | None = None,
    zeroed: Sequence[str] = (),
    seed: int = 0,
    jobs: int | None = None,
    max_cycles: int = MAX_CYCLES,
    progress: bool = False,
) -> Assessment:
    """A trace lasts from the command to the interrupt, so it has the wipe in it too.

    Given `cycles`, it ends after so many of the program's, and the block is then reset.
    """
    if not MIN_TRACES <= traces <= MAX_TRACES:
        raise ToolError(f"expected {MIN_TRACES} to {MAX_TRACES} traces, found {traces}")
    runs = traces // GROUPS
    # In a random order, or what a run leaves behind would tell the class of the next.
    groups = random.Random(seed).sample(range(GROUPS), GROUPS * runs, counts=[runs] * GROUPS)

    host = Recorder(zeroed)

    def end_run() -> None:
        if cycles is None or host["intr"]:
            _check_ending(host, max_cycles)
        else:
            host.reset()

    host.reset()
    host.write_bytes(Reg.IMEM, program.imem)
    _start(host, program, prepare, f"{seed}", varied=False)
    addresses = _follow(host, max_cycles, cycles)
    end_run()

    def work(folder: str, tasks: Iterator[int]) -> None:
        number = None
        for number in tasks:
            _start(host, program, prepare, f"{seed} {number}", bool(groups[number] % 2))
            host.record(groups[number], max_cycles if cycles is None else len(addresses))
            end_run()
        if number is not None:
            host.move_to(Path(folder, str(number)))

    # Through files, since a pipe would make several copies of what may be gigabytes.
    with tempfile.TemporaryDirectory() as folder:
        spread(partial(work, folder), len(groups), jobs, "traces" if progress else None)
        points = merge(Path(folder).iterdir())
    host.close()
    # In pieces, as a long program has millions of points.
    pieces = [
        _statistics(piece, runs) for piece in np.array_split(points, len(points) // 2**18 + 1)
    ]
    t, second_order = map(np.concatenate, zip(*pieces, strict=True))
    t_by_cycle = np.zeros(points["cycle"].max() + 1)
    np.maximum.at(t_by_cycle, points["cycle"], t)
    found = points[t > THRESHOLD]
    leaks = [
        Leak(int(cycle), host.signals[signal].name, float(size))
        for cycle, signal, size in zip(
            found["cycle"], found["signal"], t[t > THRESHOLD], strict=True
        )
    ]
    leaks.sort(key=lambda leak: (leak.cycle, -leak.t))
    return Assessment(
        leaks,
        addresses,
        len(groups),
        len(host.signals),
        len(t),
        t_by_cycle,
        float(second_order.max()),
    )
