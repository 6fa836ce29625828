# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Skip one instruction in each run, and report the skips that an attacker could use."""

import argparse
from collections.abc import Sequence

from otbn_campaigns.command import (
    BAD_INPUT,
    add_secrets,
    make_parser,
    positive,
    report,
    run_options,
)
from otbn_campaigns.faults.campaign import ATTACKS, attack, secret_input
from otbn_campaigns.faults.outcome import JOINS, Flag, Output, Verdict
from otbn_campaigns.faults.window import Window
from otbn_campaigns.inputs import Secret, parse_number, split_symbols
from otbn_campaigns.runs import locate
from otbn_tools.command import run_command
from otbnsim import Program

_EFFECTS = {
    "collision": "the results of A and B agree in {:.1%} of their bits",
    "corruption": "A is OK with a result of which {:.1%} of the bits are right",
    "bypass": "B is OK",
}


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = make_parser(__doc__)
    add = parser.add_argument
    default = " (default: %(default)s)"
    add("--attack", choices=ATTACKS, default=ATTACKS[0], help="what a skip is to gain" + default)
    add_secrets(parser, "--input-a", "a value of input A, whose instructions are skipped")
    add_secrets(parser, "--input-b", "a value of input B")
    add("--ok", metavar="SYMBOL", help="where the program says OK (default: ecall is enough)")
    add("--ok-size", type=positive, default=Flag.size, metavar="BYTES", help="its size" + default)
    add("--ok-value", default=hex(Flag.value), metavar="NUMBER", help="what means OK" + default)
    add("--result", metavar="SYMBOL[,SYMBOL]", help="where the result or its shares are")
    add("--result-size", type=positive, default=Output.size, metavar="BYTES", help="each" + default)
    add("--result-mode", choices=JOINS, default=Output.join, help="how shares join" + default)
    add("--result-modulus", metavar="NUMBER", help="of additive shares")
    add("--threshold", type=float, default=1.0, help="a fraction of equal bits" + default)
    add("--fixed-count", action="store_true", help="the host checks the instruction count")
    for flag, meaning in (("--begin", "skip every execution from"), ("--end", "and up to")):
        add(flag, action="append", default=[], metavar="LABEL", help=f"{meaning} each such label")
    args = parser.parse_args(argv)
    if args.end and not args.begin:
        parser.error("--end needs a --begin")
    return args


def _output(args: argparse.Namespace) -> Output | None:
    if args.result is None:
        return None
    modulus = parse_number(args.result_modulus) if args.result_modulus else None
    return Output(split_symbols(args.result), args.result_size, args.result_mode, modulus)


def _main(argv: Sequence[str] | None) -> int:
    args = _parse(argv)
    program = Program.load(args.elf)
    found = attack(
        program,
        args.attack,
        secret_input(program, list(map(Secret.parse, args.input_a))),
        secret_input(program, list(map(Secret.parse, args.input_b))),
        ok=None if args.ok is None else Flag(args.ok, args.ok_size, parse_number(args.ok_value)),
        output=_output(args),
        threshold=args.threshold,
        fixed_count=args.fixed_count,
        window=Window(args.begin, args.end) if args.begin else None,
        **run_options(args),
    )
    findings = [
        f"{locate(program, skip.pc)}: without execution {skip.execution}, "
        + _EFFECTS[args.attack].format(skip.agreement)
        for skip in found.successes
    ]
    counts = [f"{found.verdicts[each]} {each.value}" for each in Verdict if found.verdicts[each]]
    summary = f"{found.verdicts.total()} skips: {', '.join(counts)}"
    return report(findings, found.warnings, summary, args)


def main(argv: Sequence[str] | None = None) -> int:
    """The command otbn_fi.py."""
    return run_command(lambda: _main(argv), failure=BAD_INPUT)
