# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The inputs that are measured: our own, or those of ACVP files."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from otbn_pqc.acvp.runner import Outcome, run_case
from otbn_pqc.acvp.vectors import Case, VectorSet
from otbn_pqc.device import Otbn
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.keys import KeyPair, PublicKey
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet

# A few operations, with a check of their results.
Job = Callable[[Otbn], None]

KEYS = 16
# How many strings stand in for SLH-DSA's signatures.
STRINGS = 8

# The messages to sign, listed under the number of passes that signing each with the first key
# takes. These counts are geometric, with means as near to FIPS 204's as 32 messages allow.
MESSAGES_BY_PASSES = {
    "ML-DSA-44": {
        1: [29, 30, 33, 34, 41, 43, 45, 47],
        2: [0, 8, 10, 13, 16],
        3: [3, 11, 14, 18, 20],
        4: [6, 17, 28],
        5: [1, 2, 22],
        6: [25, 35],
        7: [12],
        8: [115],
        9: [95],
        10: [4],
        13: [5],
        17: [694],
    },
    "ML-DSA-65": {
        1: [2, 4, 5, 13, 18, 19],
        2: [6, 12, 14, 28, 32],
        3: [1, 8, 16, 17],
        4: [9, 15, 26, 38],
        5: [3, 7],
        6: [10, 20],
        7: [0, 51],
        8: [35],
        9: [34, 37],
        11: [150],
        12: [11],
        15: [87],
        19: [41],
    },
    "ML-DSA-87": {
        1: [3, 20, 23, 24, 25, 26, 31, 32],
        2: [0, 16, 17, 19, 28, 36],
        3: [6, 12, 34, 42, 43],
        4: [1, 4, 8],
        5: [5, 14, 15],
        6: [7, 30],
        7: [29],
        8: [18],
        9: [2],
        11: [69],
        14: [227],
    },
}


def _derive(parameters: ParameterSet, label: str, size: int) -> bytes:
    return hashlib.shake_256(f"otbn-pqc bench {parameters} {label}".encode()).digest(size)


def seed(parameters: ParameterSet, number: int) -> bytes:
    return _derive(parameters, f"seed {number}", parameters.seed_size)


def message(parameters: ParameterSet, number: int) -> bytes:
    return _derive(parameters, f"message {number}", SECRET_SIZE)


def _exchange(parameters: ParameterSet, number: int, otbn: Otbn) -> None:
    pair = otbn.generate_key(parameters, seed(parameters, number))
    sent = otbn.encapsulate(pair.public, randomness=message(parameters, number))
    if otbn.decapsulate(pair.private, sent.ciphertext) != sent.shared_secret:
        raise BackendError(f"{parameters} decapsulation gave a wrong secret")


def _generate(keys: list[KeyPair], parameters: ParameterSet, number: int, otbn: Otbn) -> None:
    keys.append(otbn.generate_key(parameters, seed(parameters, number)))


def _sign(keys: list[KeyPair], text: bytes, otbn: Otbn, verifier: Otbn | None = None) -> None:
    pair = keys[0]
    signature = otbn.sign(pair.private, text, deterministic=True)
    if not (verifier or otbn).verify(pair.public, text, signature=signature):
        raise BackendError(f"an {pair.public.parameters} signature does not verify")


def _verify_string(parameters: ParameterSet, number: int, otbn: Otbn) -> None:
    """Any string leads SLH-DSA's verifier through the same work as a signature, to a wrong root."""
    key = PublicKey(parameters, _derive(parameters, "public key", parameters.public_size))
    string = _derive(parameters, f"string {number}", parameters.output_size)
    if otbn.verify(key, message(parameters, number), signature=string):
        raise BackendError(f"{parameters} accepts a random string as a signature")


def _sign_once(keys: list[KeyPair], otbn: Otbn) -> None:
    """The signature is checked elsewhere, so that verification's mean does not depend on it."""
    with Otbn() as unmeasured:
        _sign(keys, message(keys[0].public.parameters, 0), otbn, unmeasured)


def slh_dsa_jobs(parameters: ParameterSet) -> tuple[list[Job], list[Job], list[Job]]:
    """Return the jobs for key generation, for signing with that key, and for verification."""
    keys: list[KeyPair] = []
    strings: list[Job] = [partial(_verify_string, parameters, n) for n in range(STRINGS)]
    return [partial(_generate, keys, parameters, 0)], [partial(_sign_once, keys)], strings


def is_slow(parameters: ParameterSet) -> bool:
    """Return whether the simulator takes many seconds to make a key and to sign."""
    return parameters.family is Family.SLH_DSA and parameters.name.endswith("s")


def own_jobs(parameters: ParameterSet, *, slow: bool = False) -> list[Job]:
    """Return the jobs on our own inputs, to be run in order; the slow ones only if asked."""
    if parameters.family is Family.ML_KEM:
        return [partial(_exchange, parameters, number) for number in range(KEYS)]
    if parameters.family is Family.SLH_DSA:
        generate, sign, verify = slh_dsa_jobs(parameters)
        return verify if is_slow(parameters) and not slow else generate + sign + verify
    keys: list[KeyPair] = []
    jobs: list[Job] = [partial(_generate, keys, parameters, number) for number in range(KEYS)]
    return jobs + [
        partial(_sign, keys, message(parameters, number))
        for numbers in MESSAGES_BY_PASSES[parameters.name].values()
        for number in numbers
    ]


def _pass_case(vectors: VectorSet, case: Case, otbn: Otbn) -> None:
    result = run_case(otbn, case)
    if result.outcome in (Outcome.FAILED, Outcome.NOT_RUN):
        raise InputError(f"{vectors.path}: {case}: {result.notes[0]}")


def _valid_cases(vectors: VectorSet, parameters: ParameterSet) -> Iterator[Case]:
    for case in vectors.cases:
        fields = case.fields
        is_invalid = fields.get("testPassed") is False or "modified" in str(fields.get("reason"))
        is_check = str(fields.get("function")).endswith("KeyCheck")
        if fields.get("parameterSet") == parameters.name and not (is_invalid or is_check):
            yield case
            if fields.get("mode") == "sigGen" and "pk" in case and "signature" in case:
                yield Case({**fields, "mode": "sigVer", "testPassed": True})


def vector_jobs(parameters: ParameterSet, files: Iterable[VectorSet]) -> list[Job]:
    """Return jobs for the files' valid cases, and to verify each signature that has its key."""
    return [
        partial(_pass_case, vectors, case)
        for vectors in files
        for case in _valid_cases(vectors, parameters)
    ]
