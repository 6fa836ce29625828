# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc bench`."""

import argparse
import contextlib
import importlib.util
import json
from pathlib import Path

from otbn_pqc.acvp.documents import read_vector_files
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.bench import workload
from otbn_pqc.cli.common import Exit, Subcommands, add_command, progress_bar
from otbn_pqc.errors import InputError
from otbn_pqc.files import STANDARD_STREAM, Output, check_destinations, file_argument, write_outputs
from otbn_pqc.layouts import check_maskable
from otbn_pqc.parameters import PARAMETER_SETS, SLH_DSA_PARAMETER_SETS, parameter_set


def add_to(subcommands: Subcommands) -> None:
    summary = "measure the operations; --backend sim leaves out Ibex, and needs no checkout"
    parser = add_command(subcommands, "bench", summary, _run)
    parser.set_defaults(backend="soc")
    parser.add_argument(
        "--set",
        action="append",
        metavar="NAME",
        help="measure this parameter set alone, such as ML-KEM-768, 87 or 128s; may be repeated",
    )
    parser.add_argument(
        "--slow",
        action="store_true",
        help="make keys and sign with SLH-DSA's three s sets too, which takes minutes",
    )
    parser.add_argument(
        "--masked",
        action="store_true",
        help="measure the masked operations too, and leave out SLH-DSA, which is not masked",
    )
    parser.add_argument(
        "--json",
        nargs="?",
        type=file_argument,
        const=STANDARD_STREAM,
        metavar="FILE",
        help="write the figures as JSON to FILE, or else in place of the tables",
    )
    parser.add_argument(
        "--chart", type=file_argument, metavar="FILE", help="draw a chart, as .svg or .png"
    )
    parser.add_argument(
        "--vectors",
        nargs="+",
        type=file_argument,
        default=[],
        metavar="FILE",
        help="measure the valid cases of these ACVP files, in place of our own inputs",
    )
    parser.add_argument("--check", action="store_true", help="exit with 1 if a budget is missed")


def _check_chart(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: a chart's name ends in .svg or .png")
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError('a chart needs matplotlib: install it, or this package as ".[chart]"')


def _run(options: argparse.Namespace) -> Exit:
    # The simulator and the tables take long to load; other subcommands may need neither.
    from otbn_pqc.backends.soc import SocBackend
    from otbn_pqc.bench import measure, tables

    every_set = PARAMETER_SETS if options.masked else (*PARAMETER_SETS, *SLH_DSA_PARAMETER_SETS)
    chosen = [parameter_set(name) for name in options.set] if options.set else every_set
    if options.masked:
        for each in chosen:
            check_maskable(each)
    if options.chart:
        _check_chart(options.chart)
    destinations = [path for path in (options.json, options.chart) if path]
    check_destinations(destinations, options.vectors, options.force)
    files = [vectors for file in read_vector_files(options.vectors) for vectors in file.sets]
    slow = options.slow or bool(options.set)
    jobs = {
        each: workload.vector_jobs(each, files) if files else workload.own_jobs(each, slow=slow)
        for each in every_set
        if each in chosen
    }
    if not any(jobs.values()):
        raise InputError("the files hold no valid case of those parameter sets")
    if options.chart and not any(map(jobs.get, PARAMETER_SETS)):
        raise InputError("the chart shows only ML-KEM and ML-DSA, and neither is to be measured")

    with contextlib.ExitStack() as stack:
        soc = None
        if options.backend == "soc":
            soc = stack.enter_context(contextlib.closing(SocBackend(*soc_files(options.checkout))))
        total = sum(map(len, jobs.values())) * (2 if options.masked else 1)
        bar = stack.enter_context(progress_bar(total, " inputs"))

        def job_done() -> None:
            bar.set_postfix_str("", refresh=False)
            bar.update()

        def progress(share: float) -> None:
            bar.set_postfix_str(f"{share:.0%} of the next", refresh=False)

        report = measure.measure(jobs, soc, job_done, progress)
        if options.masked:
            measure.add_masked(report, jobs, soc, job_done)

    outputs = []
    if options.json:
        outputs.append(Output(options.json, (json.dumps(report, indent=2) + "\n").encode()))
    if options.chart:
        from otbn_pqc.bench import chart

        outputs.append(Output(options.chart, chart.draw(report, options.chart.suffix[1:].lower())))
    write_outputs(outputs, options.force)
    # Last, so that a pager that quits early does not cost the files.
    if options.json is not STANDARD_STREAM:
        print(tables.as_text(report))
    return Exit.NEGATIVE if options.check and not measure.within_budgets(report) else Exit.OK
