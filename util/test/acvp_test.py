# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc acvp`, on the simulator."""

import hashlib
import json
import sys
from pathlib import Path

import pytest
from conftest import VECTORS

from otbn_pqc.acvp import runner
from otbn_pqc.acvp.vectors import Case

# Each file's output fields.
OUTPUTS = {
    "ML-KEM-keyGen.json": {"ek", "dk"},
    "ML-KEM-encapDecap.json": {"k", "testPassed"},
    "ML-DSA-keyGen.json": {"pk", "sk"},
    "ML-DSA-sigGen.json": {"signature"},
    "ML-DSA-sigVer.json": {"testPassed"},
    **{path.name: {"md"} for path in VECTORS.glob("SHA*.json")},
}


def load(name):
    return json.loads((VECTORS / name).read_text())


def save(document):
    Path("v.json").write_text(json.dumps(document))


def first_test(document):
    return document["testGroups"][0]["tests"][0]


def test_every_vector_passes_in_two_processes(command, monkeypatch):
    monkeypatch.setattr("otbn_pqc.acvp.runner._CASES_PER_PROCESS", 1)
    finished = command("acvp --jobs 2", *sorted(VECTORS.glob("*.json")))
    assert (finished.status, finished.out.splitlines()[-1]) == (0, "total: 90 passed, 0 failed")


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_prompt_is_answered(command, name):
    prompt, groups = load(name), []
    prompt["testGroups"] = prompt["testGroups"][:9]
    for group in prompt["testGroups"]:
        (test,) = group["tests"]
        fields = OUTPUTS[name] | ({"c"} if "m" in test else set())
        outputs = {field: test.pop(field) for field in fields & set(test)}
        groups.append({"tgId": group["tgId"], "tests": [{"tcId": test["tcId"], **outputs}]})
    save(prompt)
    finished = command("acvp v.json --out out")
    assert (finished.status, f"{len(groups)} answered" in finished.out) == (0, True)
    response = json.loads(Path("out/v.json").read_text())
    assert all(group["tests"][0].pop("cycles") > 13 for group in response["testGroups"])
    assert response == {**prompt, "testGroups": groups}


def test_a_mismatch_names_its_field_and_offset(command):
    document = load("ML-KEM-keyGen.json")
    test = first_test(document)
    right = test["dk"][200:202]
    wrong = f"{int(right, 16) ^ 1:02X}"
    test["dk"], test["ek"] = test["dk"][:200] + wrong + test["dk"][202:], test["ek"][:-2]
    save(document)
    finished = command("acvp v.json")
    assert finished.status == 1
    assert finished.out.splitlines() == [
        "v.json: tgId 1 tcId 1: ek differs at offset 799: 800 bytes, expected 799",
        f"v.json: tgId 1 tcId 1: dk differs at offset 100: {right}, expected {wrong}",
        "v.json: 2 passed, 1 failed",
    ]


