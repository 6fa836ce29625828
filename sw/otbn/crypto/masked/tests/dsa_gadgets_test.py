# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Each gadget of ML-DSA, on boundary values under many sharings, and under the share checker."""

import hashlib
import random
import struct

import pytest
from dilithium_py.utilities.utils import decompose
from gadget_programs import IN, OUT, SIZE, candidates_code, dsa_gadget
from masked_host import xor
from polynomials import polynomials

Q = 8380417
POLY = struct.Struct("<256I")


class Gadget:
    def __init__(self, folder, code, *files):
        self.host = dsa_gadget(folder, code, *files)
        self.cycles = set()

    def run(self, given, old=(b"", b"")):
        """The first run is under the checker: which shares are where does not depend on values."""
        self.shares = shares = tuple(
            (bytes(IN) + a).ljust(OUT, b"\0") + b.ljust(SIZE - OUT, b"\0")
            for a, b in zip(given, old, strict=True)
        )
        run = self.host.run if self.cycles else self.host.run_checked
        assert run(0, x=shares) == "OK"
        self.cycles.add(self.host.machine.cycles)

    def output(self, size, offset=OUT):
        return [share[offset : offset + size] for share in self.host.shares("x", SIZE)]

    def result(self, width):
        return fields(self.host.read("result", 32 * width), width)


def fields(data, width):
    number = int.from_bytes(data, "little")
    return [number >> i & (1 << width) - 1 for i in range(0, 8 * len(data), width)]


