# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A seeded fault campaign: flip one stored bit during an operation, and see what the host gets.

Runs go round the locations and the operations in turn, so a small location is hit as often as a
memory. The bit within the location and the cycle are uniform. The exit status is 1 if a fault in
guarded state was silent or hung, or if any fault made the bad signature pass.
"""

import argparse
import enum
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from host import Host
from locations import LOCATIONS, Location, locate
from model import Variable
from tabulate import tabulate
from tqdm import tqdm
from workloads import Workload, workloads

from otbn_pqc import abi
from otbn_tools.registers import Status

_CHECKPOINT_CYCLES = 200
# A fault can change which pass of signing succeeds, so the host waits for many more.
_PATIENCE = 20


class Outcome(enum.Enum):
    DETECTED = "Detected"  # an alert, a bus error or an error status
    HARMLESS = "Harmless"  # the right answer
    SILENT = "Silently wrong"
    HUNG = "Hung"
    ACCEPTED = "Bad signature accepted"


@dataclass(frozen=True)
class Run:
    workload: str
    location: Location
    register: str
    bit: int
    cycle: int
    outcome: Outcome

    @property
    def is_failure(self) -> bool:
        unnoticed = self.outcome in (Outcome.SILENT, Outcome.HUNG)
        return self.outcome is Outcome.ACCEPTED or (unnoticed and self.location.guard is not None)


class Target:
    """A block with checkpoints along one operation, from its command to the end of its wipe."""

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.host = host = Host(seed=0)
        self.registers = locate(host)
        host.reset()
        workload.load(host)
        host.start()
        start = host["cycle"]
        self._checkpoints = []
        while not host["intr"]:
            self._checkpoints.append(host.save())
            host.tick(_CHECKPOINT_CYCLES, until_interrupt=True)
        self.cycles = host["cycle"] - start
        if self.outcome() is not Outcome.HARMLESS:
            raise RuntimeError(f"{workload.name} gives a wrong answer without any fault")
        if host.failed_assertions:
            raise RuntimeError(f"{workload.name} fails an assertion without any fault")

    def disturb(self, register: Variable, bit: int, cycle: int) -> Outcome:
        checkpoint, more = divmod(cycle, _CHECKPOINT_CYCLES)
        self.host.restore(self._checkpoints[checkpoint])
        self.host.tick(more)
        self.host.flip(register, bit)
        self.host.tick(self.cycles - cycle, until_interrupt=True)
        return self.outcome()

    def outcome(self) -> Outcome:
        try:
            return self._collect()
        except ConnectionError:
            return Outcome.DETECTED
        except TimeoutError:
            return Outcome.DETECTED if self.host["fatal.handshakes"] else Outcome.HUNG

    def _collect(self) -> Outcome:
        """Does what a driver does, and judges the answer."""
        host, workload = self.host, self.workload
        deadline = host["cycle"] + _PATIENCE * self.cycles
        while host.status not in (Status.IDLE, Status.LOCKED):
            if host["cycle"] > deadline:
                raise TimeoutError
            host.tick(_CHECKPOINT_CYCLES)
        if host.status == Status.LOCKED or host.err_bits:
            return Outcome.DETECTED
        status = host.read(workload.address("status"))
        if status != workload.status:
            return Outcome.ACCEPTED if status == abi.Status.OK else Outcome.DETECTED
        for symbol, expected in workload.outputs.items():
            if host.read_bytes(workload.address(symbol), len(expected)) != expected:
                return Outcome.SILENT
        return Outcome.HARMLESS


def campaign(targets: list[Target], runs: int, seed: int) -> Iterator[Run]:
    rng = random.Random(seed)
    for index in range(runs):
        turn, place = divmod(index, len(LOCATIONS))
        target, location = targets[turn % len(targets)], LOCATIONS[place]
        registers = target.registers[location]
        (register,) = rng.choices(registers, [register.bits for register in registers])
        bit, cycle = rng.randrange(register.bits), rng.randrange(target.cycles)
        outcome = target.disturb(register, bit, cycle)
        yield Run(target.workload.name, location, register.name, bit, cycle, outcome)


def report(targets: list[Target], runs: list[Run]) -> str:
    """Two Markdown tables: the outcomes by location, and by operation."""

    def tally(selected: list[Run]) -> list[int]:
        counts = Counter(run.outcome for run in selected)
        return [counts[outcome] for outcome in Outcome]

    by_location = [
        [
            location.name,
            sum(register.bits for register in registers),
            location.guard or "none",
            *tally([run for run in runs if run.location == location]),
        ]
        for location, registers in targets[0].registers.items()
    ]
    by_operation = [
        [t.workload.name, t.cycles, *tally([r for r in runs if r.workload == t.workload.name])]
        for t in targets
    ]
    outcomes = [outcome.value for outcome in Outcome]
    by_operation.append(["all", None, *tally(runs)])
    first = tabulate(by_location, ["Location", "Bits", "Guard", *outcomes], tablefmt="pipe")
    second = tabulate(by_operation, ["Operation", "Cycles", *outcomes], tablefmt="pipe")
    return f"{first}\n\n{second}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40 * 3 * len(LOCATIONS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    targets = [Target(workload) for workload in workloads()]
    runs = list(tqdm(campaign(targets, args.runs, args.seed), total=args.runs, disable=None))
    print(report(targets, runs))
    failures = [run for run in runs if run.is_failure]
    for run in failures:
        where = f"bit {run.bit} of {run.register}, cycle {run.cycle} of {run.workload}"
        print(f"{run.outcome.value}: {where}", file=sys.stderr)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
