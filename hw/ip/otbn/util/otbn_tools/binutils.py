# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Find and run the GNU binutils for RISC-V."""

import functools
import os
import resource
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from otbn_tools.errors import ToolError
from otbn_tools.processes import ends_with_parent

_PREFIXES = ("riscv32-unknown-elf-", "riscv64-unknown-elf-", "riscv64-conda-linux-gnu-")

# Far beyond what 48 KiB of memory can need. They stop a runaway `.rept` or `.zero`.
_LIMITS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_FSIZE: 1 << 24, resource.RLIMIT_CPU: 60}
_LIMITS_TEXT = "1 GiB of memory, 16 MiB of output or 60 s"


class TooLarge(ToolError):
    """A tool ran into one of those limits."""


def find_tool(name: str) -> str:
    """The path of a tool such as `as`: from RV32_TOOL_AS, $TOOLCHAIN_PATH/bin or PATH."""
    variable = f"RV32_TOOL_{name.upper()}"
    if chosen := os.environ.get(variable):
        if not (found := shutil.which(chosen)):
            raise ToolError(f"{variable} is {chosen}, which is not an executable")
        return found
    root = os.environ.get("TOOLCHAIN_PATH")
    for folder in [os.path.join(root, "bin"), None] if root else [None]:
        for prefix in _PREFIXES:
            if found := shutil.which(prefix + name, path=folder):
                return found
    raise ToolError(
        f"cannot find riscv32- or riscv64-unknown-elf-{name}: install the RISC-V GNU binutils "
        f"(Debian: binutils-riscv64-unknown-elf), or set TOOLCHAIN_PATH or {variable}"
    )


def _prepare_child(tie_to_parent: Callable[[], None]) -> None:
    tie_to_parent()
    for kind, limit in _LIMITS.items():
        soft, hard = resource.getrlimit(kind)
        if soft == resource.RLIM_INFINITY or soft > limit:
            resource.setrlimit(kind, (limit, hard))


def run_tool(
    name: str, args: Sequence[str | Path], stdin: str = "", stdout: int = subprocess.PIPE
) -> subprocess.CompletedProcess[str]:
    """Run a tool and capture its messages, in English. Its status is the caller's to check."""
    result = subprocess.run(
        [find_tool(name), *args],
        input=stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"LC_ALL": "C"},
        preexec_fn=functools.partial(_prepare_child, ends_with_parent()),
        check=False,
    )
    if result.returncode < 0 or "out of memory" in result.stderr:
        raise TooLarge(
            f"the program is too large: GNU {name} stopped at its limit of {_LIMITS_TEXT}"
        )
    return result


def check_tool(name: str, args: Sequence[str | Path], stdin: str = "") -> None:
    """Run a tool that has to succeed."""
    result = run_tool(name, args, stdin)
    if result.returncode:
        raise ToolError(result.stderr.strip())
