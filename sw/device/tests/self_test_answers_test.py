# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The power-on self-tests' answers are those of independent implementations."""

import hashlib
import re
import struct
from pathlib import Path

from dilithium_py.ml_dsa import ML_DSA_44
from known_answers import CountingSigner
from kyber_py.ml_kem import ML_KEM_512

HEADER = Path("sw/device/lib/pqc/self_test_answers.h").read_text()
INPUT = re.search(r'kSelfTestInput[^"]*"(.*)"', HEADER)[1].encode()


def answer(name):
    words = re.search(name + r" = \{([^}]*)\}", HEADER)[1]
    return struct.pack("<8I", *(int(word, 16) for word in re.findall(r"0x\w+", words)))


def test_mlkem():
    ek, dk = ML_KEM_512.key_derive(INPUT)
    ss, ct = ML_KEM_512._encaps_internal(ek, INPUT[:32])
    assert answer("kSelfTestSharedSecret") == ss
    assert answer("kSelfTestRejectionSecret") == ML_KEM_512.decaps(dk, bytes([ct[0] ^ 1]) + ct[1:])


def test_mldsa():
    size = int(re.search(r"kSelfTestMessageBytes = (\d+)", HEADER)[1])
    sk = ML_DSA_44.key_derive(INPUT[:32])[1]
    signature, passes = CountingSigner(ML_DSA_44).sign(sk, b"\0\0" + INPUT[:size], INPUT[:32])
    assert answer("kSelfTestCommitmentHash") == signature[:32]
    assert passes == 2


def test_sha3():
    digest = hashlib.sha3_512(INPUT).digest()
    digest = hashlib.shake_256(hashlib.shake_128(digest).digest(200)).digest(200)
    assert answer("kSelfTestDigest") == hashlib.sha3_256(digest).digest()
