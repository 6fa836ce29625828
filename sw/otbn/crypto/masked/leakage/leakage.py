# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Test the masked applications for leakage on the simulator, fixed against random."""

import argparse
import sys
from typing import Any

from experiment import Experiment
from experiments import parse_choice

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


def passes(name: str, experiment: Experiment, runs: int, **options: Any) -> bool:
    """Run an experiment, and print its result."""
    result = run(experiment, runs, **options)
    print(f"{name}: {result.points:,} points, largest |t| {result.largest_t:.1f}", flush=True)
    for leak in result.leaks:
        print(f"  {locate(experiment.program, leak.pc)}: t = {leak.t:.1f}, {leak.model}")
    return not (result.leaks or result.faults or result.one_sided)


def main() -> int:
    parser = argparse.ArgumentParser(prog="leakage", description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="of each campaign (%(default)s)")
    args, chosen = parse_choice(parser)
    verdicts = [
        passes(name, make(), args.runs, seed=args.seed, progress=True) for name, make in chosen
    ]
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
