# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A program's instructions, as the static checks see them."""

import difflib
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from otbn_tools.disassembler import disassemble
from otbn_tools.elf import read_program
from otbn_tools.errors import ToolError
from otbn_tools.isa import Decoded, load_isa

# The call stack and the loop stack hold 8 entries each, so a path that nests deeper faults.
MAX_DEPTH = 17


class Kind(Enum):
    """What an instruction does to the flow of control."""

    PLAIN = auto()
    BRANCH = auto()
    JUMP = auto()
    CALL = auto()
    RETURN = auto()
    LOOP = auto()
    STOP = auto()
    FAULT = auto()  # Always raises an error, as `unimp` does.


class Exit(Enum):
    """How control leaves a routine or a loop body."""

    BODY_END = auto()
    RETURN = auto()
    STOP = auto()


def _kind(decoded: Decoded) -> Kind:
    insn, ops = decoded
    for file, known in (("csr", load_isa().csrs), ("wsr", load_isa().wsrs)):
        if file in ops and all(reg.address != ops[file] for reg in known.values()):
            return Kind.FAULT
    if insn.straight_line:
        return Kind.PLAIN
    if insn.mnemonic == "ecall":
        return Kind.STOP
    if "bodysize" in ops:
        return Kind.LOOP
    if "grd" not in ops:
        return Kind.BRANCH
    if ops["grd"] == 1:
        return Kind.CALL
    return Kind.RETURN if ops.get("grs1") == 1 else Kind.JUMP


class Code:
    """The legal instructions of an ELF file, by address."""

    def __init__(self, elf: Path) -> None:
        self.program = read_program(elf)
        self._words = self.program.words()
        decoded = map(load_isa().decode, self._words)
        self.insns = {4 * i: insn for i, insn in enumerate(decoded) if insn}
        self._kinds = {pc: _kind(insn) for pc, insn in self.insns.items()}

    def kind(self, pc: int) -> Kind:
        """The kind of what is at any address."""
        return self._kinds.get(pc, Kind.FAULT)

    def target(self, pc: int) -> int | None:
        """Where a branch or a `jal` goes. Other instructions have no fixed target."""
        insn, ops = self.insns[pc]
        return pc + ops["offset"] if any(operand.pc_rel for operand in insn.operands) else None

    def body_end(self, pc: int) -> int:
        """The address of the last instruction of a loop's body."""
        return pc + 4 * self.insns[pc].ops["bodysize"]

    def routine(self, name: str) -> int:
        """The address of a label in IMEM."""
        labels = {n: s.address for n, s in self.program.symbols.items() if s.in_imem}
        if name not in labels:
            close = difflib.get_close_matches(name, labels, n=1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise ToolError(f"{self.program.path}: no routine is named {name}{hint}")
        return labels[name]

    @cached_property
    def _lines(self) -> dict[int, tuple[str, int]]:
        return self.program.source_lines()

    def describe(self, pc: int) -> str:
        """An instruction with its address and source line."""
        source = " ({}:{})".format(*self._lines[pc]) if pc in self._lines else ""
        return f"{disassemble(self._words[pc // 4])} at PC {pc:#x}{source}"
