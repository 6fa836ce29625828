# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The stream of operations through the masking accelerator's adder.

Operations move on together, a step in each cycle that is not held. A result's shares come from a
refresh at the adder's end, so they depend only on its value and on URND in the step before a word
is written. The value is therefore computed at the launch.
"""

import struct
from typing import NamedTuple

from otbn_tools.registers import ErrBits
from otbnsim.bivium import RECORD_BYTES
from otbnsim.lanes import LANES, M32, mask
from otbnsim.masked_adder import Shares
from otbnsim.units.mai import K0_AT, MaskingAccelerator
from otbnsim.units.unit import Core, Fields, Garbage, Refusal, Unit

WORDS = 8
MAX_OPEN = 2

_NEVER = 1 << 62
# With no further instruction, all that can move has come to rest within so many cycles.
_HORIZON = 5 * WORDS + 1
_AROUND_K0 = struct.Struct("<Q")


class _Operation(NamedTuple):
    value: int
    joined: bool
    taken_from: int  # the step that takes word 0
    written_from: int  # and the one that writes it


class SecureStream(Unit):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        mai = core.units["mai"]
        assert isinstance(mai, MaskingAccelerator)
        self._mai = mai
        core.generator.consumers.append(self)

    def reset(self, garbage: Garbage) -> None:
        self._join_mask = 0
        self._open: list[_Operation] = []
        self._cycle = 0  # the first that has not ended
        self._steps = 0  # taken so far
        self._random = 0  # what the last of them drew
        self._forecast, self._forecast_from = b"", 0
        self.urnd_until = 0

    # Time

    def catch_up(self, cycle: int) -> None:
        count = cycle - self._cycle
        if len(self._open) == MAX_OPEN:  # the second result may not overwrite the first
            count = min(count, self._open[1].written_from - self._steps)
        if count > 0:
            for operation in self._open:
                self._write(operation, count)
            self._steps += count
        self._cycle = max(self._cycle, cycle)

    def _write(self, operation: _Operation, count: int) -> None:
        """Write the words that the next `count` steps do."""
        at = self._steps - operation.written_from  # the word of the first of them
        if at >= WORDS or at + count < 0:
            return
        first, end = max(at, 0), min(at + count, WORDS)
        randoms = self._random << 32 * at if at >= 0 else 0
        if not operation.joined:
            for word in range(max(at + 1, 0), min(at + count + 1, WORDS)):
                self._random = self._draw(self._cycle + word - 1 - at)
                randoms |= self._random << 32 * word
        if first < end:
            shares = randoms, operation.value ^ randoms
            if operation.joined:
                shares = 0, operation.value & self._join_mask * LANES[32].ones
            self._mai.put_results(shares, mask(32 * (end - first)) << 32 * first)

    def _draw(self, cycle: int) -> int:
        start = (cycle - self._forecast_from) * RECORD_BYTES
        if start >= len(self._forecast):  # the present cycle, which ends a long hold
            return self.core.generator.block(cycle) >> K0_AT & M32
        word: int = _AROUND_K0.unpack_from(self._forecast, start + K0_AT // 8)[0]
        return word >> K0_AT % 8 & M32

    def _look_ahead(self, cycle: int) -> None:
        if len(self._forecast) < (cycle + _HORIZON - self._forecast_from) * RECORD_BYTES:
            self._forecast = self.core.generator.forecast(cycle, 2 * _HORIZON)
            self._forecast_from = cycle + 1

    def urnd_changed(self, cycle: int) -> None:
        past = (cycle - self._forecast_from) * RECORD_BYTES
        if self._open and past < len(self._forecast):
            future = self.core.generator.forecast(cycle - 1, 2 * _HORIZON)
            self._forecast = self._forecast[:past] + future

    def urnd_drawn(self, cycle: int) -> None:
        """An instruction has taken this cycle's random bits, so the cycle is held."""
        if self._open:
            self.catch_up(cycle)
            self._cycle = cycle + 1
            self._look_ahead(cycle)

    # Instructions. Each `*_from` gives the cycles that end before one can complete.

    def refuse_put(self, cycle: int, launches: bool) -> Refusal | None:
        if not self._open and self._mai.is_busy(cycle):
            return _error("an operation that mai_ctrl started is BUSY")
        if launches and len(self._open) == MAX_OPEN:
            return _error("two operations are open already")
        return None

    def put_from(self, cycle: int) -> int:
        if not self._open:
            return 0
        self.catch_up(cycle)
        return cycle - 1 + self._open[-1].taken_from + WORDS - 1 - self._steps

    def put(self, share: int, a: int, b: int) -> Shares:
        """Returns the two operands, each with its shares joined."""
        inputs = self._mai.inputs
        inputs[share], inputs[2 + share] = a, b
        return inputs[0] ^ inputs[1], inputs[2] ^ inputs[3]

    def launch(self, cycle: int, value: int, passes: int, joined: bool) -> None:
        self.catch_up(cycle + 1)
        taken_from = self._steps
        if self._open:  # the adder takes its words once the one before has come out, or round again
            taken_from = max(taken_from, self._open[-1].written_from)
        else:
            self._mai.lend(cycle, self)
            self.core.generator.seek(cycle)
            self._forecast, self.urnd_until = b"", _NEVER
        self._open.append(_Operation(value, joined, taken_from, taken_from + passes * WORDS))
        self._look_ahead(cycle)

    def refuse_get(self) -> Refusal | None:
        return None if self._open else _error("no operation is open")

    def get_from(self, cycle: int) -> int:
        self.catch_up(cycle)
        return cycle - 1 + self._open[0].written_from + WORDS - self._steps

    def get(self, cycle: int, share: int) -> int:
        value = self._mai.read_result(share, cycle)
        if share:
            del self._open[0]
            if self._open:
                self.catch_up(cycle + 1)
                self._look_ahead(cycle)
            else:
                self._mai.lend(cycle, None)
                self.urnd_until = cycle
        return value

    # Registers

    def read_sec_join_mask(self, cycle: int) -> int:
        return self._join_mask

    def refuse_sec_join_mask(self, cycle: int, value: int) -> Refusal | None:
        return _error("it writes sec_join_mask while an operation is open") if self._open else None

    def write_sec_join_mask(self, cycle: int, value: int) -> None:
        self._join_mask = value

    def describe(self, cycle: int) -> Fields:
        self.catch_up(cycle)
        complete = sum(self._steps >= each.written_from + WORDS for each in self._open)
        return {"open": len(self._open), "complete": complete, "join_mask": self._join_mask}


def _error(cause: str) -> Refusal:
    return Refusal(ErrBits.MAI_SOFTWARE_ERROR, cause)
