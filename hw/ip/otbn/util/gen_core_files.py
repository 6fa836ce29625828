#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Rewrite the lists of RTL files in otbn_pqc.core and otbn_pqc_pkg.core."""

import argparse
import re
from graphlib import TopologicalSorter
from pathlib import Path

BLOCK = Path(__file__).absolute().parents[1]

_LIST = re.compile(r"(?<=# written by util/gen_core_files.py\n)(      - .*\n)*")


def _in_order(roots: list[Path], packages: dict[str, Path]) -> list[Path]:
    """These packages and all that they import, each after its imports."""
    imports: dict[Path, list[Path]] = {}
    while roots:
        path, *roots = roots
        if path not in imports:
            names = set(re.findall(r"(\w+)::", path.read_text())) - {path.stem}
            imports[path] = [packages[name] for name in sorted(names & packages.keys())]
            roots += imports[path]
    return list(TopologicalSorter(imports).static_order())


def generate() -> dict[Path, str]:
    """The text that each core file should have."""
    sources = sorted((BLOCK / "rtl").rglob("*.sv"))
    packages = {path.stem: path for path in sources if path.stem.endswith("_pkg")}
    public = _in_order([packages["otbn_reg_pkg"], packages["otbn_pkg"]], packages)
    private = [path for path in _in_order([*packages.values()], packages) if path not in public]
    modules = [path for path in sources if path.stem not in packages]
    headers = sorted((BLOCK / "rtl").rglob("*.svh"))
    texts = {}
    lists = {"otbn_pqc_pkg.core": public, "otbn_pqc.core": headers + private + modules}
    for name, files in lists.items():
        lines = "".join(
            f"      - {path.relative_to(BLOCK)}{': {is_include_file: true}' * (path in headers)}\n"
            for path in files
        )
        texts[BLOCK / name] = _LIST.sub(lines, (BLOCK / name).read_text())
    return texts


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    for core, text in generate().items():
        core.write_text(text)
