# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN linker: GNU ld with OTBN's memory layout."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from otbn_tools.binutils import run_tool
from otbn_tools.errors import ToolError, run_command
from otbn_tools.isa import DATA_DIR
from otbn_tools.registers import DMEM_WINDOW_BYTES, IMEM_WINDOW_BYTES, SCRATCH_BYTES

_SCRIPT = DATA_DIR / "otbn.ld"
_REGIONS = {
    "imem": (".text", IMEM_WINDOW_BYTES),
    "dmem": (".data with .bss", DMEM_WINDOW_BYTES),
    "scratchpad": (".scratchpad", SCRATCH_BYTES),
}


def _explain(messages: str) -> str:
    """Give each overflow as one line with the section's size."""
    overflows = [
        f"error: {contents} takes {size + int(excess[1])} bytes, which overflows its "
        f"{size} by {excess[1]}"
        for region, (contents, size) in _REGIONS.items()
        if (excess := re.search(rf"region `{region}' overflowed by (\d+) byte", messages))
    ]
    others = [line for line in messages.splitlines() if not (overflows and " region `" in line)]
    return "\n".join(overflows + others)


def link(args: Sequence[str | Path]) -> str:
    """Run the linker and return its warnings. A script among the arguments replaces ours."""
    has_script = any(re.match(r"-T(?!text|data|bss)|--script\b", str(arg)) for arg in args)
    script = [] if has_script else [f"--script={_SCRIPT}"]
    # IMEM and DMEM both start at 0, which GNU ld would take for an overlap.
    result = run_tool("ld", ["-melf32lriscv", "--no-check-sections", "--no-relax", *script, *args])
    print(result.stdout, end="")
    if result.returncode:
        raise ToolError(result.stderr.strip() if has_script else _explain(result.stderr))
    return result.stderr


def _main() -> int:
    print(link(sys.argv[1:]), end="", file=sys.stderr)
    return 0


def main() -> int:
    """The command otbn_ld.py."""
    return run_command(_main)
