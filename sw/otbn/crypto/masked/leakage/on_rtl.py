# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Test the masked applications for leakage in each signal of the block's RTL."""

import argparse
import random
import sys

import ttest
from experiments import Experiment, parse_choice
from host import Host

from otbn_tools.command import run_command
from otbn_tools.registers import Reg
from otbnsim.machine import OVERHEAD_CYCLES


def run(experiment: Experiment, traces: int, seed: int) -> ttest.Assessment:
    def prepare(host: Host, rng: random.Random, varied: bool) -> None:
        for name, data in experiment.buffers(rng, varied).items():
            host.write_bytes(Reg.DMEM + experiment.program.address(name), data)

    # The simulator's count has a fixed part, which would take the trace past the reveal.
    cycles = experiment.cycles and experiment.cycles - OVERHEAD_CYCLES
    return ttest.assess(
        experiment.program, prepare, traces, cycles=cycles, seed=seed, progress=True
    )


def _main() -> int:
    parser = argparse.ArgumentParser(prog="on_rtl", description=__doc__)
    parser.add_argument("--traces", type=int, default=1000, help="of each (%(default)s)")
    args, chosen = parse_choice(parser)
    failed = False
    for name, make in chosen:
        result = run(experiment := make(), args.traces, args.seed)
        print(f"{name}: {result.summary()}", *result.findings(experiment.program), sep="\n  ")
        failed |= bool(result.leaks)
    return int(failed)


if __name__ == "__main__":
    sys.exit(run_command(_main))
