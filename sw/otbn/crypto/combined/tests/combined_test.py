# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Both applications in one image, used by turns."""

import random

import pytest
from app_host import VISIBLE_ROWS
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

SIZES = pytest.mark.parametrize(
    ("kem", "dsa"),
    [(ML_KEM_512, ML_DSA_44), (ML_KEM_768, ML_DSA_65), (ML_KEM_1024, ML_DSA_87)],
    ids=["small", "middle", "large"],
)


def test_the_buffers_lie_between_the_tables_and_scratch(host):
    symbols = host.symbols
    assert symbols["_dmem_data_end"] <= symbols["mode"] == symbols["COMBINED_BUFFERS"]
    assert symbols["msg"] + symbols["MSG_CHUNK"] <= 32 * VISIBLE_ROWS
    assert symbols["ss"] + 32 <= 32 * VISIBLE_ROWS


@SIZES
def test_operations_by_turns(host, kem, dsa):
    rng = random.Random(kem.k)
    seed, m = rng.randbytes(64), rng.randbytes(32)
    (ek, dk), (pk, sk) = kem.key_derive(seed), dsa.key_derive(seed[:32])
    ss, ct = kem._encaps_internal(ek, m)
    sig = dsa._sign_internal(sk, m, m)
    message = {"msg": m, "msg_len": 32, "msg_next": 0}

    def check(k, names, inputs, **outputs):
        assert host.run(k, *names.split(), **inputs) == "OK"
        assert host.holds(**outputs)

    signing = "COMBINED_MLDSA MSG_INTERNAL"
    check(kem.k, "OP_KEYGEN KEY_SEED", {"seed": seed}, ek=ek, dk=dk)
    check(dsa.k, "COMBINED_MLDSA OP_KEYGEN KEY_SEED", {"seed": seed[:32]}, pk=pk, sk=sk)
    check(kem.k, "OP_ENCAPS RANDOM_GIVEN", {"ek": ek, "m": m}, ct=ct, ss=ss)
    check(dsa.k, f"{signing} OP_SIGN RANDOM_GIVEN", {"sk": sk, "rnd": m, **message}, sig=sig)
    check(kem.k, "OP_DECAPS", {"dk": dk, "ct": ct}, ss=ss)
    assert not any(host.machine.dmem.rows[VISIBLE_ROWS:])
    check(dsa.k, f"{signing} OP_VERIFY", {"pk": pk, "sig": sig, **message})


@SIZES
def test_no_secret_steers_or_stays(host, kem, dsa):
    """The code is that of the applications' own tests, but the addresses are not."""
    message = {"msg": b"", "msg_len": 0, "msg_next": 0}
    ek, sig_size = kem.key_derive(bytes(64))[0], {4: 2420, 6: 3309, 8: 4627}[dsa.k]
    for k, names, inputs, outputs in (
        (kem.k, "OP_KEYGEN", {}, {"seed": 64, "dk": 768 * kem.k + 96}),
        (kem.k, "OP_ENCAPS", {"ek": ek}, {"ct": 1568, "ss": 32}),
        (kem.k, "OP_DECAPS KEY_SIDELOAD", {"ct": bytes(1568)}, {"ss": 32}),
        (dsa.k, "COMBINED_MLDSA OP_KEYGEN KEY_SIDELOAD", {}, {}),
        (dsa.k, "COMBINED_MLDSA OP_SIGN KEY_SIDELOAD MSG_INTERNAL", message, {"sig": sig_size}),
    ):
        taint = host.start_tainted(k, names.split(), inputs, [])
        assert host.resume(taint) == "OK"
        assert list(taint.findings(outputs)) == [], names


@pytest.mark.parametrize(
    ("k", "names", "secrets"),
    [
        (8, "OP_SIGN", {"seed": 32, "rnd": 32, "sk": 4896}),
        (4, "OP_DECAPS COMBINED_MLDSA", {"seed": 64, "m": 32, "dk": 3168}),
    ],
    ids=["ML-DSA", "ML-KEM"],
)
def test_secrets_that_go_to_the_wrong_application_are_erased(host, k, names, secrets):
    inputs = {name: b"\xff" * size for name, size in secrets.items()}
    assert host.run(k, *names.split(), **inputs) == "BAD_MODE"
    assert host.holds(**{name: bytes(size) for name, size in secrets.items()})
