# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The registers and counters of one OTBN, in the form that compiled code works on."""

import random
from collections import defaultdict
from enum import Enum

from otbnsim.errors import SimulatorError
from otbnsim.lanes import M32, M256
from otbnsim.sponge import Sponge

CALL_STACK_DEPTH = 8
LOOP_STACK_DEPTH = 8

NO_LOOP = -1

# Each register's kind, index and width, by name.
REGISTERS = {
    **{f"x{index}": ("x", index, 32) for index in range(32)},
    **{f"w{index}": ("w", index, 256) for index in range(32)},
    **{f"fg{index}": ("fg", index, 4) for index in range(2)},
    **{name: (name, 0, 256) for name in ("acc", "mod", "tw", "sb")},
}


def _find(register: str) -> tuple[str, int, int]:
    if register not in REGISTERS:
        raise SimulatorError(f"there is no register {register!r}")
    return REGISTERS[register]


class Stall(Enum):
    """Why an instruction took more than one cycle."""

    MULTICYCLE = "multicycle"  # it always does
    INTERLOCK = "interlock"  # it waited for a late write
    KECCAK = "keccak"  # it waited for a permutation
    STEPS = "steps"  # it needed more steps of the sponge: rejections, or a block's end

    __hash__ = object.__hash__  # Enum's is written in Python, and this is a hot dictionary key


def flag_result(m: int, lsb: int, z: int) -> int:
    """A value of `State.result` that stands for the given M, L and Z."""
    return (m << 255 | 2 | lsb) - (z << 256)


class State:
    """Compiled code holds on to the lists and the sponge, so they only ever change in place.

    Of a flag group, only C is stored. `result` keeps the result that last set the others: M is its
    bit 255, L its bit 0, and Z is set if it is not positive. Negative values stand for the
    combinations that no result gives, such as L with Z.
    """

    __slots__ = (
        "acc", "carry", "cycle", "late", "loop_count", "loop_end", "loop_left", "loop_start", "mod",
        "outer_loops", "result", "retired", "sb", "sponge", "stack", "tw", "urnd", "w", "waits",
        "writes", "x", "x_before",
    )  # fmt: skip

    def __init__(self, permutation_cycles: int) -> None:
        self.x = [0] * 32
        self.w = [0] * 32
        self.carry = [0, 0]
        self.result = [0, 0]
        self.stack: list[int] = []
        self.outer_loops: list[tuple[int, int, int, int]] = []
        self.sponge = Sponge(permutation_cycles)
        # Stall cycles that depend on the run, by instruction address and cause.
        self.waits: defaultdict[tuple[int, Stall], int] = defaultdict(int)
        # What the last single step wrote: ("x", 5), ("w", 0), ("dmem", address, size), ("acc",)...
        self.writes: list[tuple[str] | tuple[str, int] | tuple[str, int, int]] = []
        # The GPRs as that step found them, with the top of the call stack in x1.
        self.x_before = [0] * 32
        self.reset()

    def reset(self, garbage_seed: int | None = None) -> None:
        garbage = random.Random(garbage_seed or 0)
        keep = 0 if garbage_seed is None else M256
        self.x[2:] = [garbage.getrandbits(32) & keep for _ in range(30)]
        self.w[:] = [garbage.getrandbits(256) & keep for _ in range(32)]
        self.acc = garbage.getrandbits(256) & keep
        self.mod = garbage.getrandbits(256) & keep
        self.tw = garbage.getrandbits(256) & keep
        self.sb = garbage.getrandbits(256) & keep
        self.set_flags(0, garbage.getrandbits(4) & keep)
        self.set_flags(1, garbage.getrandbits(4) & keep)
        self.urnd = garbage.getrandbits
        self.sponge.init("shake128")
        self.cycle = 0
        self.retired = 0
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
        value: int = getattr(self, kind)[index] if kind in ("x", "w") else getattr(self, kind)
        return value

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
            setattr(self, kind, value)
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

    def wait_for_sponge(self, pc: int, extra: int) -> None:
        """Account for the `extra` cycles that the sponge has just taken."""
        waited, self.sponge.waited = self.sponge.waited, 0
        self.cycle += extra
        self.waits[pc, Stall.KECCAK] += waited
        self.waits[pc, Stall.STEPS] += extra - waited
