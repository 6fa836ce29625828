# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Traces of a run: OpenTitan's, and one for reading."""

import re
from collections.abc import Iterator
from typing import TextIO

from otbnsim.compiler import Block
from otbnsim.lanes import WIDTH, mask
from otbnsim.machine import Machine
from otbnsim.program import Program

_SIXTEEN_LANES = re.compile(r"\.kem|\.16h|compress|kc\.cbd")
_EIGHT_LANES = re.compile(r"\.dsa|\.8s|mulvec|broadcast|unpk|ldps|highbits|usehint|mask|bounded")

_Shown = dict[tuple[str, str], object]  # the last value printed, by unit and field


def _vector(value: int, lane_bits: int | None) -> str:
    if lane_bits is None:
        return f"{value:#066x}"
    return f"[{' '.join(str(value >> i & mask(lane_bits)) for i in range(0, WIDTH, lane_bits))}]"


def _field(unit: str, name: str, value: int | str | bytes, lane_bits: int | None) -> str:
    if isinstance(value, bytes):
        value = value.hex()
    elif isinstance(value, int) and value >> 8:
        value = _vector(value, lane_bits) if value >> 32 else f"{value:#010x}"
    return f"{unit}.{name} = {value}"


def unit_dump(machine: Machine) -> Iterator[str]:
    """A line for each field of each unit."""
    for unit in machine.units:
        for name, value in machine.inspect(unit).items():
            yield _field(unit, name, value, None) + "\n"


def _changes(
    machine: Machine, shown: _Shown, lane_bits: int | None, for_reading: bool
) -> Iterator[str]:
    """What the last single step wrote, and the fields of a unit that it used which are new."""
    state = machine.state
    for write in dict.fromkeys(state.writes):
        match write:
            case ("x", int(index)):
                yield f"x{index:02} = {state.stack[-1] if index == 1 else state.x[index]:#010x}"
            case ("w", int(index)):
                yield f"w{index:02} = {_vector(state.w[index], lane_bits)}"
            case ("unit", str(unit)):
                own = state.units[unit]
                hidden = own.registers if for_reading else own.registers + own.derived
                for name, field in machine.inspect(unit).items():
                    if name not in hidden and field != shown.get((unit, name), 0):
                        shown[unit, name] = field
                        yield _field(unit, name, field, lane_bits)
            case (_, int(group)):
                flags = state.flags(group)
                listed = ", ".join(f"{name}: {flags >> i & 1}" for i, name in enumerate("CMLZ"))
                yield f"FG{group} = {{{listed}}}"
            case (_, address, size):
                value = int.from_bytes(machine.read(address, size), "little")
                place = machine.program.describe_data(address) if for_reading else f"{address:#x}"
                text = f"{value:#010x}" if size == 4 else _vector(value, lane_bits)
                yield f"dmem[{place}] = {text}"
            case (name,):
                text = _vector(machine[name], None if name == "sb" else lane_bits)
                yield f"{name.upper()} = {text}"


class CycleTrace:
    """OpenTitan's trace: a line for each cycle from the first instruction to the last."""

    single_step = True

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._cycle = 0
        self._shown: _Shown = {}

    def retired(self, machine: Machine, block: Block) -> None:
        pc = block.start
        stalls, self._cycle = machine.state.cycle - self._cycle - 1, machine.state.cycle
        changes = ", ".join(_changes(machine, self._shown, None, for_reading=False))
        self._out.write(f"{pc:08x} | {'(stall)':45} | []\n" * stalls)
        self._out.write(f"{pc:08x} | {machine.program.disassemble(pc):45} | [{changes}]\n")


class SourceTrace:
    """A line for each instruction: the cycle in which it ends, its place, and what it wrote.

    Given a routine, only that and what it calls are shown. The results of vector instructions are
    shown as decimal lanes, lane 0 first; given `lane_bits`, all wide values are.
    """

    single_step = True

    def __init__(
        self,
        program: Program,
        out: TextIO,
        routine: str | int | None = None,
        lane_bits: int | None = None,
    ) -> None:
        self._program = program
        self._out = out
        self._lane_bits = lane_bits
        self._shown: _Shown = {}
        self._start = None if routine is None else program.code_address(routine)
        self._depth = 0 if routine is None else None  # of the call stack in the routine
        self._depth_before: int | None = None

    def retired(self, machine: Machine, block: Block) -> None:
        pc, depth = block.start, len(machine.state.stack)
        if self._depth is None and pc == self._start:
            before = self._depth_before
            self._depth = depth - block.calls if before is None else before
        self._depth_before = depth
        if self._depth is None:
            return
        if depth < self._depth:
            self._depth = None
        program = self._program
        text = program.disassemble(pc)
        mnemonic = text.split()[0]
        lane_bits = self._lane_bits or (
            16 if _SIXTEEN_LANES.search(mnemonic) else 32 if _EIGHT_LANES.search(mnemonic) else None
        )
        changes = ", ".join(_changes(machine, self._shown, lane_bits, for_reading=True))
        line = f"{machine.state.cycle:8} {program.describe(pc):48} {text:45} {changes}"
        self._out.write(line.rstrip() + "\n")
