# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ML-KEM's gadgets one by one, against plain formulas and under the share checker."""

import random
import struct

import pytest
from app_host import flip
from gadget_programs import compression, kem_gadget
from masked_host import xor

Q = 3329


def lanes(values):
    return struct.pack(f"<{len(values)}H", *values)


def from_lanes(data):
    return list(struct.unpack(f"<{len(data) // 2}H", data))


def pack(values, bits):
    number = sum(value << bits * i for i, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


def unpack(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> bits * i & (1 << bits) - 1 for i in range(8 * len(data) // bits)]


def split_mod_q(values, rng):
    """Share 0 is often at a bound."""
    masks = [rng.choice([0, Q - 1, x, rng.randrange(Q), rng.randrange(Q)]) for x in values]
    return masks, [(x - mask) % Q for x, mask in zip(values, masks, strict=True)]


def join_mod_q(first, second):
    return [(a + b) % Q for a, b in zip(first, second, strict=True)]


@pytest.mark.parametrize("eta", [2, 3])
def test_cbd_sums_of_every_field(tmp_path, eta):
    code = f"""
        unroll i, 4, load_shares CBD_S0+i, CBD_S1+i, (32*i), (SHARE+32*i), x10
        cbd_sums {eta}
        unroll i, 4, store_shares CBD_S0+i, CBD_S1+i, (32*i), (SHARE+32*i), x11"""
    host = kem_gadget(tmp_path, "kem_cbd.inc", code)
    per_word = {2: 8, 3: 4}[eta]
    for shift in range(per_word):
        values = [(i + shift) % 4**eta for i in range(32 * per_word)]
        words = [pack(values[i : i + per_word], 2 * eta) for i in range(0, len(values), per_word)]
        assert host.run_checked(x=host.split(b"".join(w.ljust(4, b"\0") for w in words))) == "OK"
        result = host.join("y", 128)
        sums = [s for i in range(0, 128, 4) for s in unpack(result[i : i + 4], 2 * eta)[:per_word]]
        assert sums == [eta + (v % 2**eta).bit_count() - (v >> eta).bit_count() for v in values]


def test_b2a_of_every_value(tmp_path):
    code = """
        addi x_nibbles0, x10, 0
        la x_nibbles1, x_s1
        addi x_converted, x11, 0
        b2a_begin
        unroll i, 16, b2a_step
        b2a_end"""
    host = kem_gadget(tmp_path, "kem_b2a.inc", code)
    values = [(i + i // 16) % 16 for i in range(256)]
    assert host.run_checked(x=host.split(pack(values, 4))) == "OK"
    masks, rest = map(from_lanes, host.shares("y", 512))
    assert join_mod_q(masks, rest) == values
    assert len(set(masks)) > 200


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
@pytest.mark.parametrize("routine", ["compress_to_shares", "compress_and_reveal"])
def test_compress_of_every_value(tmp_path, routine, d):
    host = compression(tmp_path, routine, f"{d}, 26, 1665, 1665, -2")
    for first in range(0, Q, 256):
        values = [x % Q for x in range(first, first + 256)]
        noise = [host.rng.randrange(10) for _ in values]
        product = [128 * (x + 2 - 1665 * e) % Q for x, e in zip(values, noise, strict=True)]
        product = [p * pow(26 * 128, -1, Q) % Q for p in product]
        x, y = (tuple(map(lanes, split_mod_q(v, host.rng))) for v in (product, noise))
        assert (host.run(0, x=x, y=y) if first else host.run_checked(x=x, y=y)) == "OK"
        expected = [((x << d) + 1664) // Q % 2**d for x in values]
        if routine == "compress_and_reveal":
            assert [c % 2**d for c in from_lanes(host.read("x_s1", 512))] == expected
            assert max(host.joined_fields(16, x=x, y=y)) < 2**d
        else:
            remainders = from_lanes(host.join("x", 512))
            assert [r % 2**d for r in remainders] == [(c * Q + 1664) % 2**d for c in expected]


def test_refresh_polynomial(tmp_path):
    host = kem_gadget(tmp_path, "kem_refresh.s", "jal x1, refresh_polynomial")
    values = [host.rng.randrange(Q) for _ in range(256)]
    before = split_mod_q(values, host.rng)
    assert host.run_checked(x=tuple(pack(share, 12) for share in before)) == "OK"
    after = [unpack(share, 12) for share in host.shares("x", 384)]
    assert join_mod_q(*after) == values
    assert max(after[0] + after[1]) < Q
    assert sum(old == new for old, new in zip(before[0], after[0], strict=True)) < 4
    assert len({(new - old) % Q for old, new in zip(before[0], after[0], strict=True)}) > 200


def test_reveal_polynomial(tmp_path):
    code = """
        unroll i, 16, bn.ld w0+i, (SHARE+32*i)(x10)
        addi x_revealed, x12, 0
        addi x_unrevealed, x10, 0
        .macro step n
          clear_read
          reveal_load
          reveal_step \\n
        .endm
        reveal_begin
        unroll i, 16, step i
        reveal_end"""
    host = kem_gadget(tmp_path, "kem_reveal.inc", code)
    values = [0, Q - 1] * 32 + [host.rng.randrange(Q) for _ in range(192)]
    assert host.run_checked(x=tuple(map(lanes, split_mod_q(values, host.rng)))) == "OK"
    assert unpack(host.read("public", 384), 12) == values


@pytest.mark.parametrize("count", [1, 2, 3])
def test_any_different_bit_selects_the_other_secret(tmp_path, count):
    code = f"""
        load_shares w0, w1, 0, SHARE, x11
        load_shares w2, w3, 32, SHARE+32, x11
        addi x11, x12, 0
        addi x5, x0, {count}
        compare_and_erase
        select_if_equal nop, nop
        la x11, y_s0
        store_shares w0, w1, 0, SHARE, x11"""
    host, rng = kem_gadget(tmp_path, "equal.inc", code), random.Random(count)
    rows, keys = rng.randbytes(32 * count), rng.randbytes(64)
    assert host.run_checked(x=host.split(rows), y=host.split(keys), public=rows) == "OK"
    assert host.join("y", 32) == keys[32:]
    assert host.shares("x", len(rows)) == (xor(rows, rows),) * 2
    for bit in range(0, 256 * count, count):
        assert host.run(0, x=host.split(rows), y=host.split(keys), public=flip(rows, bit)) == "OK"
        assert host.join("y", 32) == keys[:32]
