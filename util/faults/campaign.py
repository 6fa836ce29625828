# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Flip one stored bit of the RTL in each of many runs of whole operations, and count the outcomes.

Runs go round the locations and the operations in turn, so a small location is hit as often as a
memory. The bit within the location and the cycle are uniform. The exit status is 1 if a fault
outside the RAM primitive was silent or hung, or if any fault made the bad signature pass.
"""

import argparse
import os
import random
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from multiprocessing import Pool
from typing import NamedTuple

from locations import LOCATIONS, Location
from tabulate import tabulate
from target import Outcome, Target
from tqdm import tqdm
from workloads import workloads

from otbn_campaigns.command import positive

RUNS = 20_000


class Run(NamedTuple):
    workload: str
    location: Location
    register: str
    bit: int
    cycle: int
    outcome: Outcome

    @property
    def is_failure(self) -> bool:
        return self.outcome.fails(self.location)

    def __str__(self) -> str:
        where = f"bit {self.bit} of {self.register}, cycle {self.cycle} of {self.workload}"
        return f"{self.outcome.value}: {where}"


@cache
def all_targets() -> tuple[Target, ...]:
    return tuple(map(Target, workloads()))


def run(index: int, seed: int = 0, targets: tuple[Target, ...] = ()) -> Run:
    """Each run follows from its index and the seed alone, so any machine can take any of them."""
    targets, rng = targets or all_targets(), random.Random(f"{seed}/{index}")
    turn, place = divmod(index, len(LOCATIONS))
    target, location = targets[turn % len(targets)], LOCATIONS[place]
    registers = target.registers[location]
    (register,) = rng.choices(registers, [register.bits for register in registers])
    bit, cycle = rng.randrange(register.bits), rng.choice(target.cycles)
    outcome = target.disturb(register, bit, cycle)
    return Run(target.workload.name, location, register.name, bit, cycle, outcome)


def report(targets: tuple[Target, ...], runs: list[Run]) -> str:
    """Three Markdown tables: by location, the RAM primitive's locations, and by operation."""

    def tally(selected: Iterable[Run]) -> list[int]:
        counts = Counter(run.outcome for run in selected)
        return [counts[outcome] for outcome in Outcome]

    def table(headers: list[str], rows: list[list[object]]) -> str:
        outcomes = [outcome.value for outcome in Outcome]
        return tabulate(rows, [*headers, *outcomes], tablefmt="pipe", intfmt=",")

    def by_location(in_primitive: bool) -> list[list[object]]:
        return [
            [
                location.name,
                sum(register.bits for register in registers),
                location.guard,
                *tally(run for run in runs if run.location == location),
            ]
            for location, registers in targets[0].registers.items()
            if location.in_primitive == in_primitive
        ]

    ours = [run for run in runs if not run.location.in_primitive]
    by_operation: list[list[object]] = [
        [t.workload.name, len(t.cycles), *tally(r for r in ours if r.workload == t.workload.name)]
        for t in targets
    ]
    return "\n\n".join(
        [
            table(["Location", "Bits", "Guard"], by_location(False)),
            table(["In the RAM primitive", "Bits", "Guard"], by_location(True)),
            table(["Operation", "Cycles"], [*by_operation, ["all", None, *tally(ours)]]),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="campaign", description=__doc__)
    parser.add_argument("--runs", type=positive, default=RUNS, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=positive, default=os.cpu_count(), metavar="N")
    args = parser.parse_args()
    targets = all_targets()
    with Pool(args.jobs) as pool:
        done = pool.imap(partial(run, seed=args.seed), range(args.runs), chunksize=16)
        runs = list(tqdm(done, total=args.runs, disable=None))
    print(report(targets, runs))
    failures = [run for run in runs if run.is_failure]
    print(*failures, sep="\n", file=sys.stderr)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
