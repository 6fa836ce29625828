# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Signatures with any z and any hints.

Under a public key with t1 = 0, the commitment does not depend on the challenge, so z and the hints
can be chosen freely and c-tilde computed to match.
"""

import hashlib
from functools import cache

from mldsa_cases import REFERENCES

RHO, MU = bytes(range(32)), bytes(64)


@cache
def matrix(k):
    return REFERENCES[k]._expand_matrix_from_seed(RHO)


def forge(k, z_places=(), indices=(), counts=None):
    """z is 1 but at (polynomial, coefficient, value); by default all hints are in the last row."""
    reference = REFERENCES[k]
    counts = counts or [0] * (k - 1) + [len(indices)]
    z = reference.M.vector([reference.R([1] * 256) for _ in range(reference.l)])
    for polynomial, coefficient, value in z_places:
        z[polynomial, 0].coeffs[coefficient] = value
    packed_z = z.bit_pack_z(reference.gamma_1)
    h = reference.M.vector(
        [
            reference.R([int(i in indices[first:end]) for i in range(256)])
            for first, end in zip([0, *counts], counts, strict=False)
        ]
    )
    w1 = h.use_hint((matrix(k) @ z.to_ntt()).from_ntt(), 2 * reference.gamma_2)
    c_tilde = hashlib.shake_256(MU + w1.bit_pack_w(reference.gamma_2)).digest(8 * k)
    return c_tilde + packed_z + bytes(indices).ljust(reference.omega, b"\0") + bytes(counts)


def verification_inputs(k, sig):
    """For OP_VERIFY with MSG_MU."""
    return {"pk": RHO + bytes(320 * k), "sig": sig, "msg": MU, "msg_len": 64, "msg_next": 0}
