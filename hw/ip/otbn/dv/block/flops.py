# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Writes the Verilator configuration that opens every register and memory to the bench.

They are found in the elaborated design, as the targets of non-blocking assignments, so the scans
and the fault campaign cannot overlook a new one.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).absolute().parents[5]

Node = dict[str, Any]


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for children in node.values():
        if isinstance(children, list):
            for child in children:
                yield from _descendants(child)


def registers(netlist: Node) -> set[tuple[str, str]]:
    """The (module, variable) pairs that hold state."""
    return {
        (module["origName"], target["name"])
        for module in netlist["modulesp"]
        for statement in _descendants(module)
        if statement["type"] == "ASSIGNDLY"
        for target in _descendants(statement["lhsp"][0])
        if target["type"] == "VARREF" and target["access"] == "WR"
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree.json")
        options = ["--json-only", "--json-only-output", str(tree), "--Mdir", scratch]
        design = ["--top-module", "harness", "-f", os.environ["OTBN_SOURCES"]]
        subprocess.run(
            ["verilator", "--quiet", "-Wno-lint", "-Wno-fatal", *options, *design],
            check=True,
            cwd=ROOT,
        )
        found = registers(json.loads(tree.read_text()))
    lines = [f'public_flat_rd -module "{module}" -var "{name}"' for module, name in sorted(found)]
    # Inlining would turn a register that is also a port into a copy of the signal outside.
    ports = sorted({module for module, name in found if name.endswith("_o")})
    lines += [f'no_inline -module "{module}"' for module in ports]
    args.output.write_text("\n".join(["`verilator_config", *lines, ""]))


if __name__ == "__main__":
    main()
