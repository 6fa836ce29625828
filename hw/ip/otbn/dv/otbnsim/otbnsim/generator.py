# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""URND's generator, which advances in every cycle and yet costs nothing until it is read.

With S(c) the state and U(c) the output in cycle c, U(c + 1) is the block that starts at S(c).
S(c + 1) is S(c) advanced, unless the generator is stopped and nothing forces it on. Callers name
the cycle of each access, and never one before that of the last.
"""

import copy
import random
from typing import Protocol

from otbnsim.bivium import RECORD_BYTES, STATE_BITS, Window, block_at
from otbnsim.lanes import M32, M256, mask
from otbnsim.snapshot import Stateful

WORD_BITS = 32
SEED_WORDS = -(-STATE_BITS // WORD_BITS)
SEED_BITS = SEED_WORDS * WORD_BITS

# The seed of OpenTitan's simulator: 0x11111111 to 0x66666666, with word 0 lowest.
DEFAULT_SEED = sum(0x11111111 * (k + 1) << WORD_BITS * k for k in range(SEED_WORDS))

STOP, START, RESTORE = 1, 2, 4

_NEVER = 1 << 62


def seed_from(number: int) -> int:
    """Six seed words that look random, as Bivium has no warm-up to make them so."""
    return random.Random(f"URND {number}").getrandbits(SEED_BITS) | 1


class Consumer(Protocol):
    """A unit that has a share of the output."""

    urnd_until: int  # the last cycle in which it forces a stopped generator to advance

    def urnd_changed(self, cycle: int) -> None:
        """What `forecast` gave for this cycle and those after it no longer holds."""


class Later:
    """The low 256 bits of an output, computed if they are ever added to or made an `int`."""

    __slots__ = ("_generator", "_index", "_window")

    def __init__(self, generator: "Generator", window: Window, index: int) -> None:
        self._generator, self._window, self._index = generator, window, index

    def block(self) -> int:
        window = self._window.covering(self._index)
        if self._generator.window is self._window:
            self._generator.window = window
        return block_at(window.records, self._index - window.first)

    def __int__(self) -> int:
        return self.block() & M256

    def __add__(self, other: int) -> int:
        return int(self) + other


class Generator(Stateful):
    """All is known up to `_cycle`. What happens in that cycle is noted, and applied on leaving it.

    It cannot be applied at once, since a read in the next cycle forces an advance in this one.
    """

    def __init__(self) -> None:
        self.consumers: list[Consumer] = []
        self.reset(DEFAULT_SEED)

    def reset(self, seed: int) -> None:
        self.stopped = self.used_while_stopped = False
        self.next_word: int | None = None  # during a restore
        self._command = 0
        self._word: int | None = None
        self._forced = False
        self._cycle = 1
        self._plant(seed)

    def reseed(self, cycle: int, seed: int) -> None:
        """Give other outputs from this cycle on."""
        self.seek(cycle)
        self._plant(seed)
        self._tell_consumers(cycle + 1)

    def _plant(self, seed: int) -> None:
        self.window = Window.starting_at(seed & mask(STATE_BITS))
        # Records that compiled code may read as they are, and the place in them of cycle 0.
        self.ahead, self.ahead_at = b"", 0
        self._index = 1  # S(_cycle) starts this advance of `window`
        self._output = self.window, 0  # U(_cycle) is the block of this one
        self._settle()

    def _settle(self) -> None:
        # After `_running_from`, and until the next command, U(c) is the block at c + `_offset`.
        noted = self._command or self._word is not None
        self._running_from = _NEVER if self.stopped or noted else self._cycle
        self._offset = self._index - self._cycle - 1
        if self._running_from == _NEVER:
            self.ahead = b""

    def _tell_consumers(self, cycle: int) -> None:
        for consumer in self.consumers:
            consumer.urnd_changed(cycle)

    # Outputs

    def read(self, cycle: int) -> int:
        """An instruction reads `urnd`, and has not found it in `ahead`."""
        value = int(self.read_later(cycle, (1,)))
        if self._running_from != _NEVER:
            self.ahead = self.window.records
            self.ahead_at = (self._offset - self.window.first) * RECORD_BYTES
        return value

    def read_whole(self, cycle: int) -> int:
        """As `read`, with all the bits of the block."""
        return self.read_later(cycle, (1,)).block()

    def block(self, cycle: int) -> int:
        """The whole output, for a consumer that has forced the advance before it."""
        return self.read_later(cycle, ()).block()

    def read_later(self, cycle: int, forced: tuple[int, ...]) -> Later:
        """The output in a cycle. Advances are forced so many cycles before it, earliest first."""
        if cycle > self._running_from:
            return Later(self, self.window, cycle + self._offset)
        for before in forced:
            if cycle - before >= self._cycle:
                self.seek(cycle - before)
                self._forced = True
        self.seek(cycle)
        return Later(self, *self._output)

    def forecast(self, cycle: int, count: int) -> bytes:
        """The records of U(cycle + 1) and on, if each cycle from this one advances."""
        self.seek(cycle)
        self.window = self.window.covering(self._index, count)
        return self.window.span(self._index, count)

    def state(self, cycle: int) -> int:
        self.seek(cycle)
        self.window = self.window.covering(self._index)
        return self.window.state(self._index)

    # Control

    def command(self, cycle: int, bits: int) -> None:
        self.seek(cycle)
        self._command = bits
        self._settle()

    def give_word(self, cycle: int, word: int) -> None:
        self.seek(cycle)
        if self.next_word is not None:
            self._word = word & M32
            self._settle()
            if self._is_needed():  # then nothing in the next cycle can change what this one does
                self.seek(cycle + 1)
                self._tell_consumers(cycle + 2)

    def would_be_zero(self, cycle: int, word: int) -> bool:
        """Whether `give_word` would leave no bit of the state set."""
        if word & mask(STATE_BITS % WORD_BITS):
            return False
        trial = self.at(cycle)
        trial._word = None if trial.next_word is None else word & M32
        return not trial.state(cycle + 1)

    def at(self, cycle: int) -> "Generator":
        """A copy that has moved on to a cycle, and can be looked at with no effect on this one."""
        other = copy.copy(self)
        other.seek(cycle)
        return other

    def _is_needed(self) -> bool:
        return self._forced or any(each.urnd_until >= self._cycle for each in self.consumers)

    def seek(self, cycle: int) -> None:
        """Move on to a cycle. A consumer does so before it asks for more advances."""
        if cycle <= self._cycle:
            return
        if self._running_from == _NEVER:
            self._end_cycle()
        self._forced = False
        if cycles := cycle - self._cycle:
            advances = cycles
            if self.stopped:
                until = max((each.urnd_until for each in self.consumers), default=0)
                advances = min(max(until + 1 - self._cycle, 0), cycles)
                self.used_while_stopped |= advances > 0
            self._index += advances
            self._output = self.window, self._index - (advances == cycles)
            self._cycle = cycle
        self._settle()

    def _end_cycle(self) -> None:
        stop, start = bool(self._command & STOP), bool(self._command & START)
        forced, was_stopped = self._is_needed(), self.stopped
        self.stopped = (was_stopped or stop) and not start
        advances = forced or not self.stopped
        if (forced and not start) if was_stopped else (stop and advances):
            self.used_while_stopped = True
        elif stop:
            self.used_while_stopped = False
        self._output = self.window, self._index
        self._index += advances
        if self._word is not None:
            self._place(self._word)
        elif self._command & RESTORE and self.next_word is None:
            self.next_word = 0
        self._command, self._word = 0, None
        self._cycle += 1

    def _place(self, word: int) -> None:
        assert self.next_word is not None
        shift = WORD_BITS * self.next_word
        state = self.window.covering(self._index).state(self._index)
        self.window = Window.starting_at(
            (state & ~(M32 << shift) | word << shift) & mask(STATE_BITS)
        )
        self._index = 0
        self.next_word = self.next_word + 1 if self.next_word + 1 < SEED_WORDS else None
