# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The registers and counters of one OTBN, in the form that compiled code works on."""

import random
from collections import defaultdict
from enum import Enum

from otbnsim.errors import SimulatorError
from otbnsim.generator import DEFAULT_SEED, Generator, Later
from otbnsim.lanes import M32
from otbnsim.snapshot import Stateful
from otbnsim.units import UNITS
from otbnsim.units.unit import Unit

CALL_STACK_DEPTH = 8
LOOP_STACK_DEPTH = 8

NO_LOOP = -1

_OWNERS = {name: key for key, unit in UNITS.items() for name in unit.registers}

# Each register's kind, index and width, by name.
REGISTERS = {
    **{f"x{index}": ("x", index, 32) for index in range(32)},
    **{f"w{index}": ("w", index, 256) for index in range(32)},
    **{f"fg{index}": ("fg", index, 4) for index in range(2)},
    **{name: (name, 0, 256) for name in ("acc", "mod", *_OWNERS)},
}


def _find(register: str) -> tuple[str, int, int]:
    if register not in REGISTERS:
        raise SimulatorError(f"there is no register {register!r}")
    return REGISTERS[register]


def _zeros(bits: int) -> int:
    return 0


class Stall(Enum):
    """Why an instruction took more than one cycle."""

    MULTICYCLE = "multicycle"  # it always does
    INTERLOCK = "interlock"  # it waited for a late write
    KECCAK = "keccak"  # it waited for a permutation
    STEPS = "steps"  # it needed more steps of the sponge: rejections, or a block's end
    ADDER = "adder"  # it waited for the masked adder
    RND = "rnd"  # it waited for RND's cache to fill

    __hash__ = object.__hash__  # Enum's is written in Python, and this is a hot dictionary key


def flag_result(m: int, lsb: int, z: int) -> int:
    """A value of `State.result` that stands for the given M, L and Z."""
    return (m << 255 | 2 | lsb) - (z << 256)


