# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Searches all that the host can read, at each moment of secrets_probe.c, for the secrets."""

import hashlib
import os
import struct
import subprocess

import known_answers
import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

NAME_SIZE, DMEM_SIZE, STACK_SIZE = 48, 16384, 1024
VIEW_SIZE = NAME_SIZE + DMEM_SIZE + STACK_SIZE
VIEWS = 22
CONTROL = "control: ML-KEM key not yet fetched"
# Wiped DMEM reads as noise, in which a shorter piece of a secret would turn up by chance.
DMEM_PIECE, STACK_PIECE = 6, 4


def lanes(code, coefficients):
    return struct.pack(f"<{len(coefficients)}{code}", *coefficients)


def mlkem_secrets(seed):
    dk = ML_KEM_512.key_derive(seed)[1]
    packed = int.from_bytes(dk[:768], "little")
    return {
        "seed": seed,
        "sigma": hashlib.sha3_512(seed[:32] + b"\2").digest()[32:],
        "packed s": dk[:768],
        "s in lanes": lanes("H", [packed >> 12 * i & 0xFFF for i in range(512)]),
    }


def mldsa_secrets(seed):
    sk = ML_DSA_44.key_derive(seed)[1]
    secrets = {
        "seed": seed,
        "rho' and K": hashlib.shake_256(seed + b"\4\4").digest(128)[32:],
        "packed s1, s2 and t0": sk[128:],
    }
    for name, vector in zip(("s1", "s2", "t0"), ML_DSA_44._unpack_sk(sk)[3:], strict=True):
        transformed = vector.to_ntt()
        values = [value % 8380417 for i in range(4) for value in transformed[i, 0].coeffs]
        secrets[f"NTT({name}) in lanes"] = lanes("I", values)
        secrets[f"NTT({name}) in 24 bits"] = b"".join(v.to_bytes(3, "little") for v in values)
    return secrets


def pieces(data, size, step=1):
    return {data[i : i + size] for i in range(0, len(data) - size + 1, step)}


@pytest.fixture(scope="module")
def probe():
    command = [os.environ["SOC"], "--max-cycles", "5000000", os.environ["PROBE"]]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    views = {}
    for start in range(0, VIEWS * VIEW_SIZE, VIEW_SIZE):
        name, dmem, stack = struct.unpack_from(
            f"{NAME_SIZE}s{DMEM_SIZE}s{STACK_SIZE}s", output, start
        )
        views[name.rstrip(b"\0").decode()] = (dmem, stack)
    fresh_seed, pair_ct = struct.unpack("64s768s", output[VIEWS * VIEW_SIZE :])
    return views, fresh_seed, pair_ct


@pytest.fixture(scope="module")
def found(probe):
    """For each view, the secrets of which it holds a piece."""
    views, fresh_seed, pair_ct = probe
    known = known_answers.all_values()
    secrets = {
        "shares": known_answers.SHARES,
        "sideloaded key": known_answers.SIDELOADED,
        "m": known["KemM"],
        "ss": known["KemSs"],
        "sideload ss": known["KemSideloadSs"],
        "pair ss": ML_KEM_512.decaps(known["KemDk"], pair_ct),
        "rnd": known["DsaShortRnd"] + known["DsaSideloadRnd"],
        "hash": hashlib.shake_256(known["KemSeed"]).digest(32),
    }
    for key, parts in {
        "ML-KEM": mlkem_secrets(known["KemSeed"]),
        "fresh ML-KEM": mlkem_secrets(fresh_seed),
        "sideloaded ML-KEM": mlkem_secrets(known["KemSideloadSeed"]),
        "ML-DSA": mldsa_secrets(known["DsaSeed"]),
        "sideloaded ML-DSA": mldsa_secrets(known["DsaSideloadSeed"]),
    }.items():
        secrets |= {f"{key} {name}": value for name, value in parts.items()}

    def search(dmem, stack):
        in_dmem, in_stack = pieces(dmem, DMEM_PIECE), pieces(stack, STACK_PIECE, 4)
        return {
            name
            for name, value in secrets.items()
            if in_dmem & pieces(value, DMEM_PIECE)
            # Only bytes that the host has handled can be on its stack.
            or ("NTT" not in name and "lanes" not in name and in_stack & pieces(value, STACK_PIECE))
        }

    return {name: search(*view) for name, view in views.items()}


def test_the_search_finds_a_key_that_is_there(found):
    assert "ML-KEM packed s" in found[CONTROL]


def test_a_sideloaded_key_never_reaches_the_hosts_half_of_dmem(found):
    moments = {name: secrets for name, secrets in found.items() if name.startswith("sideload")}
    assert len(moments) == 6
    assert {name: secrets for name, secrets in moments.items() if secrets} == {
        "sideload: decapsulated": {"sideload ss"}
    }


def test_the_library_leaves_no_secret_behind(found):
    left = {
        name: secrets
        for name, secrets in found.items()
        if secrets and name != CONTROL and not name.startswith("sideload")
    }
    assert left == {}
