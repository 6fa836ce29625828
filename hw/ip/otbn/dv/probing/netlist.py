# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A module of the core as AND gates, inverters and flops, without any optimisation of its logic."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from prover import Fault, sources

# A net's number, or "0" or "1".
Net = int | str

_SCRIPT = """
read_slang --keep-hierarchy -D SYNTHESIS --top {top} {sources}
{boxes}
flatten; opt_expr; opt_dff; memory_map; async2sync; techmap; dffunmap; aigmap; opt_expr; opt_clean
write_json {output}
"""
_FLOP, _AND, _NOT = "$_DFF_P_", "$_AND_", "$_NOT_"


class Box(NamedTuple):
    """An instance that was left whole."""

    name: str
    ports: dict[str, list[Net]]


class Netlist(NamedTuple):
    inputs: dict[str, list[Net]]
    outputs: dict[str, list[Net]]
    gates: dict[Net, tuple[Net, ...]]  # a net is the AND of two others, or the inverse of one
    flops: dict[Net, Net]  # Q, D
    boxes: list[Box]
    names: dict[Net, str]
    signals: dict[str, list[Net]]
    verdicts: set[Net]  # the flops that store whether a parity is wrong


def elaborate(
    text: str, top: str, fault: Fault | None = None, boxes: Iterable[str] = ()
) -> Netlist:
    """The module `top` of `text` or of the core. Instances of the modules in `boxes` stay whole."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "top.sv").write_text(text)
        script = _SCRIPT.format(
            top=top,
            sources=" ".join([*sources(folder, fault), str(folder / "top.sv")]),
            boxes="\n".join(f"blackbox {module}$*" for module in boxes),
            output=folder / "top.json",
        )
        subprocess.run(["yosys", "-q", "-p", script], check=True)
        module = json.loads((folder / "top.json").read_text())["modules"][top]

    netlist = Netlist({}, {}, {}, {}, [], {}, {}, set())
    for name, port in module["ports"].items():
        (netlist.inputs if port["direction"] == "input" else netlist.outputs)[name] = port["bits"]
    for name, cell in module["cells"].items():
        pins = cell["connections"]
        if cell["type"] == _FLOP:
            netlist.flops[pins["Q"][0]] = pins["D"][0]
        elif cell["type"] in (_AND, _NOT):
            netlist.gates[pins["Y"][0]] = (*pins["A"], *pins.get("B", ()))
        elif not cell["type"].startswith("$"):
            netlist.boxes.append(Box(name, pins))
        elif cell["type"] != "$scopeinfo":
            raise ValueError(f"{top} has a {cell['type']}")
    for name, net in module["netnames"].items():
        if name.endswith("verdict_q"):
            netlist.verdicts.update(net["bits"])
        if not net["hide_name"]:
            netlist.signals[name] = net["bits"]
            netlist.names.update({bit: f"{name}[{i}]" for i, bit in enumerate(net["bits"])})
    return netlist
