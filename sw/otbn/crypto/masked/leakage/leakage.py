# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Test the masked applications for leakage on the simulator, fixed against random."""

import argparse
import sys
from typing import Any

from experiments import Experiment, experiments

from otbn_campaigns.leakage import Assessment, assess
from otbn_campaigns.runs import locate


def run(experiment: Experiment, runs: int, **options: Any) -> Assessment:
    """Two campaigns of so many runs each. A leak must show at the same point in both."""
    return assess(
        experiment.program,
        experiment.prepare(False),
        experiment.prepare(True),
        experiments=runs,
        cycles=experiment.cycles,
        confirm=True,
        masked=True,
        **options,
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="leakage", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the experiments whose name has them all")
    parser.add_argument("--runs", type=int, default=1000, help="of each campaign (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chosen = [each for each in experiments() if all(word in each[0] for word in args.words)]
    if not chosen:
        parser.error("no experiment has those words")
    failed = False
    for name, make in chosen:
        result = run(experiment := make(), args.runs, seed=args.seed, progress=True)
        print(f"{name}: {result.points:,} points, largest |t| {result.largest_t:.1f}", flush=True)
        for leak in result.leaks:
            print(f"  {locate(experiment.program, leak.pc)}: t = {leak.t:.1f}, {leak.model}")
        failed |= bool(result.leaks or result.faults or result.one_sided)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
