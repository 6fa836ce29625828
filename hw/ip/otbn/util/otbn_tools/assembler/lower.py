# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check the operands' values, and write the program as plain RISC-V text with line numbers."""

import re
from collections.abc import Sequence

from otbn_tools.assembler import gas
from otbn_tools.assembler.parse import ParseError, immediate_form
from otbn_tools.assembler.program import Instruction, Item, Line
from otbn_tools.assembler.registers import GPR_BASE, WDR_BASE, describe, is_number
from otbn_tools.assembler.source import Report
from otbn_tools.constraints import broken_constraint
from otbn_tools.disassembler import format_insn
from otbn_tools.isa import Decoded
from otbn_tools.operand import GPR_KINDS, WDR_KINDS, Operand
from otbn_tools.syntax import describe_values, spell


def _signed(value: int) -> int:
    """A 32-bit pattern as a signed number. Other values stay as they are."""
    return value - (1 << 32) if 1 << 31 <= value < 1 << 32 else value


def li_parts(value: int) -> list[str]:
    """The instructions that load a constant, with `{0}` for the register."""
    value = _signed(value)
    low = (value + 0x800) % 0x1000 - 0x800
    if low == value:
        return [f"addi {{0}}, x0, {low}"]
    upper = f"lui {{0}}, {(value - low) >> 12 & 0xFFFFF:#x}"
    return [upper, f"addi {{0}}, {{0}}, {low}"] if low else [upper]


def objdump_target(text: str) -> int | None:
    """The address of a branch target that is written as objdump prints it: `1c <name+0x4>`."""
    match = re.fullmatch(r"([0-9a-f]+)<[^<>]+>", text)
    return int(match[1], 16) if match else None


def _value(item: Instruction, operand: Operand) -> int:
    """An operand's value as the table counts it. One that was left out is 0."""
    if operand.kind == "tw":
        first, count = item.values["first"], item.values["count"]
        if first not in range(8) or count not in (1, 2, 4, 8):
            found = f"tw[{describe(first)}+:{describe(count)}]"
            raise ParseError(
                f"expected a word from 0 to 7 and a count of 1, 2, 4 or 8, found {found}"
            )
        return first << 2 | count.bit_length() - 1
    if operand.name not in item.values:
        return 0
    value = item.values[operand.name]
    if operand.kind in GPR_KINDS + WDR_KINDS:
        is_gpr = operand.kind in GPR_KINDS
        number = value - (GPR_BASE if is_gpr else WDR_BASE)
        if number in range(32):
            return number
        expected = "a GPR (x0 to x31)" if is_gpr else "a WDR (w0 to w31)"
    elif item.insn.mnemonic == "li":
        if -(1 << 31) <= value < 1 << 32:
            return value
        expected = "a number from -2^31 to 2^32 - 1"
    else:
        number = _signed(value) if item.insn.rv32i and operand.signed else value
        if number in operand.legal_values():
            return number
        expected = describe_values(operand)
    raise ParseError(f"expected {expected} for {operand.name}, found {describe(value)}")


def _raw(word: int) -> str:
    """Any word as an instruction, in a form that binutils 2.35 has."""
    return f".insn u {word & 0x7F:#04x}, x{word >> 7 & 31}, {word >> 12:#07x}"


def _lower(item: Instruction, report: Report) -> list[str]:
    if (other := immediate_form(item.insn)) and is_number(item.values["grs2"]):
        item.insn = other
        item.values[other.operands[-1].name] = item.values.pop("grs2")
    insn = item.insn
    ops = {operand.name: _value(item, operand) for operand in insn.operands}
    if problem := broken_constraint(insn, ops):
        report.add(item.statement, problem, error=False)
    if item.address % 4:
        problem = "expected an address that is a multiple of 4 (put .balign 4 before it)"
        report.add(item.statement, problem, error=False)
    if insn.mnemonic == "li":
        return [part.format(f"x{ops['grd']}") for part in li_parts(ops["imm"])]
    if insn.mnemonic == "la":
        register, address = f"x{ops['grd']}", item.linked["imm"]
        return [f"lui {register}, %hi({address})", f"addi {register}, {register}, %lo({address})"]
    if not insn.rv32i:
        return [f"{_raw(insn.encode(ops))} # {format_insn(Decoded(insn, ops))}"]

    def show(operand: Operand) -> str:
        if (text := item.linked.get(operand.name)) is None:
            return ("x" if operand.kind in GPR_KINDS else "") + str(ops[operand.name])
        target = objdump_target(text)
        return text if target is None else f".{_signed(target) - item.address:+}"

    return [f"{insn.mnemonic} {spell(insn, insn.syntaxes[0], ops, show)}"]


def lower(items: Sequence[Item], report: Report) -> gas.Text:
    """The text for the final assembly."""
    text = gas.Text()
    files: dict[str, int] = {}
    for item in items:
        statement = item.statement
        if isinstance(item, Line):
            text.add(statement, item.text)
        elif isinstance(item, Instruction):
            if statement.file not in files:
                files[statement.file] = len(files) + 1
                text.add(None, f".file {len(files)} {gas.quote(statement.file)}")
            text.add(statement, f".loc {files[statement.file]} {statement.line}")
            try:
                text.add(statement, *_lower(item, report))
            except ParseError as error:
                report.add(statement, str(error))
    report.stop_on_errors()
    return text