class State(Stateful):
    """Compiled code holds on to the lists and the units, so they only ever change in place.

    Of a flag group, only C is stored. `result` keeps the result that last set the others: M is its
    bit 255, L its bit 0, and Z is set if it is not positive. Negative values stand for the
    combinations that no result gives, such as L with Z.

    A vector multiply leaves ACC a `Later`, so that URND is not computed unless ACC is then used.
    """

    __slots__ = (
        "acc", "carry", "cycle", "follow_rtl", "generator", "late", "loop_count", "loop_end",
        "loop_left", "loop_start", "mod", "outer_loops", "result", "retired", "rnd_from", "stack",
        "units", "urnd_ctrl_enabled", "w", "waits", "writes", "x", "x_before", "zero_masks",
    )  # fmt: skip

    def __init__(self, follow_rtl: bool) -> None:
        self.follow_rtl = follow_rtl
        self.urnd_ctrl_enabled = True
        self.x = [0] * 32
        self.w = [0] * 32
        self.carry = [0, 0]
        self.result = [0, 0]
        self.stack: list[int] = []
        self.outer_loops: list[tuple[int, int, int, int]] = []
        self.zero_masks = False
        self.generator = Generator()
        self.units: dict[str, Unit] = {}
        for key, unit in UNITS.items():
            self.units[key] = unit(self)
        # Stall cycles that depend on the run, by instruction address and cause.
        self.waits: defaultdict[tuple[int, Stall], int] = defaultdict(int)
        # What the last single step wrote: ("x", 5), ("w", 0), ("dmem", address, size), ("acc",)...
        # ("unit", key) says that it used a unit.
        self.writes: list[tuple[str] | tuple[str, int | str] | tuple[str, int, int]] = []
        # The GPRs as that step found them, with the top of the call stack in x1.
        self.x_before = [0] * 32
        self.reset()

    def reset(self, garbage_seed: int | None = None, urnd_seed: int = DEFAULT_SEED) -> None:
        garbage = _zeros if garbage_seed is None else random.Random(garbage_seed).getrandbits
        self.x[2:] = [garbage(32) for _ in range(30)]
        self.w[:] = [garbage(256) for _ in range(32)]
        self.acc: int | Later = garbage(256)
        self.mod = garbage(256)
        self.set_flags(0, garbage(4))
        self.set_flags(1, garbage(4))
        self.generator.reset(urnd_seed)
        for unit in self.units.values():
            unit.reset(garbage)
        self.cycle = 0
        self.retired = 0
        self.rnd_from: int | None = None  # when RND's cache is full, once it has been asked for
        self.unwind()

    def unwind(self) -> None:
        """Forget the calls, loops and writes that are under way."""
        self.stack.clear()
        self.outer_loops.clear()
        self.loop_start = self.loop_count = self.loop_left = 0
        self.loop_end = NO_LOOP
        self.late = 0  # the hazards that the previous instruction leaves, as in `hazards`

    def begin_step(self) -> None:
        self.writes.clear()
        self.x_before[:] = self.x
        if self.stack:
            self.x_before[1] = self.stack[-1] & M32

    def flags(self, group: int) -> int:
        result = self.result[group]
        return self.carry[group] | result >> 254 & 2 | (result & 1) << 2 | (result <= 0) << 3

    def set_flags(self, group: int, flags: int) -> None:
        self.carry[group] = flags & 1
        self.result[group] = flag_result(flags >> 1 & 1, flags >> 2 & 1, flags >> 3 & 1)

    def get(self, register: str) -> int:
        """A register by name. x1 reads as 0, as it does in a register dump."""
        kind, index, _ = _find(register)
        if kind == "fg":
            return self.flags(index)
        value = getattr(self._owner(kind), kind)
        return int(value[index] if kind in ("x", "w") else value)

    def _owner(self, kind: str) -> object:
        return self.units[_OWNERS[kind]] if kind in _OWNERS else self

    def set(self, register: str, value: int) -> None:
        """Set a register by name. A GPR takes negative values too, and x1 pushes."""
        kind, index, bits = _find(register)
        if not (-(1 << 31) if kind == "x" else 0) <= value < 1 << bits:
            raise SimulatorError(f"{value:#x} does not fit the {bits} bits of {register}")
        if kind == "fg":
            self.set_flags(index, value)
        elif kind == "w":
            self.w[index] = value
        elif kind != "x":
            setattr(self._owner(kind), kind, value)
        elif index == 1:
            if len(self.stack) == CALL_STACK_DEPTH:
                raise SimulatorError("the call stack is full")
            self.stack.append(value & M32)
        elif index:
            self.x[index] = value & M32

    def push_loop(self, start: int, end: int, count: int) -> None:
        self.outer_loops.append((self.loop_start, self.loop_end, self.loop_count, self.loop_left))
        self.loop_start, self.loop_end = start, end
        self.loop_count, self.loop_left = count, count - 1

    def pop_loop(self) -> None:
        self.loop_start, self.loop_end, self.loop_count, self.loop_left = self.outer_loops.pop()

    def warp_loop(self, warps: dict[int, int]) -> None:
        """Move the innermost loop from one iteration, counted from 0, to a later one."""
        target = warps.get(self.loop_count - 1 - self.loop_left)
        if self.outer_loops and target is not None:
            self.loop_left = max(self.loop_count - 1 - target, 0)

    def refill_rnd(self, elapsed: int) -> int:
        """OpenTitan's simulator takes two cycles. The RTL's wait for EDN is not counted."""
        self.rnd_from = elapsed if self.follow_rtl else elapsed + 2
        return self.rnd_from

    def request_rnd(self, elapsed: int) -> int:
        """After the first request, that simulator refills the cache whenever it is emptied."""
        return self.refill_rnd(elapsed) if self.rnd_from is None else self.rnd_from

    def stall(self, pc: int, cause: Stall, cycles: int) -> None:
        self.cycle += cycles
        self.waits[pc, cause] += cycles
