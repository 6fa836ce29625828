# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The otcrypto calls on Ibex and the RTL, against dilithium-py and kyber-py."""

import functools
import itertools

import probe as p
import pytest
from dilithium_py.ml_dsa import ML_DSA_87
from known_answers import SHA2_256_OID, CountingSigner, arbitrary
from kyber_py.ml_kem import ML_KEM_1024
from probe import Call

PK, SK = ML_DSA_87.key_derive(arbitrary("xi", 32))
BLOB = p.dsa_blob(SK)
MESSAGE, CONTEXT = arbitrary("message", 1100), b"context"


@pytest.fixture
def probe():
    with p.Probe() as process:
        yield process


def formatted(function, message=MESSAGE):
    context = bytes([len(CONTEXT)]) + CONTEXT
    if function == "none":
        return b"\0" + context + message
    oid = SHA2_256_OID[:-1] + bytes([p.HASH_MODES[function] & 15])
    return b"\1" + context + oid + p.digest(function, message)


@functools.cache
def signed(function="none"):
    """Return an rnd, and its signature as otcrypto pads it."""
    rnd, signature = CountingSigner(ML_DSA_87).sign_in_one_pass(SK, formatted(function))
    return rnd, signature + b"\0"


def verify(probe, signature, **changes):
    arguments = {"message": MESSAGE, "context": CONTEXT, "data": signature} | changes
    return probe.call(Call.VERIFY, PK, **arguments)[:2]


def test_mldsa_makes_a_key_pair_in_opentitans_layout(probe):
    made = probe.call(Call.DSA_KEYGEN)
    assert (made.status, made.secret_checksum) == (p.OK, 0)
    signature = ML_DSA_87.sign(p.dsa_key(made.secret), MESSAGE, deterministic=True)
    assert ML_DSA_87.verify(made.public, MESSAGE, signature)


def test_hedged_signing_gives_one_signature_twice(probe):
    rnd, signature = signed()
    answer = probe.call(Call.SIGN, BLOB, message=MESSAGE, context=CONTEXT, rnd=rnd)
    assert (answer.status, answer.public) == (p.OK, signature)


def test_two_signatures_that_differ_trap(probe):
    with pytest.raises(p.StoppedError, match="trap"):
        probe.call(Call.SIGN_GLITCHED, BLOB, message=MESSAGE, context=CONTEXT, rnd=signed()[0])


def test_an_abandoned_signing_leaves_no_randomness_in_ram(probe):
    rnd = signed()[0]
    answer = probe.call(Call.SIGN_ABANDONED, BLOB, message=MESSAGE, context=CONTEXT, rnd=rnd)
    assert answer[:2] == (p.OK, p.TRUE)


def test_deterministic_signing_with_opentitans_short_shake256(probe):
    for message in (b"%d" % attempt for attempt in itertools.count()):
        text = formatted("SHAKE-256", message)
        signature, passes = CountingSigner(ML_DSA_87).sign(SK, text, bytes(32))
        if passes == 1:
            break
    answer = probe.call(
        Call.SIGN_ONCE, BLOB, message=message, context=CONTEXT, function="SHAKE-256"
    )
    assert (answer.status, answer.public) == (p.OK, signature + b"\0")


@pytest.mark.parametrize("function", ["SHA2-384", "SHA3-224"])
def test_the_library_hashes_the_message(probe, function):
    assert verify(probe, signed(function)[1], function=function) == (p.OK, p.TRUE)


def test_a_wrong_signature_is_told_from_a_malformed_one(probe):
    signature = signed()[1]
    assert verify(probe, signature, context=b"") == (p.OK, p.FALSE)
    assert verify(probe, signature[:64] + bytes(5) + signature[69:]) == (p.BAD_ARGS, p.FALSE)
    assert verify(probe, signature[:-2] + b"\x4c\0") == (p.BAD_ARGS, p.FALSE)


def test_bad_arguments(probe):
    for changes in (
        {"checksum": 1},
        {"context": bytes(256)},
        {"message": bytes(8193)},
        {"hash_mode": p.HASH_MODES["SHA2-256"] + 3},
        {"data": bytes(4624)},
    ):
        assert verify(probe, signed()[1], **changes) == (p.BAD_ARGS, p.FALSE)
    assert probe.call(Call.SIGN, SK).status == p.BAD_ARGS
    assert probe.call(Call.SIGN, BLOB, checksum=1).status == p.BAD_ARGS
    assert probe.call(Call.KEYCHECK).status == p.NOT_IMPLEMENTED
    assert probe.call(Call.MISUSE, PK).status == p.OK


def test_a_mlkem_exchange(probe):
    made = probe.call(Call.KEM_KEYGEN)
    assert (made.status, made.secret_checksum) == (p.OK, p.blinded_checksum(made.secret))
    assert made.secret[1536:3072] != bytes(1536)
    m = arbitrary("m", 32)
    ss, ct = ML_KEM_1024._encaps_internal(made.public, m)
    dk = p.kem_key(made.secret)
    assert ML_KEM_1024.decaps(dk, ct) == ss
    sent = probe.call(Call.ENCAPS, made.public, data=m)
    assert (sent.status, sent.public, sent.secret) == (p.OK, ct, ss)
    # OpenTitan's own blob has s whole, so with zeros beside it, it is a sharing too.
    whole = dk[:1536] + bytes(1536) + made.secret[3072:]
    got = probe.call(Call.DECAPS, whole, data=ct)
    assert (got.status, got.secret, got.secret_checksum) == (p.OK, ss, p.blinded_checksum(ss))
    assert probe.call(Call.ENCAPS, b"\xff" * 1568, data=m).status == p.BAD_ARGS