def packed(values, width):
    number = sum(value << width * i for i, value in enumerate(values))
    return number.to_bytes(width * len(values) // 8, "little")


def near(points, distance=2):
    return [(point + step) % Q for point in points for step in range(-distance, distance + 1)]


def sharings(values, corners=(), count=4):
    """Shares modulo q: random ones, and those of which either is at or beside a corner."""
    rng = random.Random(sum(values))
    masks = [[rng.randrange(Q) for _ in values] for _ in range(count)]
    masks += [[rng.choice(near([0, *corners], 1)) for _ in values] for _ in range(count)]
    for mask in masks:
        pair = (
            POLY.pack(*mask),
            POLY.pack(*((v - m) % Q for v, m in zip(values, mask, strict=True))),
        )
        yield from (pair, pair[::-1])


def joined(shares):
    assert all(max(POLY.unpack(share)) < Q for share in shares)
    return [sum(pair) % Q for pair in zip(*map(POLY.unpack, shares), strict=True)]


@pytest.mark.parametrize("name", ["3", "4", "18", "20", "pair_3", "pair_4"])
def test_unpack(tmp_path, name):
    gadget = Gadget(tmp_path, f"la x11, x_s0+{OUT}\njal x1, dsa_unpack_{name}", "unpack.s")
    width, rng, masks = int(name.removeprefix("pair_")), random.Random(name), set()
    top = (1 << width) - 1
    values = [0, 1, top - 1, top] * 32 + [rng.randint(0, top) for _ in range(128)]
    seconds = rng.sample(values, 256) if "pair" in name else []
    expected = [a + 1024 * b for a, b in zip(values, seconds or [0] * 256, strict=True)]
    for _ in range(16):
        gadget.run(gadget.host.split(packed(values + seconds, width)))
        assert joined(gadget.output(1024)) == expected
        masks |= set(POLY.unpack(gadget.output(1024)[0]))
    assert len(masks) > 0.99 * 16 * 256
    assert len(gadget.cycles) == 1


RESPONSE = ("unpack.s", "range.s", "response.s")


def test_to_xor_shares(tmp_path):
    gadget = Gadget(tmp_path, "li x11, 77\njal x1, dsa_to_xor_shares", *RESPONSE)
    (values,) = polynomials(near([0, 77], 30))
    for shares in sharings(values, [77]):
        gadget.run(shares)
        assert fields(xor(*gadget.output(1024, IN)), 32) == [(77 - value) % Q for value in values]


def response(folder, job, second, beta, end=""):
    """A function that runs the job on z, with c s1 at its extremes."""
    code = f"la x11, x_s0+{OUT}\nli x6, {second}\nli x7, {2**19 - beta}\nla x13, result\n"
    code += f"la x5, result\nbn.broadcast w0, x7\nbn.st w0, -32(x5)\njal x1, dsa_begin_{job}\n"
    code += f"jal x1, dsa_{job}_quarter\n" * 4 + f"jal x1, dsa_end_{job}\n" + end
    gadget, rng = Gadget(folder, code, *RESPONSE), random.Random(second)

    def run(z):
        fits = ([c for c in (-beta, 0, beta) if -(2**19) < each - c <= 2**19] for each in z)
        cs1 = [rng.choice(choices) for choices in fits]
        y = [2**19 - (each - c) for each, c in zip(z, cs1, strict=True)]
        pair = [((beta - c, rng.randint(0, 2 * beta)))[:: -1 if second else 1] for c in cs1]
        split = gadget.host.split
        gadget.run(split(packed(y, 20)), split(POLY.pack(*(a + 1024 * b for a, b in pair))))
        return gadget

    return run


@pytest.mark.parametrize(("second", "beta"), [(0, 120), (1, 196)])
def test_check_of_a_response(tmp_path, second, beta):
    run, bound = (
        response(tmp_path, "check", second, beta, "la x5, result\nsw x11, 0(x5)"),
        2**19 - beta,
    )
    good = [bound - 1, 1 - bound, 0, -1] * 64
    bad = [bound, -bound, 2**19 + beta, 1 - 2**19 - beta]
    assert run(good).host.machine.read_word("result") == 1
    for place in range(256):
        z = [*good[:place], bad[(place + place // 8) % 4], *good[place + 1 :]]
        assert run(z).host.machine.read_word("result") == 0, place


@pytest.mark.parametrize("second", [0, 1])
def test_reveal_of_a_response(tmp_path, second):
    z = [2**19 - 121, 121 - 2**19, *range(-127, 127)]
    gadget = response(tmp_path, "reveal", second, 120)(z)
    assert gadget.result(32) == [-each % Q for each in z]
    assert fields(gadget.host.read("before_result", 32), 32) == [2**19 - 120] * 8


def test_reveal(tmp_path):
    code = f"li x12, {Q - 3}\nli x13, 77\ndsa_reveal mark, 32"
    gadget = Gadget(tmp_path, code, "reveal.inc")
    (values,) = polynomials(near([0, Q // 3, 2 * Q // 3, 26], 30))
    for shares in sharings(values):
        gadget.run(shares)
        assert gadget.result(32) == [(77 - 3 * value) % Q for value in values]


@pytest.mark.parametrize(("m", "width"), [(16, 4), (44, 6)])
def test_high_bits(tmp_path, m, width):
    gadget = Gadget(tmp_path, f"jal x1, dsa_high_bits_{m}", "reveal.inc", "high_bits.s")
    gamma2 = (Q - 1) // (2 * m)
    corners = range(0, Q, gamma2)
    for values in polynomials(near(corners)):
        for shares in sharings(values, corners, 8):
            gadget.run(shares)
            assert gadget.result(width) == [decompose(v, 2 * gamma2, Q)[0] for v in values]
    assert len(gadget.cycles) == 1

    # No more is revealed than is packed.
    gadget.run(next(sharings(random.Random(m).sample(range(Q), 256))))
    assert len(gadget.host.joined_fields(32, x=gadget.shares)) == len(set(gadget.result(width)))


@pytest.mark.parametrize(
    ("factor", "first", "outside"), [(1, 2**18 - 78, 2**18 - 157), (Q - 44, 4186733, Q - 6909)]
)
def test_avoids(tmp_path, factor, first, outside):
    code = f"li x11, {factor}\nli x12, {first}\nli x13, {outside}\njal x1, dsa_avoids\n"
    gadget = Gadget(tmp_path, code + "la x5, result\nsw x11, 0(x5)", "range.s")
    inverse, end = pow(factor, -1, Q), first - outside
    good = [value * inverse % Q for value in (first - 1, first - 2, end, end + 1)] * 64
    bad = [value * inverse % Q for value in (first, first + 1, end - 1, end - 2)]

    def verdict(shares):
        gadget.run(shares)
        return gadget.host.machine.read_word("result")

    assert {verdict(shares) for shares in sharings(good, bad, 8)} == {1}
    assert {verdict(shares) for shares in sharings(bad * 64, bad)} == {0}
    for place in range(256):
        values = [*good[:place], bad[place // 8 % 4], *good[place + 1 :]]
        assert verdict(list(sharings(values, bad, 1))[place % 4]) == 0, place
    assert len(gadget.cycles) == 1


def test_squeeze(tmp_path):
    calls = "".join(f"jal x1, dsa_squeeze_{block}\n" for block in range(5))
    code = "li x_nonce, 0x1ff\njal x1, dsa_start_stream\n" + 2 * calls
    gadget = Gadget(tmp_path, code, "squeeze.s")
    for seed in (bytes(64), b"\xff" * 64, bytes(range(64))):
        gadget.run(gadget.host.split(seed))
        assert xor(*gadget.output(640)) == hashlib.shake_256(seed + b"\0\2").digest(640)


@pytest.mark.parametrize("bound", [9, 15])
def test_candidates(tmp_path, bound):
    gadget, rng = Gadget(tmp_path, candidates_code(bound), "bounded.s"), random.Random(bound)
    for choices in (range(16), [bound - 1, bound], [0], [15], [15] * 9 + [3]):
        for _ in range(4):
            values = rng.choices(choices, k=512)
            kept = [value for value in values if value < bound]
            gadget.run(gadget.host.split(packed(values, 4)))
            assert [v & 1 for v in fields(gadget.host.read("result", 256), 4)] == [
                value < bound for value in values
            ]
            whole = len(kept) // 16 * 16
            assert fields(xor(*gadget.output(2 * whole)), 16) == kept[:whole]

    # Only the verdicts are revealed.
    gadget.run(gadget.host.split(rng.randbytes(256)))
    assert gadget.host.joined_fields(4, x=gadget.shares) == {0, 8}


def test_modulo_5(tmp_path):
    gadget = Gadget(tmp_path, "jal x1, dsa_modulo_5", "bounded.s")
    for step in range(1, 16):
        values = [i * step // 2 % 15 for i in range(256)]
        gadget.run(gadget.host.split(packed(values, 4)))
        assert [v & 7 for v in fields(xor(*gadget.output(128, IN)), 4)] == [v % 5 for v in values]
