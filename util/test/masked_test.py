# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masked applications through the Python API: the same results, and no secret whole."""

import random

import pytest

from otbn_pqc import (
    ML_DSA_44,
    ML_DSA_87,
    ML_KEM_512,
    PARAMETER_SETS,
    SLH_DSA_SHAKE_128F,
    Digest,
    InputError,
    MaskedKey,
    Mu,
    Otbn,
    PrivateKey,
    PublicKey,
    Shares,
    SideloadedKey,
    join,
    join_key,
    split,
    split_key,
)
from otbn_pqc.backends.sim import SimBackend

SIDELOAD = (3**240, 5**160)
ZERO = Shares(bytes(32), bytes(32))


def seed_of(parameters):
    return random.Random(parameters.name).randbytes(parameters.seed_size)


def forms(key):
    return MaskedKey(key.parameters, key.seed), MaskedKey(key.parameters, None, key.expanded)


def test_a_split_is_fresh_unless_it_is_seeded():
    secret = bytes(range(32))
    fresh = {split(secret), split(secret)}
    seeded = {split(secret, mask_seed=seed) for seed in (0, 0, 1)}
    assert len(fresh) == len(seeded) == 2
    for shares in fresh | seeded:
        assert join(shares) == secret not in (shares.share0, shares.share1)
        assert repr(shares) == "Shares()"


@pytest.mark.parametrize("parameters", PARAMETER_SETS)
def test_a_key_is_the_unmasked_one(otbn, parameters):
    plain = otbn.generate_key(parameters, seed_of(parameters))
    pair = otbn.masked.generate_key(parameters, split(seed_of(parameters)))
    assert (join_key(pair.private), pair.public) == (plain.private, plain.public)
    assert join_key(split_key(plain.private)) == plain.private


def test_the_stored_forms_stay(otbn):
    """Shares of which one is zero show where each part lies."""
    dk = otbn.generate_key(ML_KEM_512).private.expanded
    stored = dk[:768] + bytes(768) + dk[768:] + bytes(32)
    assert join_key(MaskedKey(ML_KEM_512, None, stored)).expanded == dk
    sk = otbn.generate_key(ML_DSA_87).private.expanded
    s1, s2, t0 = sk[128:800], sk[800:1568], sk[1568:]
    stored = sk[:64] + bytes(32) + sk[64:128] + s1 + bytes(672) + s2 + bytes(768) + t0
    assert (len(stored), join_key(MaskedKey(ML_DSA_87, None, stored)).expanded) == (6368, sk)


def test_an_exchange_in_each_form_with_a_refresh(otbn):
    pair = otbn.masked.generate_key(ML_KEM_512)
    sent = otbn.masked.encapsulate(pair.public)
    secret = otbn.decapsulate(join_key(pair.private), sent.ciphertext)
    assert join(sent.shared_secret) == secret
    for key in forms(pair.private):
        assert otbn.masked.decapsulate(key, sent.ciphertext).refreshed is None
        first = otbn.masked.decapsulate(key, sent.ciphertext, refresh=True)
        assert first.refreshed != key and join_key(first.refreshed) == join_key(key)
        second = otbn.masked.decapsulate(first.refreshed, sent.ciphertext)
        assert join(first.shared_secret) == join(second.shared_secret) == secret
        assert first.shared_secret != second.shared_secret


def test_a_signature_in_each_form_with_a_refresh(otbn):
    plain = otbn.generate_key(ML_DSA_44, seed_of(ML_DSA_44)).private
    message, options = bytes(2500), {"context": b"boot", "deterministic": True}
    signature = otbn.sign(plain, message, **options)
    for key in forms(split_key(plain)):
        signed = otbn.masked.sign(key, message, refresh=True, **options)
        assert signed.signature == signature
        assert signed.refreshed != key and join_key(signed.refreshed) == join_key(key)


