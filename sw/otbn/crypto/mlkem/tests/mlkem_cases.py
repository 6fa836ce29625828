# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys and ciphertexts from kyber-py."""

import random
from functools import cache

from app_host import sideload_seed
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

Q = 3329
REFERENCES = {2: ML_KEM_512, 3: ML_KEM_768, 4: ML_KEM_1024}


class Case:
    """A key pair and an encapsulation, as kyber-py computes them."""

    def __init__(self, k, seed, m):
        self.k, self.seed, self.m = k, seed, m
        self.reference = REFERENCES[k]
        self.ek, self.dk = self.reference.key_derive(seed)
        self.ss, self.ct = self.reference._encaps_internal(self.ek, m)


@cache
def random_case(k, index=0):
    rng = random.Random(f"{k}/{index}")
    return Case(k, rng.randbytes(64), rng.randbytes(32))


@cache
def sideload_case(k):
    return Case(k, sideload_seed(f"ML-KEM-{256 * k}", 64), bytes(range(32)))


def with_field(data, index, value):
    """`data` with one of its 12-bit fields replaced."""
    number = int.from_bytes(data, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(data), "little")
