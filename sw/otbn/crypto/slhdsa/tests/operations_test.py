# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every mode against the package slh-dsa, and each refusal."""

import hashlib
import random
import struct

import pytest
from app_host import flip
from slhdsa.lowlevel import slhdsa as package
from slhdsa_cases import FAST, SIGN, SMALL, SOURCES, Key, case_of, pure
from slhdsa_host import Run, record_of, signing, verifying

OPERATIONS = ["OP_SIGN", "OP_SIGN_TWICE"]
# FIPS 205's pre-hash functions, in the order of their OIDs.
HASHES = "sha256 sha384 sha512 sha224 sha512_224 sha512_256 sha3_224 sha3_256 sha3_384 sha3_512"
DIGEST_SIZES = [hashlib.new(name).digest_size for name in HASHES.split()] + [32, 64]
OID_PREFIX = bytes.fromhex("06096086480165030402")


def signs(host, case, expected, *names, **changes):
    run = signing(host, case, *names, **changes)
    return (run.finish(), run.signature) == ("OK", expected)


def test_the_records_are_the_standard_sets(host, standard):
    p = standard
    record = struct.unpack("<6I", host.read(record_of(host, p.number), 24))
    assert record == (p.n, p.len, p.hp, p.d, p.a, p.k)
    assert host.symbols[f"SET_SLH_SHAKE_{p.name.upper()}"] == p.number
    assert max(p.part_sizes) <= host.symbols["MAX_PART"]


@pytest.mark.parametrize("params", FAST, ids=str)
def test_a_standard_set_signs_as_the_package_does(host, params):
    key = case_of(params)
    secret = key.sk_seed, key.sk_prf, key.pk_seed, key.pk_root
    expected = package.sign(pure(key.msg, key.ctx), secret, params.reference)
    run = signing(host, key, "OP_SIGN", "RANDOM_NONE")
    assert (run.finish(), run.signature) == ("OK", expected)
    assert list(map(len, run.parts)) == params.part_sizes
    assert verifying(host, key, signature=expected).finish() == "OK"


@pytest.mark.parametrize("source", SOURCES[1:])
def test_keygen(host, small, source):
    key = case_of(small, source)
    assert Run(host, small, "OP_KEYGEN", source, **key.inputs(source)).finish() == "OK"
    assert host.holds(pk=key.pk, sk=key.sk if source == "KEY_SEED" else bytes(128))


def test_keygen_takes_each_seed_from_rnd(host, small, monkeypatch):
    values = [random.Random(i).randbytes(32) for i in range(3)]
    run = Run(host, small, "OP_KEYGEN", "KEY_DEFAULT")
    monkeypatch.setattr(host.machine, "rnd", (int.from_bytes(v, "little") for v in values))
    assert run.finish() == "OK"
    key = Key(small, b"".join(value[: small.n] for value in values))
    assert host.holds(pk=key.pk, sk=key.sk, seed=key.seed)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("operation", OPERATIONS)
def test_sign(host, small, operation, source):
    case = case_of(small, source)
    assert signs(host, case, case.sig, operation, "RANDOM_GIVEN", source=source)
    assert source == "KEY_DEFAULT" or host.holds(pk=case.pk)
    deterministic = case.sign(pure(case.msg, case.ctx), case.pk_seed)
    assert signs(host, case, deterministic, operation, "RANDOM_NONE", source=source)


def test_hedged_signing_reads_rnd(host, case, monkeypatch):
    value = random.Random(0).randbytes(32)
    run = signing(host, case, "OP_SIGN")
    monkeypatch.setattr(host.machine, "rnd", iter([int.from_bytes(value, "little")]))
    assert run.finish() == "OK"
    assert run.signature == case.sign(pure(case.msg, case.ctx), value[: case.params.n])


def test_what_dmem_held_before_does_not_matter(host, case):
    p = case.params
    host.fill_with_garbage()
    assert Run(host, p, "OP_KEYGEN", "KEY_SEED", seed=case.seed).finish() == "OK"
    assert host.holds(pk=case.pk, sk=case.sk)
    host.fill_with_garbage()
    assert signs(host, case, case.sig, "OP_SIGN_TWICE", "RANDOM_GIVEN")
    host.fill_with_garbage()
    assert verifying(host, case).finish() == "OK"


