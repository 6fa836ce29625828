# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Proves a mapped part equal to the RTL that it was made from.

Flops are paired by name. With all flops and inner parts cut out, both sides are combinational, and
ABC compares what they give each output, each inner part, and each flop's data, clock and resets.
That is the step of an induction, so a wrong pairing can only make the proof fail.
"""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from synthesis import ANCHORS, FlowError, Part, yosys

from gates.circuit import flop_names, flop_pins, is_flop, is_gate

# Nothing here optimises: it only gives every flop the pins of the library's.
_LOWER_FLOPS = f"""\
read_rtlil ../design.il
setattr -mod -unset keep_hierarchy {ANCHORS}
flatten -noscopeinfo
memory_collect; memory_map; opt_clean; setundef -undriven -undef
simplemap t:$*dff*
dfflegalize -cell $_DFF_P_ x -cell $_DFFSR_PNN_ x
write_json rtl.json
"""
# Where the RTL gives X, as for an index out of range, any value is right. A multiplexer with such
# an input is taken to pass its other one, as in synthesis, and any other X to be zero.
_LOWER_LOGIC = """\
read_json cut.json
check -assert
techmap; opt_expr -mux_undef; opt_clean -purge
write_blif rtl.blif
"""
_COMPARE = (
    "read_lib -w ../../cells.lib; read_blif -n rtl.blif; strash; write rtl.aig; "
    "read_blif -n gates.blif; strash; write gates.aig; &cec -T {seconds} rtl.aig gates.aig"
)

Bit = int | str  # as in Yosys's JSON: a net's number, or a constant


class Verdict(Enum):
    EQUAL = "proved equal"
    DIFFERENT = "DIFFERENT"
    UNDECIDED = "undecided"


@dataclass
class _Cut:
    """Each entry has a bit of the RTL, and the bit of the netlist that stands for it."""

    given: list[tuple[Bit, Bit | None]] = field(default_factory=list)
    compared: list[tuple[Bit, Bit]] = field(default_factory=list)

    def add(self, is_given: bool, ours: list[Bit], theirs: list[Bit]) -> None:
        pairs = list(zip(ours, theirs, strict=True))
        if is_given:
            self.given += pairs
        else:
            self.compared += pairs


def _boxes(module: Any) -> dict[str, Any]:
    cells = module["cells"].items()
    return {
        name: cell
        for name, cell in cells
        if not (cell["type"].startswith("$") or is_gate(cell) or is_flop(cell))
    }


def _namesake(ours: Any, theirs: Any, name: str, index: int) -> Bit | None:
    """Synthesis may have joined an array's words into longer ones."""
    if (word := re.fullmatch(r"(.*)\[(\d+)\]", name)) and (first := f"{word[1]}[0]") in theirs:
        number, index = divmod(
            int(word[2]) * len(ours[name]["bits"]) + index, len(theirs[first]["bits"])
        )
        name = f"{word[1]}[{number}]"
    return theirs[name]["bits"][index] if name in theirs else None


def _pair_flops(rtl: Any, mapped: Any, cut: _Cut) -> None:
    flops = {flop_pins(cell)[2]: cell for cell in mapped["cells"].values() if is_flop(cell)}
    names = flop_names(rtl)
    for cell in filter(is_flop, rtl["cells"].values()):
        clock, d, q, clear, preset = flop_pins(cell)
        bits = (_namesake(rtl["netnames"], mapped["netnames"], *name) for name in names[q])
        twin = next((bit for bit in bits if bit in flops or bit in ("0", "1")), None)
        # Without a twin it may hold anything, so nothing that is compared may depend on it.
        cut.given.append((q, twin))
        if twin in flops:
            theirs = flop_pins(flops[twin])
            cut.add(False, [clock, d, clear, preset], theirs[:2] + theirs[3:])
        elif twin is not None:
            cut.add(False, [d, preset if twin == "0" else clear], [twin, "1"])


