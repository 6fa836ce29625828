# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Stored key blobs and their checksums still work. The files in stored/ are never made again."""

import hashlib
from pathlib import Path

import probe as p
from probe import Call

# From kyber-py and dilithium-py. The message is one that takes a single pass.
SECRET = "e88d403d531f2eff3a48f9e8965047530ab2c9a603421be1d04e9b67e7d25852"
MESSAGE = b"a stored message 2"
SIGNATURE_SHA256 = "ec8763caa9d79bdf30bd3d93e1be06db15804c6122489083e85704b3f3ad6e67"


def stored(name):
    return bytes.fromhex((Path(__file__).with_name("stored") / f"{name}.hex").read_text())


def test_an_mlkem_blob_opens_its_ciphertext():
    blob, ciphertext = stored("mlkem1024-blob"), stored("mlkem1024-ciphertext")
    with p.Probe() as probe:
        answer = probe.call(Call.DECAPS, blob, data=ciphertext, checksum=0xCEAC9096)
    assert (answer.status, answer.secret.hex()) == (p.OK, SECRET)


def test_an_mldsa_blob_signs_as_it_did():
    blob = stored("mldsa87-blob")
    with p.Probe() as probe:
        answer = probe.call(Call.SIGN_ONCE, blob, message=MESSAGE, checksum=0x36171CEC)
    assert answer.status == p.OK
    assert hashlib.sha256(answer.public[:-1]).hexdigest() == SIGNATURE_SHA256