@pytest.mark.parametrize(
    ("msg_size", "ctx_size"), [(0, 0), (0, 255), (1, 1), (1024, 255), (1025, 0), (5000, 31)]
)
def test_sizes_of_message_and_context(host, case, msg_size, ctx_size):
    rng = random.Random(msg_size)
    inputs = {"message": rng.randbytes(msg_size), "ctx": rng.randbytes(ctx_size)}
    sig = case.sign(pure(*inputs.values()), case.rnd)
    assert signs(host, case, sig, **inputs)
    assert verifying(host, case, signature=sig, **inputs).finish() == "OK"


def test_each_hash_may_be_set_aside_at_the_end_of_a_block(host, case):
    """PRF_msg begins with 2n bytes and H_msg with 3n, and a block has 136."""
    n, message = case.params.n, random.Random(0).randbytes(300)
    sig = case.sign(message, case.rnd)
    for cut in [136 - 2 * n, 136 - 3 * n, 135 - 2 * n, 137 - 3 * n]:
        chunks = [message[:cut], b"", message[cut:]]
        assert signs(host, case, sig, *SIGN, "MSG_INTERNAL", message=chunks)
    assert verifying(host, case, "MSG_INTERNAL", message=chunks, signature=sig).finish() == "OK"


@pytest.mark.parametrize(("hash_id", "size"), list(enumerate(DIGEST_SIZES, 1)))
def test_prehash(host, hash_id, size):
    case = case_of(SMALL[hash_id % len(SMALL)])
    digest = random.Random(hash_id).randbytes(size)
    formatted = b"\1" + pure(OID_PREFIX + bytes([hash_id]) + digest, case.ctx)[1:]
    sig, inputs = case.sign(formatted, case.rnd), {"message": digest, "hash_id": hash_id}
    assert signs(host, case, sig, *SIGN, "MSG_PREHASH", **inputs)
    assert verifying(host, case, "MSG_PREHASH", signature=sig, **inputs).finish() == "OK"
    for wrong in (digest[1:], digest + b"\0", [digest, b""]):
        inputs["message"] = wrong
        assert signing(host, case, *SIGN, "MSG_PREHASH", **inputs).finish() == "BAD_LENGTH"
        assert verifying(host, case, "MSG_PREHASH", **inputs).finish() == "BAD_LENGTH"


def test_the_order_of_the_pauses(host, case):
    parts, chunks = case.params.d + 2, [case.msg[:9], case.msg[9:]]
    for run, expected in [
        (lambda: signing(host, case), ["READ_PART"] * parts),
        (
            lambda: signing(host, case, message=chunks),
            ["CHUNK", "REWIND", "CHUNK"] + ["READ_PART"] * parts,
        ),
        (
            lambda: signing(host, case, message=chunks, again=case.msg),
            ["CHUNK", "REWIND"] + ["READ_PART"] * parts,
        ),
        (lambda: verifying(host, case, message=chunks), ["CHUNK"] + ["WRITE_PART"] * (parts - 1)),
    ]:
        started = run()
        assert (started.finish(), started.requests) == ("OK", expected)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_message_that_changes_between_the_passes_is_not_signed(host, case, operation):
    message = random.Random(0).randbytes(2100)
    others = [flip(message, bit) for bit in (0, 8 * 1024, 8 * 2100 - 1)]
    for again in [*others, message[:-1], message + b"\0", message[:1024], b""]:
        run = signing(host, case, operation, "RANDOM_NONE", message=message, again=again)
        assert (run.finish(), run.parts) == ("MSG_CHANGED", [])


@pytest.mark.parametrize("pause", [0, 1])
def test_nor_is_one_whose_context_changes(host, case, pause):
    for change in ({"ctx": flip(case.ctx, 0)}, {"ctx_len": len(case.ctx) - 1}):
        run = signing(host, case, message=[case.msg, b""])
        for number, _ in enumerate(run):
            if number == pause:
                host.write(**change)
        assert (run.status, run.parts) == ("MSG_CHANGED", [])