@pytest.mark.parametrize("message", [Mu(bytes(64)), Digest.of("SHA2-512", b"image")], ids=type)
def test_each_form_of_message_with_given_randomness(otbn, message):
    key, rnd = PrivateKey(ML_DSA_44, seed_of(ML_DSA_44)), bytes(range(32))
    signed = otbn.masked.sign(split_key(key), message, randomness=split(rnd))
    assert (signed.signature, signed.refreshed) == (otbn.sign(key, message, randomness=rnd), None)


def test_sideloaded_keys_are_the_unmasked_ones(otbn):
    kem, dsa = SideloadedKey(ML_KEM_512, SIDELOAD), SideloadedKey(ML_DSA_44, SIDELOAD)
    for key in (kem, dsa):
        assert otbn.masked.sideloaded_public_key(key) == otbn.public_key(key)
    sent = otbn.encapsulate(otbn.public_key(kem))
    assert join(otbn.masked.decapsulate(kem, sent.ciphertext).shared_secret) == sent.shared_secret
    assert otbn.verify(otbn.public_key(dsa), b"", signature=otbn.masked.sign(dsa, b"").signature)


def test_a_mask_seed_repeats_the_masks_and_decides_no_secret():
    backend, seed = SimBackend(), split(seed_of(ML_DSA_44))

    def keys(mask_seed, seed=seed):
        masked = Otbn(backend, mask_seed=mask_seed).masked
        return [masked.generate_key(ML_DSA_44, seed).private for _ in range(2)]

    assert keys(0) == keys(0)
    assert len({*keys(0), *keys(1), *keys(None), *keys(None)}) == 8
    assert len(set(map(join_key, keys(0, None) + keys(0, None)))) == 4


KEM, DSA = MaskedKey(ML_KEM_512, split(bytes(64))), MaskedKey(ML_DSA_44, ZERO)
SLH = SLH_DSA_SHAKE_128F
MISUSE = [
    ("has 32 bytes, not 31", lambda _: Shares(bytes(32), bytes(31))),
    ("needs a seed or", lambda _: MaskedKey(ML_DSA_44)),
    ("has 64 bytes, not 32", lambda _: MaskedKey(ML_KEM_512, ZERO)),
    ("has 3360 bytes, not 2560", lambda _: MaskedKey(ML_DSA_44, None, bytes(2560))),
    ("not masked", lambda _: split_key(PrivateKey(SLH, bytes(48)))),
    ("not masked", lambda masked: masked.generate_key(SLH)),
    ("not masked", lambda masked: masked.sign(SideloadedKey(SLH, SIDELOAD), b"")),
    ("needs a pair of shares", lambda masked: masked.generate_key(ML_DSA_44, bytes(32))),
    ("needs a masked key", lambda masked: masked.sign(join_key(DSA), b"")),
    ("not ML-KEM-512", lambda masked: masked.sign(KEM, b"")),
    ("not ML-DSA-44", lambda masked: masked.decapsulate(DSA, bytes(768))),
    ("has 768 bytes, not 767", lambda masked: masked.decapsulate(KEM, bytes(767))),
    ("has 32 bytes, not 0", lambda masked: masked.sign(DSA, b"", randomness=Shares(b"", b""))),
    ("no randomness", lambda masked: masked.sign(DSA, b"", deterministic=True, randomness=ZERO)),
    ("at most 255", lambda masked: masked.sign(DSA, b"", context=bytes(256))),
    ("key check", lambda masked: masked.encapsulate(PublicKey(ML_KEM_512, b"\xff" * 800))),
    (
        "no stored shares",
        lambda masked: masked.sign(SideloadedKey(ML_DSA_44, SIDELOAD), b"", refresh=True),
    ),
]


@pytest.mark.parametrize(("cause", "misuse"), MISUSE, ids=range(len(MISUSE)))
def test_misuse_names_its_cause(otbn, cause, misuse):
    with pytest.raises(InputError, match=cause):
        misuse(otbn.masked)
