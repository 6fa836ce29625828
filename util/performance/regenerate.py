# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Measure everything again, and rewrite the record and the pages that show it."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import page
import silicon
import write_pages

from otbn_pqc.bench.measure import Report, all_figures
from otbn_pqc.bench.tables import title


def _output_of(program: str, *arguments: str) -> Any:
    """Run one of the programs that Bazel names, and return the JSON that it prints."""
    return json.loads(subprocess.check_output([os.environ[program], *arguments]))


def _bench(keep_slow: bool) -> Report:
    report: Report = _output_of("OTBN_PQC", "bench", "--json", *["--slow"] * (not keep_slow))
    if keep_slow:
        fresh = {title(figures): figures for figures in report["slh_dsa"]}
        recorded = page.read_record()["bench"]["slh_dsa"]
        report["slh_dsa"] = [fresh.get(title(figures), figures) for figures in recorded]
    masked: Report = _output_of("OTBN_PQC", "bench", "--json", "--masked", "--backend", "sim")
    report["masked"] = masked["masked"]
    report["applications"] |= masked["applications"]
    for figures in all_figures(report) + report["masked"]:
        if figures["parameter_set"] not in page.PROFILED_SETS:
            figures["routines"] = []
    return report


def _report_of(program: str, folder: str) -> Any:
    """Run one of the flow's commands, which share their netlists in `folder`."""
    report = Path(folder, f"{program}.json")
    # Missing a budget gives an exit status, and a report that is still to be recorded.
    command = [os.environ[program], "--keep", folder, "--json", str(report)]
    subprocess.run(command, check=False)
    return json.loads(report.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(prog="//util/performance", description=__doc__)
    area = parser.add_mutually_exclusive_group()
    area.add_argument(
        "--keep-area", action="store_true", help="keep the area, FPGA and energy figures"
    )
    area.add_argument(
        "--area",
        type=Path,
        metavar="FILE",
        help="use this report of the synthesis, and keep the FPGA and energy figures",
    )
    parser.add_argument(
        "--keep-slow",
        action="store_true",
        help="do not make keys or sign with SLH-DSA's s sets: that application is as it was",
    )
    options = parser.parse_args()

    if options.keep_area or options.area:
        old = page.read_record()
        synthesis = json.loads(options.area.read_text()) if options.area else old["synthesis"]
        fpga, energy = old["fpga"], old["energy"]
    else:
        with tempfile.TemporaryDirectory() as folder:
            synthesis = _report_of("SYNTHESIS_REPORT", folder)
            fpga = _report_of("FPGA_REPORT", folder)
            energy = _report_of("ENERGY_REPORT", folder)
    record = page.Record(
        bench=_bench(options.keep_slow),
        synthesis={
            variant: {name: figures[name] for name in (*silicon.TOTALS, "modules")}
            for variant, figures in synthesis.items()
        },
        experiments=_output_of("IBEX_EXPERIMENT") | _output_of("OTBN_EXPERIMENTS"),
        fpga=fpga,
        energy=energy,
    )
    checkout = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    (checkout / "util/performance/record.json").write_text(json.dumps(record, indent=1) + "\n")
    write_pages.write(record)


if __name__ == "__main__":
    main()
