# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Falcon keys and signatures with chosen coefficients, which no honest signer would give.

Any s1 and any invertible s2 are a signature of a message under the key h = (c - s1) / s2.
"""

import functools
import hashlib
import math
import struct
from dataclasses import dataclass

import numpy as np

Q = 12289
MESSAGE = bytes(range(32))


@dataclass(frozen=True)
class Parameters:
    n: int
    bound: int
    padded_bytes: int
    max_bytes: int

    @property
    def log_n(self):
        return self.n.bit_length() - 1


FALCON_512 = Parameters(512, 34034726, 666, 752)
FALCON_1024 = Parameters(1024, 70265242, 1280, 1462)


def to_bytes(bits):
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


def code(value):
    return f"{int(value < 0)}{abs(value) % 128:07b}{'0' * (abs(value) // 128)}1"


def hash_to_point(nonce, message, n):
    numbers = struct.unpack(f">{2 * n}H", hashlib.shake_256(nonce + message).digest(4 * n))
    return [number % Q for number in numbers if number < 5 * Q][:n]


@functools.cache
def powers(n):
    """Row i holds the powers of the i-th root of x^n + 1."""
    root = next(r for r in range(Q) if pow(r, n, Q) == Q - 1)
    table = np.array([pow(root, e, Q) for e in range(2 * n)], dtype=np.int64)
    return table[np.outer(np.arange(1, 2 * n, 2), np.arange(n)) % (2 * n)]


def divide(a, b):
    """a / b modulo x^n + 1 and q, or None if b has no inverse."""
    n = len(a)
    tops, bottoms = (powers(n) @ np.array(p) % Q for p in (a, b))
    if not bottoms.all():
        return None
    values = tops * np.array([pow(int(x), -1, Q) for x in bottoms]) % Q
    # The roots' negative powers are their positive ones, in the reverse order of the roots.
    return [int(x) for x in values @ powers(n)[::-1] % Q * pow(n, -1, Q) % Q]


def with_norm(n, norm, rng):
    """n coefficients of like size whose squares add up to `norm` exactly."""
    coefficients = []
    for left in range(n, 0, -1):
        size = math.isqrt(norm // max(1, left - 8))
        coefficients.append(rng.choice([-size, size]))
        norm -= size * size
    assert norm == 0
    rng.shuffle(coefficients)
    return coefficients


def norm_of(coefficients):
    return sum(c * c for c in coefficients)


@dataclass(frozen=True)
class Case:
    """A key and a signature of MESSAGE, in the parts that a test may want to damage."""

    parameters: Parameters
    h: list
    nonce: bytes
    codes: list

    @property
    def key(self):
        return bytes([self.parameters.log_n]) + to_bytes("".join(f"{x:014b}" for x in self.h))

    @property
    def signature(self):
        return bytes([0x30 + self.parameters.log_n]) + self.nonce + to_bytes("".join(self.codes))

    @property
    def spare_bits(self):
        return -sum(map(len, self.codes)) % 8


def solve(parameters, rng, s1=None, s2=None, fixed=None):
    """A case with these polynomials, which are small and random by default.

    `s1` may be a function of s2. `fixed` maps indices of s2 to their values. The signs of s2's
    other coefficients are drawn until it is invertible.
    """
    n, nonce, h = parameters.n, rng.randbytes(40), None
    sizes = s2 or [round(rng.gauss(0, 120)) for _ in range(n)]
    point = hash_to_point(nonce, MESSAGE, n)
    while h is None:
        s2 = [(fixed or {}).get(i, rng.choice([-size, size])) for i, size in enumerate(sizes)]
        first = s1(s2) if callable(s1) else s1 or [rng.randint(-50, 50) for _ in range(n)]
        h = divide([c - s for c, s in zip(point, first, strict=True)], s2)
    return Case(parameters, h, nonce, [code(value) for value in s2])
