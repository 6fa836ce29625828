# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Whole operations against dilithium-py, in every mode, and what the application refuses."""

import hashlib
import itertools
import random

import pytest
from app_host import VISIBLE_ROWS, flip, rows
from mldsa_cases import NAMES, SIGN, SOURCES, key_inputs, random_case

from otbn_tools.registers import ErrBits
from otbnsim import Stop

OID = bytes.fromhex("06096086480165030402")
DIGEST_BYTES = dict(enumerate([32, 48, 64, 28, 28, 32, 28, 32, 48, 64, 32, 64], start=1))


def test_keygen_from_a_seed(host, k):
    case = random_case(k)
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=case.seed) == "OK"
    assert host.holds(pk=case.pk, sk=case.sk)


def test_keygen_from_rnd_returns_the_seed(host, k, monkeypatch):
    case = random_case(k)
    monkeypatch.setattr(host.machine, "rnd", iter(rows(case.seed)))
    assert host.run(k, "OP_KEYGEN") == "OK"
    assert host.holds(seed=case.seed, pk=case.pk, sk=case.sk)


@pytest.mark.parametrize("source", SOURCES)
def test_sign(host, k, source):
    case, key = key_inputs(k, source)
    assert host.run(k, *SIGN, source, rnd=case.rnd, **key, **case.message()) == "OK"
    assert host.holds(sig=case.sig)
    assert source == "KEY_DEFAULT" or host.holds(pk=case.pk)


def test_nothing_depends_on_what_dmem_held(host, k):
    case = random_case(k)
    for names, inputs, outputs in (
        (["OP_KEYGEN", "KEY_SEED"], {"seed": case.seed}, {"sk": case.sk}),
        (["OP_CHECK_PRIVATE"], {"sk": case.sk}, {"pk": case.pk}),
        (SIGN, {"sk": case.sk, "rnd": case.rnd, **case.message()}, {"sig": case.sig}),
        (["OP_VERIFY"], {"pk": case.pk, "sig": case.sig, **case.message()}, {}),
        (
            ["OP_VERIFY", "MSG_MU"],
            {"pk": case.pk, "sig": case.sig, **case.message(msg=case.mu)},
            {},
        ),
    ):
        host.fill_with_garbage()
        assert host.run(k, *names, **inputs) == "OK"
        assert host.holds(**outputs)
    image = host.machine.program.dmem
    assert host.read(0, len(image)) == image


def test_sign_with_rnd(host, monkeypatch):
    case = random_case(4)
    monkeypatch.setattr(host.machine, "rnd", iter(rows(case.rnd)))
    assert host.run(4, "OP_SIGN", sk=case.sk, **case.message()) == "OK"
    assert host.holds(sig=case.sig)


def test_verify_returns_the_recomputed_hash(host, k):
    case = random_case(k)
    assert host.run(k, "OP_VERIFY", pk=case.pk, sig=case.sig, **case.message()) == "OK"
    assert host.read("c_tilde", 8 * k) == case.sig[: 8 * k]


def test_verify_refuses_a_change_anywhere(host, k):
    case, rng = random_case(k), random.Random(k)
    bits = 8 * len(case.sig)
    places = [0, 64 * k - 1, 64 * k, *rng.sample(range(bits), 3), *range(bits - 800, bits, 97)]
    for bit in places:
        status = host.run(k, "OP_VERIFY", pk=case.pk, sig=flip(case.sig, bit), **case.message())
        assert status == "BAD_SIGNATURE", bit
    for change in ({"msg": flip(case.msg, 9)}, {"ctx": case.ctx[:-1]}):
        status = host.run(k, "OP_VERIFY", pk=case.pk, sig=case.sig, **case.message(**change))
        assert status == "BAD_SIGNATURE"


def test_internal_and_external_mu_forms(host):
    case = random_case(4)
    for form, msg in (("MSG_INTERNAL", case.prefix + case.msg), ("MSG_MU", case.mu)):
        message = {"msg": msg, "msg_len": len(msg), "msg_next": 0}
        assert host.run(4, *SIGN, form, sk=case.sk, rnd=case.rnd, **message) == "OK"
        assert host.holds(sig=case.sig)
        assert host.run(4, "OP_VERIFY", form, pk=case.pk, sig=case.sig, **message) == "OK"


def prehash_mode(host, function):
    return host.mode(4, "OP_VERIFY", "MSG_PREHASH") | function << host.symbols["HASH_SHIFT"]


@pytest.mark.parametrize(("function", "size"), DIGEST_BYTES.items())
def test_prehash_formats_the_message_and_checks_its_length(host, function, size):
    case, digest = random_case(4), bytes(range(size))
    host.start(prehash_mode(host, function), pk=case.pk, sig=case.sig, **case.message(msg=digest))
    while host.machine.pc != host.symbols["make_challenge"]:
        host.machine.step()
    formatted = b"\1" + case.prefix[1:] + OID + bytes([function]) + digest
    assert host.read("mu", 64) == hashlib.shake_256(case.sk[64:128] + formatted).digest(64)
    assert host.resume() == "BAD_SIGNATURE"

    for wrong in ({"msg": digest[:-1]}, {"msg": digest + b"x"}, {"msg": digest, "msg_next": 1}):
        host.start(prehash_mode(host, function), pk=case.pk, sig=case.sig, **case.message(**wrong))
        assert host.resume() == "BAD_LENGTH"


