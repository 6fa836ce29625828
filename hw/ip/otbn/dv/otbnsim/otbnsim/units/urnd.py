# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The registers with which a program stops, saves and restores URND's generator."""

from otbn_tools.registers import ErrBits
from otbnsim.bivium import STATE_BITS
from otbnsim.generator import RESTORE, START, STOP, WORD_BITS
from otbnsim.units.unit import Fields, Garbage, Refusal, Unit


class UrndControl(Unit):
    def reset(self, garbage: Garbage) -> None:
        """All its state is the generator's."""

    def read_urnd_ctrl(self, cycle: int) -> int:
        return 0

    def write_urnd_ctrl(self, cycle: int, value: int) -> None:
        if self.core.urnd_ctrl_enabled:
            self.core.generator.command(cycle, value & (STOP | START | RESTORE))

    def read_urnd_status(self, cycle: int) -> int:
        generator = self.core.generator
        generator.seek(cycle)
        return (
            self.core.urnd_ctrl_enabled
            | generator.stopped << 1
            | (generator.next_word is not None) << 2
            | generator.used_while_stopped << 3
            | STATE_BITS << 16
            | WORD_BITS << 26
        )

    def read_urnd_state(self, cycle: int) -> int:
        return self.core.generator.state(cycle) if self.core.urnd_ctrl_enabled else 0

    def refuse_urnd_state(self, cycle: int, value: int) -> Refusal | None:
        checked = self.core.urnd_ctrl_enabled and not self.core.zero_masks
        if checked and self.core.generator.would_be_zero(cycle, value):
            return Refusal(ErrBits.BAD_INTERNAL_STATE, "it leaves URND's state all zero")
        return None

    def write_urnd_state(self, cycle: int, value: int) -> None:
        if self.core.urnd_ctrl_enabled:
            self.core.generator.give_word(cycle, value)

    def describe(self, cycle: int) -> Fields:
        generator = self.core.generator
        generator.state(cycle - 1)  # so that the next copy need not compute as much again
        ahead = generator.at(cycle)
        return {
            "stopped": int(ahead.stopped),
            "used_while_stopped": int(ahead.used_while_stopped),
            "restore_word": "none" if ahead.next_word is None else ahead.next_word,
            "state": ahead.state(cycle),
        }
