# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Keccak unit: its position, its timing, and the samplers that it feeds."""

from collections.abc import Callable

from otbnsim.keccak import FUNCTIONS, LAST_ROW, KeccakState
from otbnsim.lanes import M64, M256, fields, lanewise, mask, repeat
from otbnsim.rings import DSA, KEM

SLOT_BITS = 16  # LEFT's 12-bit slots are kept as the lanes of a vector
_LOW_SLOTS = repeat(mask(12), 32)
_HIGH_SLOTS = repeat(mask(11) << 12, 32)
_ODD_SLOTS = _LOW_SLOTS << SLOT_BITS


def _drop_lanes(vector: int, rejected: int, bits: int) -> tuple[int, int]:
    """Remove the lanes in which `rejected` has a 1. Returns the others and their total width."""
    width = 256
    while rejected:
        start = rejected.bit_length() - 1
        lane = 1 << start
        vector = vector >> start + bits << start | vector & lane - 1
        rejected ^= lane
        width -= bits
    return vector, width


class Sponge(KeccakState):
    """The unit works in steps of one cycle, each of which waits for a running permutation.

    Its times count the cycles that have ended. Before an instruction uses it, `now` is set to
    those before the instruction. Afterwards `now` includes its last step, and `waited` has grown by
    the cycles spent waiting. No step is taken before `ready`.
    """

    __slots__ = ("_latency", "left", "left_bits", "now", "pos", "rate", "ready", "waited")

    def __init__(self, permutation_cycles: int) -> None:
        super().__init__()
        self._latency = permutation_cycles
        self.now = 0
        self.waited = 0
        self.init("shake128")

    def init(self, function: str) -> None:
        self.function = FUNCTIONS[function]
        self.rate = self.function.rate
        self.pos = self.left = self.left_bits = self.ready = 0
        self.clear()

    def _step(self) -> None:
        if self.now < self.ready:
            self.waited += self.ready - self.now
            self.now = self.ready
        self.now += 1

    def _next_block(self) -> None:
        self.pos = 0
        self.ready = self.now + self._latency

    def take(self, count: int) -> int:
        """The next `count` bytes of output."""
        self._step()
        pos = self.pos
        if pos + count < self.rate:
            self.pos = pos + count
            if self.pos > self.readable:
                self.realise()
            return self.value >> 8 * pos & (1 << 8 * count) - 1
        if self.rate > self.readable:
            self.realise()
        first = self.rate - pos
        value = self.value >> 8 * pos & mask(8 * first)
        self.permute()
        self._next_block()
        return value | self.take(count - first) << 8 * first if count > first else value

    def give(self, value: int, count: int) -> None:
        """Absorb the low `count` bytes of `value`."""
        self._step()
        if not self.writable:
            self.realise()
        first = min(count, self.rate - self.pos)
        self.value ^= (value & (1 << 8 * first) - 1) << 8 * self.pos
        self.pos += first
        if self.pos == self.rate:
            self.permute()
            self._next_block()
            if count > first:
                self.give(value >> 8 * first, count - first)

    def pad(self, domain: int) -> None:
        self._step()
        self.pad_and_permute(self.pos, domain)
        self._next_block()

    def save(self, row: int) -> int:
        self._step()
        self.realise()
        value = self.value >> 256 * row & M256
        return value | self.pos << 64 if row == LAST_ROW else value

    def restore(self, row: int, value: int) -> None:
        self._step()
        self.realise()
        if row == LAST_ROW:
            pos = value >> 64 & 0xFF
            self.pos = pos if pos < self.rate else 0
            value &= M64
        self.value ^= value << 256 * row

    def centred_binomial(self, eta: int) -> int:
        bits = fields(16, 2 * eta).spread(self.take(4 * eta))
        sums = sum(bits >> i & (1 << eta | 1) * KEM.ones for i in range(eta))
        low = mask(eta) * KEM.ones
        return KEM.subtract(sums & low, sums >> eta & low)

    def uniform_kem(self) -> int:
        def chunk() -> tuple[int, int]:
            candidates = fields(16, 12).spread(self.take(24))
            return _drop_lanes(candidates, KEM.at_least_q(candidates), 16)

        return self._fill(chunk)

    def uniform_dsa(self) -> int:
        def chunk() -> tuple[int, int]:
            candidates = fields(32, 24).spread(self.take(24)) & DSA.coefficients
            slots = candidates & _LOW_SLOTS | (candidates & _HIGH_SLOTS) << 4
            return _drop_lanes(slots, DSA.at_least_q(candidates), 32)

        return _join_slots(self._fill(chunk))

    def bounded(self, eta: int) -> int:
        def chunk() -> tuple[int, int]:
            nibbles = fields(32, 4).spread(self.take(4))
            limit = 15 if eta == 2 else 9
            rejected = (nibbles + (16 - limit) * DSA.ones) >> 4 & DSA.ones
            return _drop_lanes(lanewise("{a} % 5", 32)(nibbles) if eta == 2 else nibbles,
                               rejected, 32)  # fmt: skip

        return _join_slots(self._fill(chunk))

    def keep(self, candidates: int, chosen: int) -> tuple[int, bool]:
        """Append lanes to LEFT. Returns its first sixteen slots, and whether it had that many."""
        slots, width = _drop_lanes(candidates & KEM.coefficients, ~chosen & KEM.ones, SLOT_BITS)
        left = self.left = self.left | slots << self.left_bits
        self.left_bits += width
        if full := self.left_bits >= 256:
            self.left, self.left_bits = left >> 256, self.left_bits - 256
        return left & M256, full

    def _fill(self, chunk: Callable[[], tuple[int, int]]) -> int:
        """Append chunks of accepted slots to LEFT until it can give up sixteen."""
        left, left_bits = self.left, self.left_bits
        while left_bits < 256:
            slots, width = chunk()
            left |= slots << left_bits
            left_bits += width
        self.left, self.left_bits = left >> 256, left_bits - 256
        return left & M256


def _join_slots(slots: int) -> int:
    """Eight 24-bit lanes from sixteen slots."""
    return slots & _LOW_SLOTS | (slots & _ODD_SLOTS) >> 4
