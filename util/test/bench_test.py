# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc bench`, and its inputs. //util/performance:cycles_test checks the figures."""

import copy
import json
from pathlib import Path

import pytest
from conftest import VECTORS
from dilithium_py import ml_dsa

from otbn_pqc import SLH_DSA_PARAMETER_SETS, Family
from otbn_pqc.bench import budgets, tables, workload
from otbn_pqc.parameters import sets_of

BENCH = "bench --backend sim --set 512"


@pytest.mark.parametrize(
    ("parameters", "mean"),
    list(zip(sets_of(Family.ML_DSA), (4.25, 5.1, 3.85), strict=True)),
    ids=str,
)
def test_the_messages_take_the_passes_that_are_listed(parameters, mean):
    dsa = copy.copy(getattr(ml_dsa, parameters.name.replace("-", "_")))
    pk, sk = dsa.key_derive(workload.seed(parameters, 0))
    matrix, expand_mask, masks = dsa._expand_matrix_from_seed(pk[:32]), dsa._expand_mask_vector, []
    dsa._expand_matrix_from_seed = lambda rho: matrix
    dsa._expand_mask_vector = lambda *arguments: masks.append(None) or expand_mask(*arguments)
    counts = []
    for passes, numbers in workload.MESSAGES_BY_PASSES[parameters.name].items():
        for number in numbers:
            masks.clear()
            dsa.sign(sk, workload.message(parameters, number), deterministic=True)
            assert len(masks) == passes
            counts.append(passes)
    assert (len(counts), sum(counts)) == (32, round(32 * mean))


def test_the_routines_add_up_to_the_cycles(command):
    operations = json.loads(command(f"{BENCH} --json").out)["operations"]
    assert [figures["operation"] for figures in operations] == ["keygen", "encaps", "decaps"]
    for figures in operations:
        parts = [routine[part] for routine in figures["routines"] for part in ("work", "stalls")]
        assert sum(parts) + 13 == pytest.approx(figures["otbn_cycles"], abs=0.05 * len(parts))


def test_the_tables_json_and_chart_agree(command):
    finished = command(f"{BENCH} --json out.json --chart out.svg")
    cycles = json.loads(Path("out.json").read_text())["operations"][0]["otbn_cycles"]
    row = next(line for line in finished.out.splitlines() if line.startswith("ML-KEM-512 keygen"))
    lead = f"{27_646 / cycles:.1f}x"
    assert row.split()[2:6] == [f"{cycles:,.0f}", "2,750", lead, "27,646"]
    assert f">{lead}<" in Path("out.svg").read_text()


def test_a_reader_that_stops_early_does_not_cost_the_files(command, monkeypatch):
    def broken(_):
        raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout.write", broken)
        finished = command(f"{BENCH} --json out.json --vectors", VECTORS / "ML-KEM-keyGen.json")
    assert finished.status == 2
    assert json.loads(Path("out.json").read_text())["operations"]


def test_vectors_are_measured_without_their_invalid_cases(command):
    file = VECTORS / "ML-KEM-encapDecap.json"
    operations = json.loads(command(f"{BENCH} --json --vectors", file).out)["operations"]
    command("acvp --out .", file)
    groups = json.loads(Path(file.name).read_text())["testGroups"]
    assert [(figures["runs"], figures["otbn_cycles"]) for figures in operations] == [
        (1, group["tests"][0]["cycles"]) for group in (groups[0], groups[2])
    ]


def test_check_fails_on_a_missed_budget(command, monkeypatch):
    words = f"{BENCH} --check --vectors"
    assert command(words, VECTORS / "ML-KEM-keyGen.json").status == 0
    monkeypatch.setitem(budgets.BUDGETS, "ML-KEM-512", (100, 100, 100))
    finished = command(words, VECTORS / "ML-KEM-keyGen.json")
    assert (finished.status, "MISSED 100" in finished.out) == (1, True)


