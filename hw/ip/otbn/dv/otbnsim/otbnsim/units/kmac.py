# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The link to the KMAC block: its registers and the states of a session.

The link acts at the end of each cycle, and the next cycle's instruction sees what it did. In the
RTL it acts on the registers as the cycle found them. In OpenTitan's simulator it sees that cycle's
write as well, and a digest beat reaches the data WSRs a cycle after RSP_VALID announces it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from otbnsim.lanes import M64, mask
from otbnsim.units.kmac_block import BEAT_BYTES, COMPLEMENT_AT, CONFIGURATION_BITS, KmacBlock
from otbnsim.units.unit import Core, Fields, Garbage, Unit, numbered

READY, RSP_VALID, RSP_ERROR, CTRL_ERROR, MSG_WRITE_ERROR = (1 << bit for bit in range(5))
START, SEND, PROCESS, DONE, CLOSE = _COMMANDS = [1 << bit for bit in range(5)]

_CFG_BITS = mask(CONFIGURATION_BITS) * (1 | 1 << COMPLEMENT_AT)
_BEATS = 32 // BEAT_BYTES
_FULL = mask(BEAT_BYTES)
_BOTH_SHARES = 0b11
_NEVER = 1 << 62


class Phase(Enum):
    IDLE = "Idle"
    STARTING = "Starting"
    MESSAGE = "Message"
    SENDING = "Sending"
    PROCESSING = "Processing"
    DIGEST = "Digest"
    ENDING = "Ending"
    DRAINING = "Ending, second step"
    ENDED = "Ended"

    __hash__ = object.__hash__  # Enum's is written in Python, and this is a hot dictionary key


_READY_PHASES = frozenset((Phase.IDLE, Phase.MESSAGE, Phase.DIGEST))
# The commands that each phase accepts, the preferred one first, and where they lead.
_ACCEPTED = {
    Phase.IDLE: {START: Phase.STARTING},
    Phase.MESSAGE: {SEND: Phase.SENDING, PROCESS: Phase.PROCESSING},
    Phase.DIGEST: {DONE: Phase.ENDING},
    Phase.ENDED: {CLOSE: Phase.IDLE},
}