def test_refusing_an_input_counts_as_rejecting_it(command):
    document = load("ML-DSA-sigVer.json")
    del document["testGroups"][1:]
    first_test(document)["context"] = "00" * 256
    save(document)
    finished = command("acvp v.json")
    assert (finished.status, "testPassed is false, expected true" in finished.out) == (1, True)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("SHA3-256.json", {"testType": "LDT"}, "testType 'LDT' hashes gigabytes"),
        ("SHA3-256.json", {"testType": "MCT", "mctVersion": "other"}, "mctVersion 'other'"),
        ("SHAKE-128.json", {"testType": "MCT", "mctVersion": "alternate"}, "mctVersion 'alt"),
        ("SHAKE-128.json", {"testType": "MCT", "minOutLen": 8, "maxOutLen": 8}, "minOutLen to"),
        ("ML-KEM-keyGen.json", {"testType": "MCT"}, "testType 'MCT' is not supported"),
        ("SHA3-256.json", {"len": 3}, "len is not a whole number of bytes"),
        ("SHA3-256.json", {"len": 16}, "len is not the length of msg"),
        ("SHA3-256.json", {"msg": None}, "msg is missing"),
        ("SHA3-256.json", {"msg": 0}, "msg must be a string"),
        ("SHA3-256.json", {"md": "XY"}, "md is not hex"),
        ("SHAKE-128.json", {"outLen": 1 << 40}, "a digest has 0 to"),
        ("ML-KEM-keyGen.json", {"parameterSet": "ML-DSA-44"}, "parameterSet 'ML-DSA-44' is not"),
        ("ML-KEM-keyGen.json", {"d": "00"}, "d has 32 bytes, not 1"),
        ("ML-KEM-keyGen.json", {"algorithm": "RSA"}, "algorithm 'RSA keyGen' is not supported"),
    ],
)
def test_what_cannot_run_is_reported(command, name, change, cause):
    document = load(name)
    first_test(document).update(change)
    save(document)
    finished = command("acvp v.json")
    assert finished.status == 2
    assert finished.out.startswith(f"v.json: tgId 1 tcId 1: not run: {cause}")
    assert finished.out.endswith("2 passed, 0 failed, 1 not run\n")


def test_a_file_as_a_server_or_windows_gives_it(command):
    document = load("SHAKE-128.json")
    for group in document["testGroups"]:
        group["tests"][0]["md"] = group["tests"][0]["md"].lower()
    text = json.dumps([{"acvVersion": "1.0"}, document], indent=2).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        Path("v.json").write_bytes(text.encode(encoding))
        assert command("acvp v.json")[:2] == (0, "v.json: 3 passed, 0 failed\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"testGroups": [', "not JSON at line 1, column 17"),
        ("[" * 100_000, "not an ACVP file"),
        ("[1, {}]", "an ACVP file has an object with testGroups, and this has none"),
        ('{"testGroups": []}', "the file names no algorithm"),
        ('{"algorithm": "", "testGroups": []}', "the file has no testGroups"),
        ('{"algorithm": "", "testGroups": [1]}', "each entry of testGroups must be an object"),
        ('{"algorithm": "", "testGroups": [{"tgId": 4}]}', "group 4 has no tests"),
        ('{"algorithm": "", "testGroups": [{"tgId": 4}, {"tgId": 4}]}', "tgId 4 occurs twice"),
    ],
    ids=range(8),
)
def test_a_malformed_file_gets_one_line(command, text, cause):
    Path("v.json").write_text(text)
    assert command("acvp v.json").refusal().startswith(f"v.json: {cause}")


def test_a_response_replaces_nothing_unasked(command):
    save(load("SHA3-256.json"))
    assert command("acvp v.json --out . --force").refusal().endswith("also an input")
    assert command("acvp v.json v.json --out out").refusal().endswith("also another output")
    assert command("acvp - --out out").refusal().endswith("a name for its response")
    assert command("acvp v.json --out out").status == 0
    assert command("acvp v.json --out out").refusal().endswith("--force replaces it")
    assert command("acvp v.json --out out --force").status == 0


def test_a_sample_says_what_it_leaves_out(command):
    document = load("SHA3-256.json")
    document["testGroups"][0]["tests"].append({"tcId": 9})
    save(document)
    expected = "v.json: 3 passed, 0 failed, 1 outside the sample\n"
    assert command("acvp v.json --sample 1")[:2] == (0, expected)


def test_only_some_parameter_sets(command):
    save(load("ML-KEM-keyGen.json"))
    expected = "v.json: 2 passed, 0 failed, 1 outside the sample\n"
    assert command("acvp v.json --set 512 --set ML-KEM-1024")[:2] == (0, expected)
    assert command("acvp v.json --set 44").refusal() == "the files have no test of ML-DSA-44"


def test_a_dead_worker_is_an_error_and_no_mismatch(command, monkeypatch):
    monkeypatch.setattr("otbn_pqc.acvp.runner._CASES_PER_PROCESS", 1)
    monkeypatch.setattr("otbn_pqc.acvp.runner._start_worker", sys.exit)
    finished = command("acvp --jobs 2", VECTORS / "SHA3-256.json")
    assert finished.status == 2 and "a worker process died" in finished.err


