# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The macros that all masked applications use."""

import hashlib

import pytest
from app_host import sideload_seed
from masked_host import snippet, xor

SECRET = bytes(range(32))
LOAD = "la x10, x_s0\nload_shares w0, w1, 0, 32, x10\n"
STORE = "\nla x10, y_s0\nstore_shares w0, w1, 0, 32, x10"


@pytest.mark.parametrize(
    ("padding", "reference"),
    [
        ("SHAKE_PAD, 66, SHAKE256_RATE", lambda data: hashlib.shake_256(data).digest(64)),
        ("SHA3_PAD, 66, SHA3_512_RATE", lambda data: hashlib.sha3_512(data).digest()),
    ],
)
def test_hash_of_a_secret_and_a_word(tmp_path, padding, reference):
    code = f"""
        mk_absorb w0, w1, 1
        li x6, 0x1234
        bn.broadcast w3, x0
        mk_absorb_word x6, 64, w2, w3
        mk_pad {padding}, w2, w3
        mk_squeeze w0, w1, 1"""
    host = snippet(tmp_path, LOAD + code + STORE, x=32, y=32)
    assert host.run_checked(x=host.split(SECRET)) == "OK"
    assert host.join("y", 32) == reference(bytes(32) + SECRET + b"\x34\x12")[32:]


def test_sideloaded_seed_is_the_unmasked_one(tmp_path):
    code = """
        .pushsection .data
        label: sideload_label ML-KEM-768
        .popsection
        la x10, label
        jal x1, masked_sideload_start
        mk_squeeze w0, w1, 0"""
    includes = ["common/sideload.s", "masked/common/sideload.s"]
    host = snippet(tmp_path, code + STORE, includes, y=32)
    assert host.run_checked() == "OK"
    assert host.join("y", 32) == sideload_seed("ML-KEM-768", 32)


def test_refresh_keeps_the_value_and_changes_the_shares(tmp_path):
    host = snippet(tmp_path, LOAD + "refresh_shares w0, w1, w2" + STORE, x=32, y=32)
    before = host.split(SECRET)
    assert host.run_checked(x=before) == "OK"
    assert host.join("y", 32) == SECRET
    assert not set(host.shares("y", 32)) & set(before)


def test_fresh_shares_are_not_neighbours_in_rnd(tmp_path):
    host = snippet(tmp_path, "fresh_shares w0, w1" + STORE, y=32)
    checker = host.start_checked(0)
    host.machine.rnd = iter([1, 2, 4])
    assert host.resume(checker) == "OK"
    assert checker.breaches == []
    assert [checker.domains(f"y_s{i}", 32) for i in (0, 1)] == [{0}, {1}]
    assert xor(*host.shares("y", 32)) == (5).to_bytes(32, "little")


@pytest.mark.parametrize(("between", "clean"), [("clear_all", True), ("late_gap", False)])
def test_clear_all_lets_the_other_share_follow(tmp_path, between, clean):
    use = "la x10, x_s{}\nbn.ldt 0(x10)\nbn.ldp.16h w0, 1, x10++\nbn.not w20, w0\nla x10, y_s{}\n"
    use += "bn.st w20, 0(x10)\n"
    host = snippet(tmp_path, use.format(0, 0) + between + "\n" + use.format(1, 1), x=32, y=32)
    checker = host.start_checked(0, x=host.split(SECRET))
    assert host.resume(checker) == "OK"
    assert (checker.breaches == []) == clean
