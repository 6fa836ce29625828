# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sha3 application against hashlib."""

import hashlib
import random

import pytest
from app_host import Host, elf_paths

HOST = Host(*elf_paths("SHA3_ELF"))
CHUNK = HOST.symbols["MSG_CHUNK"]
FUNCTIONS = {
    "OP_SHA3_256": hashlib.sha3_256,
    "OP_SHA3_512": hashlib.sha3_512,
    "OP_SHAKE128": hashlib.shake_128,
    "OP_SHAKE256": hashlib.shake_256,
}
MESSAGE = random.Random(0).randbytes(2 * CHUNK)


def start(mode, **inputs):
    HOST.machine.reload()
    HOST.start(mode, **inputs)


def assert_ended(status, expected):
    assert status == expected
    assert HOST.read("msg", CHUNK) == bytes(CHUNK)


def check(op, chunks, size=40):
    reference = FUNCTIONS[op](b"".join(chunks))
    if reference.digest_size:
        start(HOST.mode(0, op))
        expected = reference.digest()
    else:
        start(HOST.mode(0, op), digest_len=size)
        expected = reference.digest(size)
    status = HOST.stream(chunks)
    while len(expected) > CHUNK:
        assert status == "PAUSED"
        assert HOST.read("digest", CHUNK) == expected[:CHUNK]
        expected, status = expected[CHUNK:], HOST.resume()
    assert_ended(status, "OK")
    assert HOST.read("digest", len(expected)) == expected


@pytest.mark.parametrize("op", FUNCTIONS)
def test_every_length_to_past_two_blocks(op):
    for length in [*range(2 * 168 + 2), CHUNK - 1, CHUNK]:
        check(op, [MESSAGE[:length]])


@pytest.mark.parametrize("op", FUNCTIONS)
def test_chunks_of_any_size(op):
    rng = random.Random(op)
    for _ in range(10):
        sizes = rng.choices([0, 1, 31, 33, 72, 135, 168, 777, CHUNK], k=5)
        check(op, [rng.randbytes(size) for size in sizes])


@pytest.mark.parametrize("op", ["OP_SHAKE128", "OP_SHAKE256"])
@pytest.mark.parametrize("size", [0, 1, 32, 33, 169, CHUNK, CHUNK + 1, 2 * CHUNK, 3 * CHUNK + 5])
def test_output_of_any_size(op, size):
    check(op, [MESSAGE[:50]], size)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_abort(op):
    start(HOST.mode(0, op), digest_len=32)
    assert HOST.send(MESSAGE[:CHUNK], "NEXT_MORE") == "PAUSED"
    assert_ended(HOST.send(b"", "NEXT_ABORT"), "ABORTED")


def test_abort_during_the_output():
    start(HOST.mode(0, "OP_SHAKE128"), digest_len=0xFFFFFFFF)
    assert HOST.send(MESSAGE[:9]) == "PAUSED"
    assert HOST.resume() == "PAUSED"
    assert_ended(HOST.send(b"", "NEXT_ABORT"), "ABORTED")


def test_chunk_too_long():
    start(HOST.mode(0, "OP_SHA3_256"))
    assert_ended(HOST.send(MESSAGE[: CHUNK + 1]), "BAD_LENGTH")


def test_every_other_mode_is_refused():
    valid = {HOST.mode(0, op) for op in FUNCTIONS}
    for mode in {mode ^ 1 << bit for mode in valid for bit in range(32)} - valid:
        start(mode)
        assert_ended(HOST.send(MESSAGE[:9]), "BAD_MODE")
