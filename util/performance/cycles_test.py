# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No operation is slower than its recorded figure."""

import contextlib
import re
import statistics

import page
import pytest

from otbn_pqc import PARAMETER_SETS, SLH_DSA_PARAMETER_SETS, Otbn
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.backends.soc import SocBackend
from otbn_pqc.bench import measure, workload
from otbn_pqc.bench.tables import title
from otbn_pqc.splitting import SplittingOtbn

RECORD = page.read_record()
RECORDED = {title(figures): figures for figures in measure.all_figures(RECORD["bench"])}
RECORDED |= {f"Masked {title(figures)}": figures for figures in RECORD["bench"]["masked"]}
SLOW = [f"SLH-DSA-SHAKE-{n}s {name}" for n in (128, 192, 256) for name in ("keygen", "sign")]
QUICK = [name for name in RECORDED if name not in SLOW]
MASKED_SIGNING = [f"Masked {name} sign" for name in workload.MESSAGES_BY_PASSES]
# Of SLH-DSA, //util/performance:slhdsa_on_rtl does the others.
ON_RTL = [name for name in RECORDED if name.startswith("ML-") or name.endswith("128s verify")]
ADVICE = "if that is meant, run: ./bazel.sh run //util/performance -- --keep-area --keep-slow"


def extreme_jobs(parameters):
    """Of the signatures, only those of one pass and the longest, to save the simulator's time."""
    jobs = workload.own_jobs(parameters)
    if messages := workload.MESSAGES_BY_PASSES.get(parameters.name):
        del jobs[workload.KEYS + len(messages[1]) : -1]
    return jobs


@pytest.fixture(scope="module")
def runs():
    meter, masked = measure.Meter(), measure.Meter()
    for parameters in (*PARAMETER_SETS, *SLH_DSA_PARAMETER_SETS):
        for job in workload.own_jobs(parameters):
            job(Otbn(meter))
    for parameters in PARAMETER_SETS:
        for job in extreme_jobs(parameters):
            job(SplittingOtbn(masked))
    found = {
        f"{'Masked ' * runs[0].request.masked}{parameters} {operation.name.lower()}": runs
        for (parameters, operation), runs in [*masked.runs.items(), *meter.runs.items()]
    }
    assert len(found) == len(QUICK) == 45
    return found


@pytest.fixture(scope="module")
def soc():
    with contextlib.closing(SocBackend(*soc_files())) as backend:
        yield backend


@pytest.mark.parametrize("name", MASKED_SIGNING)
def test_masked_signing_is_no_slower_at_either_end(runs, name):
    cycles, recorded = [run.response.cost.otbn_cycles for run in runs[name]], RECORDED[name]
    assert min(cycles) <= recorded["fewest_cycles"], ADVICE
    assert max(cycles) <= recorded["most_cycles"], ADVICE
    assert recorded["otbn_cycles"] <= recorded["budget"]


@pytest.mark.parametrize("name", [name for name in QUICK if name not in MASKED_SIGNING])
def test_otbn_is_no_slower(runs, name):
    cycles = statistics.fmean(run.response.cost.otbn_cycles for run in runs[name])
    assert round(cycles, 2) <= RECORDED[name]["otbn_cycles"] <= RECORDED[name]["budget"], ADVICE


@pytest.mark.parametrize("name", SLOW)
def test_the_slow_operations_met_their_budgets(name):
    assert RECORDED[name]["otbn_cycles"] <= RECORDED[name]["budget"]


@pytest.mark.parametrize("name", ON_RTL)
def test_the_rtl_agrees_and_ibex_is_no_slower(runs, soc, name):
    cost = measure.repeat_on_soc(soc, measure.quickest(runs[name]))
    recorded = RECORDED[name]["ibex_extra_cycles"]
    assert measure.overhead(cost) <= recorded["resident"] <= recorded["budget"], ADVICE


@pytest.mark.parametrize("name", [name for name in RECORDED if re.match("Masked.*(512|44)", name)])
def test_the_rtl_agrees_on_the_smallest_masked_sets(runs, soc, name):
    run = measure.quickest(runs[name])
    assert measure.repeat_on_soc(soc, run).otbn_cycles == run.response.cost.otbn_cycles
