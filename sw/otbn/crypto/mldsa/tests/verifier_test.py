# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Signatures that only one of the verifier's checks can refuse."""

import pytest
from app_host import flip
from forgeries import forge, verification_inputs
from mldsa_cases import REFERENCES


def accepts(host, k, sig):
    status = host.run(k, "OP_VERIFY", "MSG_MU", **verification_inputs(k, sig))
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
