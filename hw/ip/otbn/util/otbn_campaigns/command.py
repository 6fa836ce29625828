# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the two commands have in common."""

import argparse
from collections.abc import Sequence
from typing import Any

from otbn_campaigns.runs import MAX_CYCLES

BAD_INPUT = 2  # the exit status, as for bad usage; a finding gives 1
_MAX_LINES = 50


def positive(text: str) -> int:
    """The type of a flag that counts something."""
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"expected at least 1, found {text}")
    return number


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="A SECRET is SYMBOL[,SYMBOL]=MODE:BYTES:HEX[:MODULUS]. Its flag may be repeated.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("elf", help="the linked program")
    add("--masked", action="store_true", help="simulate the masked configuration")
    add("--seed", type=int, default=0, help="for all that is random (default: 0)")
    add("-j", "--jobs", type=positive, help="how many processes (default: one for each core)")
    add("--max-cycles", type=positive, default=MAX_CYCLES, help="of a run (default: %(default)s)")
    add("--all", action="store_true", help=f"print more than {_MAX_LINES} findings")
    add("-q", "--quiet", action="store_true", help="show no progress")
    return parser


def add_secrets(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar="SECRET", help=meaning)


def run_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments that both campaigns take, from the flags of `make_parser`."""
    names = ("masked", "seed", "jobs", "max_cycles")
    return {name: getattr(args, name) for name in names} | {"progress": not args.quiet}


def report(
    findings: Sequence[str], warnings: Sequence[str], summary: str, args: argparse.Namespace
) -> int:
    """Print a campaign's result, and return the exit status."""
    shown = findings if args.all else findings[:_MAX_LINES]
    lines = [f"WARN: {text}" for text in warnings] + [f"ERROR: {text}" for text in shown]
    if len(shown) < len(findings):
        lines.append(f"and {len(findings) - len(shown)} more, which --all prints")
    print(*lines, summary, "FAIL" if findings else "PASS", sep="\n")
    return int(bool(findings))
