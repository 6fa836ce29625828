# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The power-on self-tests' answers are those of independent implementations."""

import hashlib
import re
import struct
from pathlib import Path

from app_host import Host, elf_paths
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from otbn_tools import elf
from otbnsim import Machine, Program

HEADER = Path("sw/device/lib/pqc/self_test_answers.h").read_text()
INPUT = re.search(r'kSelfTestInput[^"]*"(.*)"', HEADER)[1].encode()
MARK = re.compile(r"_public_\d+_x")
CLEAR_X10 = 0x00000513


def numbers(name):
    values = re.search(name + r"(?:\[\])? = \{([^}]*)\}", HEADER)[1]
    return [int(value, 16) for value in re.findall(r"0x\w+", values)]


def answer(name):
    return struct.pack("<8I", *numbers(name))


SIGNING_KEY = ML_DSA_44.key_derive(bytes(numbers("kSelfTestSigningSeed")))[1]
SIGNED_MESSAGE = bytes(numbers("kSelfTestSignedMessage"))


def test_mlkem():
    ek, dk = ML_KEM_512.key_derive(INPUT)
    ss, ct = ML_KEM_512._encaps_internal(ek, INPUT[:32])
    assert answer("kSelfTestSharedSecret") == ss
    assert answer("kSelfTestRejectionSecret") == ML_KEM_512.decaps(dk, bytes([ct[0] ^ 1]) + ct[1:])


def test_mldsa():
    signature = ML_DSA_44._sign_internal(SIGNING_KEY, SIGNED_MESSAGE, bytes(32))
    assert answer("kSelfTestCommitmentHash") == signature[:32]


def test_signing_without_any_one_rejection_gives_another_answer():
    (path,) = elf_paths("MLDSA_ELF")
    host, linked = Host(path), elf.read_program(path)

    def commitment_hash(imem):
        host.machine = Machine(Program(imem, linked.dmem, linked))
        message = {"msg": SIGNED_MESSAGE, "msg_len": len(SIGNED_MESSAGE), "msg_next": 0}
        names = ("OP_SIGN", "RANDOM_GIVEN", "MSG_INTERNAL")
        status = host.run(4, *names, sk=SIGNING_KEY, rnd=bytes(32), **message)
        assert status in ("OK", "FAULT")  # the second check of r and z gives that
        return host.read("sig", 32) if status == "OK" else None

    # Each rejection is a `bne x10, x0` under a mark that makes x10 public.
    marks = [name[:-2] for name, x in host.symbols.items() if MARK.fullmatch(name) and x == 10]
    # Those that are made twice have their two marks close together.
    places = sorted(host.symbols[mark] for mark in marks)
    checks = {tuple(at for at in places if abs(at - place) <= 32) for place in places}
    assert sorted(map(len, checks)) == [1, 1, 2, 2]
    assert commitment_hash(linked.imem) == answer("kSelfTestCommitmentHash")
    for check in checks:
        imem = bytearray(linked.imem)
        for at in check:
            struct.pack_into("<I", imem, at, CLEAR_X10)
        assert commitment_hash(bytes(imem)) != answer("kSelfTestCommitmentHash")


def test_sha3():
    first = hashlib.sha3_512(INPUT).digest()
    second = hashlib.shake_256(hashlib.shake_128(first).digest(200)).digest(200)
    first = hashlib.sha3_384(second).digest() + first[48:]
    first = hashlib.sha3_224(first).digest() + first[28:]
    assert answer("kSelfTestDigest") == hashlib.sha3_256(first).digest()
