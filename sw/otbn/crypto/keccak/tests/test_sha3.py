# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sha3 application against hashlib."""

import hashlib
import random

import pytest

CHUNK = 1024
FUNCTIONS = {
    "OP_SHA3_256": hashlib.sha3_256,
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
    assert host.read("digest", len(expected)) == expected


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
@pytest.mark.parametrize("size", [0, 1, 32, 33, 169, CHUNK, CHUNK + 1, 2 * CHUNK, 3 * CHUNK + 5])
def test_output_of_any_size(host, op, size):
    check(host, op, [MESSAGE[:50]], size)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_abort(host, op):
    start(host, host.mode(0, op), digest_len=32)
    assert host.send(MESSAGE[:CHUNK], "NEXT_MORE") == "PAUSED"
    assert_ended(host, host.send(b"", "NEXT_ABORT"), "ABORTED")


def test_abort_during_the_output(host):
    start(host, host.mode(0, "OP_SHAKE128"), digest_len=0xFFFFFFFF)
    assert host.send(MESSAGE[:9]) == "PAUSED"
    assert host.resume() == "PAUSED"
    assert_ended(host, host.send(b"", "NEXT_ABORT"), "ABORTED")


def test_chunk_too_long(host):
    start(host, host.mode(0, "OP_SHA3_256"))
    assert_ended(host, host.send(MESSAGE[: CHUNK + 1]), "BAD_LENGTH")


def test_every_other_mode_is_refused(host):
    valid = {host.mode(0, op) for op in FUNCTIONS}
    for mode in {mode ^ 1 << bit for mode in valid for bit in range(32)} - valid:
        start(host, mode)
        assert_ended(host, host.send(MESSAGE[:9]), "BAD_MODE")
