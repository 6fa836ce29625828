# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sha3 application against hashlib."""

import hashlib
import random

import pytest

CHUNK = 1024
FUNCTIONS = {
    "OP_SHA3_224": hashlib.sha3_224,
    "OP_SHA3_256": hashlib.sha3_256,
    "OP_SHA3_384": hashlib.sha3_384,
    "OP_SHA3_512": hashlib.sha3_512,
    "OP_SHAKE128": hashlib.shake_128,
    "OP_SHAKE256": hashlib.shake_256,
}
MESSAGE = random.Random(0).randbytes(2 * CHUNK)


def start(host, mode, **inputs):
    host.machine.reload()
    host.start(mode, **inputs)


def assert_ended(host, status, expected):
    assert status == expected
    assert host.read("msg", CHUNK) == bytes(CHUNK)
    assert status == "OK" or host.read("digest", CHUNK) == bytes(CHUNK)


def check(host, op, chunks, size=40):
    reference = FUNCTIONS[op](b"".join(chunks))
    if reference.digest_size:
        start(host, host.mode(0, op))
        expected = reference.digest()
    else:
        start(host, host.mode(0, op), digest_len=size)
        expected = reference.digest(size)
    status = host.stream(chunks)
    while len(expected) > CHUNK:
        assert status == "PAUSED"
        assert host.read("digest", CHUNK) == expected[:CHUNK]
        expected, status = expected[CHUNK:], host.resume()
    assert_ended(host, status, "OK")
    assert host.holds(digest=expected + bytes(-len(expected) % 32))


@pytest.mark.parametrize("op", FUNCTIONS)
def test_every_length_to_past_two_blocks(host, op):
    for length in [*range(2 * 168 + 2), CHUNK - 1, CHUNK]:
        check(host, op, [MESSAGE[:length]])


@pytest.mark.parametrize("op", FUNCTIONS)
def test_chunks_of_any_size(host, op):
    rng = random.Random(op)
    for _ in range(10):
        sizes = rng.choices([0, 1, 31, 33, 72, 135, 168, 777, CHUNK], k=5)
        check(host, op, [rng.randbytes(size) for size in sizes])


@pytest.mark.parametrize("op", ["OP_SHAKE128", "OP_SHAKE256"])
@pytest.mark.parametrize(
    "size", [0, 1, 31, 32, 33, 169, CHUNK, CHUNK + 1, 2 * CHUNK, 3 * CHUNK + 5]
)
def test_output_of_any_size(host, op, size):
    check(host, op, [MESSAGE[:50]], size)


@pytest.mark.parametrize("msg_next", [2, 3, 0x80000000], ids=["NEXT_ABORT", "3", "top bit"])
@pytest.mark.parametrize("follows", ["NEXT_MORE", "NEXT_LAST"], ids=["input", "output"])
def test_abort_at_a_pause(host, follows, msg_next):
    start(host, host.mode(0, "OP_SHAKE128"), digest_len=0xFFFFFFFF)
    assert host.send(MESSAGE[:9], follows) == "PAUSED"
    assert host.resume() == "PAUSED"
    host.write(msg_next=msg_next)
    assert_ended(host, host.resume(), "ABORTED")


@pytest.mark.parametrize("op", FUNCTIONS)
@pytest.mark.parametrize(("last", "status"), [("NEXT_LAST", "OK"), ("NEXT_ABORT", "ABORTED")])
def test_a_secret_message_steers_nothing_and_leaves_only_its_digest(host, op, last, status):
    size = FUNCTIONS[op]().digest_size or 96
    taint = host.start_tainted(0, [op], {"digest_len": size}, [("msg", 0, CHUNK)])
    assert host.send(MESSAGE[:777], "NEXT_MORE", taint) == "PAUSED"
    assert host.send(MESSAGE[:41], last, taint) == status
    rows = size + -size % 32  # The zeros after a digest come from masking its last row.
    assert list(taint.findings({"digest": rows} if status == "OK" else {})) == []
    assert bool(taint.secret_ranges()) == (status == "OK")


def test_chunk_too_long(host):
    start(host, host.mode(0, "OP_SHA3_256"))
    assert_ended(host, host.send(MESSAGE[: CHUNK + 1]), "BAD_LENGTH")


def test_every_other_mode_is_refused(host):
    valid = {host.mode(0, op) for op in FUNCTIONS}
    for mode in {mode ^ 1 << bit for mode in valid for bit in range(32)} - valid:
        start(host, mode)
        assert_ended(host, host.send(MESSAGE[:9]), "BAD_MODE")
