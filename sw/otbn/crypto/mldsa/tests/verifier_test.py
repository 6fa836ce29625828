# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Signatures that only one of the verifier's checks can refuse.

Under a public key with t1 = 0, the commitment does not depend on the challenge, so z and the hints
can be chosen freely and c-tilde computed to match.
"""

import hashlib
from functools import cache

import pytest
from app_host import flip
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


def accepts(host, k, sig):
    inputs = {"pk": RHO + bytes(320 * k), "sig": sig, "msg": MU, "msg_len": 64, "msg_next": 0}
    status = host.run(k, "OP_VERIFY", "MSG_MU", **inputs)
    assert status in ("OK", "BAD_SIGNATURE")
    return status == "OK"


@pytest.mark.parametrize(("polynomial", "coefficient", "sign"), [(0, 0, 1), (3, 255, -1)])
def test_z_on_either_side_of_its_bound(host, k, polynomial, coefficient, sign):
    bound = REFERENCES[k].gamma_1 - REFERENCES[k].beta
    assert accepts(host, k, forge(k, [(polynomial, coefficient, sign * (bound - 1))]))
    assert not accepts(host, k, forge(k, [(polynomial, coefficient, sign * bound)]))


def test_each_end_of_each_row_of_c_tilde_is_compared(host, k):
    sig = forge(k)
    assert accepts(host, k, sig)
    for bit in {0, 255, 256 % (64 * k), 64 * k - 1}:
        assert not accepts(host, k, flip(sig, bit)), bit


def test_hint_indices_must_increase_within_a_polynomial(host, k):
    assert accepts(host, k, forge(k, indices=[0, 1, 255]))
    for indices in ([7, 7], [255, 0]):
        assert accepts(host, k, forge(k, indices=indices, counts=[1] + [2] * (k - 1)))
    for indices in ([0, 0], [3, 9, 9], [9, 3]):
        for counts in (None, [len(indices)] * k):
            assert not accepts(host, k, forge(k, indices=indices, counts=counts)), indices


def test_hint_counts_and_padding(host, k):
    omega = REFERENCES[k].omega
    full = forge(k, indices=range(omega))
    assert not accepts(host, k, full[:-1] + b"\xff")
    assert not accepts(host, k, full[:-1] + bytes([omega + 1]))
    assert accepts(host, k, full)
    assert not accepts(host, k, forge(k, indices=[5], counts=[1] * (k - 1) + [0]))
    for place in (0, omega - 1):
        indices = [int(i == place) for i in range(omega)]
        assert not accepts(host, k, forge(k, indices=indices, counts=[0] * k))