def test_the_lead_in_signing_is_over_the_single_cycle_model():
    signing = {"parameter_set": "ML-DSA-44", "operation": "sign", "otbn_cycles": 35_400}
    headers, (row,) = tables.cycles_table({"operations": [signing | {"budget": 40_000}]})
    cells = dict(zip(headers, row, strict=True))
    assert (cells["Lead"], cells["Single-cycle"], cells["V2"]) == ("10.0x", 354_000, 428_000)


def test_slh_dsa_stands_apart_beside_its_own_rivals(command):
    finished = command("bench --backend sim --set 128f --check --json out.json")
    report = json.loads(Path("out.json").read_text())
    assert (finished.status, report["operations"]) == (0, [])
    assert [figures["operation"] for figures in report["slh_dsa"]] == ["keygen", "sign", "verify"]
    cycles = report["slh_dsa"][1]["otbn_cycles"]
    row = next(line for line in finished.out.splitlines() if "128f sign " in line)
    lead = f"{4_903_978 / cycles:.1f}x"
    assert row.split()[2:6] == [f"{cycles:,.0f}", "2,230,000", lead, "4,903,978"]
    assert "only ML-KEM and ML-DSA" in command("bench --set 128f --chart out.svg").refusal()


@pytest.mark.parametrize(
    ("words", "slow_sets"),
    [("", []), ("--slow", ["128s", "192s", "256s"]), ("--set 192s", ["192s"])],
)
def test_the_slow_sets_sign_only_on_request(command, monkeypatch, words, slow_sets):
    asked = {}

    def note(jobs, *_):
        asked.update(jobs)
        return {"operations": [], "applications": {}}

    monkeypatch.setattr("otbn_pqc.bench.measure.measure", note)
    command(f"bench --backend sim --json out.json {words}")
    signing = [
        each for each in SLH_DSA_PARAMETER_SETS if len(asked.get(each, [])) > workload.STRINGS
    ]
    assert [each.name[-4:] for each in signing if workload.is_slow(each)] == slow_sets


def test_check_fails_on_a_missed_budget_of_slh_dsa(command, monkeypatch):
    monkeypatch.setitem(budgets.BUDGETS, "SLH-DSA-SHAKE-128s", (100, 100, 100))
    monkeypatch.setattr(workload, "own_jobs", lambda each, slow: workload.slh_dsa_jobs(each)[2][:1])
    finished = command("bench --backend sim --set 128s --check")
    assert (finished.status, "MISSED 100" in finished.out) == (1, True)
    assert "179,603  1,216,347" in finished.out


def test_masked_figures_stand_beside_both_kinds_of_rival(command):
    words = "bench --backend sim --set 512 --check --force --json out.json"
    assert command(words).status == 0
    plain = json.loads(Path("out.json").read_text())
    finished = command(f"{words} --masked")
    report = json.loads(Path("out.json").read_text())
    assert (finished.status, report["operations"]) == (0, plain["operations"])
    assert report["applications"].keys() - plain["applications"].keys() == {
        "mlkem_masked",
        "mldsa_masked",
    }
    cycles, unmasked = (report[name][2]["otbn_cycles"] for name in ("masked", "operations"))
    row = [line for line in finished.out.splitlines() if "512 decaps " in line][1].split()
    ours = [f"{cycles:,.0f}", "14,100", f"{38_820 / cycles:.1f}x", f"{unmasked:,.0f}"]
    assert row[2:] == [*ours, "38,820", "45,320", "428,000", "111,675"]
    assert cycles > unmasked


def test_check_fails_on_a_missed_masked_budget(command, monkeypatch):
    monkeypatch.setitem(budgets.MASKED_BUDGETS, "ML-KEM-512", (100, 100, 100))
    words = "bench --backend sim --masked --set 512 --check --vectors"
    finished = command(words, VECTORS / "ML-KEM-keyGen.json")
    assert (finished.status, finished.out.count("MISSED 100")) == (1, 1)
    assert "not masked" in command("bench --masked --set 128f").refusal()
