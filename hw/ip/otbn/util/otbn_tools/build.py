# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Build an ELF from assembly sources in one call."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from otbn_tools.assembler.driver import Options, translate, write_object
from otbn_tools.command import check_outputs, pass_on
from otbn_tools.linker import link
from otbn_tools.stale import removed_on_failure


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
    check_outputs([elf], sources)
    with removed_on_failure(elf):
        unit = translate([os.fspath(source) for source in sources], options)
    check_outputs([elf], unit.inputs)
    with removed_on_failure(elf), tempfile.TemporaryDirectory() as folder:
        unlinked = Path(folder) / "unit.o"
        for warning in write_object(unit, unlinked, options):
            print(warning, file=sys.stderr)
        pass_on(link(["-o", elf, unlinked]), sys.stderr)
