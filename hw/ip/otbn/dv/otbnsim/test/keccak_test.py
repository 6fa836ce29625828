# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sponge is exact, whether hashlib or the permutation does the work."""

import hashlib
import random

import pytest
from plain_sponge import PlainSponge

from otbnsim import keccak, kernels
from otbnsim.sponge import Sponge


@pytest.fixture(autouse=True)
def python_alone(monkeypatch):
    monkeypatch.setattr(kernels, "library", lambda: None)


def absorbed(name, message, real):
    sponge = Sponge(12)
    sponge.init(name)
    if real:
        sponge.realise()
    for start in range(0, len(message), 31):
        piece = message[start : start + 31]
        sponge.give(int.from_bytes(piece, "little"), len(piece))
    sponge.pad(keccak.FUNCTIONS[name].domain)
    return sponge


def squeezed(sponge, size):
    return b"".join(sponge.take(4).to_bytes(4, "little") for _ in range(size // 4))


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("name", keccak.FUNCTIONS)
def test_standard_functions(name, real):
    function = keccak.FUNCTIONS[name]
    for length in (0, 1, function.rate - 1, function.rate, 2 * function.rate + 1):
        message = random.Random(length).randbytes(length)
        reference = hashlib.new(name.replace("shake", "shake_"), message)
        digest = reference.digest() if function.digest_bytes else reference.digest(3000)
        assert squeezed(absorbed(name, message, real), len(digest)) == digest


def test_ordinary_hashing_needs_no_permutation(monkeypatch):
    monkeypatch.setattr(keccak, "permute_in_python", None)
    assert squeezed(absorbed("shake256", bytes(500), False), 4000)


def test_long_input_and_output_outgrow_the_shortcut():
    message = random.Random(0).randbytes(70_000)
    sponge = absorbed("shake128", message, False)
    assert sponge.readable == keccak.STATE_BYTES
    assert squeezed(sponge, 32) == hashlib.shake_128(message).digest(32)
    sponge = absorbed("shake128", b"", False)
    assert squeezed(sponge, 70_000) == hashlib.shake_128().digest(70_000)
    assert sponge.readable == keccak.STATE_BYTES


def test_the_formulas_sponge_is_shake():
    sponge = PlainSponge(12)
    sponge.transfer(bytes(range(200)))
    sponge.pad(0x1F)
    assert bytes(sponge.transfer([0] * 400)) == hashlib.shake_128(bytes(range(200))).digest(400)