@pytest.mark.parametrize("start", [signing, verifying])
def test_the_host_can_abort_at_every_pause(host, case, start):
    chunks = [case.msg, b""]
    whole = start(host, case, message=chunks)
    assert whole.finish() == "OK"
    for last in range(len(whole.requests) + 1):
        run = start(host, case, message=chunks)
        for _ in range(last):
            assert run.step()
            run.serve()
        host.write(msg_next=host.symbols["NEXT_ABORT"] + last % 2)
        assert (run.finish(), len(run.requests)) == ("ABORTED", last)


@pytest.mark.parametrize("start", [signing, verifying])
def test_lengths_that_are_too_large(host, case, start):
    assert start(host, case, ctx_len=256).finish() == "BAD_CONTEXT"
    assert start(host, case, msg_len=1025).finish() == "BAD_LENGTH"
    assert start(host, case, message=[b"", bytes(1025)]).finish() == "BAD_LENGTH"


def test_a_chunk_of_the_second_pass_that_is_too_large(host, case):
    run = signing(host, case, message=[bytes(1024), b"\0"], again=[bytes(1025)])
    assert (run.finish(), run.parts) == ("BAD_LENGTH", [])


def test_key_check(host, case):
    p = case.params
    assert Run(host, p, "OP_CHECK_PRIVATE", sk=case.sk).finish() == "OK"
    # Each end of SK.seed, PK.seed and PK.root. Nothing in a key depends on SK.prf.
    for bit in (0, 8 * p.n - 1, 16 * p.n, 24 * p.n - 1, 24 * p.n, 32 * p.n - 1):
        assert Run(host, p, "OP_CHECK_PRIVATE", sk=flip(case.sk, bit)).finish() == "BAD_KEY"


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_damaged_key_makes_no_whole_signature(host, case, operation):
    for bit in (0, 32 * case.params.n - 1):
        run = signing(host, case, operation, sk=flip(case.sk, bit))
        assert (run.finish(), len(run.parts)) == ("BAD_KEY", case.params.d + 1)


def test_modes_that_are_refused(host):
    def refused(mode):
        host.start(mode)
        return host.resume() == "BAD_MODE"

    good = host.symbols["SET_SLH_SHAKE_128F"]
    sha2_sets = range(20, 26)
    assert all(refused(host.mode(k, "OP_SIGN")) for k in [0, 4, *sha2_sets, 32, 255])
    known = ["OP_KEYGEN", "OP_SIGN", "OP_SIGN_TWICE", "OP_VERIFY", "OP_CHECK_PRIVATE"]
    unknown = set(range(256)) - {host.symbols[name] for name in known}
    assert all(refused(host.mode(good) | operation) for operation in unknown)
    for names in [
        ["OP_KEYGEN", "KEY_MASK"],
        ["OP_KEYGEN", "RANDOM_GIVEN"],
        ["OP_KEYGEN", "RANDOM_NONE"],
        ["OP_KEYGEN", "MSG_INTERNAL"],
        ["OP_SIGN", "KEY_MASK"],
        ["OP_SIGN", "MSG_MU"],
        ["OP_SIGN", "MSG_PREHASH"],
        ["OP_SIGN_TWICE", "RANDOM_GIVEN", "RANDOM_NONE"],
        ["OP_VERIFY", "MSG_MU"],
        ["OP_VERIFY", "KEY_SEED"],
        ["OP_VERIFY", "RANDOM_NONE"],
        ["OP_CHECK_PRIVATE", "KEY_SIDELOAD"],
    ]:
        assert refused(host.mode(good, *names)), names
    assert all(refused(host.mode(good, name) | 1 << bit) for name in known for bit in (19, 22, 24))
    assert refused(host.mode(good, "OP_SIGN", "MSG_PREHASH") | 13 << host.symbols["HASH_SHIFT"])
