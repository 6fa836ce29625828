# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The other side of attestation.c: sends a challenge, and has OpenSSL check the answer."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from otbn_pqc import ML_DSA_65, PublicKey, dump_key

_OPENSSL_VERIFY = (
    "openssl pkeyutl -verify -rawin -in challenge -pubin -inkey key.pem -sigfile signature "
    "-pkeyopt context-string:attest"
)


def ask_device(challenge: bytes, device_seed: int) -> bytes:
    """Return the answer of the simulated device, whose key the seed decides."""
    command = [os.environ["SOC"], "--seed", str(device_seed), os.environ["FIRMWARE"]]
    return subprocess.check_output(command, input=challenge)


def is_valid(challenge: bytes, answer: bytes) -> bool:
    """A real verifier would know the public key beforehand, from a certificate."""
    key = PublicKey(ML_DSA_65, answer[: ML_DSA_65.public_size])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "challenge").write_bytes(challenge)
        Path(folder, "key.pem").write_bytes(dump_key(key))
        Path(folder, "signature").write_bytes(answer[ML_DSA_65.public_size :])
        return subprocess.call(_OPENSSL_VERIFY.split(), cwd=folder) == 0


if __name__ == "__main__":
    nonce = secrets.token_bytes(32)
    sys.exit(0 if is_valid(nonce, ask_device(nonce, secrets.randbits(64))) else 1)
