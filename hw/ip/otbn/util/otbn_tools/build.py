# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Build an ELF from assembly sources in one call."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from otbn_tools.assembler.driver import Options, assemble
from otbn_tools.linker import link


def build_elf(
    sources: Sequence[str | Path],
    elf: str | Path,
    *,
    includes: Sequence[str | Path] = (),
    defsyms: Mapping[str, int] | None = None,
) -> None:
    """Assemble the sources as one unit and link it. Warnings go to stderr; errors are ToolError."""
    options = Options(
        [os.fspath(folder) for folder in includes],
        [f"{name}={value}" for name, value in (defsyms or {}).items()],
    )
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder) / "unit.o"
        for warning in assemble([os.fspath(source) for source in sources], unit, options):
            print(warning, file=sys.stderr)
        print(link(["-o", elf, unit]), end="", file=sys.stderr)
