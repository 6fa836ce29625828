# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Compare modelled power draw between runs with a fixed secret and runs with random ones."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from otbn_campaigns.command import (
    BAD_INPUT,
    add_secrets,
    make_parser,
    positive,
    report,
    run_options,
)
from otbn_campaigns.inputs import Secret
from otbn_campaigns.leakage.campaign import (
    EXPERIMENTS,
    THRESHOLD,
    Assessment,
    assess,
    secret_classes,
)
from otbn_campaigns.leakage.plot import check_plot, draw, timeline
from otbn_campaigns.leakage.rules import breaches
from otbn_campaigns.runs import locate
from otbn_tools.command import check_outputs, run_command
from otbnsim import Program


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = make_parser(__doc__)
    add_secrets(parser, "--secret", "has its value in one class, and a random one in the other")
    add_secrets(parser, "--fixed-background", "always has its value")
    add_secrets(parser, "--random-background", "is always random")
    add = parser.add_argument
    add("--experiments", type=positive, default=EXPERIMENTS, help="runs (default: %(default)s)")
    add("--threshold", type=float, default=THRESHOLD, help="for |t| (default: %(default)s)")
    add("--confirm", action="store_true", help="run twice, and fail only where both agree")
    add("--cycles", type=positive, help="end each run after so many")
    add("--zero-masks", action="store_true", help="make URND give zeros, as a control")
    add("--check-shares", action="store_true", help="also check the rules for masked code")
    add("--plot", type=Path, metavar="FILE", help="draw t against time, as PDF, PNG or SVG")
    return parser.parse_args(argv)


def _warnings(result: Assessment, program: Program) -> Iterator[str]:
    if result.faults:
        yield f"{result.faults} runs of the random class end in an error"
    if result.one_sided:
        where = locate(program, result.one_sided[0])
        yield f"the secret steers the path: one class alone has some points, as at {where}"


def _main(argv: Sequence[str] | None) -> int:
    args = _parse(argv)
    program = Program.load(args.elf)
    texts = (args.secret, args.fixed_background, args.random_background)
    groups = [list(map(Secret.parse, group)) for group in texts]
    fixed, varied = secret_classes(program, *groups)
    if args.plot:
        check_plot(args.plot)
        check_outputs([args.plot], [args.elf])
    result = assess(
        program,
        fixed,
        varied,
        experiments=args.experiments,
        threshold=args.threshold,
        confirm=args.confirm,
        cycles=args.cycles,
        zero_masks=args.zero_masks,
        **run_options(args),
    )
    cycles = args.cycles or args.max_cycles
    if args.plot:
        draw(timeline(program, fixed, result, args.masked, cycles), args.threshold, args.plot)
    findings = [
        f"{locate(program, leak.pc)}: t = {leak.t:.1f} for the {leak.model} "
        f"in execution {leak.execution}"
        + (f", and {leak.executions - 1} more executions leak" if leak.executions > 1 else "")
        for leak in result.leaks
    ]
    if args.check_shares:
        secrets = [secret for group in groups for secret in group]
        findings += breaches(program, secrets, fixed, args.masked, cycles)
    summary = (
        f"{args.experiments} experiments, {result.points} points: the largest |t| is "
        f"{result.largest_t:.1f}, against a threshold of {args.threshold:g}"
    )
    return report(findings, list(_warnings(result, program)), summary, args)


def main(argv: Sequence[str] | None = None) -> int:
    """The command otbn_tvla.py."""
    return run_command(lambda: _main(argv), failure=BAD_INPUT)
