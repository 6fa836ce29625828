# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Run ML-KEM, ML-DSA and two kernels on the block's netlist, and estimate their energy."""

import json
from fnmatch import fnmatchcase
from pathlib import Path

import flow
import gate_jobs
from gate_jobs import Case
from gates.circuit import Circuit
from gates.lanes import Lanes
from gates.liberty import Cells
from gates.meter import Meter, Reading
from gates.simulator import Simulator
from silicon import Energy
from synthesis import FlowError, Synthesis
from tabulate import tabulate

from otbn_pqc.parameters import PARAMETER_SETS, ParameterSet

_CORE = f"{flow.BLOCK}/u_{flow.CORE}"
# Each part counts towards the first unit that matches its place.
_UNITS = {
    "Wide registers": ["*/u_rf_bignum"],
    "Wide ALU and MAC": ["*/u_alu_bignum*", "*/u_mac*"],
    "Lattice lanes": ["*.u_twiddle", "*.u_operands", "*.u_multiplier*", "*.u_word"],
    "Keccak": ["*.u_keccak"],
    "Masked Keccak's state": ["*.u_share"],
    "Masked adder": ["*.u_adder"],
    "Rest of the units": ["*/u_units"],
    "URND": ["*/u_urnd"],
    "Rest of the core": [f"{_CORE}*"],
    "Bus, registers and scrambling": ["*"],
}
_KERNELS = ("ntt_stock", "keccak_stock", "ntt_extension", "keccak_extension")


def _unit_of(place: str) -> str:
    return next(unit for unit, own in _UNITS.items() if any(fnmatchcase(place, p) for p in own))


def _cases(variant: str, sets: list[ParameterSet]) -> list[Case]:
    """All that a configuration can run. Those that need less of it show what idle units take."""
    kernels = [name for name in _KERNELS if variant != "stock" or name.endswith("stock")]
    cases = [gate_jobs.kernel(name) for name in kernels]
    for masked in {"stock": [], "extended": [False], "masked": [False, True]}[variant]:
        cases += [case for parameters in sets for case in gate_jobs.operations(parameters, masked)]
    return cases


def _in_nanojoules(reading: Reading) -> Energy:
    def by_unit(picojoules: dict[str, float]) -> dict[str, float]:
        return {unit: round(picojoules[unit] / 1000, 2) for unit in _UNITS if unit in picojoules}

    accesses = {place.split("/")[1]: counts for place, counts in reading.accesses.items()}
    return Energy(
        cycles=reading.cycles,
        switching_nj=by_unit(reading.switching),
        clock_nj=by_unit(reading.clock),
        leakage_nw=round(reading.leakage_nw),
        imem_reads=accesses["u_imem"][0],
        dmem_reads=accesses["u_dmem"][0],
        dmem_writes=accesses["u_dmem"][1],
    )


def _measure(circuit: Circuit, cells: Cells, cases: list[Case]) -> dict[str, Energy]:
    simulator = Simulator(circuit, cells)
    meter = Meter(simulator, cells, circuit.ports[f"{_CORE}/insn_cycle_o"][0], _unit_of)
    longest = max(case.cycles for case in cases)
    results = Lanes(simulator).run([case.job for case in cases], longest, meter.sample)
    figures = {}
    for lane, (case, words) in enumerate(zip(cases, results, strict=True)):
        case.check(words)
        if (reading := meter.read(lane)).cycles != case.cycles:
            raise FlowError(f"{case.name} takes {reading.cycles} cycles, not {case.cycles}")
        figures[case.name] = _in_nanojoules(reading)
    return figures


def _describe(variant: str, figures: dict[str, Energy]) -> str:
    rows = [
        {variant: name, "Cycles": each["cycles"], "Clock pins": sum(each["clock_nj"].values())}
        | {unit.replace(" ", "\n"): nj for unit, nj in each["switching_nj"].items()}
        for name, each in figures.items()
    ]
    return f"Every result is right. Energy in nJ:\n\n{tabulate(rows, 'keys', floatfmt=',.0f')}\n"


def main() -> None:
    names = [each.name for each in PARAMETER_SETS]
    parser = flow.parser("energy", __doc__)
    add = parser.add_argument
    add("--sets", nargs="*", choices=names, default=names, help="only these parameter sets")
    add("--json", type=Path, metavar="FILE", help="write the figures there too")
    args = parser.parse_args()
    sets = [each for each in PARAMETER_SETS if each.name in args.sets]
    results = {}
    with flow.work_folder("energy", args.keep) as folder:
        library = flow.osu018()
        synthesis, cells = Synthesis(library, folder), Cells(library.liberty)
        for variant in flow.chosen(args):
            circuit = flow.map_block(synthesis, variant, args.jobs).circuit()
            results[variant] = _measure(circuit, cells, _cases(variant, sets))
            print(_describe(variant, results[variant]), flush=True)
        if args.json:
            args.json.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
