# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`--masked`, `--mask-seed` and `--trace`."""

import json
import re
from pathlib import Path

import pytest
from conftest import VECTORS

from otbn_pqc import ML_KEM_512
from otbn_pqc.backends.sim import SimBackend
from otbnsim.machine import OVERHEAD_CYCLES

KEYGEN = VECTORS / "ML-KEM-keyGen.json"
LINE = re.compile(r"[0-9a-f]{8} \| .{45,} \| \[.*\]")


@pytest.fixture
def runs(monkeypatch):
    """The application and the operation of each run."""
    noted, start = [], SimBackend._start

    def note(self, machine, request):
        noted.append(f"{request.application.name} {request.operation.name}")
        start(self, machine, request)

    monkeypatch.setattr(SimBackend, "_start", note)
    return noted


def traces(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in Path(folder).rglob("*.*")}


def test_an_exchange_is_masked_and_its_key_checks_are_not(command, runs):
    for words in (
        "keygen --set 512 --private key --public pub",
        "encaps --public pub --ciphertext ct --secret sent",
        "decaps --private key --ciphertext ct --secret got",
    ):
        assert command(f"mlkem {words} --masked").status == 0
    assert Path("sent").read_bytes() == Path("got").read_bytes()
    assert runs == [
        "MLKEM_MASKED KEYGEN",
        "MLKEM CHECK_PUBLIC",
        "MLKEM_MASKED ENCAPS",
        "MLKEM KEYGEN",
        "MLKEM_MASKED DECAPS",
    ]


def test_a_masked_signature_is_the_unmasked_one(command, runs):
    Path("seed").write_bytes(bytes(range(128, 160)))
    for name, flag in (("plain", ""), ("masked", "--masked")):
        runs.clear()
        for words in (
            f"keygen --set 44 --seed seed --private {name}.key --public {name}.pub",
            f"sign --private {name}.key --deterministic --signature {name}.sig seed",
            f"verify --public {name}.pub --signature {name}.sig seed",
        ):
            assert command(f"mldsa {words} {flag}").status == 0
    assert runs == ["MLDSA_MASKED KEYGEN", "MLDSA KEYGEN", "MLDSA_MASKED SIGN", "MLDSA VERIFY"]
    for kind in ("key", "pub", "sig"):
        assert Path(f"masked.{kind}").read_bytes() == Path(f"plain.{kind}").read_bytes()


def test_the_vectors_pass(command, runs):
    finished = command("acvp --masked --set 768 --set 65 --jobs 1", *VECTORS.glob("*.json"))
    assert finished.status == 0
    secret = {run for run in runs if re.search("KEYGEN|CAPS|SIGN", run)}
    assert len(secret) == 5 and all("_MASKED" in run for run in secret)
    assert {"MLDSA VERIFY", "MLKEM CHECK_PRIVATE"} <= set(runs)


@pytest.mark.parametrize("mode", ["keyGen", "sigVer"])
def test_vectors_of_slh_dsa_are_refused(command, mode):
    group = {"tgId": 1, "parameterSet": "SLH-DSA-SHAKE-128f", "tests": [{"tcId": 1}]}
    vectors = {"vsId": 1, "algorithm": "SLH-DSA", "mode": mode, "testGroups": [group]}
    Path("slh.json").write_text(json.dumps(vectors))
    finished = command("acvp --masked slh.json")
    assert (finished.status, "not run: SLH-DSA is not masked" in finished.out) == (2, True)


