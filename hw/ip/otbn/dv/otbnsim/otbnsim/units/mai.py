# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masking accelerator, which adds and converts eight lanes of two shares each.

An operation is computed as a whole when it starts, from a forecast of URND. Its lanes then reach
the result registers as their cycles come.
"""

import struct
from enum import IntEnum
from typing import NamedTuple, Protocol

from otbn_tools.registers import ErrBits
from otbnsim import lanes, masked_adder
from otbnsim.bivium import RECORD_BYTES, block_at
from otbnsim.lanes import M32, M256, mask
from otbnsim.masked_adder import LANES, Shares
from otbnsim.units.unit import Core, Fields, Garbage, Refusal, Unit, numbered


class Operation(IntEnum):
    A2B = 11
    SEC_ADD_MOD = 12
    B2A = 16
    SEC_ADD = 23


_OPERATIONS = {operation.value: operation for operation in Operation}
_START = 1
_CTRL_BITS = 6
_WORDS = lanes.LANES[32]
_VECTOR = struct.Struct(f"<{LANES}I")
_NEVER = 1 << 62

# The top of each URND output: the masks k0 and k1, then the lane to start at next.
K0_AT = 322
_MASK_BYTES = struct.Struct(f"<{K0_AT // 8}xQB{RECORD_BYTES - 49}x")
_FIRST_LANE_AT = 386
# The adder has drawn its last random bit this many cycles after the last lane was taken.
_DRAIN_CYCLES = 13


class _Job(NamedTuple):
    """An operation and its inputs."""

    operation: Operation
    a: Shares
    b: Shares
    q: int
    cycle: int  # that of START
    first_lane: int
    records: bytes  # URND's outputs, from the next cycle on


def _vector(words: list[int]) -> int:
    return int.from_bytes(_VECTOR.pack(*words), "little")


def _masks(records: bytes) -> list[int]:
    """For each cycle, k0 with k1 above it."""
    return [low >> 2 | (high & 3) << 62 for low, high in _MASK_BYTES.iter_unpack(records)]


def _schedule(job: _Job, masks: list[int]) -> list[int] | None:
    """For each lane in turn, the record of the cycle that takes it. None if there are too few."""
    if job.operation is not Operation.B2A or not job.q:
        return [*range(LANES)]
    q, low = job.q, mask(job.q.bit_length())
    taken = [index for index, both in enumerate(masks) if both & low < q]
    return taken[:LANES] if len(taken) >= LANES else None


def _add_mod(job: _Job, a: Shares, b: Shares, taken: list[int]) -> Shares:
    """Add, and add q again to the lanes that gave no carry."""
    sums, carries = masked_adder.add(a, b, job.records, [index + 1 for index in taken])
    addends = ((carries[0] ^ _WORDS.ones) * job.q, carries[1] * job.q)
    second = max(taken) + 2
    entries = [second + (lane - job.first_lane) % LANES for lane in range(LANES)]
    return masked_adder.add(sums, addends, job.records, entries)[0]


def _results(job: _Job, in_turn: list[int], every_mask: list[int]) -> Shares:
    taken = in_turn[-job.first_lane :] + in_turn[: -job.first_lane]  # by lane
    if job.operation is Operation.SEC_ADD:
        return masked_adder.add(job.a, job.b, job.records, [index + 1 for index in taken])[0]
    if job.operation is Operation.SEC_ADD_MOD:
        return _add_mod(job, job.a, job.b, taken)
    masks = [every_mask[index] for index in taken]
    k0, k1 = _vector([both & M32 for both in masks]), _vector([both >> 32 for both in masks])
    if job.operation is Operation.A2B:
        less_q = _WORDS.subtract(job.a[1], job.q * _WORDS.ones)
        return _add_mod(job, (job.a[0] ^ k0, k0), (less_q ^ k1, k1), taken)
    low = mask(job.q.bit_length())
    # Adding -0 could never carry, so q would be added. With -q in its place the two cancel.
    negated = _vector([-(both & low or job.q) & M32 for both in masks])
    sums = _add_mod(job, job.a, (negated ^ k1, k1), taken)
    return k0 & low * _WORDS.ones, (sums[0] ^ sums[1]) & low * _WORDS.ones


class Borrower(Protocol):
    """Another unit, which uses the adder and its registers for a while."""

    def catch_up(self, cycle: int) -> None:
        """Put the results that arrive before this cycle."""


class MaskingAccelerator(Unit):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        core.generator.consumers.append(self)

    def reset(self, garbage: Garbage) -> None:
        self.inputs = [garbage(256) for _ in range(4)]
        self._results = [garbage(256) for _ in range(2)]
        self._next_first_lane = garbage(3)
        self._operation = int(Operation.SEC_ADD if self.core.follow_rtl else Operation.A2B)
        self._borrower: Borrower | None = None
        self._job: _Job | None = None
        self._outcome = (0, 0)
        self._arrived = LANES  # how many of the outcome's lanes have reached the results
        # The first cycles with INPUT_READY, with a lane to read, and without BUSY.
        self._ready_from = self._lanes_from = self._idle_from = 0
        self.urnd_until = 0

    # Operations

    def _plan(self, job: _Job, known_from: int) -> None:
        """Work out the results and the cycles. The forecast starts after cycle `known_from`."""
        rtl, b2a = self.core.follow_rtl, job.operation is Operation.B2A
        if rtl and b2a and not job.q:  # no mask is below q
            self._ready_from = self._lanes_from = self._idle_from = self.urnd_until = _NEVER
            return
        past = job.records[: (known_from - job.cycle) * RECORD_BYTES]
        count = LANES + _DRAIN_CYCLES + LANES * b2a
        while True:
            records = past + self.core.generator.forecast(known_from, count)
            masks = _masks(records[: -_DRAIN_CYCLES * RECORD_BYTES])
            if taken := _schedule(job, masks):
                break
            count *= 2
        self._job = job = _Job(*job[:-1], records)
        self._outcome = _results(job, taken, masks)
        self._next_first_lane = block_at(job.records, taken[-1]) >> _FIRST_LANE_AT
        last_taken = job.cycle + 1 + taken[-1]
        passes_end = last_taken + (1 if job.operation is Operation.SEC_ADD else 1 + LANES)
        self._ready_from = last_taken + rtl
        self._lanes_from = passes_end + (rtl and b2a)
        self._idle_from = self._lanes_from + LANES - rtl
        self.urnd_until = passes_end + b2a + LANES - 2  # the RTL's, which alone has URND control

    def urnd_changed(self, cycle: int) -> None:
        if self._job and cycle <= self.urnd_until:
            self._plan(self._job, cycle - 1)

    def _deliver(self, cycle: int) -> None:
        if self._borrower:
            self._borrower.catch_up(cycle)
        arrived = min(cycle + 1 - self._lanes_from, LANES)
        if arrived > self._arrived and self._job:
            lane = (self._job.first_lane + self._arrived) % LANES
            new = mask(32 * (arrived - self._arrived)) << 32 * lane
            self.put_results(self._outcome, (new | new >> 256) & M256)
            self._arrived = arrived

    def put_results(self, shares: Shares, bits: int) -> None:
        results = self._results
        results[0] ^= (results[0] ^ shares[0]) & bits
        results[1] ^= (results[1] ^ shares[1]) & bits

    def is_busy(self, cycle: int) -> bool:
        return cycle < self._idle_from

    def lend(self, cycle: int, borrower: Borrower | None) -> None:
        """While it is lent, it is BUSY and not INPUT_READY."""
        self._deliver(cycle)
        self._borrower = borrower
        self._ready_from = self._idle_from = _NEVER if borrower else 0

    # Registers

    def read_mai_ctrl(self, cycle: int) -> int:
        return self._operation << 1

    def refuse_mai_ctrl(self, cycle: int, value: int) -> Refusal | None:
        error, rtl = ErrBits.MAI_SOFTWARE_ERROR, self.core.follow_rtl
        operation = (value & mask(_CTRL_BITS)) >> 1
        if value & _START and operation not in _OPERATIONS:
            fatal = ErrBits.REG_INTG_VIOLATION if rtl else error
            return Refusal(error | fatal, f"the masking accelerator has no operation {operation}")
        if value >> _CTRL_BITS:
            return Refusal(error, f"{value:#x} sets an unused bit of mai_ctrl")
        if cycle < self._idle_from and (rtl or value != self._operation << 1):
            return Refusal(error, "it writes mai_ctrl while the masking accelerator is BUSY")
        return None

    def write_mai_ctrl(self, cycle: int, value: int) -> None:
        self._operation = value >> 1
        if value & _START:
            self._deliver(cycle)
            self.core.generator.seek(cycle)
            a0, a1, b0, b1 = self.inputs
            operation, q = _OPERATIONS[self._operation], self.core.mod & M32
            self._job, self._arrived = None, 0
            job = _Job(operation, (a0, a1), (b0, b1), q, cycle, self._next_first_lane, b"")
            self._plan(job, cycle)

    def read_mai_status(self, cycle: int) -> int:
        return (cycle < self._idle_from) | (cycle >= self._ready_from) << 1

    def _read_input(self, index: int, cycle: int) -> int:
        return self.inputs[index]

    def _refuse_input(self, cycle: int, value: int) -> Refusal | None:
        if cycle >= self._ready_from:
            return None
        cause = "it writes an input of the masking accelerator before INPUT_READY"
        return Refusal(ErrBits.MAI_SOFTWARE_ERROR, cause)

    def _write_input(self, index: int, cycle: int, value: int) -> None:
        self.inputs[index] = value

    def read_result(self, share: int, cycle: int) -> int:
        self._deliver(cycle)
        return self._results[share]

    def _write_result(self, share: int, cycle: int, value: int) -> None:
        self._deliver(cycle)
        self._results[share] = value

    read_mai_in0_s0, read_mai_in0_s1, read_mai_in1_s0, read_mai_in1_s1 = numbered(_read_input, 4)
    write_mai_in0_s0, write_mai_in0_s1, write_mai_in1_s0, write_mai_in1_s1 = numbered(
        _write_input, 4
    )
    refuse_mai_in0_s0 = refuse_mai_in0_s1 = refuse_mai_in1_s0 = refuse_mai_in1_s1 = _refuse_input
    read_mai_res_s0, read_mai_res_s1 = numbered(read_result, 2)
    write_mai_res_s0, write_mai_res_s1 = numbered(_write_result, 2)

    def describe(self, cycle: int) -> Fields:
        self._deliver(cycle)
        known = _OPERATIONS.get(self._operation)
        names = ("in0_s0", "in0_s1", "in1_s0", "in1_s1", "res_s0", "res_s1")
        return {
            "operation": known.name if known else self._operation,
            "busy": int(cycle < self._idle_from),
            "input_ready": int(cycle >= self._ready_from),
            **dict(zip(names, self.inputs + self._results, strict=True)),
        }
