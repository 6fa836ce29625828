# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The result of a check, and the command line that the pass-or-fail checks share."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from otbn_tools.checks.code import Code
from otbn_tools.command import run_command


@dataclass
class Findings:
    """Errors fail a check; warnings do not."""

    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def report(self, prefix: str, verbose: bool) -> int:
        """Print the findings, and return the exit status."""
        for label, messages in (("WARN", self.warnings), ("ERROR", self.errors)):
            for message in messages:
                print(f"{prefix}{label}: {message}")
        if verbose and not (self.errors or self.warnings):
            print(f"{prefix}PASS")
        return 1 if self.errors else 0


def check_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with the ELF file and --verbose."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument("elf", type=Path, help="the linked program")
    parser.add_argument("-v", "--verbose", action="store_true", help="say so if it passes")
    return parser


def run_check(description: str | None, prefix: str, check: Callable[[Code], Findings]) -> int:
    """The whole command of a check that has no flags of its own."""

    def main() -> int:
        args = check_parser(description).parse_args()
        return check(Code(args.elf)).report(prefix, args.verbose)

    return run_command(main)
