# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Each operation and mode against kyber-py."""

import hashlib
import random

import pytest
from app_host import flip, rows
from mlkem_cases import Q, random_case, sideload_case, with_field

from otbn_tools.registers import ErrBits
from otbnsim import Stop


def test_key_exchanges_without_a_reload(host):
    host.fill_with_garbage()
    for index in range(4):
        for k in (4, 2, 3):
            case = random_case(k, index)
            assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=case.seed) == "OK"
            assert host.read("ek", len(case.ek)) == case.ek
            assert host.read("dk", len(case.dk)) == case.dk
            assert host.run(k, "OP_ENCAPS", "RANDOM_GIVEN", ek=case.ek, m=case.m) == "OK"
            assert host.read("ct", len(case.ct)) == case.ct
            assert host.read("ss", 32) == case.ss
            assert host.run(k, "OP_DECAPS", dk=case.dk, ct=case.ct, ss=bytes(32)) == "OK"
            assert host.read("ss", 32) == case.ss
    image = host.machine.program.dmem
    assert host.read(0, len(image)) == image


def test_keygen_from_rnd(host, k, monkeypatch):
    case = random_case(k)
    monkeypatch.setattr(host.machine, "rnd", iter(rows(case.seed)))
    assert host.run(k, "OP_KEYGEN") == "OK"
    assert host.read("seed", 64) == case.seed
    assert host.read("ek", len(case.ek)) == case.ek
    assert host.read("dk", len(case.dk)) == case.dk


def test_encaps_from_rnd(host, k, monkeypatch):
    case = random_case(k)
    monkeypatch.setattr(host.machine, "rnd", iter(rows(case.m)))
    assert host.run(k, "OP_ENCAPS", ek=case.ek) == "OK"
    assert host.read("ct", len(case.ct)) == case.ct
    assert host.read("ss", 32) == case.ss


def test_decaps_from_a_seed(host, k):
    case = random_case(k)
    for ct in (case.ct, flip(case.ct, 0)):
        assert host.run(k, "OP_DECAPS", "KEY_SEED", seed=case.seed, ct=ct) == "OK"
        assert host.holds(ss=case.reference.decaps(case.dk, ct), ek=case.ek)


def test_sideloaded_decaps(host, k):
    case = sideload_case(k)
    for ct in (case.ct, flip(case.ct, 0)):
        assert host.run(k, "OP_DECAPS", "KEY_SIDELOAD", ct=ct) == "OK"
        assert host.holds(ss=case.reference.decaps(case.dk, ct), ek=case.ek)


def test_a_changed_bit_in_any_row_gives_the_rejection_key(host, k):
    case, rng = random_case(k), random.Random(k)
    for row in range(len(case.ct) // 32):
        ct = flip(case.ct, 256 * row + rng.randrange(256))
        assert host.run(k, "OP_DECAPS", dk=case.dk, ct=ct) == "OK"
        assert host.read("ss", 32) == hashlib.shake_256(case.dk[-32:] + ct).digest(32)


def test_equal_changes_in_two_rows_do_not_cancel(host, k):
    """Both are the lowest bit of a field of u, which is too small to change the message."""
    case = random_case(k)
    ct = flip(flip(case.ct, 0), 256 * case.reference.du)
    assert case.reference._k_pke_decrypt(case.dk[: 384 * k], ct) == case.m
    assert host.run(k, "OP_DECAPS", dk=case.dk, ct=ct) == "OK"
    assert host.read("ss", 32) == hashlib.shake_256(case.dk[-32:] + ct).digest(32)


def test_decaps_reduces_the_private_fields(host, k):
    case = random_case(k)
    dk, number = case.dk, int.from_bytes(case.dk, "little")
    for index in range(256 * k):
        field = number >> 12 * index & 0xFFF
        if field + Q <= 0xFFF:
            dk = with_field(dk, index, field + Q)
    assert dk != case.dk
    assert host.run(k, "OP_DECAPS", dk=dk, ct=case.ct) == "OK"
    assert host.read("ss", 32) == case.ss


def test_modulus_check_sees_every_vector(host, k):
    case, rng = random_case(k), random.Random(k)
    for vector in range(16 * k):
        ek = with_field(case.ek, 16 * vector + rng.randrange(16), rng.choice([Q, 0xFFF]))
        assert host.run(k, "OP_CHECK_PUBLIC", ek=ek) == "BAD_KEY"
        assert host.run(k, "OP_ENCAPS", "RANDOM_GIVEN", ek=ek, m=case.m) == "BAD_KEY"


def test_modulus_check_accepts_the_largest_key(host, k):
    case = random_case(k)
    ek = with_field(with_field(bytes(3), 0, Q - 1), 1, Q - 1) * (128 * k) + b"\xff" * 32
    assert host.run(k, "OP_CHECK_PUBLIC", ek=ek) == "OK"
    assert host.run(k, "OP_ENCAPS", "RANDOM_GIVEN", ek=ek, m=case.m) == "OK"
    ss, ct = case.reference._encaps_internal(ek, case.m)
    assert (host.read("ss", 32), host.read("ct", len(ct))) == (ss, ct)


def test_hash_check_sees_every_row(host, k):
    case, rng = random_case(k), random.Random(k)
    assert host.run(k, "OP_CHECK_PRIVATE", dk=case.dk) == "OK"
    for row in range(12 * k, 24 * k + 2):
        dk = flip(case.dk, 256 * row + rng.randrange(256))
        assert host.run(k, "OP_CHECK_PRIVATE", dk=dk) == "BAD_KEY"
        assert host.run(k, "OP_DECAPS", dk=dk, ct=case.ct) == "BAD_KEY"


def test_every_other_mode_is_refused(host):
    options = {
        "OP_KEYGEN": ["KEY_DEFAULT", "KEY_SEED", "KEY_SIDELOAD"],
        "OP_ENCAPS": ["KEY_DEFAULT", "RANDOM_GIVEN"],
        "OP_DECAPS": ["KEY_DEFAULT", "KEY_SEED", "KEY_SIDELOAD"],
        "OP_CHECK_PUBLIC": ["KEY_DEFAULT"],
        "OP_CHECK_PRIVATE": ["KEY_DEFAULT"],
    }
    valid = {host.mode(k, op, each) for k in (2, 3, 4) for op in options for each in options[op]}
    for mode in {mode ^ 1 << bit for mode in valid for bit in range(32)} - valid:
        host.start(mode)
        assert host.resume() == "BAD_MODE", hex(mode)


@pytest.mark.parametrize(
    ("names", "attribute", "value", "error"),
    [
        (["OP_KEYGEN", "KEY_SIDELOAD"], "keys", None, ErrBits.KEY_INVALID),
        (["OP_DECAPS", "KEY_SIDELOAD"], "keys", None, ErrBits.KEY_INVALID),
        (["OP_KEYGEN"], "rnd_error", ErrBits.RND_FIPS_CHK_FAIL, ErrBits.RND_FIPS_CHK_FAIL),
        (["OP_ENCAPS"], "rnd_error", ErrBits.RND_REP_CHK_FAIL, ErrBits.RND_REP_CHK_FAIL),
    ],
)
def test_hardware_errors_come_before_any_store(host, monkeypatch, names, attribute, value, error):
    monkeypatch.setattr(host.machine, attribute, value)
    case = random_case(3)
    host.start(host.mode(3, *names), ek=case.ek, ct=case.ct)
    before = host.machine.dmem.dump()
    assert host.machine.run() is Stop.FAULT
    assert host.machine.err_bits == error
    assert host.machine.dmem.dump() == before