class KmacLink(Unit):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._block = KmacBlock()

    def reset(self, garbage: Garbage) -> None:
        self._block.reset()
        self._data = [garbage(256) for _ in range(2)]
        self._cfg = self._strobes = self._errors = 0
        self._phase = Phase.IDLE
        self._cycle = 1  # the first that has not ended
        self._quiet_until = 0  # no cycle before this one needs ending
        self._beat = 0  # the next of a SEND
        self._message_ended = False
        self._valid = False  # a response is waiting
        self._unread = 0  # a bit for each of its shares
        self._landing: tuple[int, int] | None = None  # a beat on its way to the data WSRs

    # Time

    def _catch_up(self, cycle: int) -> None:
        while (busy := max(self._cycle, self._quiet_until)) < cycle:
            self._cycle = busy
            self._end_cycle()
        self._cycle = max(self._cycle, cycle)

    def _end_cycle(self) -> bool:
        """Returns whether a beat went into the data WSRs."""
        self._quiet_until = 0
        stored = self._land()
        if step := _STEPS.get(self._phase):
            step(self)
        else:
            self._quiet_until = _NEVER
        if self.core.follow_rtl:
            stored = self._land()
        self._cycle += 1
        return stored

    def _land(self) -> bool:
        if self._landing is None:
            return False
        for share, beat in enumerate(self._landing):
            self._data[share] = self._data[share] & ~M64 | beat
        self._landing = None
        return True

    def _block_is_free(self) -> bool:
        self._quiet_until = self._block.free_from
        return self._cycle >= self._block.free_from

    # What each phase does in a cycle

    def _start(self) -> None:
        self._block.configure(self._cfg)
        self._phase, self._message_ended = Phase.MESSAGE, False

    def _send(self) -> None:
        strobes = self._strobes >> BEAT_BYTES * self._beat & _FULL
        if (strobes or not self.core.follow_rtl) and not self._block_is_free():
            return
        beat = (self._data[0] ^ self._data[1]) >> 8 * BEAT_BYTES * self._beat & M64
        data = beat.to_bytes(BEAT_BYTES, "little")
        if strobes != _FULL:
            data = bytes(byte for i, byte in enumerate(data) if strobes >> i & 1)
            self._message_ended = True
        self._block.take_beat(self._cycle, data)
        self._beat += 1
        if self._message_ended or self._beat == _BEATS:
            self._phase, self._beat = Phase.MESSAGE, 0

    def _process(self) -> None:
        self._block.end_message(self._cycle)
        self._phase = Phase.DIGEST

    def _receive(self) -> None:
        block = self._block
        if block.rejected and not self.core.follow_rtl:
            self._repeat_error()
            self._valid = self._block_is_free()
            return
        if self._valid and not self._unread:
            self._valid = False
            if not block.responses:
                block.want_more(self._cycle)
        if self._valid or not block.responses:
            self._quiet_until = _NEVER
        elif self._block_is_free():
            self._valid, self._unread, self._landing = True, _BOTH_SHARES, block.give_beat()
            self._errors |= RSP_ERROR * block.rejected

    def _repeat_error(self) -> None:
        if self._block.rejected and self._cycle > self._block.free_from:
            self._errors |= RSP_ERROR

    def _end(self) -> None:
        self._phase = Phase.DRAINING
        if self.core.follow_rtl:  # it spends this cycle on the request
            return
        self._repeat_error()
        self._drain()

    def _drain(self) -> None:
        """The block withdraws a beat that it has on offer, but not an error."""
        if not self._block_is_free():
            return
        if self.core.follow_rtl and self._block.rejected and self._block.responses:
            self._block.give_beat()
            self._errors |= RSP_ERROR
        else:
            self._phase, self._valid = Phase.ENDED, True

    # Registers

    def read_kmac_status(self, cycle: int) -> int:
        if cycle > self._quiet_until:
            self._catch_up(cycle)
        return (self._phase in _READY_PHASES) | RSP_VALID * self._valid | self._errors

    def write_kmac_status(self, cycle: int, value: int) -> None:
        self._catch_up(cycle)
        self._errors &= ~value

    def read_kmac_ctrl(self, cycle: int) -> int:
        return 0

    def write_kmac_ctrl(self, cycle: int, value: int) -> None:
        self._catch_up(cycle)
        accepted = _ACCEPTED.get(self._phase, {})
        given = [command for command in _COMMANDS if value & command]
        usable = [
            bit for bit in given if bit in accepted and not (bit == SEND and self._message_ended)
        ]
        self._end_cycle()
        error = CTRL_ERROR * (len(given) > 1 or given != usable)
        self._errors |= error
        if usable:
            self._phase, self._valid, self._landing = accepted[usable[0]], False, None
            self._quiet_until = 0
            if usable[0] == CLOSE:
                self._errors = error if self.core.follow_rtl else 0

    @contextmanager
    def _writing(self, cycle: int, share: int | None = None) -> Iterator[None]:
        """Ends the cycle around a write to what a session sends, which may be a data WSR."""
        self._catch_up(cycle)
        error = self._phase not in _READY_PHASES
        if self.core.follow_rtl:
            stored = self._end_cycle()
            before = self._data.copy()
            yield
            if stored and share is not None:
                self._data[share] = self._data[share] & ~M64 | before[share] & M64
        else:
            yield
            stored = self._end_cycle()
        self._quiet_until = 0
        self._errors |= MSG_WRITE_ERROR * (error or (stored and share is not None))

    def read_kmac_cfg(self, cycle: int) -> int:
        return self._cfg

    def write_kmac_cfg(self, cycle: int, value: int) -> None:
        with self._writing(cycle):
            self._cfg = value & _CFG_BITS

    def read_kmac_strb(self, cycle: int) -> int:
        return self._strobes

    def write_kmac_strb(self, cycle: int, value: int) -> None:
        with self._writing(cycle):
            self._strobes = value

    def _read_data(self, share: int, cycle: int) -> int:
        self._catch_up(cycle)
        self._unread &= ~(1 << share)
        self._quiet_until = 0
        return self._data[share]

    def _write_data(self, share: int, cycle: int, value: int) -> None:
        with self._writing(cycle, share):
            self._data[share] = value

    read_kmac_data_s0, read_kmac_data_s1 = numbered(_read_data, 2)
    write_kmac_data_s0, write_kmac_data_s1 = numbered(_write_data, 2)

    def describe(self, cycle: int) -> Fields:
        status = self.read_kmac_status(cycle)
        return {
            "phase": self._phase.value,
            "function": self._block.function,
            "status": status,
            "cfg": self._cfg,
            "strb": self._strobes,
            "data_s0": self._data[0],
            "data_s1": self._data[1],
        }


_STEPS = {
    Phase.STARTING: KmacLink._start,
    Phase.SENDING: KmacLink._send,
    Phase.PROCESSING: KmacLink._process,
    Phase.DIGEST: KmacLink._receive,
    Phase.ENDING: KmacLink._end,
    Phase.DRAINING: KmacLink._drain,
}
