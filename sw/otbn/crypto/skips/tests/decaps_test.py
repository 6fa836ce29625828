# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""After a skip in decapsulation's window, an invalid ciphertext tells nothing of its message.

The ciphertext differs from a valid one in one bit, so it decrypts to the same message. An attacker
who can tell that from the shared secret learns the key, a ciphertext at a time.
"""

import random

import pytest
from app_host import flip
from masked_cases import key_inputs
from mlkem_cases import random_case
from targets import FULL, fresh_host, skip_each
from windows import DECAPS

APPLICATIONS = ["mlkem", "mlkem_masked"]
NEAR = 85  # bits of 256 that differ: chance gives fewer once in 40 million times


def lowest_bit(k, row):
    """A bit of that row of a ciphertext which is the lowest of its field."""
    du, dv = (11, 5) if k == 4 else (10, 4)
    start, width = (0, du) if row < du * k else (256 * du * k, dv)
    return 256 * row + (start - 256 * row) % width


def shared_secrets(application, protected, k, dk, ct, masks, **options):
    host = fresh_host(application, protected)
    masked, host.rng = application.endswith("masked"), random.Random(masks)
    host.start(host.mode(k, "OP_DECAPS"), ct=ct, **key_inputs(host, dk) if masked else {"dk": dk})

    def look():
        return int.from_bytes((host.join if masked else host.read)("ss", 32), "little")

    return skip_each(host, DECAPS, look, 20_000, **options), look()


def successes(application, k, row, protected):
    """A skip succeeds if the result is near to z. It also does if the result depends on the message
    and nothing hides that: it is near to K' or to J(z || c), or z and the masks leave it alone."""
    case = random_case(k)
    ct = flip(case.ct, lowest_bit(k, row))
    vector, public, z = case.dk[: 384 * k], case.dk[384 * k : -32], case.dk[-32:]
    assert case.reference._k_pke_decrypt(vector, ct) == case.m
    rejection = case.reference._J(z + ct)
    chosen = {} if FULL else {"choose": lambda point: point.execution in (1, 2, row + 1)}

    def run(dk, masks):
        return shared_secrets(application, protected, k, dk, ct, masks, **chosen)

    def near(ss, *values):
        return any((ss ^ int.from_bytes(each, "little")).bit_count() < NEAR for each in values)

    seen, undisturbed = run(case.dk, 0)
    assert undisturbed == int.from_bytes(rejection, "little")
    other_z, _ = run(vector + public + flip(z, 0), 1)
    other_message, _ = run(random_case(k, 1).dk[: 384 * k] + public + z, 0)
    return [
        point
        for point, ss in seen.items()
        if near(ss, z)
        or (other_message[point] != ss and (near(ss, case.ss, rejection) or other_z[point] == ss))
    ]


def rows(k):
    count = len(random_case(k).ct) // 32
    return [0, 1, count // 2, count - 2, count - 1] if FULL else [count - 1]


@pytest.mark.parametrize(("k", "row"), [(k, r) for k in (2, 3, 4)[: 1 + 2 * FULL] for r in rows(k)])
@pytest.mark.parametrize("application", APPLICATIONS)
def test_decapsulation(application, k, row):
    assert successes(application, k, row, protected=True) == []


@pytest.mark.parametrize("application", APPLICATIONS if FULL else APPLICATIONS[:1])
def test_decapsulation_without_its_second_checks(application):
    assert successes(application, 2, rows(2)[-1], protected=False)
