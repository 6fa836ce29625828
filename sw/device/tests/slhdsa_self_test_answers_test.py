# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The answers of SLH-DSA's self-tests are those of OpenSSL."""

import re
from pathlib import Path

import numpy as np
from slhdsa_answers import KeyPair

LIBRARY = Path("sw/device/lib/pqc")
HEADERS = "".join(path.read_text() for path in LIBRARY.glob("*self_test_answers.h"))
INPUT = re.search(r'kSelfTestInput\[\][^"]*"(.*)"', HEADERS)[1].encode()
FORMATTED = b"\0\0" + INPUT[: int(re.search(r"SlhdsaMessageBytes = (\d+)", HEADERS)[1])]


def answer(name):
    words = re.findall(r"0x(\w+)", re.search(name + r"\[\] = \{([^}]*)\}", HEADERS)[1])
    return b"".join(bytes.fromhex(word)[::-1] for word in words)


def test_verification():
    pair = KeyPair("128s", INPUT[:48])
    assert answer("kSelfTestSmallKey") == pair.pk
    assert answer("kSelfTestSmallSignature") == pair.sign(FORMATTED)


def test_signing():
    pair = KeyPair("128f", INPUT[:48])
    values = np.frombuffer(pair.sign(FORMATTED), np.uint8).reshape(-1, 16)
    assert answer("kSelfTestFastKey") == pair.pk
    assert answer("kSelfTestFastSignatureSum") == np.bitwise_xor.reduce(values).tobytes()
