# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Repeat the bench's runs of SLH-DSA on the RTL, the quickest first, and compare the results and
the cycles with the simulator's. It takes about 15 minutes of processor time."""

import argparse
import contextlib
import statistics
import sys

from otbn_pqc import SLH_DSA_PARAMETER_SETS, Family, Otbn, ParameterSet
from otbn_pqc.abi import Operation
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.backends.interface import Request
from otbn_pqc.backends.soc import SocBackend
from otbn_pqc.bench import budgets, measure, workload
from otbn_pqc.errors import BackendError

# This leaves out signing with 192s and 256s.
DEFAULT_LIMIT = 50_000_000


def _compare(soc: SocBackend, title: str, runs: list[measure.Run]) -> None:
    mean = statistics.fmean(measure.repeat_on_soc(soc, run).otbn_cycles for run in runs)
    print(f"{title}: {mean:,.0f} cycles on both, in {len(runs)} run(s)", flush=True)


def _verification_of(meter: measure.Meter, signing: measure.Run) -> measure.Run:
    """The bench's verifications all fail, so add one that succeeds."""
    request, response = signing
    assert request.parameters is not None
    pk = request.inputs["sk"][-request.parameters.public_size :]
    inputs = {"pk": pk, "sig": response.outputs["sig"], "ctx": request.inputs["ctx"]}
    verify = Request(Operation.VERIFY, request.parameters, inputs, message=request.message)
    return measure.Run(verify, meter.run(verify))


def _run(soc: SocBackend, limit: int) -> None:
    steps: list[tuple[int, ParameterSet, Operation, list[workload.Job]]] = []
    for each in SLH_DSA_PARAMETER_SETS:
        columns = measure.OPERATIONS[Family.SLH_DSA], workload.slh_dsa_jobs(each)
        for budget, operation, jobs in zip(budgets.BUDGETS[each.name], *columns, strict=True):
            steps.append((budget, each, operation, jobs))
    for budget, parameters, operation, jobs in sorted(steps, key=lambda step: step[0]):
        title = f"{parameters} {operation.name.lower()}"
        if budget > limit:
            print(f"{title}: left out")
            continue
        with Otbn(meter := measure.Meter()) as otbn:
            for job in jobs:
                job(otbn)
            _compare(soc, title, runs := meter.runs[parameters, operation])
            if operation is Operation.SIGN:
                _compare(soc, f"{parameters} verify of that", [_verification_of(meter, runs[0])])


def main() -> None:
    parser = argparse.ArgumentParser(prog="//util/performance:slhdsa_on_rtl", description=__doc__)
    parser.add_argument(
        "--limit",
        type=int,
        default=DEFAULT_LIMIT,
        metavar="CYCLES",
        help="leave out the operations whose budget is larger (%(default)s)",
    )
    limit = parser.parse_args().limit
    try:
        with contextlib.closing(SocBackend(*soc_files())) as soc:
            _run(soc, limit)
    except BackendError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
