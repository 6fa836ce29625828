# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the KMAC block computes in a session, and when it is free to."""

from collections.abc import Iterator
from enum import IntEnum

from otbnsim.keccak import FUNCTIONS
from otbnsim.snapshot import Stateful
from otbnsim.sponge import Sponge

BEAT_BYTES = 8
CONFIGURATION_BITS = 6
COMPLEMENT_AT = 16

# The fixed values of OpenTitan's simulator: share 1 of every beat, and the key of KMAC mode.
DIGEST_MASK = 0xDEADBEEFDEADBEEF
KEY = bytes.fromhex(
    "B2A3DA3797DA3C7353F4F612F5A244E6 6F4DCDD9B31BFE3A5EA88C93DEA1ACF1"
    "3DEB1E635951365A8BC5A7141066AAF9"
)

_PERMUTATION_CYCLES = 96
_STRENGTHS = (128, 224, 256, 384, 512)
_KMAC_BITS = 384
_KMAC_DOMAIN = 0x04


class Mode(IntEnum):
    SHA3 = 0
    SHAKE = 1
    CSHAKE = 2  # with empty strings, and so SHAKE
    KMAC = 3


def _big_endian(number: int) -> bytes:
    return number.to_bytes(max(-(-number.bit_length() // 8), 1), "big")


def _left_encode(number: int) -> bytes:
    return bytes([len(_big_endian(number))]) + _big_endian(number)


def _kmac_prefix(rate: int) -> Iterator[bytes]:
    """SP 800-185's two blocks: the function's name with no customization, and the key."""
    for strings in ((b"KMAC", b""), (KEY,)):
        encoded = b"".join(_left_encode(8 * len(string)) + string for string in strings)
        yield (_left_encode(rate) + encoded).ljust(rate, b"\0")


class KmacBlock(Stateful):
    """The methods are transfers at the port, each in the cycle given.

    The block takes a message beat, and offers a response, from cycle `free_from` on.
    """

    def __init__(self) -> None:
        self._sponge = Sponge(0)
        self.reset()

    def reset(self) -> None:
        self.function = "none"
        self.free_from = 0
        self.rejected = False
        self.responses = 0  # that it can give before it has to permute again
        self._rate_beats = FUNCTIONS["shake256"].rate // BEAT_BYTES
        self._beats = self._digest = self._digest_bytes = 0
        self._mode, self._endless = Mode.SHA3, False

    def configure(self, cfg: int) -> None:
        self._endless, strength, self._mode = bool(cfg & 1), cfg >> 1 & 7, Mode(cfg >> 4 & 3)
        self.free_from = self.responses = self._beats = 0
        self.function, self.rejected = "rejected", True
        if ~(cfg ^ cfg >> COMPLEMENT_AT) % (1 << CONFIGURATION_BITS) or strength >= len(_STRENGTHS):
            return
        bits = _STRENGTHS[strength]
        self._rate_beats = (1600 - 2 * bits) // 64
        name = f"sha3_{bits}" if self._mode is Mode.SHA3 else f"shake{bits}"
        if name not in FUNCTIONS or (self._endless and self._mode in (Mode.SHA3, Mode.KMAC)):
            return
        self.function, self.rejected = f"{self._mode.name}-{bits}", False
        self._sponge.init(name)
        digest_bits = {Mode.SHA3: bits, Mode.KMAC: _KMAC_BITS}.get(self._mode)
        self._digest_bytes = digest_bits // 8 if digest_bits else self._sponge.rate
        if self._mode is Mode.KMAC:
            for block in _kmac_prefix(self._sponge.rate):
                self._absorb(block)

    def _absorb(self, data: bytes) -> None:
        self._sponge.give(int.from_bytes(data, "little"), len(data))

    def take_beat(self, cycle: int, data: bytes) -> None:
        if not self.rejected:
            self._absorb(data)
        self._beats += len(data) == BEAT_BYTES
        if self._beats == self._rate_beats:
            self._beats, self.free_from = 0, cycle + 1 + _PERMUTATION_CYCLES

    def end_message(self, cycle: int) -> None:
        if self.rejected:
            self.responses, self.free_from = 1, cycle + 2
            return
        if self._mode is Mode.KMAC:
            self._absorb(_big_endian(_KMAC_BITS) + bytes([len(_big_endian(_KMAC_BITS))]))
        self._sponge.pad(_KMAC_DOMAIN if self._mode is Mode.KMAC else self._sponge.function.domain)
        self._squeeze(max(self.free_from, cycle))

    def _squeeze(self, cycle: int) -> None:
        self._digest = self._sponge.take(self._digest_bytes)
        self.responses = -(-self._digest_bytes // BEAT_BYTES)
        self.free_from = cycle + _PERMUTATION_CYCLES

    def give_beat(self) -> tuple[int, int] | None:
        """The next response's two shares, or None if it is an error."""
        self.responses -= 1
        if self.rejected:
            return None
        self._digest, beat = divmod(self._digest, 1 << 8 * BEAT_BYTES)
        return beat ^ DIGEST_MASK, DIGEST_MASK

    def want_more(self, cycle: int) -> None:
        """The link has used up all the responses so far."""
        if self._endless and not self.rejected:
            self._squeeze(cycle + 1)
