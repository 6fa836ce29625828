# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The page's tables of area, clock, FPGA resources and energy, and the figures in their text."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from otbn_pqc.bench.tables import Cell, Table

# The figures of a synthesis report that are recorded beside its modules.
TOTALS = {
    "kge": "**Whole core, kGE**",
    "path_ns": "**The core's longest path, ns**",
    "block_path_ns": "**The block's longest path, ns**",
    "clock_gates_save_kge": "What clock gates in `u_rf_bignum` would save, kGE",
}

_FAMILIES = {"xilinx7": "Xilinx 7-series", "ecp5": "Lattice ECP5"}
_RESOURCES = {
    "luts": "LUTs",
    "ram_luts": "LUTs as RAM",
    "flops": "Flops",
    "dsps": "DSPs",
    "block_rams": "Block RAMs",
    "mhz": "Routed clock, MHz",
}

_KERNELS = {
    ("stock", "ntt_stock"): "ML-KEM's NTT, stock",
    ("extended", "ntt_extension"): "ML-KEM's NTT, extended",
    ("stock", "keccak_stock"): "Keccak-f[1600], stock",
    ("extended", "keccak_extension"): "Keccak-f[1600], extended",
}
_BY_UNIT = {
    "Decaps": ("extended", "ML-KEM-768 decaps"),
    "Sign": ("extended", "ML-DSA-44 sign"),
    "Masked decaps": ("masked", "Masked ML-KEM-768 decaps"),
    "Masked sign": ("masked", "Masked ML-DSA-44 sign"),
    "Units idle": ("masked", "keccak_stock"),
}


class Energy(TypedDict):
    """Of one run of a program. The energies are by unit."""

    cycles: int
    switching_nj: dict[str, float]
    clock_nj: dict[str, float]
    leakage_nw: int
    imem_reads: int
    dmem_reads: int
    dmem_writes: int


# By configuration, then by program.
Energies = Mapping[str, Mapping[str, Energy]]


def area_table(synthesis: dict[str, Any]) -> Table:
    def row(name: str, values: Iterable[float | None]) -> list[Cell]:
        return [name, *(None if value is None else f"{value:.1f}" for value in values)]

    cores = synthesis.values()
    rows = [
        row(f"`{name}`, kGE", (core["modules"].get(name) for core in cores))
        for name in synthesis["masked"]["modules"]
    ]
    rows += [row(text, (core[key] for core in cores)) for key, text in TOTALS.items()]
    return Table(["Part", *map(str.capitalize, synthesis)], rows)


def fpga_table(fpga: dict[str, Any]) -> Table:
    rows: list[list[Cell]] = [
        [
            f"{_FAMILIES[family]}, {variant}",
            *(f"{own[key]:,g}" if key in own else None for key in _RESOURCES),
        ]
        for family, blocks in fpga.items()
        for variant, own in blocks.items()
    ]
    return Table(["Block", *_RESOURCES.values()], rows)


def _energy_table(heading: str, runs: Iterable[tuple[str, Energy, float]]) -> Table:
    """Each run comes with its name and its clock period in ns."""
    rows: list[list[Cell]] = []
    for name, run, period in runs:
        switching, clock = sum(run["switching_nj"].values()), sum(run["clock_nj"].values())
        total = switching + clock + run["leakage_nw"] * run["cycles"] * period * 1e-9
        microjoules = (f"{nanojoules / 1000:,.2f}" for nanojoules in (total, switching, clock))
        rows.append([name, run["cycles"], *microjoules, run["dmem_reads"], run["dmem_writes"]])
    energies = ["Energy, uJ", "Switching", "Clock pins"]
    return Table([heading, "Cycles", *energies, "DMEM reads", "DMEM writes"], rows)


def operations_table(energy: Energies, synthesis: dict[str, Any]) -> Table:
    runs = (
        (name, run, synthesis[variant]["block_path_ns"])
        for variant, start in (("extended", "ML-"), ("masked", "Masked"))
        for name, run in energy[variant].items()
        if name.startswith(start)
    )
    return _energy_table("Operation", runs)


def kernels_table(energy: Energies, synthesis: dict[str, Any]) -> Table:
    runs = (
        (name, energy[variant][program], synthesis[variant]["block_path_ns"])
        for (variant, program), name in _KERNELS.items()
    )
    return _energy_table("Kernel and block", runs)


def units_table(energy: Energies) -> Table:
    runs = [energy[variant][program] for variant, program in _BY_UNIT.values()]

    def row(name: str, nanojoules: Iterable[float | None]) -> list[Cell]:
        each = zip(nanojoules, runs, strict=True)
        return [name, *(None if nj is None else 1000 * nj / run["cycles"] for nj, run in each)]

    rows = [
        row(unit, (run["switching_nj"].get(unit) for run in runs))
        for unit in runs[-1]["switching_nj"]
    ]
    rows.append(row("Clock pins of all flops", (sum(run["clock_nj"].values()) for run in runs)))
    return Table(["pJ a cycle", *_BY_UNIT], rows)
