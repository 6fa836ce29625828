# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that no secret can steer a branch, a loop count, a DMEM address or a register index."""

import argparse
import functools
from collections.abc import Mapping, Sequence

from otbn_tools.checks import dataflow
from otbn_tools.checks.code import Code
from otbn_tools.checks.dataflow import NODES, State
from otbn_tools.checks.findings import Findings, check_parser
from otbn_tools.checks.walker import Walker
from otbn_tools.command import run_command
from otbn_tools.errors import ToolError

_PUBLIC_AT_START = ("x0", "x1", "sponge-pos")
_GROUPS = {"fg0": ["fg0-all"], "fg1": ["fg1-all"], "flags": ["fg0-all", "fg1-all"]}


def _secret_nodes(names: Sequence[str]) -> set[str]:
    nodes = set()
    for name in names:
        for part in _GROUPS.get(name.lower(), [name.lower()]):
            nodes.update(found := dataflow.expand_flags(part))
            if any(node not in NODES or node in _PUBLIC_AT_START for node in found):
                others = ", ".join(
                    node for node in dataflow.SPECIAL_NODES if node not in _PUBLIC_AT_START
                )
                raise ToolError(
                    f"unknown secret {name}: expected x2 to x31, w0 to w31, flags, fg0, fg1, "
                    f"one flag such as fg0-c, or one of {others}"
                )
    return nodes


def check_const_time(
    code: Code,
    subroutine: str | None = None,
    secrets: Sequence[str] | None = None,
    constants: Mapping[int, int] | None = None,
    ignore: Sequence[str] = (),
    ignore_addresses: bool = False,
    warn_addresses: bool = False,
) -> Findings:
    """Check the program or one routine. Without `secrets`, all but the `constants` is secret."""
    known = {0: 0, **(constants or {})}
    public = {*_PUBLIC_AT_START, *(f"x{gpr}" for gpr in known)}
    secret = set(NODES) - public if secrets is None else _secret_nodes(secrets)
    if both := secret & public:
        raise ToolError(f"{min(both)} cannot be both a secret and a constant")
    start = State(
        tuple(1 << i if node in secret else 0 for i, node in enumerate(NODES)),
        tuple(known.get(gpr) for gpr in range(32)),
    )
    walker = Walker(code, {code.routine(name) for name in ignore})
    walker.walk(code.routine(subroutine) if subroutine else 0, start)
    findings = Findings(walker.dead_ends())
    for (pc, what), bits in sorted(walker.leaks.items()):
        is_address = what in ("DMEM address", "register index")
        if ignore_addresses and is_address:
            continue
        names = ", ".join(node for i, node in enumerate(NODES) if bits >> i & 1)
        messages = findings.warnings if warn_addresses and is_address else findings.errors
        messages.append(f"{names} can steer the {what} of {code.describe(pc)}")
    return findings


def _constant(text: str) -> tuple[int, int]:
    register, _, number = text.partition(":")
    try:
        if register in NODES[2:32] and -(1 << 31) <= (value := int(number, 0)) < 1 << 32:
            return int(register[1:]), value % (1 << 32)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected x2 to x31 and a 32-bit value, as x3:5, not {text}")


def _main() -> int:
    parser = check_parser(__doc__)
    add = parser.add_argument
    add_list = functools.partial(add, nargs="+", action="extend")
    add("--subroutine", help="check one routine, with what it calls")
    add_list("--secrets", metavar="NODE", help="what is secret at the start (default: all)")
    add_list("--constants", type=_constant, default=[], metavar="xN:VALUE", help="known GPRs")
    add_list("--ignore", default=[], metavar="ROUTINE", help="accept what calls of these leak")
    add("--ignore-addresses", action="store_true", help="accept secret addresses and indices")
    add("--warn-addresses", action="store_true", help="only warn about those")
    args = parser.parse_args()
    if args.constants and not args.subroutine:
        parser.error("--constants needs --subroutine")
    try:
        findings = check_const_time(
            Code(args.elf),
            args.subroutine,
            args.secrets,
            dict(args.constants),
            args.ignore,
            args.ignore_addresses,
            args.warn_addresses,
        )
    except ToolError as error:
        findings = Findings([str(error)])
    return findings.report("", args.verbose)


def main() -> int:
    """The command check_const_time.py."""
    return run_command(_main)
