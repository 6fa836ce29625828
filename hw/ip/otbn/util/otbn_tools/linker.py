# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN linker: GNU ld with OTBN's memory layout."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from otbn_tools.binutils import find_tool, run_tool
from otbn_tools.command import check_outputs, pass_on, run_command
from otbn_tools.errors import ToolError
from otbn_tools.isa import DATA_DIR
from otbn_tools.stale import removed_on_failure

_SCRIPT = DATA_DIR / "otbn.ld"
_CONTENTS = {"imem": ".text", "dmem": ".data with .bss", "scratchpad": ".scratchpad"}
_USAGE = re.compile(r"(\w+): +(\d+) (\w+) +(\d+) (\w+)")
_OUTPUT = re.compile(r"--output(?:=(.+))?|-o(.+)?")
_REPORT = re.compile(r"--?(?:Map|dependency-file|out-implib)(?:=(.+))?")
_CLUTTER = (
    r"^\S*[-/]ld(\.bfd)?: ",  # the tool's path
    r"^.*: in function `.*\n",  # mostly one of the assembler's own labels
    r"^[^:\n]+:(?=[^:\n]+:\d+:)",  # the object, where a source line follows
    r"(?<=\d:)\([\w.]+\+0x\w+\):",  # the offset, likewise
    r"^\./",
)
_UNITS = {"B": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}


def _overflows(args: Sequence[str | Path]) -> list[str]:
    """A line for each memory that overflows. GNU ld's own messages leave out the size."""
    lines = []
    usage = run_tool("ld", [*args, "--print-memory-usage"]).stdout
    for region, used, used_unit, size, size_unit in _USAGE.findall(usage):
        taken, limit = int(used) * _UNITS[used_unit], int(size) * _UNITS[size_unit]
        if taken > limit:
            lines.append(
                f"error: {_CONTENTS.get(region, region)} takes {taken} bytes, "
                f"which overflows its {limit} by {taken - limit}"
            )
    return lines


def _tidy(messages: str) -> str:
    """Make each message `file:line: text`, whichever version of ld wrote it."""
    messages = messages.replace(find_tool("ld") + ": ", "")
    for clutter in _CLUTTER:
        messages = re.sub(clutter, "", messages, flags=re.MULTILINE)
    return messages


def _named_files(args: Sequence[str]) -> tuple[str, list[str], list[str]]:
    """The program that ld is to write, its other outputs, and all else that may name a file."""
    elf, reports, others = "a.out", [], []
    rest = iter(args)
    for arg in rest:
        if flag := _OUTPUT.fullmatch(arg):
            elf = flag[1] or flag[2] or next(rest, elf)
        elif flag := _REPORT.fullmatch(arg):
            reports.append(flag[1] or next(rest, "-"))
        else:
            others.append(re.sub(r"^(--?[\w-]+=|-[TR](?=.)|@)", "", arg))
    return elf, [path for path in reports if path != "-"], list(filter(os.path.exists, others))


def link(args: Sequence[str | Path]) -> str:
    """Run the linker and return its warnings. A script among the arguments replaces ours."""
    given = list(map(str, args))
    has_script = any(re.match(r"-T(?!text|data|bss)|--?script\b", arg) for arg in given)
    script = [] if has_script else [f"--script={_SCRIPT}"]
    # IMEM and DMEM both start at 0, which GNU ld would take for an overlap.
    given = ["-melf32lriscv", "--no-check-sections", "--no-relax", *script, *given]
    elf, reports, inputs = _named_files(given)
    check_outputs([elf, *reports], inputs)
    with removed_on_failure(elf):
        result = run_tool("ld", given)
        pass_on(result.stdout, sys.stdout)
        if result.returncode:
            raise ToolError("\n".join(_overflows(given)) or _tidy(result.stderr).strip())
    return _tidy(result.stderr)


def _main(argv: Sequence[str]) -> int:
    pass_on(link(argv), sys.stderr)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """The command otbn_ld.py."""
    return run_command(lambda: _main(sys.argv[1:] if argv is None else argv))
