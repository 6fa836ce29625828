# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Bound the number of instructions in a run, or in a call of one routine, that does not fault."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from otbn_tools.checks import start
from otbn_tools.checks.code import Code
from otbn_tools.checks.state import Count
from otbn_tools.checks.walker import THOROUGH, Exit, Walker
from otbn_tools.command import Last, run_command
from otbn_tools.errors import ToolError

# A lost path has at least its `ret` or `ecall` ahead.
_REST = Count(1, math.inf)


def count_range(
    code: Code, subroutine: str | None = None, constants: Sequence[start.Constant] = ()
) -> Count:
    """The bounds for the program, up to `ecall`, or for a routine, up to `ret` or `ecall`."""
    entry = code.routine(subroutine) if subroutine else 0
    cases = list(start.cases(code, (), constants, whole_run=not subroutine))
    least, most = 0, math.inf
    for effort in (0, THOROUGH // 4):
        walker = Walker(code, effort=effort, counting=True)
        counts = [
            state.executed.plus(_REST) if way == Exit.LOST else state.executed
            for case in cases
            for way, state in walker.walk(entry, case)
            if subroutine or way != Exit.RETURN
        ]
        if not counts:
            goal = f"from {subroutine} reaches ret or ecall" if subroutine else "reaches ecall"
            raise ToolError(f"{code.program.path}: no path {goal}")
        least = max(least, min(count.least for count in counts))
        most = min(most, max(count.most for count in counts))
        if least == most:
            break
    return Count(least, most)


def _main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("elf", type=Path, help="the linked program")
    parser.add_argument("--subroutine", action=Last, help="count one call of this routine")
    start.add_constants_flag(parser)
    args = parser.parse_args()
    start.require_subroutine(parser, args)
    count = count_range(Code(args.elf), args.subroutine, args.constants)
    print(f"Minimum instruction count: {count.least}")
    if count.most == math.inf:
        print("The maximum instruction count is unknown.")
    else:
        print(f"Maximum instruction count: {count.most}")
    return 0


def main() -> int:
    """The command get_instruction_count_range.py."""
    return run_command(_main)