@pytest.mark.parametrize("msg_next", [2, 3, 0x80000000], ids=["NEXT_ABORT", "3", "top bit"])
def test_abort_in_every_form(host, msg_next):
    case = random_case(4)
    forms = [host.mode(4, "OP_VERIFY", form) for form in ("MSG_PURE", "MSG_INTERNAL", "MSG_MU")]
    for mode in [*forms, prehash_mode(host, 1)]:
        host.start(mode, pk=case.pk, sig=case.sig, **case.message(msg_next=msg_next))
        assert host.resume() == "ABORTED", hex(mode)


@pytest.mark.parametrize("source", SOURCES)
def test_streamed_message(host, k, source):
    case, key = key_inputs(k, source)
    chunks = [case.msg[:1], b"", case.msg[1:40], case.msg[40:], b""]
    host.start(host.mode(k, *SIGN, source), rnd=case.rnd, **key, **case.message())
    assert host.stream(chunks) == "OK"
    assert host.holds(sig=case.sig)
    host.start(host.mode(k, "OP_VERIFY"), pk=case.pk, sig=case.sig, **case.message())
    assert host.stream(chunks) == "OK"


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"ctx_len": 256}, "BAD_CONTEXT"),
        ({"ctx_len": 0xFFFFFFFF}, "BAD_CONTEXT"),
        ({"msg_len": 1025}, "BAD_LENGTH"),
        ({"msg_len": 0x80000000}, "BAD_LENGTH"),
        ({"msg_next": 2}, "ABORTED"),
    ],
)
def test_bad_message_is_refused_and_the_next_call_works(host, change, status):
    case = random_case(4)
    assert host.run(4, *SIGN, sk=case.sk, rnd=case.rnd, **case.message(**change)) == status
    assert host.run(4, "OP_VERIFY", pk=case.pk, sig=case.sig, **case.message(**change)) == status
    assert host.run(4, "OP_VERIFY", pk=case.pk, sig=case.sig, **case.message()) == "OK"


def test_every_other_mode_is_refused_before_any_input_is_read(host):
    forms = [host.mode(0, form) for form in ("MSG_PURE", "MSG_INTERNAL", "MSG_MU")]
    forms += [prehash_mode(host, n) - host.mode(4, "OP_VERIFY") for n in DIGEST_BYTES]
    sources = [host.mode(0, source) for source in SOURCES]
    randomness = [0, host.mode(0, "RANDOM_GIVEN")]
    options = {
        "OP_KEYGEN": sources,
        "OP_SIGN": list(map(sum, itertools.product(sources, randomness, forms))),
        "OP_VERIFY": forms,
        "OP_CHECK_PRIVATE": [0],
    }
    valid = {host.mode(k, op) | each for k in NAMES for op in options for each in options[op]}
    for mode in {mode ^ 1 << bit for mode in valid for bit in range(32)} - valid:
        host.write(mode=mode, status=0)
        host.machine.start()
        assert host.resume() == "BAD_MODE", hex(mode)


def test_private_key_check(host, k):
    case = random_case(k)
    assert host.run(k, "OP_CHECK_PRIVATE", sk=case.sk) == "OK"
    # K is the one part that nothing else depends on.
    assert host.run(k, "OP_CHECK_PRIVATE", sk=flip(case.sk, 8 * 32)) == "OK"
    t0 = len(case.sk) - 416 * k
    for byte in (0, 64, 127, 128, t0 - 1, t0, len(case.sk) - 1):
        assert host.run(k, "OP_CHECK_PRIVATE", sk=flip(case.sk, 8 * byte)) == "BAD_KEY", byte


@pytest.mark.parametrize("vector", [0, 1], ids=["s1", "s2"])
def test_private_key_check_refuses_a_consistent_key_out_of_range(host, k, vector, monkeypatch):
    reference = random_case(k).reference
    expand = reference._expand_vector_from_seed

    def widened(seed):
        vectors = expand(seed)
        vectors[vector][reference.l - 1, 0].coeffs[255] = -reference.eta - 1
        return vectors

    monkeypatch.setattr(reference, "_expand_vector_from_seed", widened)
    _, sk = reference.key_derive(bytes(32))
    assert host.run(k, "OP_CHECK_PRIVATE", sk=sk) == "BAD_KEY"


@pytest.mark.parametrize(
    ("names", "attribute", "value", "error"),
    [
        (["OP_KEYGEN"], "rnd_error", ErrBits.RND_FIPS_CHK_FAIL, ErrBits.RND_FIPS_CHK_FAIL),
        (["OP_SIGN"], "rnd_error", ErrBits.RND_REP_CHK_FAIL, ErrBits.RND_REP_CHK_FAIL),
        ([*SIGN, "KEY_SIDELOAD"], "keys", None, ErrBits.KEY_INVALID),
    ],
)
def test_hardware_errors_come_before_any_work(host, monkeypatch, names, attribute, value, error):
    case, machine = random_case(4), host.machine
    monkeypatch.setattr(machine, attribute, value)
    host.start(host.mode(4, *names), rnd=case.rnd, **case.message())
    assert (machine.run(), machine.err_bits) == (Stop.FAULT, error)
    assert not any(machine.dmem.rows[VISIBLE_ROWS:])
