# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Signatures whose first pass is rejected by one coefficient of one polynomial in one check."""

import hashlib
import itertools
from functools import cache

from dilithium_py.utilities.utils import decompose
from mldsa_cases import Case, Q, random_case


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


def rejected_case(k, check, polynomial):
    """The case, and the c-tilde of its first pass."""
    case = case_of(k, check, NUMBERS[k, check, polynomial])
    c_tilde, failed = first_pass(case)
    assert failed == [(check, polynomial)]
    return case, c_tilde
