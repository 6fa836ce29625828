# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Each experiment computes what it says, with the instructions that it says."""

import hashlib
import random
import struct

import pytest
from app_host import elf_paths
from kyber_py.ml_kem import ML_KEM_512
from measure import run

from otbn_tools.isa import load_isa
from otbnsim import Program

Q = 3329
ELFS = {path.stem: path for path in elf_paths("EXPERIMENT_ELFS")}

# Urquhart and Stajano, CANS 2024, with their vector instructions.
PUBLISHED_VECTOR_CYCLES = 4356

VECTOR_OPCODE = 0x5B


@pytest.mark.parametrize("name", ["ntt_stock", "ntt_vectors", "ntt_extension"])
def test_ntt(name):
    rng, times = random.Random(0), set()
    for coefficients in (
        [0] * 256,
        [Q - 1] * 256,
        [rng.choice([0, Q - 1]) for _ in range(256)],
        [rng.randrange(Q) for _ in range(256)],
    ):
        result, cycles = run(ELFS[name], struct.pack("<256H", *coefficients))
        expected = ML_KEM_512.R(coefficients).to_ntt().coeffs
        assert list(struct.unpack("<256H", result)) == [c % Q for c in expected]
        times.add(cycles)
    assert len(times) == 1
    assert times.pop() <= PUBLISHED_VECTOR_CYCLES


def test_vector_ntt_uses_only_the_published_instructions():
    # Bits 26:25 are the lane size, which is 3 for 16 bits. bn.addvec, bn.subvec and bn.rshiftvec
    # are other names for the first three.
    allowed = {("bn.addv", 3), ("bn.subv", 3), ("bn.shv", 0)}
    for word in Program.load(ELFS["ntt_vectors"]).words:
        insn = load_isa().decode(word).insn
        if (insn.pqc or word & 0x7F == VECTOR_OPCODE) and insn.mnemonic not in (
            "bn.mulvec32",
            "bn.broadcast",
        ):
            assert (insn.mnemonic.removesuffix(".16h"), word >> 25 & 3) in allowed


@pytest.mark.parametrize("name", ["keccak_stock", "keccak_extension"])
def test_keccak(name):
    # SHAKE128's blocks show 168 bytes of the state, and its next block depends on the other 32.
    message, times = random.Random(0).randbytes(167), set()
    state, expected = message + bytes([0x1F | 0x80]) + bytes(32), hashlib.shake_128(message)
    for block in range(3):
        state, cycles = run(ELFS[name], state)
        assert state[:168] == expected.digest(168 * (block + 1))[-168:]
        times.add(cycles)
    assert len(times) == 1
