# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Proves, with Yosys and ABC, that a module beside the core never sets its output `bad_o`."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

# Processes are lowered by hand to leave out proc_rmdead, which is slow on the instruction decoder.
_SCRIPT = """
read_slang --no-proc -D SYNTHESIS --top {top} {parameters} {sources}
proc_clean; proc_prune; proc_init; proc_mux
prep -flatten; memory_map; async2sync; {registers}
techmap; opt_clean -purge; dffunmap; aigmap; setundef -anyseq
write_aiger -zinit {aiger}
"""


class Fault(NamedTuple):
    """Text that occurs once in a file of the core, and what to put in its place."""

    file: str
    old: str
    new: str


class _Engine(NamedTuple):
    registers: str
    command: str
    proved: str
    refuted: str


_FROM_ANY_STATE = _Engine(
    "cutpoint t:$*dff*; opt_clean", "&get; &glucose", "UNSATISFIABLE", "SATISFIABLE"
)
# Each flop becomes a wire, which makes a pipeline a function.
_THROUGH_A_PIPELINE = _FROM_ANY_STATE._replace(
    registers="opt_dff; techmap -map {folder}/wire.v t:$dff; opt_clean",
    command="&get; &fraig -x; &glucose",
)
_WIRE = r"""
module \$dff #(parameter WIDTH = 1, parameter CLK_POLARITY = 1) (
  input CLK, input [WIDTH-1:0] D, output [WIDTH-1:0] Q
);
  assign Q = D;
endmodule
"""
_FROM_RESET = _Engine(
    "", "scleanup; reach -F 10000 -B 1000000", "proved unreachable", "was asserted"
)


def sources(folder: Path, fault: Fault | None) -> list[str]:
    """The core's sources as arguments of `read_slang`. A faulty file is written to `folder`."""
    words = Path(os.environ["OTBN_CORE_SOURCES"]).read_text().split()
    if fault:
        (index,) = [i for i, path in enumerate(words) if path.endswith("/" + fault.file)]
        original = Path(words[index]).read_text()
        if original.count(fault.old) != 1:
            raise ValueError(f"{fault.file} does not have exactly one `{fault.old}`")
        words[index] = str(folder / fault.file)
        Path(words[index]).write_text(original.replace(fault.old, fault.new))
    return words


def holds(
    text: str, top: str, fault: Fault | None = None, parameters: Mapping[str, int] | None = None
) -> bool:
    """Whether the module `top` of `text` is proved. False means that there is a counterexample.

    A module with an input `clk_i` is proved for the states that it can reach. One with `stage_i` is
    a pipeline, whose inputs are held until they have passed through. In any other, each register
    may hold any value.
    """
    engine = _FROM_RESET if re.search(r"input +logic +clk_i", text) else _FROM_ANY_STATE
    if re.search(r"input +logic +stage_i", text):
        engine = _THROUGH_A_PIPELINE
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "proof.sv").write_text(text)
        (folder / "wire.v").write_text(_WIRE)
        script = _SCRIPT.format(
            top=top,
            registers=engine.registers.format(folder=folder),
            parameters=" ".join(f"-G {name}=32'd{n}" for name, n in (parameters or {}).items()),
            sources=" ".join([*sources(folder, fault), str(folder / "proof.sv")]),
            aiger=folder / "proof.aig",
        )
        subprocess.run(["yosys", "-q", "-p", script], check=True)
        said = subprocess.check_output(
            ["yosys-abc", "-c", f"read proof.aig; strash; {engine.command}"], cwd=folder, text=True
        )
    if engine.proved not in said and engine.refuted not in said:
        raise RuntimeError(f"ABC reached no verdict:\n{said}")
    return engine.proved in said
