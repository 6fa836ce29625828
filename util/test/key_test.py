# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The checks of a private key, and `otbn-pqc key`."""

import hashlib
import random
from pathlib import Path

import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

from otbn_pqc import (
    ML_DSA_44,
    ML_KEM_512,
    PARAMETER_SETS,
    Family,
    InputError,
    PrivateKey,
    PublicKey,
    dump_key,
    load_private_key,
)
from otbn_pqc.abi import Application
from otbn_pqc.backends.sim import SimBackend
from otbn_pqc.device import Otbn
from otbn_pqc.parameters import sets_of

Q = 3329


def other_pair(parameters, seed):
    module = ml_kem if parameters.family is Family.ML_KEM else ml_dsa
    return getattr(module, parameters.name.replace("-", "_")).key_derive(seed)


def keys(parameters, number=0):
    """A seed, with the public and the expanded key that another implementation derives."""
    seed = random.Random(number).randbytes(parameters.seed_size)
    return seed, *other_pair(parameters, seed)


def with_public(key, public):
    """PKCS#8's second version, which holds the public key too."""
    der = dump_key(key, "der")
    body = b"\2\1\1" + der[der.index(b"\2\1\0") + 3 :]
    body += b"\x81\x82" + (len(public) + 1).to_bytes(2, "big") + b"\0" + public
    return b"\x30\x82" + len(body).to_bytes(2, "big") + body


def change_coefficient(dk, k, start, change):
    """Change the first small coefficient from number `start` on, and mend the hash of ek."""
    value = int.from_bytes(dk, "little")
    place = next(12 * i for i in range(start, 512 * k) if value >> 12 * i & 0xFFF < 4096 - Q)
    dk = (value + (change << place)).to_bytes(len(dk), "little")
    return dk[:-64] + hashlib.sha3_256(dk[384 * k : -64]).digest() + dk[-32:]


@pytest.mark.parametrize("parameters", sets_of(Family.ML_KEM), ids=str)
def test_damage_that_the_standards_check_misses(otbn, parameters):
    k, dk = parameters.k, keys(parameters)[2]
    assert otbn.check_key(PrivateKey(parameters, expanded=dk))
    # In the first and the last polynomial of the secret vector, and of the public one.
    for start in (0, 256 * k - 40, 256 * k, 512 * k - 40):
        for change, cause in ((1, "fails the pairwise test"), (Q, "not below q")):
            key = PrivateKey(parameters, expanded=change_coefficient(dk, k, start, change))
            assert (otbn.passes_input_check(key), otbn.check_key(key)) == (True, False)
            with pytest.raises(InputError, match=cause):
                otbn.public_key(key)


@pytest.mark.parametrize("change", [0, Q])
def test_the_check_leaves_no_secret_in_otbn_and_counts_all_its_runs(change):
    backend = SimBackend()
    otbn = Otbn(backend)
    key = PrivateKey(ML_KEM_512, expanded=change_coefficient(keys(ML_KEM_512)[2], 2, 0, change))
    otbn.passes_input_check(key)
    cycles = otbn.cost.otbn_cycles
    otbn.check_key(key)
    assert otbn.cost.otbn_cycles > 2 * cycles
    machine = backend.machine(Application.MLKEM)
    assert key.expanded[32:64] not in machine.read("ek", 800) + machine.read("dk", 1632)


def test_a_damaged_key_gives_no_secret(command):
    _, ek, dk = keys(ML_KEM_512)
    Path("ct").write_bytes(ml_kem.ML_KEM_512.encaps(ek)[1])
    Path("key").write_bytes(change_coefficient(dk, 2, 99, 1))
    finished = command("mlkem decaps --private key --ciphertext ct --secret -")
    assert finished.refusal() == "key: the ML-KEM-512 key is damaged: it fails the pairwise test"
    assert finished.out == ""


@pytest.mark.parametrize("parameters", PARAMETER_SETS, ids=str)
def test_each_form_gives_its_public_key_and_no_other(otbn, parameters):
    (seed, public, expanded), wrong = keys(parameters), keys(parameters, 1)[1]
    for forms in ((seed, None), (None, expanded), (seed, expanded)):
        key = PrivateKey(parameters, *forms)
        assert otbn.public_key(key) == PublicKey(parameters, public)
        assert otbn.check_key(load_private_key(with_public(key, public)))
        assert not otbn.check_key(load_private_key(with_public(key, wrong)))


def test_a_key_with_anothers_public_key_signs_nothing(command):
    key = PrivateKey(ML_DSA_44, keys(ML_DSA_44)[0])
    Path("key").write_bytes(with_public(key, keys(ML_DSA_44, 1)[1]))
    finished = command("mldsa sign --private key --signature - key")
    assert finished.refusal().endswith("the public key in its file is not its own")


@pytest.mark.parametrize("parameters", [ML_KEM_512, ML_DSA_44], ids=str)
def test_the_public_key_of_a_file(command, parameters):
    seed, public, expanded = keys(parameters)
    Path("expanded").write_bytes(expanded)
    Path("seed").write_text(seed.hex())
    for source in ("expanded", f"seed --set {parameters}"):
        finished = command(f"key public --public - --format hex --private {source}")
        assert finished == (0, f"{public.hex()}\n", "")


@pytest.mark.parametrize("parameters", [ML_KEM_512, ML_DSA_44], ids=str)
def test_the_public_key_of_a_sideloaded_key(command, parameters):
    rng = random.Random(2)
    first, second = rng.randbytes(48), rng.randbytes(48)
    key = bytes(a ^ b for a, b in zip(first, second, strict=True))
    label = f"otbn-pqc/v1/{parameters}".encode().ljust(32, b"\0")
    public = other_pair(parameters, hashlib.shake_256(label + key).digest(parameters.seed_size))[0]
    words = "key public --sideload shares --public - --format hex"
    for contents in (key, first + second, f"{first.hex()}\r\n{second.hex()}\r\n".encode()):
        Path("shares").write_bytes(contents)
        assert command(words, "--set", parameters).out == f"{public.hex()}\n"
    assert command(words).refusal().startswith("--sideload needs --set")
    for contents, cause in ((f"0x{key.hex()}", "suggests a number"), ("00" * 47, "not 47")):
        Path("shares").write_text(contents)
        assert cause in command(words, "--set", parameters).refusal()


def test_what_a_file_holds(command):
    seed, public, expanded = keys(ML_KEM_512)
    der = dump_key(PublicKey(ML_KEM_512, public), "der")
    end = [f"fingerprint: SHA-256 {hashlib.sha256(der).hexdigest()}", "check:       passed"]
    Path("pub").write_bytes(der)
    assert command("key info pub").out.splitlines() == [
        "key:         public",
        "set:         ML-KEM-512",
        "format:      der, SubjectPublicKeyInfo",
        *end,
    ]
    Path("key").write_bytes(dump_key(PrivateKey(ML_KEM_512, seed, expanded)))
    assert command("key info key").out.splitlines() == [
        "key:         private",
        "set:         ML-KEM-512",
        "format:      pem, PKCS#8",
        "holds:       seed, expanded key",
        *end,
    ]
    for damaged in (change_coefficient(expanded, 2, 0, 1), b"\xff" * 800):
        Path("key").write_text(damaged.hex())
        finished = command("key info key")
        assert finished.status == 1
        assert "format:      hex\n" in finished.out and "check:       FAILED" in finished.out
    Path("key").write_bytes(bytes(7))
    assert command("key info key").refusal().startswith("key: not a key")
