# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The compiled loops equal their definitions in Python, and those equal the plain formulas."""

import random
import runpy
from pathlib import Path

import pytest

from otbnsim import bivium, keccak, kernels, masked_adder, masked_keccak
from otbnsim.bivium import BLOCK_BITS, STATE_BITS, Window, block_at
from otbnsim.generator import DEFAULT_SEED

BUILD = runpy.run_path(str(Path(__file__).parents[1] / "build_kernels.py"))["build"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "otbnsim").mkdir()
    assert BUILD(folder / "otbnsim" / "libkernels.so")
    return folder


@pytest.fixture(params=["python", "compiled"])
def either(request, monkeypatch, built):
    monkeypatch.syspath_prepend(built)
    library = kernels.library.__wrapped__() if request.param == "compiled" else None
    assert bool(library) == (request.param == "compiled")
    monkeypatch.setattr(kernels, "library", lambda: library)


def advance(state):
    """One bit at a time: the block, and the next state."""
    s, block = [state >> i & 1 for i in range(STATE_BITS)], 0
    for step in range(BLOCK_BITS):
        block |= (s[65] ^ s[92] ^ s[161] ^ s[176]) << step
        first = s[161] ^ s[176] ^ s[174] & s[175] ^ s[68]
        second = s[65] ^ s[92] ^ s[90] & s[91] ^ s[170]
        s = [first, *s[:92], second, *s[93:176]]
    return block, sum(bit << i for i, bit in enumerate(s))


@pytest.mark.parametrize("seed", [1, 2**176, 2**177 - 1, 3**111])
def test_bivium(either, seed):
    window, state = Window.starting_at(seed), seed
    for index in range(40):
        block, after = advance(state)
        if index % 13 in (0, 1, 2, 3, 4, 7):  # at the end of a window, and beyond it
            window = window.covering(index)
            assert (window.state(index), block_at(window.span(index, 1), 0)) == (state, block)
        state = after


def test_bivium_gives_opentitans_values(either):
    window = Window.starting_at(DEFAULT_SEED % 2**STATE_BITS).covering(0, 3)
    assert window.state(1) == 0x189704B81C5C9D84F3A9A7136921BA45823C7FB72CEF5
    blocks = [block_at(window.records, index) for index in range(3)]
    assert [block % 2**32 for block in blocks] == [0x7776EEEF, 0x79335F6D, 0x6BD226A6]
    assert blocks[0] >> 322 == 0x3268529C67B3618A2


def test_bivium_far_ahead(either):
    start = Window.starting_at(5**75)
    assert start.covering(5000, 600).records == bivium.records_in_python(start.registers, 5000, 600)


def test_masked_adder(either):
    rng = random.Random(0)
    for _ in range(30):
        a, b = ((rng.getrandbits(256), rng.getrandbits(256)) for _ in range(2))
        if rng.getrandbits(1):  # a carry that runs through every bit
            b = (b[0], b[0] ^ a[0] ^ a[1] ^ (2**256 - 1) // (2**32 - 1) * (2**32 - 2))
        inputs = a, b, rng.randbytes(20 * bivium.RECORD_BYTES), rng.choices(range(16), k=8)
        sums, carries = masked_adder.add(*inputs)
        assert (sums, carries) == masked_adder.add_in_python(*inputs)
        for at in range(0, 256, 32):
            x, y, total, carry = ((s0 ^ s1) >> at & 2**32 - 1 for s0, s1 in (a, b, sums, carries))
            assert x + y == carry << 32 | total


def test_keccak(either):
    permute, state = keccak.permutation(), 0
    assert permute(0) % 2**64 == 0xF1258F7940E1DDE7
    for _ in range(10):
        state, before = permute(state), state
        assert state == keccak.permute_in_python(before)


def test_masked_keccak(either):
    shares, generator = (3**1000, 5**680), bivium.registers_of(7**60)
    for _ in range(3):
        joined = keccak.permute_in_python(shares[0] ^ shares[1])
        expected = masked_keccak.permute_in_python(shares, generator)
        shares, generator = masked_keccak.permute(shares, generator)
        assert (shares, generator) == expected and shares[0] ^ shares[1] == joined


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_without_a_compiler_there_is_no_library(tmp_path, monkeypatch, capsys, compiler):
    monkeypatch.setenv("CC", compiler)
    assert not BUILD(tmp_path / "libkernels.so")
    assert "will be slower" in capsys.readouterr().err
    monkeypatch.setattr(kernels, "__file__", str(tmp_path / "kernels.py"))
    monkeypatch.setattr("sys.path", [])
    assert kernels.library.__wrapped__() is None
