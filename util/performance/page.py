# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""docs/performance.md, from the recorded figures."""

import json
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any, TypedDict

import comparison
import silicon

from otbn_pqc.bench import rivals, tables, workload
from otbn_pqc.bench.measure import Report
from otbn_pqc.bench.tables import Cell, Table

PROFILED_SETS = ("ML-KEM-768", "ML-DSA-65", "SLH-DSA-SHAKE-128s")

# What each experiment is, and the cycles that others published for a program of theirs.
_EXPERIMENTS = {
    "ntt_ibex": ("ML-KEM's NTT in C on Ibex", 46_497),
    "ntt_stock": ("ML-KEM's NTT on stock OTBN", 91_939),
    "ntt_vectors": ("ML-KEM's NTT with the eight vector instructions", 4_356),
    "ntt_extension": ("ML-KEM's NTT with the whole extension", None),
    "keccak_stock": ("Keccak-f[1600] on stock OTBN", None),
    "keccak_extension": ("Keccak-f[1600] with the extension", None),
}


class Record(TypedDict):
    """The outputs of `otbn-pqc bench`, the flow's three reports and the experiments."""

    bench: Report
    synthesis: dict[str, Any]
    experiments: dict[str, int]
    fpga: dict[str, Any]
    energy: silicon.Energies


def read_record() -> Record:
    record: Record = json.loads(Path(__file__).with_name("record.json").read_text())
    return record


def _sources(designs: Iterable[rivals.Rival]) -> str:
    return "\n".join(f"| {each.name} | {each.source} | {each.method} |" for each in designs)


def render(record: Record) -> str:
    bench = record["bench"]
    extended, stock = record["synthesis"]["extended"], record["synthesis"]["stock"]
    period, masked_period = (
        record["synthesis"][core]["block_path_ns"] for core in ("extended", "masked")
    )
    experiments: list[list[Cell]] = [
        [text, record["experiments"][name], published]
        for name, (text, published) in _EXPERIMENTS.items()
    ]
    page_tables = {
        "cycles": comparison.cycles_table(bench, period),
        "masked": comparison.masked_table(bench, masked_period),
        "slh_dsa": comparison.slh_dsa_table(bench, period),
        "host": comparison.host_table(bench),
        "memory": tables.memory_table(bench),
        "area": silicon.area_table(record["synthesis"]),
        "fpga": silicon.fpga_table(record["fpga"]),
        "energy": silicon.operations_table(record["energy"], record["synthesis"]),
        "kernel_energy": silicon.kernels_table(record["energy"], record["synthesis"]),
        "unit_energy": silicon.units_table(record["energy"]),
        "experiments": Table(["Kernel", "Our program", "Theirs, as published"], experiments),
    }
    return Template(Path(__file__).with_name("template.md").read_text()).substitute(
        {name: table.render("pipe") for name, table in page_tables.items()},
        routines=comparison.profile_rows(bench),
        rivals=_sources(rivals.RIVALS),
        masked_rivals=_sources(rivals.MASKED_RIVALS),
        slh_dsa_rivals=_sources(rivals.SLH_DSA_RIVALS),
        strings=workload.STRINGS,
        extension=f"{extended['kge'] - stock['kge']:.1f}",
        extension_share=f"{extended['kge'] / stock['kge'] - 1:.0%}",
        keys=workload.KEYS,
        period=f"{period:.2f}",
        masked_period=f"{masked_period:.2f}",
    )
