# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The stand-in for the KMAC block gives the standards' digests, in the simulator's cycles."""

import ctypes
import hashlib
import os
import random
from enum import IntFlag
from typing import NamedTuple

import pytest
from Crypto.Hash import KMAC128, KMAC256

SHA3, SHAKE, CSHAKE, KMAC = range(4)
BITS = (128, 224, 256, 384, 512)
RATE_BEATS = (21, 18, 17, 13, 9)
MASK = 0xDEADBEEFDEADBEEF
KEY = bytes.fromhex(
    "B2A3DA3797DA3C7353F4F612F5A244E6 6F4DCDD9B31BFE3A5EA88C93DEA1ACF1"
    "3DEB1E635951365A8BC5A7141066AAF9"
)
SUPPORTED = [
    *((SHA3, strength, 0) for strength in (1, 2, 3, 4)),
    *((mode, strength, xof) for mode in (SHAKE, CSHAKE) for strength in (0, 2) for xof in (0, 1)),
    *((KMAC, strength, 0) for strength in (0, 2)),
]


class Control(IntFlag):
    STALL_REQ = 1
    STALL_RSP = 2
    LINGER = 4
    REJECT = 8
    FAULT = 16


class Response(NamedTuple):
    beat: bytes
    error: int
    finish: int


ERROR, FINISH, FAILED = (Response(bytes(8), *flags) for flags in ((1, 0), (0, 1), (1, 1)))


class Link:
    """The other end of the port. `now` is the number of the next cycle."""

    def __init__(self):
        self.library = ctypes.CDLL(os.environ["KMAC_MODEL"])
        self.library.kmac_reset()
        self.rng = random.Random(0)
        self.now = self.controls = self.noise = 0

    def cycle(self, request=0):
        """Returns req_ready, and the response on offer or None."""
        out = ctypes.create_string_buffer(100)
        controls = self.controls | self.noise & self.rng.getrandbits(5)
        self.library.kmac_cycle(request.to_bytes(20, "little"), int(controls), out)
        self.now += 1
        pins = int.from_bytes(out.raw, "little")
        share0, share1 = pins >> 386 & 2**384 - 1, pins >> 2 & 2**384 - 1
        assert share1 == (MASK if pins >> 770 & 1 and not pins & 3 else 0)
        response = Response((share0 ^ share1).to_bytes(8, "little"), pins >> 1 & 1, pins & 1)
        return pins >> 771, response if pins >> 770 & 1 else None

    def send(self, share0=0, share1=0, strobes=0, last=0):
        """Returns the cycle in which the request was taken."""
        request = 1 << 138 | share0 << 74 | share1 << 10 | strobes << 2 | last << 1
        return next(self.now - 1 for _ in range(500) if self.cycle(request)[0])

    def start(self, mode, strength, xof, wrong=0):
        config = mode << 4 | strength << 1 | xof
        return self.send(config, config ^ 0x3F ^ wrong)

    def message(self, data):
        taken = []
        for at in range(0, len(data), 8):
            beat, mask = data[at : at + 8], self.rng.getrandbits(64)
            value = int.from_bytes(beat.ljust(8, b"\xff"), "little")
            taken.append(self.send(value ^ mask, mask, 2 ** len(beat) - 1))
        return taken

    def end(self):
        return self.send(last=1)

    def receive(self):
        """The next response, or None if none comes."""
        return next(filter(None, (self.cycle(1)[1] for _ in range(250))), None)

    def receive_at(self):
        assert self.receive()
        return self.now - 1


@pytest.fixture
def link():
    return Link()


def reference(mode, strength, xof, data):
    bits = BITS[strength]
    if mode == SHA3:
        digest = hashlib.new(f"sha3_{bits}", data).digest()
        return digest + bytes(-len(digest) % 8)
    if mode == KMAC:
        return (KMAC256 if strength else KMAC128).new(key=KEY, data=data, mac_len=48).digest()
    return hashlib.new(f"shake_{bits}", data).digest(8 * RATE_BEATS[strength] * (1 + 2 * xof))


