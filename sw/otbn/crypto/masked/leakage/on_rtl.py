# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Test the masked applications for leakage in each signal of the block's RTL."""

import argparse
import random
import sys
from typing import Any

import ttest
from experiment import Experiment, sideload_shares
from experiments import parse_choice
from host import Host

from otbn_tools.command import run_command
from otbn_tools.registers import Reg
from otbnsim.machine import OVERHEAD_CYCLES


def passes(name: str, experiment: Experiment, traces: int, **options: Any) -> bool:
    """Run an experiment, and print its result."""

    def prepare(host: Host, rng: random.Random, varied: bool) -> None:
        for place, data in experiment.buffers(rng, varied).items():
            host.write_bytes(Reg.DMEM + experiment.program.address(place), data)
        host.set_sideload(*sideload_shares(rng, varied))

    # The simulator's count has a fixed part, which would take the trace past the reveal.
    cycles = experiment.cycles and experiment.cycles - OVERHEAD_CYCLES
    result = ttest.assess(experiment.program, prepare, traces, cycles=cycles, **options)
    print(f"{name}: {result.summary()}", *result.findings(experiment.program), sep="\n  ")
    return not result.leaks


def _main() -> int:
    parser = argparse.ArgumentParser(prog="on_rtl", description=__doc__)
    parser.add_argument("--traces", type=int, default=1000, help="of each (%(default)s)")
    args, chosen = parse_choice(parser)
    verdicts = [
        passes(name, make(), args.traces, seed=args.seed, progress=True) for name, make in chosen
    ]
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(run_command(_main))
