# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A program's instructions, as the static checks see them."""

import difflib
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from otbn_tools.checks.dataflow import special_register
from otbn_tools.constraints import broken_constraint
from otbn_tools.disassembler import disassemble
from otbn_tools.elf import read_program
from otbn_tools.errors import ToolError
from otbn_tools.isa import Decoded, load_isa
from otbn_tools.operand import GPR_KINDS
from otbn_tools.places import split_offset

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


def _kind(decoded: Decoded) -> Kind:
    insn, ops = decoded
    if insn.names_of("csr", "wsr") and not special_register(decoded):
        return Kind.FAULT
    if insn.constraint == "one-increment" and broken_constraint(insn, ops):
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
    return Kind.RETURN if ops.get("grs1") == 1 and not ops["offset"] else Kind.JUMP


class Code:
    """The legal instructions of an ELF file, by address."""

    def __init__(self, elf: Path) -> None:
        self.program = read_program(elf)
        self._words = self.program.words()
        decoded = map(load_isa().decode, self._words)
        self.insns = {4 * i: insn for i, insn in enumerate(decoded) if insn}
        self._kinds = {pc: _kind(insn) for pc, insn in self.insns.items()}
        self.pauses = {pc for pc, (insn, _) in self.insns.items() if insn.mnemonic == "wfi"}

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

    def uses_stack_as_data(self, pc: int) -> bool:
        """Whether x1 is an operand of something other than a jump."""
        insn, ops = self.insns[pc]
        is_jump = insn.mnemonic in ("jal", "jalr")
        return not is_jump and any(ops[name] == 1 for name in insn.names_of(*GPR_KINDS))

    def indexes(self, loop: int) -> bool:
        """Whether a GPR chooses a WDR in a loop's body."""
        body = filter(None, map(self.insns.get, range(loop + 4, self.body_end(loop) + 4, 4)))
        return any(insn.constraint == "one-increment" for insn, _ in body)

    def _label(self, name: str, in_imem: bool, what: str) -> int:
        labels = {n: s.address for n, s in self.program.symbols.items() if s.in_imem == in_imem}
        if name not in labels:
            close = difflib.get_close_matches(name, labels, n=1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise ToolError(f"{self.program.path}: no {what} is named {name}{hint}")
        if name in self.program.ambiguous:
            raise ToolError(f"{self.program.path}: several objects have a local label {name}")
        return labels[name]

    def routine(self, name: str) -> int:
        """The address of a label in IMEM."""
        return self._label(name, True, "routine")

    def data(self, place: str) -> int:
        """The address in DMEM of `symbol` or `symbol+offset`."""
        name, offset = split_offset(place)
        return self._label(name, False, "buffer") + offset

    @cached_property
    def lines(self) -> dict[int, tuple[str, int]]:
        """The file and line of each instruction, by address."""
        return self.program.source_lines()

    def describe(self, pc: int) -> str:
        """An instruction with its address and source line."""
        source = " ({}:{})".format(*self.lines[pc]) if pc in self.lines else ""
        return f"{disassemble(self._words[pc // 4])} at PC {pc:#x}{source}"
