# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Observers that watch a run for what it shows to the host, and for the path that it takes."""

from app_host import VISIBLE_ROWS


class VisibleWrites:
    """Collects (row number, value) for all that OTBN writes to the host's half of DMEM."""

    single_step = True

    def __init__(self, machine):
        self._last = machine.dmem.rows[:VISIBLE_ROWS]
        self.seen = set()

    def retired(self, machine, block):
        now = machine.dmem.rows[:VISIBLE_ROWS]
        if now != self._last:
            self.seen |= {(row, new) for row, new in enumerate(now) if new != self._last[row]}
            self._last = now


class Steps:
    """Collects each instruction's address and cycle, and the GPRs, which hold all addresses."""

    single_step = True

    def __init__(self):
        self.seen = []

    def retired(self, machine, block):
        self.seen.append((machine.pc, machine.cycles, *machine.state.x[2:]))


def path(host, mode, status, **inputs):
    """The Steps of a run that starts with zeros in the registers, and ends with `status`."""
    host.start(mode, **inputs)
    host.machine.start()
    steps = Steps()
    assert host.resume(steps) == status
    return steps.seen
