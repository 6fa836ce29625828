# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""DMEM contents for random programs: rows whose lanes lie at the edges that matter."""

import random

_KEM_Q = 3329
_DSA_Q = 8380417

_EDGES = {
    16: (0, _KEM_Q // 2, _KEM_Q, 2 * _KEM_Q, 1 << 11, 1 << 12, 1 << 15),
    32: (0, 32, _DSA_Q // 2, _DSA_Q, _DSA_Q // 32, _DSA_Q // 88, 1 << 23, 1 << 24, 1 << 31),
    64: (0, 1 << 32, 1 << 63),
    256: (0, 1 << 128, 1 << 255),
}
_ORDINARY = {16: _KEM_Q, 32: _DSA_Q, 64: 1 << 64, 256: 1 << 256}


def _lane(rng: random.Random, bits: int) -> int:
    match rng.randrange(6):
        case 0 | 1 | 2:
            return (rng.choice(_EDGES[bits]) + rng.randint(-2, 2)) % (1 << bits)
        case 3:
            return 1 << rng.randrange(bits)
        case _:
            return rng.randrange(_ORDINARY[bits])


def _row(rng: random.Random) -> bytes:
    if rng.random() < 0.3:
        return rng.randbytes(32)
    bits = rng.choice((16, 16, 32, 32, 32, 64, 256))
    return b"".join(_lane(rng, bits).to_bytes(bits // 8, "little") for _ in range(256 // bits))


def random_dmem(rng: random.Random, size: int) -> bytes:
    """Rows repeat, so that equal operands occur."""
    rows = [_row(rng) for _ in range(96)]
    return b"".join(rng.choices(rows, k=size // 32))
