# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The files that are generated from otbn.hjson, and the command that rewrites them."""

import argparse
from pathlib import Path

from otbn_reggen import block, render

DESCRIPTION = Path("hw/ip/otbn/data/otbn.hjson")

_RENDERERS = {
    Path("hw/ip/otbn/rtl/otbn_reg_pkg.sv"): render.reg_package,
    Path("hw/ip/otbn/rtl/otbn_host_pkg.sv"): render.host_package,
    Path("hw/ip/otbn/data/otbn_regs.h"): render.c_header,
    Path("hw/ip/otbn/util/otbn_tools/registers.py"): render.python,
    Path("docs/registers.md"): render.markdown,
}


def generate(root: Path) -> dict[Path, str]:
    """The text that each generated file of the checkout at `root` should have."""
    description = block.load(root / DESCRIPTION)
    return {root / path: "\n".join(lines(description)) + "\n" for path, lines in _RENDERERS.items()}


def main(root: Path) -> None:
    names = ", ".join(map(str, _RENDERERS))
    argparse.ArgumentParser(description=f"Rewrite {names} from {DESCRIPTION}.").parse_args()
    for path, text in generate(root).items():
        path.write_text(text, encoding="ascii")
