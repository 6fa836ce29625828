# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Both applications in one image, used by turns."""

import random

import pytest
from app_host import VISIBLE_ROWS
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024


def test_the_buffers_lie_between_the_tables_and_scratch(host):
    symbols = host.symbols
    assert symbols["_dmem_data_end"] <= symbols["mode"] == symbols["COMBINED_BUFFERS"]
    assert symbols["msg"] + symbols["MSG_CHUNK"] <= 32 * VISIBLE_ROWS
    assert symbols["ss"] + 32 <= 32 * VISIBLE_ROWS


@pytest.mark.parametrize(
    ("kem", "dsa"),
    [(ML_KEM_512, ML_DSA_44), (ML_KEM_768, ML_DSA_65), (ML_KEM_1024, ML_DSA_87)],
    ids=["small", "middle", "large"],
)
def test_operations_by_turns(host, kem, dsa):
    rng = random.Random(kem.k)
    seed, m = rng.randbytes(64), rng.randbytes(32)
    (ek, dk), (pk, sk) = kem.key_derive(seed), dsa.key_derive(seed[:32])
    ss, ct = kem._encaps_internal(ek, m)
    sig = dsa._sign_internal(sk, m, m)
    message = {"msg": m, "msg_len": 32, "msg_next": 0}

    def check(k, names, inputs, **outputs):
        assert host.run(k, *names.split(), **inputs) == "OK"
        for name, value in outputs.items():
            assert host.read(name, len(value) + -len(value) % 4).startswith(value), name

    signing = "COMBINED_MLDSA MSG_INTERNAL"
    check(kem.k, "OP_KEYGEN KEY_SEED", {"seed": seed}, ek=ek, dk=dk)
    check(dsa.k, "COMBINED_MLDSA OP_KEYGEN KEY_SEED", {"seed": seed[:32]}, pk=pk, sk=sk)
    check(kem.k, "OP_ENCAPS RANDOM_GIVEN", {"ek": ek, "m": m}, ct=ct, ss=ss)
    check(dsa.k, f"{signing} OP_SIGN RANDOM_GIVEN", {"sk": sk, "rnd": m, **message}, sig=sig)
    check(kem.k, "OP_DECAPS", {"dk": dk, "ct": ct}, ss=ss)
    assert not any(host.machine.dmem.rows[VISIBLE_ROWS:])
    check(dsa.k, f"{signing} OP_VERIFY", {"pk": pk, "sig": sig, **message})
