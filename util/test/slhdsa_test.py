# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""SLH-DSA through the API and the command. Only 128f signs here: the others take long."""

import hashlib
import json
import random
import subprocess
from pathlib import Path

import pytest
import slhdsa as other

from otbn_pqc import (
    ML_DSA_44,
    PARAMETER_SETS,
    SLH_DSA_PARAMETER_SETS,
    SLH_DSA_SHAKE_128F,
    Digest,
    InputError,
    Internal,
    Mu,
    Otbn,
    PrivateKey,
    PublicKey,
    SideloadedKey,
    dump_key,
    load_private_key,
    load_public_key,
)

QUICK = SLH_DSA_SHAKE_128F
# Several chunks, so that signing has to read it again.
MESSAGE = random.Random(1).randbytes(2500)
each_set = pytest.mark.parametrize("parameters", SLH_DSA_PARAMETER_SETS, ids=str)


def openssl(words):
    subprocess.run(["openssl", *words.split()], check=True)


def read(name):
    return Path(name).read_bytes()


def their_keys(parameters):
    """Write key, pub and msg, and return the seed."""
    seed = random.Random(2).randbytes(parameters.seed_size)
    options = f"-pkeyopt hexseed:{seed.hex()} -out key -outpubkey pub"
    openssl(f"genpkey -algorithm {parameters} {options}")
    Path("msg").write_bytes(MESSAGE)
    return seed


def their_signature(options):
    openssl(f"pkeyutl -sign -inkey key -rawin -in msg -out their.sig {options}")
    return read("their.sig")


def test_the_sets_are_those_of_the_standard_and_stand_apart():
    sizes = [(p.public_size, p.expanded_size, p.output_size) for p in SLH_DSA_PARAMETER_SETS]
    assert sizes == [
        (32, 64, 7856),
        (32, 64, 17088),
        (48, 96, 16224),
        (48, 96, 35664),
        (64, 128, 29792),
        (64, 128, 49856),
    ]
    assert len(PARAMETER_SETS) == 6