@pytest.mark.parametrize("flag", ["", "--masked"])
def test_a_trace_has_a_line_for_each_cycle_of_one_operation(command, flag):
    file = VECTORS / "ML-KEM-encapDecap.json"
    assert command(f"acvp {flag} --set 512 --sample 1 --out out --trace dir", file).status == 0
    groups = json.loads(Path("out", file.name).read_text())["testGroups"]
    cycles = {
        f"{group['tgId']}-{test['tcId']}.trace": test["cycles"]
        for group in groups
        for test in group["tests"]
    }
    written = traces("dir")
    assert written.keys() == cycles.keys()
    for name, text in written.items():
        lines = text.splitlines()
        assert len(lines) == max(cycles[name] - OVERHEAD_CYCLES, 0)
        assert all(map(LINE.fullmatch, lines)) and text.count("ecall") == bool(lines)
        assert Path("dir", name).stat().st_mode & 0o777 == 0o600
    assert any("mk.init" in text for text in written.values()) == bool(flag)


def test_a_seed_repeats_a_trace_whatever_else_runs(command, monkeypatch):
    def trace(words):
        assert command(f"acvp --masked --sample 1 --trace dir --force {words}", KEYGEN).status == 0
        return min(Path("dir").glob("2-*")).read_text()

    alone = trace("--set 768 --mask-seed 0")
    others = [trace(f"--set 768 {words}") for words in ("--mask-seed 1", "", "")]
    assert len({alone, *others}) == 4
    assert trace("--set 512 --set 768 --mask-seed 0 --jobs 1") == alone
    monkeypatch.setattr("otbn_pqc.acvp.runner._CASES_PER_PROCESS", 1)
    assert trace("--set 512 --set 768 --mask-seed 0 --jobs 2") == alone


@pytest.mark.parametrize("flag", ["", "--masked"])
def test_only_an_unmasked_trace_tells_two_keys_apart(command, otbn, flag):
    """The keys have one ek, and only the first opens the ciphertext."""
    pair = otbn.generate_key(ML_KEM_512, bytes(range(64)))
    dk, c = pair.private.expanded, otbn.encapsulate(pair.public, randomness=bytes(32)).ciphertext
    keys = [dk] * 4 + [dk[384:768] + dk[:384] + dk[768:-32] + bytes(32)] * 4
    tests = [{"tcId": n, "dk": key.hex(), "c": c.hex()} for n, key in enumerate(keys)]
    group = {"tgId": 1, "parameterSet": "ML-KEM-512", "function": "decapsulation", "tests": tests}
    vectors = {"vsId": 1, "algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": [group]}
    Path("keys.json").write_text(json.dumps(vectors))
    assert command(f"acvp {flag} --mask-seed 0 --trace dir keys.json").status == 0
    values = [
        {
            (cycle, value)
            for cycle, line in enumerate(text.splitlines())
            for value in re.findall(r"\S+ = \w{64,}", line)
        }
        for _, text in sorted(traces("dir").items())
    ]
    telling = set.intersection(*values[:4]).difference(*values[4:])
    assert not telling if flag else len(telling) > 100


def test_no_trace_replaces_another(command):
    words = "acvp --set 512 --sample 1 --trace dir"
    assert command(words, KEYGEN, VECTORS / "ML-KEM-encapDecap.json").status == 0
    written = traces("dir")
    assert {"1-ML-KEM-keyGen/1-1.trace", "2-ML-KEM-encapDecap/1-1.trace"} <= written.keys()
    refusal = command(words, KEYGEN, VECTORS / "ML-KEM-encapDecap.json").refusal()
    assert refusal.endswith("the file exists; --force replaces it") and traces("dir") == written


def test_what_cannot_be_traced_is_refused(command):
    assert "--backend sim" in command("acvp --backend soc --trace dir", KEYGEN).refusal()
    Path("file").touch()
    assert command("acvp --trace file", KEYGEN).refusal() == "file: File exists"
    test = {"tcId": 1, "msg": "00", "len": 8}
    group = {"tgId": 1, "testType": "MCT", "tests": [test]}
    vectors = {"vsId": 1, "algorithm": "SHA3-256", "testGroups": [group]}
    Path("chain.json").write_text(json.dumps(vectors))
    finished = command("acvp --trace dir chain.json")
    assert (finished.status, "one operation" in finished.out, traces("dir")) == (2, True, {})