def chain(name, results):
    """A Monte Carlo test of our own, by hashlib, whose first `results` are right."""
    value, size, listed = bytes(range(16)), 40, []
    test = {"tcId": 1, "msg": value.hex(), "len": 128, "resultsArray": listed}
    for number in range(1, 1000 * results + 1):
        if name == "SHA3-384":
            value = hashlib.sha3_384(value).digest()
        else:
            value = hashlib.shake_256((value + bytes(16))[:16]).digest(size)
            size = 3 + (256 * value[-2] + value[-1]) % 38
        if number % 1000 == 0:
            listed.append({"md": value.hex().upper(), "outLen": 8 * len(value)})
    listed += [{"md": "00"}] * (100 - results)
    group = {"tgId": 1, "testType": "MCT", "minOutLen": 17, "maxOutLen": 327, "tests": [test]}
    return {"algorithm": name, "testGroups": [group]}


@pytest.mark.parametrize("name", ["SHA3-384", "SHAKE-256"])
def test_a_monte_carlo_chain(command, otbn, name):
    document = chain(name, 2)
    save(document)
    assert command("acvp v.json --sample 2 --out out")[:2] == (
        0,
        "v.json: tgId 1 tcId 1: the sample has 2 of its 100 results\nv.json: 1 passed, 0 failed\n",
    )
    answer = first_test(json.loads(Path("out/v.json").read_text()))
    assert answer["resultsArray"] == first_test(document)["resultsArray"][:2]
    otbn.sha3_256(b"")
    assert answer["cycles"] > 1000 * otbn.cost.otbn_cycles


def test_a_whole_monte_carlo_test_has_100_results(command, monkeypatch):
    monkeypatch.setattr("otbn_pqc.acvp.hashes.HASHES_A_CHECKPOINT", 1)
    document = chain("SHA3-384", 0)
    test = first_test(document)
    value = bytes.fromhex(test["msg"])
    results = [{"md": (value := hashlib.sha3_384(value).digest()).hex()} for _ in range(100)]
    for listed, status, line in [
        (results, 0, "1 passed"),
        ([*results[:99], results[0]], 1, "resultsArray[99]: md differs"),
        ([{**results[0], "outLen": 8}, *results[1:]], 1, "[0]: outLen is 384, expected 8"),
        (results[:99], 1, "resultsArray has 100 entries, expected 99"),
        ([{}] * 100, 2, "md is missing"),
    ]:
        test["resultsArray"] = listed
        save(document)
        finished = command("acvp v.json")
        assert (finished.status, line in finished.out) == (status, True)


@pytest.mark.parametrize("size", [16, 48, 150])
def test_an_alternate_chain_keeps_the_length_of_its_seed(command, monkeypatch, size):
    monkeypatch.setattr("otbn_pqc.acvp.hashes.HASHES_A_CHECKPOINT", 1)
    value, results = bytes(range(size)), []
    document = chain("SHA3-384", 0)
    document["testGroups"][0]["mctVersion"] = "alternate"
    first_test(document).update(msg=value.hex(), len=8 * size, resultsArray=results)
    for _ in range(100):
        value = hashlib.sha3_384((value + bytes(size))[:size]).digest()
        results.append({"md": value.hex()})
    save(document)
    assert command("acvp v.json")[:2] == (0, "v.json: 1 passed, 0 failed\n")


def test_small_cases_travel_to_workers_in_batches():
    cases = [Case({"algorithm": "SHA3-256", "msg": "00"})] * 3000
    long_ones = [Case({"algorithm": "SHA3-256", "testType": "MCT"})] * 2
    assert [len(batch) for batch in runner._batches(long_ones + cases, 1400)] == [
        *(1, 1),
        *(1400, 1400, 200),
    ]