@each_set
def test_key_files_are_openssls(command, parameters):
    seed = their_keys(parameters)
    private, public = load_private_key(read("key")), load_public_key(read("pub"))
    assert private == PrivateKey(parameters, expanded=seed + public.data[len(seed) // 3 :])
    assert (dump_key(private), dump_key(public)) == (read("key"), read("pub"))
    for load, key in ((load_private_key, private), (load_public_key, public)):
        assert load(dump_key(key, "der")) == key
        for format in ("raw", "hex"):
            assert load(dump_key(key, format), parameters) == key
            with pytest.raises(InputError, match="name the set"):
                load(dump_key(key, format))
    assert load_private_key(seed, parameters) == PrivateKey(parameters, seed)
    with pytest.raises(InputError, match=f"has {len(public.data)} bytes, not"):
        load_public_key(seed, parameters)


@pytest.mark.parametrize("parameters", SLH_DSA_PARAMETER_SETS[1::2], ids=str)
def test_the_same_seed_gives_the_same_files(command, parameters):
    Path("seed").write_bytes(their_keys(parameters))
    keygen = "slhdsa keygen --seed seed --private our.key --public our.pub --set"
    assert command(keygen, parameters.name[-4:].upper()).status == 0
    assert (read("our.key"), read("our.pub")) == (read("key"), read("pub"))
    assert command("key public --private key --public -").out.encode() == read("pub")


@each_set
def test_openssls_signatures_verify(command, parameters):
    their_keys(parameters)
    signature = their_signature("-pkeyopt context-string:boot")
    verify = "slhdsa verify --public pub --signature their.sig msg"
    assert command(verify, "--context=boot")[:2] == (
        0,
        f"their.sig: valid {parameters} signature\n",
    )
    if parameters is QUICK:
        assert command(verify).status == 1
        for damaged in (
            signature[:-1],
            signature + b"\0",
            signature[:-1] + bytes([~signature[-1] & 255]),
        ):
            Path("their.sig").write_bytes(damaged)
            assert command(verify, "--context=boot").status == 1


def test_the_command_signs_as_openssl_does(command):
    their_keys(QUICK)
    sign = "slhdsa sign --private key --signature sig --deterministic --context boot msg"
    assert command(sign)[:2] == (0, "")
    assert read("sig") == their_signature("-pkeyopt context-string:boot -pkeyopt deterministic:1")


def test_a_sideloaded_key_signs_a_digest_twice_over_and_tells_its_progress(otbn):
    shares = []
    watched = Otbn(otbn._backend, progress=shares.append)
    key = SideloadedKey(QUICK, (3 << 380, 5))
    signature = watched.sign(key, Digest.of("SHA2-256", MESSAGE), context=b"c", twice=True)
    assert watched.cost.otbn_cycles > 3_000_000
    assert shares == sorted(shares) and shares[0] < 0.1 and 0.7 < shares[-1] <= 1
    assert len(set(shares)) > 15

    public = otbn.public_key(key)
    theirs = other.PublicKey.from_digest(public.data, other.shake_128f)
    formatted = (
        b"\1\1c" + bytes.fromhex("0609608648016503040201") + hashlib.sha256(MESSAGE).digest()
    )
    assert theirs.verify(formatted, signature)
    assert otbn.verify(public, Internal(formatted), signature=signature)


def test_acvp(command):
    seed = their_keys(QUICK)
    sk, pk = load_private_key(read("key")).expanded.hex(), load_public_key(read("pub")).data.hex()
    extra = bytes(range(16)).hex()
    signature = their_signature(f"-pkeyopt hextest-entropy:{extra}").hex()
    seeds = {"skSeed": seed[:16].hex(), "skPrf": seed[16:32].hex(), "pkSeed": seed[32:].hex()}
    signed = {"message": MESSAGE.hex(), "sk": sk, "pk": pk, "signature": signature}
    tests = {
        "keyGen": [{**seeds, "sk": sk, "pk": pk}, {"parameterSet": "SLH-DSA-SHA2-128s", **seeds}],
        "sigGen": [{**signed, "deterministic": False, "additionalRandomness": extra}],
        "sigVer": [
            {**signed, "testPassed": True},
            {**signed, "context": "00", "testPassed": False},
        ],
    }
    group = {
        "tgId": 1,
        "parameterSet": QUICK.name,
        "signatureInterface": "external",
        "preHash": "pure",
    }
    sets = [
        {
            "algorithm": "SLH-DSA",
            "mode": mode,
            "testGroups": [{**group, "tests": [{"tcId": i, **t} for i, t in enumerate(listed)]}],
        }
        for mode, listed in tests.items()
    ]
    Path("v.json").write_text(json.dumps(sets))
    finished = command("acvp v.json --jobs 1")
    assert finished.out.endswith("total: 4 passed, 0 failed, 1 not run\n")
    assert "six SHA2 sets, which are not supported" in finished.out


def test_a_damaged_key_signs_nothing(command, otbn):
    their_keys(QUICK)
    sk = load_private_key(read("key")).expanded
    assert otbn.check_key(PrivateKey(QUICK, expanded=sk))
    for place in (0, 32, 63):
        damaged = PrivateKey(QUICK, expanded=sk[:place] + bytes([sk[place] ^ 1]) + sk[place + 1 :])
        assert not otbn.check_key(damaged)
    Path("key").write_bytes(dump_key(damaged))
    finished = command("slhdsa sign --private key --signature sig msg")
    assert finished.status == 2 and not Path("sig").exists()
    assert finished.err.endswith(f"key: the {QUICK} key is damaged: it fails the key check\n")


REFUSED = {
    "slhdsa keygen --private a --public b --masked": "SLH-DSA is not masked",
    "slhdsa sign --private key --signature a --masked msg": "SLH-DSA is not masked",
    "slhdsa verify --public pub --signature msg --masked msg": "SLH-DSA is not masked",
    "slhdsa keygen --private a --public b --set SLH-DSA-SHA2-128s": "no SHA-2 unit",
    "slhdsa keygen --private a --public b --set sha2-256f": "no SHA-2 unit",
    "slhdsa keygen --private a --public b --set 128": "is not one of SLH-DSA-SHAKE-128s",
    "slhdsa sign --private sha2.key --signature a msg": "no SHA-2 unit",
    "slhdsa verify --public sha2.pub --signature msg msg": "no SHA-2 unit",
    "slhdsa sign --private key --set 128s --signature a msg": "128f, not SLH-DSA-SHAKE-128s",
    "mldsa sign --private key --signature a msg": "128f, not ML-DSA",
}


def test_refusals(command):
    their_keys(QUICK)
    openssl("genpkey -algorithm SLH-DSA-SHA2-128f -out sha2.key -outpubkey sha2.pub")
    for words, cause in REFUSED.items():
        assert cause in command(words).refusal()
    assert not Path("a").exists()


KEY = PrivateKey(QUICK, bytes(48))
MISUSE = {
    "only ML-DSA has a mu": lambda otbn: otbn.sign(KEY, Mu(bytes(64))),
    "16 bytes, not 32": lambda otbn: otbn.sign(KEY, b"", randomness=bytes(32)),
    "255 bytes, not 256": lambda otbn: otbn.sign(KEY, b"", context=bytes(256)),
    "48 bytes, not 32": lambda otbn: otbn.generate_key(QUICK, bytes(32)),
    "needs an ML-KEM key": lambda otbn: otbn.encapsulate(PublicKey(QUICK, bytes(32))),
    "needs an SLH-DSA key": lambda otbn: otbn.sign(
        PrivateKey(ML_DSA_44, bytes(32)), b"", twice=True
    ),
    "only the expanded form": lambda otbn: dump_key(KEY),
}


@pytest.mark.parametrize("cause", MISUSE)
def test_misuse_is_refused(otbn, cause):
    with pytest.raises(InputError, match=cause):
        MISUSE[cause](otbn)
