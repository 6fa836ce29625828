# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The standard sets against OpenSSL, on random inputs.

The `s` sets only verify, unless OTBN_SLOW=1 is set: signing with them takes minutes.
"""

import os
import random
import subprocess
from pathlib import Path

import pytest
from slhdsa_cases import FAST, SETS
from slhdsa_host import Run

SIGNING = list(SETS.values()) if os.environ.get("OTBN_SLOW") else FAST


def openssl(words):
    return subprocess.check_output(["openssl", *words.split()])


@pytest.mark.parametrize("params", SETS.values(), ids=str)
def test_same_key_and_signature(host, params, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    n, rng = params.n, random.Random(params.name)
    seed, rnd = rng.randbytes(3 * n), rng.randbytes(n)
    inputs = {"message": rng.randbytes(rng.randrange(3000)), "ctx": rng.randbytes(1 + n)}

    openssl(f"genpkey -algorithm SLH-DSA-SHAKE-{params} -pkeyopt hexseed:{seed.hex()} -out key")
    pk = openssl("pkey -in key -pubout -outform DER")[-2 * n :]
    Path("message").write_bytes(inputs["message"])
    options = f"hexcontext-string:{inputs['ctx'].hex()} -pkeyopt hextest-entropy:{rnd.hex()}"
    sig = openssl(f"pkeyutl -sign -inkey key -rawin -in message -pkeyopt {options}")
    assert Run(host, params, "OP_VERIFY", pk=pk, signature=sig, **inputs).finish() == "OK"
    if params in SIGNING:
        assert Run(host, params, "OP_KEYGEN", "KEY_SEED", seed=seed).finish() == "OK"
        assert host.holds(pk=pk, sk=seed + pk[n:])
        operation = "OP_SIGN_TWICE" if params is FAST[0] else "OP_SIGN"
        run = Run(host, params, operation, "RANDOM_GIVEN", sk=seed + pk[n:], rnd=rnd, **inputs)
        assert (run.finish(), run.signature) == ("OK", sig)
