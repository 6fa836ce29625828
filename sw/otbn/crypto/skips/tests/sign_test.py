# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No skip in signing's checks lets the signature of a rejected pass out.

Each case has a first pass that one polynomial of one check rejects, by as few coefficients as
could be found. The run with the skip is followed until it ends or begins another pass.
"""

import hashlib
import itertools
from functools import cache

import pytest
from dilithium_py.utilities.utils import decompose
from mldsa_cases import SIGN, Case, Q, random_case
from targets import FULL, fresh_host, skip_each, successes
from windows import MASKED_SIGN
from windows import SIGN as UNMASKED_SIGN

WINDOWS = {"mldsa": UNMASKED_SIGN, "mldsa_masked": MASKED_SIGN}


@cache
def unpacked(k, sk):
    reference = random_case(k).reference
    rho, _, _, *vectors = reference._unpack_sk(sk)
    return reference._expand_matrix_from_seed(rho), *(vector.to_ntt() for vector in vectors)


def first_pass(case):
    """c-tilde, and the checks that fail, each with its polynomial."""
    reference, (matrix, *vectors) = case.reference, unpacked(case.k, case.sk)
    gamma2, beta = reference.gamma_2, reference.beta
    y = reference._expand_mask_vector(
        hashlib.shake_256(case.sk[32:64] + case.rnd + case.mu).digest(64), 0
    )
    w = (matrix @ y.to_ntt()).from_ntt()
    packed = w.high_bits(2 * gamma2).bit_pack_w(gamma2)
    c_tilde = hashlib.shake_256(case.mu + packed).digest(8 * case.k)
    c = reference.R.sample_in_ball(c_tilde, reference.tau).to_ntt()
    cs1, cs2, ct0 = (vector.scale(c).from_ntt() for vector in vectors)
    r = w - cs2

    def failures(name, vector, bound, size=lambda x: min(x % Q, -x % Q)):
        rows = (vector[i, 0].coeffs for i in range(vector.dim()[0]))
        return [(name, i) for i, row in enumerate(rows) for x in row if size(x) >= bound]

    hints = (-ct0).make_hint(r + ct0, 2 * gamma2).sum_hint()
    return c_tilde, [
        *failures("r", r, gamma2 - beta, lambda x: abs(decompose(x, 2 * gamma2, Q)[1])),
        *failures("z", y + cs1, reference.gamma_1 - beta),
        *failures("c t0", ct0, gamma2),
        *[("hints", 0)] * (hints > reference.omega),
    ]


def case_of(k, check, number):
    """Signing does not check its key, so t0 may be as large as the last two checks need."""
    case = Case(k, random_case(k).seed)
    case.rnd = number.to_bytes(32, "little")
    if large := {"c t0": 1, "hints": k}.get(check):
        signs = hashlib.shake_128(b"t0").digest(256)
        size = 4095 if check == "c t0" else 3200
        t0 = case.reference.R([size if sign & 1 else -size for sign in signs]).bit_pack_t0()
        zero = case.reference.R([0] * 256).bit_pack_t0()
        case.sk = case.sk[: -416 * k] + t0 * large + zero * (k - large)
    return case


def search(k, check, polynomial):
    """The first number whose pass fails in one coefficient of that polynomial, and nowhere else."""
    return next(
        number
        for number in itertools.count()
        if first_pass(case_of(k, check, number))[1] == [(check, polynomial)]
    )


# What `search` finds, which takes it too long to do here.
NUMBERS = {
    (4, "r", 0): 1,
    (4, "r", 3): 14,
    (4, "z", 0): 11,
    (4, "z", 3): 119,
    (4, "c t0", 0): 294,
    (4, "hints", 0): 6,
    (6, "z", 4): 0,
    (8, "r", 6): 26,
    (8, "z", 1): 123,
}


def released(application, k, check, polynomial, protected):
    case = case_of(k, check, NUMBERS[k, check, polynomial])
    c_tilde, failed = first_pass(case)
    assert failed == [(check, polynomial)]
    host = fresh_host(application, protected)
    unmasked = {"sk": case.sk, "rnd": case.rnd, **case.message()}
    host.start(host.mode(k, *SIGN), **unmasked if application == "mldsa" else host.signing(case))
    options = {"until": "commit"}
    if not FULL:  # only the calls of the checks, and the branches on their verdicts
        label = host.machine.program.code_label
        options["choose"] = lambda point: label(point.pc).startswith("decide_pass")
    seen = skip_each(
        host, WINDOWS[application], lambda: host.holds(sig=c_tilde), 150_000, **options
    )
    assert host.machine.pc == host.symbols["commit"]
    return successes(seen)


SHORT = [(4, "r", 0), (4, "z", 3)]


@pytest.mark.parametrize(("k", "check", "polynomial"), NUMBERS if FULL else SHORT)
@pytest.mark.parametrize("application", WINDOWS)
def test_signing(application, k, check, polynomial):
    assert released(application, k, check, polynomial, protected=True) == []


@pytest.mark.parametrize("check", ["r", "z", "c t0", "hints"] if FULL else ["r"])
@pytest.mark.parametrize("application", WINDOWS if FULL else ["mldsa"])
def test_signing_without_its_second_checks(application, check):
    assert released(application, 4, check, 0, protected=False)