@pytest.mark.parametrize("noise", [0, Control.STALL_REQ | Control.STALL_RSP])
@pytest.mark.parametrize("config", SUPPORTED, ids=str)
def test_digests(link, config, noise):
    link.noise = noise
    _, strength, xof = config
    rate = 8 * RATE_BEATS[strength]
    for length in (0, 1, 8, *range(rate - 4, rate + 2), 2 * rate + 5):
        data = link.rng.randbytes(length)
        expected = reference(*config, data)
        link.start(*config)
        link.message(data)
        link.end()
        assert b"".join(link.receive().beat for _ in range(len(expected) // 8)) == expected
        assert xof or link.receive() is None
        link.end()
        assert link.receive() == FINISH


def test_every_other_configuration_is_rejected(link):
    others = {(m, s, x) for m in range(4) for s in range(8) for x in (0, 1)} - set(SUPPORTED)
    for config in [*sorted(others), *((SHAKE, 0, 1, 1 << bit) for bit in range(6))]:
        link.start(*config)
        link.message(bytes(9))
        ended = link.end()
        assert (link.receive(), link.now - 1) == (ERROR, ended + 2), config
        assert link.receive() is None
        link.end()
        assert link.receive() == FINISH


def test_a_session_without_a_strength_counts_blocks_by_the_one_before(link):
    for config, beats in (((SHA3, 7, 0), 17), ((SHAKE, 4, 0), 9), ((SHAKE, 0, 0, 1), 9)):
        link.start(*config)
        taken = link.message(bytes(8 * (beats + 1)))
        assert taken[-1] - taken[0] == beats + 96
        link.end()
        link.end()
        assert [link.receive(), link.receive()] == [ERROR, FINISH]


def test_timing(link):
    assert link.start(SHAKE, 2, 1) == 0
    assert link.message(bytes(8 * 34)) == [*range(1, 18), *range(114, 131)]
    assert link.end() == 131
    assert [link.receive_at() for _ in range(17)] == list(range(323, 340))
    for _ in range(10):
        link.cycle()
    assert link.receive_at() == 350 + 97
    assert link.cycle()[1]
    assert link.end() == 449
    assert (link.receive(), link.now - 1) == (FINISH, 450)


def test_the_finish_waits_for_the_engine(link):
    link.start(SHA3, 2, 0)
    ended = link.end()
    link.end()
    assert (link.receive(), link.now - 1) == (FINISH, ended + 96)


def test_a_response_on_offer_outlasts_a_stall_and_a_fault(link):
    link.start(SHA3, 2, 0)
    link.end()
    link.receive()
    _, offered = link.cycle()
    link.controls = Control.STALL_RSP | Control.FAULT
    assert [link.cycle()[1], link.receive(), link.receive()] == [offered, offered, None]


def test_beats_can_linger(link):
    link.start(SHA3, 2, 0)
    link.end()
    link.controls = Control.LINGER
    link.end()
    assert b"".join(link.receive().beat for _ in range(4)) == hashlib.sha3_256().digest()
    assert link.receive() == FINISH


def test_a_good_configuration_can_be_rejected(link):
    link.controls = Control.REJECT
    link.start(KMAC, 0, 0)
    link.end()
    link.end()
    assert [link.receive(), link.receive()] == [ERROR, FINISH]


@pytest.mark.parametrize("beats", [None, 0, 3])
def test_a_fault_fails_its_session_and_no_other(link, beats):
    link.start(SHAKE, 0, 1)
    if beats is not None:
        link.end()
        assert all(not link.receive().error for _ in range(beats))
    link.controls = Control.FAULT | Control.STALL_RSP
    link.cycle()
    link.controls = 0
    if beats is None:
        link.end()
    assert [link.receive(), link.receive()] == [ERROR, None]
    link.end()
    assert link.receive() == FAILED
    link.start(SHA3, 2, 0)
    link.end()
    assert link.receive() == Response(hashlib.sha3_256().digest()[:8], 0, 0)
