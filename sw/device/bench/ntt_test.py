# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The NTT in C is right, takes constant time, and is no straw man."""

import random

from kyber_py.ml_kem import ML_KEM_512
from measure_ntt import transform

Q = 3329
# Urquhart and Stajano, CANS 2024.
PUBLISHED_CYCLES = 46_497


def test_ntt():
    generator = random.Random(0)
    polynomials = [[0] * 256, [Q - 1] * 256, [0, Q - 1, Q - 1, 0] * 64]
    polynomials += [[generator.randrange(Q) for _ in range(256)] for _ in range(2)]
    results, cycles = zip(*transform(polynomials), strict=True)
    assert list(results) == [ML_KEM_512.R(list(f)).to_ntt().coeffs for f in polynomials]
    assert len(set(cycles)) == 1
    assert cycles[0] <= PUBLISHED_CYCLES
