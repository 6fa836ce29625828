# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Look for first-order leakage of a program's secrets in each signal of the block's RTL."""

import argparse
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import ttest
from host import Host
from matplotlib.figure import Figure

from otbn_campaigns.command import BAD_INPUT, add_secrets, positive, report
from otbn_campaigns.inputs import Secret, check_apart
from otbn_tools.command import check_outputs, run_command
from otbn_tools.errors import ToolError
from otbn_tools.registers import DMEM_WINDOW_BYTES, Reg
from otbnsim import Program


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="leakage",
        description=__doc__,
        epilog="A SECRET is SYMBOL[,SYMBOL]=MODE:BYTES:HEX[:MODULUS], as for otbn_tvla.py.",
    )
    add = parser.add_argument
    add("elf", help="the linked program")
    add_secrets(parser, "--secret", "has its value in one class, and a random one in the other")
    add_secrets(parser, "--fixed-background", "always has its value")
    add_secrets(parser, "--random-background", "is always random")
    add("--traces", type=positive, default=1000, help="runs (default: %(default)s)")
    add("--plot", type=Path, metavar="SVG", help="draw t against time")
    add("--seed", type=int, default=0, help="for the shares and URND (default: 0)")
    add("-j", "--jobs", type=positive, help="how many processes (default: one for each core)")
    add("--max-cycles", type=positive, default=ttest.MAX_CYCLES, help="(default: %(default)s)")
    add("--all", action="store_true", help="print every finding")
    add("-q", "--quiet", action="store_true", help="show no progress")
    return parser.parse_args()


def _writer(
    program: Program, secrets: Sequence[Secret], fixed: Sequence[Secret], noise: Sequence[Secret]
) -> ttest.Prepare:
    if not secrets:
        raise ToolError("no secret is named, so the two classes would not differ")
    check_apart(program, [*secrets, *fixed, *noise])
    for secret in (*secrets, *fixed, *noise):
        for at in secret.addresses(program):
            if at % 4 or secret.size % 4 or at + secret.size > DMEM_WINDOW_BYTES:
                name = ",".join(secret.symbols)
                raise ToolError(f"{name}: the host writes whole words, and not to the scratchpad")

    def prepare(host: Host, rng: random.Random, varied: bool) -> None:
        for group, randomised in ((secrets, varied), (fixed, False), (noise, True)):
            for secret in group:
                shares = secret.shares(rng, randomised=randomised)
                for at, share in zip(secret.addresses(program), shares, strict=False):
                    host.write_bytes(Reg.DMEM + at, share.to_bytes(secret.size, "little"))

    return prepare


def _plot(result: ttest.Assessment, path: Path) -> None:
    figure = Figure(figsize=(9, 3), layout="constrained")
    axes = figure.add_subplot(xlabel="cycles from the command", ylabel="largest |t| of any signal")
    axes.plot(result.t_by_cycle.clip(max=100), linewidth=0.8)
    axes.axhline(ttest.THRESHOLD, color="red", linestyle="--", linewidth=0.8)
    figure.savefig(path, format="svg")


def _main() -> int:
    args = _parse()
    check_outputs([args.plot] if args.plot else [], [args.elf])
    program = Program.load(args.elf)
    groups = (args.secret, args.fixed_background, args.random_background)
    result = ttest.assess(
        program,
        _writer(program, *(list(map(Secret.parse, group)) for group in groups)),
        args.traces,
        seed=args.seed,
        jobs=args.jobs,
        max_cycles=args.max_cycles,
        progress=not args.quiet,
    )
    status = report(list(result.findings(program)), [], result.summary(), args)
    if args.plot:
        _plot(result, args.plot)
    return status


if __name__ == "__main__":
    sys.exit(run_command(_main, failure=BAD_INPUT))
