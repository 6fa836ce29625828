# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Runs a program on the RTL instead, through the Verilator bench in dv/verilator."""

import importlib
from pathlib import Path

from otbnsim.dmem import Dmem
from otbnsim.errors import SimulatorError
from otbnsim.generator import DEFAULT_SEED
from otbnsim.program import Program
from otbnsim.result import Result


def run_on_rtl(
    program: Program,
    dmem: Dmem | None = None,
    extension: bool = True,
    max_cycles: int | None = None,
    waveform: Path | None = None,
    urnd_ctrl: bool = True,
    urnd_seed: int | None = None,
) -> Result:
    """Run to the end, on the given DMEM or else on the program's image."""
    try:
        bench = importlib.import_module("otbn_bench")
    except ModuleNotFoundError as error:
        raise SimulatorError(
            "the RTL backend has to be built: in a checkout, use "
            "./bazel.sh run //hw/ip/otbn/dv/otbnsim:standalone_rtl -- --backend rtl ..."
        ) from error
    if dmem is None:
        dmem = Dmem()
        dmem.write(0, program.dmem)
    result: Result = bench.run(
        program.imem,
        dmem,
        extension=extension,
        max_cycles=max_cycles,
        waveform=waveform,
        urnd_ctrl=urnd_ctrl,
        urnd_seed=urnd_seed or DEFAULT_SEED,
    )
    return result
