# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that no secret can steer a branch, a loop count, a DMEM address or a register index."""

import functools
from collections.abc import Sequence

from otbn_tools.checks import start
from otbn_tools.checks.code import Code
from otbn_tools.checks.dataflow import ADDRESS, INDEX
from otbn_tools.checks.findings import Findings, check_parser
from otbn_tools.checks.marks import read_marks
from otbn_tools.checks.walker import THOROUGH, Walker
from otbn_tools.command import Last, run_command
from otbn_tools.errors import ToolError


def check_const_time(
    code: Code,
    subroutine: str | None = None,
    secrets: Sequence[str] | None = None,
    constants: Sequence[start.Constant] = (),
    ignore: Sequence[str] = (),
    ignore_addresses: bool = False,
    warn_addresses: bool = False,
) -> Findings:
    """Check the program or one routine. Without `secrets`, all but the `constants` is secret."""
    entry = code.routine(subroutine) if subroutine else 0
    names = start.secret_names(secrets, constants)
    cases = list(start.cases(code, names, constants, whole_run=not subroutine))
    symbols = code.program.all_symbols
    ignored = {symbol.address for name, symbol in symbols if name in ignore and symbol.in_imem}
    # Both walks miss nothing, so a thorough one is only needed to rule out what a quick one finds.
    for effort in (0, THOROUGH):
        walker = Walker(code, effort=effort, ignored=ignored, marks=read_marks(symbols))
        exhausted = False
        for case in cases:
            walker.walk(entry, case)
            exhausted |= walker.steps >= THOROUGH
        findings = Findings(walker.dead_ends())
        for (pc, what), bits in sorted(walker.leaks.items()):
            is_address = what in (ADDRESS, INDEX)
            if not (is_address and ignore_addresses):
                culprits = ", ".join(name for bit, name in enumerate(names) if bits >> bit & 1)
                messages = findings.warnings if is_address and warn_addresses else findings.errors
                messages.append(f"{culprits} can steer the {what} of {code.describe(pc)}")
        if not findings.errors:
            return findings
    if exhausted:
        findings.warnings.append("too long to follow every pointer, so a finding may be false")
    return findings


def _main() -> int:
    parser = check_parser(__doc__)
    add = parser.add_argument
    add_list = functools.partial(add, nargs="+", action="extend")
    add("--subroutine", action=Last, help="check one routine, with what it calls")
    add_list("--secrets", metavar="NODE|SYMBOL:BYTES", help="secret at the start (default: all)")
    start.add_constants_flag(parser)
    add_list("--ignore", default=[], metavar="ROUTINE", help="accept what these routines leak")
    add("--ignore-addresses", action="store_true", help="accept secret addresses and indices")
    add("--warn-addresses", action="store_true", help="only warn about those")
    add("--warn-unknown-secrets", action="store_true", help="leave out a name that means nothing")
    args = parser.parse_args()
    start.require_subroutine(parser, args)
    unknown = []
    if args.secrets and args.warn_unknown_secrets:
        unknown = [name for name in args.secrets if not start.is_known_secret(name)]
        args.secrets = [name for name in args.secrets if name not in unknown]
    try:
        findings = check_const_time(
            Code(args.elf),
            args.subroutine,
            args.secrets,
            args.constants,
            args.ignore,
            args.ignore_addresses,
            args.warn_addresses,
        )
    except ToolError as error:
        findings = Findings([str(error)])
    findings.warnings[:0] = [f"unknown secret {name}, which is not checked" for name in unknown]
    return findings.report("", args.verbose)


def main() -> int:
    """The command check_const_time.py."""
    return run_command(_main)
