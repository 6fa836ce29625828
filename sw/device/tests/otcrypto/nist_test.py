# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The otcrypto calls on Ibex and the RTL, with NIST's ACVP vectors from the folder ACVP names.

Each set of vectors is a folder as NIST publishes it, or one file with its prompt and results.
The calls take no seed, mu or M', lack three pre-hash functions, and give SHAKE256 another length.
Cases that need any of those are left out.
"""

import os
from pathlib import Path

import probe as p
import pytest
from probe import Call

from otbn_pqc.acvp.documents import read_vector_files

HEX = {"pk", "sk", "message", "context", "signature", "rnd", "ek", "dk", "m", "c", "k"}
FUNCTIONS = p.HASH_MODES.keys() - {"SHAKE-256"}


def cases(name, **wanted):
    top = Path(os.environ["ACVP"])
    files = [top / f"{name}.json", top / name / "prompt.json", top / name / "expectedResults.json"]
    (file,) = read_vector_files([path for path in files if path.exists()] or files[1:])
    found = [
        pytest.param(
            {key: bytes.fromhex(value) if key in HEX else value for key, value in test.items()},
            id=f"{test['tgId']}-{test['tcId']}",
        )
        for test in (case.fields for vectors in file.sets for case in vectors.cases)
        if wanted.items() <= test.items() and test.get("hashAlg", "none") in FUNCTIONS
    ]
    assert found
    return pytest.mark.parametrize("case", found)


def kem_cases(function):
    return cases("ML-KEM-encapDecap-FIPS203", parameterSet="ML-KEM-1024", function=function)


def dsa_cases(mode):
    return cases(f"ML-DSA-{mode}-FIPS204", parameterSet="ML-DSA-87", signatureInterface="external")


def message_of(case):
    function = case.get("hashAlg", "none")
    return {"message": case["message"], "context": case["context"], "function": function}


@pytest.fixture(scope="module")
def probe():
    with p.Probe() as process:
        yield process


@kem_cases("encapsulation")
def test_encapsulation(probe, case):
    answer = probe.call(Call.ENCAPS, case["ek"], data=case["m"])
    assert (answer.status, answer.public, answer.secret) == (p.OK, case["c"], case["k"])


@kem_cases("decapsulation")
def test_decapsulation(probe, case):
    answer = probe.call(Call.DECAPS, p.kem_blob(case["dk"]), data=case["c"])
    assert (answer.status, answer.secret) == (p.OK, case["k"])


@kem_cases("encapsulationKeyCheck")
def test_public_key_check(probe, case):
    answer = probe.call(Call.ENCAPS, case["ek"], data=bytes(32))
    assert answer.status == (p.OK if case["testPassed"] else p.BAD_ARGS)


@kem_cases("decapsulationKeyCheck")
def test_private_key_check(probe, case):
    answer = probe.call(Call.DECAPS, p.kem_blob(case["dk"]), data=bytes(1568))
    assert answer.status == (p.OK if case["testPassed"] else p.BAD_ARGS)


@dsa_cases("sigVer")
def test_verification(probe, case):
    answer = probe.call(Call.VERIFY, case["pk"], data=case["signature"] + b"\0", **message_of(case))
    assert answer.status in (p.OK, p.BAD_ARGS)
    assert answer.ok == (p.TRUE if case["testPassed"] else p.FALSE)


@dsa_cases("sigGen")
def test_signing(probe, case):
    blob = p.dsa_blob(case["sk"])
    answer = probe.call(Call.SIGN_ONCE, blob, rnd=case.get("rnd"), **message_of(case))
    assert (answer.status, answer.public) == (p.OK, case["signature"] + b"\0")
