# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The stretches of an operation in which it decides something, and a sweep of one of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import workloads
from model import Place, Variable
from target import Outcome, Target
from workloads import Workload

# Registers that lock the block as soon as one of these bits is set, and how soon a check sets one.
_ALARMS = {
    "*.u_errors.u_bits.u_value.*": 0xFF << 16,
    "*.u_errors.u_verdicts.u_value.*": -1,
    "u_status.u_flags.u_value.*": 0xFF << 2,
}
_ALARM_CYCLES = 3
# A masked check is a long loop. This many cycles hold the fold of its verdicts, and their use.
_MASKED_CYCLES = 160
# After the arrival, so that the instructions before it have written their results.
_MARGIN = 2
_UNSWEPT = ("IMEM", "DMEM", "Other random bits")


class Window(NamedTuple):
    """It ends when the program comes to `until`, and begins when it was last at `since`."""

    name: str
    workload: Callable[[], Workload]
    since: str
    until: str
    arrival: int = 1
    branches: bool = False
    """The decision is which way the program goes. A run that goes the same way need not finish."""
    longest: int | None = None
    """If the window has more cycles, only its last ones count."""


def _rejection(check: str, seed: int, masked: bool) -> Window:
    """With this seed, that check rejects the first pass. `commit` begins each pass."""
    workload = partial(workloads.signing, masked, seed)
    name = f"{'masked ' * masked}signing: {check} is too large"
    longest = _MASKED_CYCLES if masked else None
    return Window(name, workload, f"decide_{check}", "commit", 2, branches=True, longest=longest)


def _choice(masked: bool) -> Window:
    workload = partial(workloads.decapsulation, masked, valid=False)
    name, longest = f"{'masked ' * masked}decapsulation", _MASKED_CYCLES if masked else None
    return Window(name, workload, "decide_key", "succeed", longest=longest)


_BAD = workloads.bad_signature
WINDOWS = (
    Window("verification: the comparison", _BAD, "decide_signature", "finish", branches=True),
    Window("verification: the status", _BAD, "report", "report"),
    *(
        window
        for masked in (False, True)
        for window in (_choice(masked), _rejection("r", 3, masked), _rejection("z", 4, masked))
    ),
)


class Finding(NamedTuple):
    register: str
    bit: int
    cycles: range
    outcome: Outcome


class Sweep:
    """Flips a bit in each cycle of a window in turn.

    While a flipped bit changes nothing else, the block is as if it had flipped only now, so one
    run stands for all those cycles. If that lasts to the end, the decision has not used the bit.
    """

    def __init__(self, window: Window) -> None:
        self._window = window
        self._target = target = Target(window.workload())
        self.host = host = target.host
        (self._pc,) = host.find("*.u_fetch.insn_pc_q")
        self._alarms = [(host.find(pattern)[0], bits) for pattern, bits in _ALARMS.items()]
        self.cycles = self._find()[-(window.longest or 0) :]
        target.go_to(self.cycles.start)
        self._checkpoints = {}
        for cycle in range(self.cycles.start, self.cycles.stop + 1):
            self._checkpoints[cycle], self._last_pc = host.save(), self._pc.value()
            host.tick()

    def _find(self) -> range:
        window, target, host = self._window, self._target, self.host
        symbols = target.workload.program.symbols
        since, until = (symbols[name].address // 4 for name in (window.since, window.until))
        (retired,) = host.find("*.u_insn_cnt.gen_cnts[0].*")
        target.go_to(target.running.start + 2)
        first, arrivals = None, 0
        while host["cycle"] in target.running:
            cycle, pc, before = host["cycle"], self._pc.value(), retired.value()
            host.tick()
            if retired.value() == before + 1:
                first = cycle if pc == since else first
                arrivals += pc == until
                if arrivals == window.arrival and first is not None:
                    # `report` is the two instructions of an address, a store and the ecall.
                    return range(first - 1, cycle + _MARGIN + 3 * (since == until))
        raise ValueError(
            f"{window.name}: the run does not go from {window.since} to {window.until}"
        )

    def bits(self) -> list[tuple[Variable, int]]:
        """All but two kinds. A flipped cell of a memory is a flip of the register that it is read
        into. Random bits are left to the campaign, since the gadgets are proved right for all.
        """
        located = self._target.registers.items()
        registers = [r for location, some in located if location.name not in _UNSWEPT for r in some]
        return [(register, bit) for register in registers for bit in range(register.bits)]

    def _outcome(self) -> Outcome:
        host = self.host
        for _ in range(_ALARM_CYCLES):
            if self._is_alarmed():
                return Outcome.DETECTED
            host.tick()
        if self._window.branches and host["cycle"] <= self.cycles.stop:
            host.tick(self.cycles.stop - host["cycle"])
            if self._pc.value() == self._last_pc and not self._is_alarmed():
                return Outcome.HARMLESS
        return self._target.finish()

    def _is_alarmed(self) -> bool:
        return any(register.value() & bits for register, bits in self._alarms)

    def outcomes(self, flipped: Sequence[Place]) -> Iterator[tuple[range, Outcome]]:
        host, first = self.host, self.cycles.start
        while first in self.cycles:
            host.restore(self._checkpoints[first], flipped)
            cycle = first + 1
            host.tick()
            while (alone := host.is_at(self._checkpoints[cycle], flipped)) and cycle in self.cycles:
                cycle += 1
                host.tick()
            gone = alone or host.is_at(self._checkpoints[cycle])
            yield range(first, cycle), Outcome.HARMLESS if gone else self._outcome()
            first = cycle

    def run(self, bits: Sequence[tuple[Variable, int]]) -> tuple[Counter[Outcome], list[Finding]]:
        """The number of bits and cycles with each outcome, and those that went unnoticed."""
        counts: Counter[Outcome] = Counter()
        findings = []
        for register, bit in bits:
            for cycles, outcome in self.outcomes([register.place(bit)]):
                counts[outcome] += len(cycles)
                if outcome not in (Outcome.DETECTED, Outcome.HARMLESS):
                    findings.append(Finding(register.name, bit, cycles, outcome))
        return counts, findings