def _cut(rtl: Any, mapped: Any) -> _Cut:
    cut, boxes = _Cut(), _boxes(mapped)
    for name, port in rtl["ports"].items():
        cut.add(port["direction"] == "input", port["bits"], mapped["ports"][name]["bits"])
    for name, box in _boxes(rtl).items():
        for pin, bits in box["connections"].items():
            is_output = box["port_directions"][pin] == "output"
            cut.add(is_output, bits, boxes[name]["connections"][pin])
    _pair_flops(rtl, mapped, cut)
    return cut


def _rtl_side(rtl: Any, cut: _Cut, inputs: list[Bit]) -> Any:
    """Flops that synthesis merged share an input, and those that it found constant have none."""
    first: dict[Bit, Bit] = {twin: bit for bit, twin in cut.given[::-1] if isinstance(twin, int)}
    same = {bit: first.get(twin, twin) for bit, twin in cut.given if twin is not None}
    boxes = _boxes(rtl)
    cells = {
        name: cell
        | {
            "connections": {
                pin: [same.get(bit, bit) for bit in bits]
                for pin, bits in cell["connections"].items()
            }
        }
        for name, cell in rtl["cells"].items()
        if name not in boxes and not is_flop(cell)
    }
    ports = {
        "given": {"direction": "input", "bits": inputs},
        "compared": {"direction": "output", "bits": [same.get(b, b) for b, _ in cut.compared]},
    }
    return {"modules": {"rtl": {"ports": ports, "cells": cells}}}


def _gate_side(mapped: Any, cut: _Cut, inputs: list[Bit]) -> Iterator[str]:
    yield ".model gates"
    yield ".inputs " + " ".join(f"n{bit}" for bit in inputs)
    yield ".outputs " + " ".join(f"o{index}" for index in range(len(cut.compared)))
    yield ".gate _const0_ z=c0\n.gate _const1_ z=c1\n.gate _const0_ z=cx"

    def net(bit: Bit) -> str:
        return f"c{bit}" if isinstance(bit, str) else f"n{bit}"

    for cell in filter(is_gate, mapped["cells"].values()):
        pins = (f"{pin}={net(bits[0])}" for pin, bits in cell["connections"].items())
        yield f".gate {cell['type']} {' '.join(pins)}"
    for index, (_, bit) in enumerate(cut.compared):
        yield f".gate BUFX2 A={net(bit)} Y=o{index}"
    yield ".end\n"


def _write_sides(rtl: Any, mapped: Any, folder: Path) -> None:
    cut = _cut(rtl, mapped)
    # By its name in the netlist, each input's bit in the RTL.
    inputs: dict[Bit, Bit] = {}
    for bit, twin in cut.given:
        if not isinstance(twin, str):
            inputs.setdefault(f"free{bit}" if twin is None else twin, bit)
    for cell in filter(is_flop, mapped["cells"].values()):
        if flop_pins(cell)[2] not in inputs:
            raise FlowError(f"a flop of {folder.parent.name} has no name in the RTL")
    (folder / "cut.json").write_text(json.dumps(_rtl_side(rtl, cut, list(inputs.values()))))
    (folder / "gates.blif").write_text("\n".join(_gate_side(mapped, cut, list(inputs))))
    yosys(_LOWER_LOGIC, folder)


def compare(part: Part, mapped: Any, seconds: int) -> Verdict:
    """`mapped` is the part's netlist. ABC gets about that many seconds."""
    folder = part.folder / "proof"
    folder.mkdir(exist_ok=True)
    yosys(_LOWER_FLOPS, folder)
    rtl = json.loads((folder / "rtl.json").read_text())["modules"][part.module]
    _write_sides(rtl, mapped, folder)
    command = ["yosys-abc", "-c", _COMPARE.format(seconds=seconds)]
    try:
        said = subprocess.check_output(command, cwd=folder, text=True, timeout=seconds + 5)
    except subprocess.TimeoutExpired:
        return Verdict.UNDECIDED
    (folder / "abc.log").write_text(said)
    for words, verdict in (
        ("Networks are equivalent", Verdict.EQUAL),
        ("Networks are NOT EQUIVALENT", Verdict.DIFFERENT),
        ("Networks are UNDECIDED", Verdict.UNDECIDED),
    ):
        if words in said:
            return verdict
    raise FlowError(f"ABC reached no verdict on {part.module}:\n{said[-2000:]}")
