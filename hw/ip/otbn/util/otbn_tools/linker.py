# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN linker: GNU ld with OTBN's memory layout."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from otbn_tools.binutils import find_tool, run_tool
from otbn_tools.command import run_command
from otbn_tools.errors import ToolError
from otbn_tools.isa import DATA_DIR

_SCRIPT = DATA_DIR / "otbn.ld"
_CONTENTS = {"imem": ".text", "dmem": ".data with .bss", "scratchpad": ".scratchpad"}
_USAGE = re.compile(r"(\w+): +(\d+) (\w+) +(\d+) (\w+)")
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
    """Leave out the tool's path, and the function, which is mostly one of its own labels."""
    messages = messages.replace(find_tool("ld") + ": ", "")
    return re.sub(r"^.*: in function `.*\n|^\./", "", messages, flags=re.MULTILINE)


def link(args: Sequence[str | Path]) -> str:
    """Run the linker and return its warnings. A script among the arguments replaces ours."""
    has_script = any(re.match(r"-T(?!text|data|bss)|--script\b", str(arg)) for arg in args)
    script = [] if has_script else [f"--script={_SCRIPT}"]
    # IMEM and DMEM both start at 0, which GNU ld would take for an overlap.
    args = ["-melf32lriscv", "--no-check-sections", "--no-relax", *script, *args]
    result = run_tool("ld", args)
    print(result.stdout, end="")
    if result.returncode:
        raise ToolError("\n".join(_overflows(args)) or _tidy(result.stderr).strip())
    return _tidy(result.stderr)


def _main() -> int:
    print(link(sys.argv[1:]), end="", file=sys.stderr)
    return 0


def main() -> int:
    """The command otbn_ld.py."""
    return run_command(_main)
