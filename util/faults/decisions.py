# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The stretches of an operation in which it decides something, and a sweep of one of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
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
# URND's output has more bits than a program can draw. The others are random bits of the adder's.
_SWEPT_BITS = {"u_otbn_core.u_urnd.data_q": 256}


# A cycle, and how the block differs in it from a run without a fault.
_State = tuple[int, int]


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
    beyond: int = 0
    """It goes on for so many cycles more."""


def _rejection(check: str, since: str, masked: bool = False) -> Window:
    """`commit` begins each pass."""
    workload = partial(workloads.rejected_pass, masked, check)
    name = f"{'masked ' * masked}signing: the check of {check}"
    longest = _MASKED_CYCLES if masked else None
    return Window(name, workload, since, "commit", 2, branches=True, longest=longest)


def _choice(masked: bool) -> Window:
    workload = partial(workloads.decapsulation, masked, valid=False)
    name, longest = f"{'masked ' * masked}decapsulation", _MASKED_CYCLES if masked else None
    return Window(name, workload, "decide_key", "succeed", longest=longest)


_BAD = workloads.bad_signature
WINDOWS = (
    Window("verification: the comparison", _BAD, "decide_signature", "finish"),
    # `report` is the two instructions of an address, a store and the ecall.
    Window("verification: the status", _BAD, "report", "report", beyond=3),
    *(_choice(masked) for masked in (False, True)),
    *(_rejection(check, f"decide_{check}", masked) for masked in (False, True) for check in "rz"),
    # Both applications make these two checks with the same code.
    _rejection("c t0", "decide_t0"),
    _rejection("hints", "too_many_hints"),
)


class Finding(NamedTuple):
    register: str
    bit: int
    cycles: range
    outcome: Outcome


class Sweep:
    """Flips a bit in each cycle of a window in turn.

    Runs that come to the same state have the same outcome, so only one of them goes on. If the
    flipped bit is all that differs at the window's end, the decision has not used it.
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
                    return range(first - 1, cycle + _MARGIN + window.beyond)
        raise ValueError(
            f"{window.name}: the run does not go from {window.since} to {window.until}"
        )

    @cached_property
    def bits(self) -> list[tuple[Variable, int]]:
        """All but two kinds. A flipped cell of a memory is a flip of the register that it is read
        into. Random bits are left to the campaign, since the gadgets are proved right for all.
        """
        located = self._target.registers.items()
        registers = [r for location, some in located if location.name not in _UNSWEPT for r in some]
        return [(r, bit) for r in registers for bit in range(_SWEPT_BITS.get(r.name, r.bits))]

    def _is_alarmed(self) -> bool:
        return any(register.value() & bits for register, bits in self._alarms)

    def _after_window(self) -> Outcome:
        same_way = self._window.branches and self._pc.value() == self._last_pc
        for _ in range(_ALARM_CYCLES):
            self.host.tick()
            if self._is_alarmed():
                return Outcome.DETECTED
        return Outcome.HARMLESS if same_way else self._target.finish()

    def _follow(self, first: int, flip: int, known: dict[_State, Outcome]) -> None:
        """From just after a flip until the outcome is plain, which each state on the way shares."""
        states, outcome = [(first, flip)], None
        while outcome is None:
            self.host.tick()
            cycle = first + len(states)
            states.append((cycle, difference := self.host.difference(self._checkpoints[cycle])))
            if not difference:
                outcome = Outcome.HARMLESS
            elif difference != flip and self._is_alarmed():
                outcome = Outcome.DETECTED
            elif states[-1] in known:
                outcome = known[states[-1]]
            elif cycle == self.cycles.stop:
                outcome = Outcome.HARMLESS if difference == flip else self._after_window()
        known.update(dict.fromkeys(states, outcome))

    def outcomes(self, flipped: Sequence[Place]) -> Iterator[tuple[range, Outcome]]:
        known: dict[_State, Outcome] = {}
        flip = 0
        for cycle in self.cycles:
            if (cycle, flip) not in known:
                self.host.restore(self._checkpoints[cycle], flipped)
                flip = flip or self.host.difference(self._checkpoints[cycle])
                self._follow(cycle, flip, known)
        for outcome, group in groupby(self.cycles, lambda cycle: known[cycle, flip]):
            first, *rest = group
            yield range(first, first + 1 + len(rest)), outcome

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
