# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Have GNU as work out each operand's value and each instruction's address.

A trial assembly defines a symbol for each of them, and its symbol table gives the values.
"""

import re
import struct
from collections.abc import Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile

from otbn_tools.assembler import gas
from otbn_tools.assembler.lower import li_parts, objdump_target
from otbn_tools.assembler.program import Instruction, Item, Line
from otbn_tools.assembler.source import Report

_PROBE = "otbn$probe$"
# Defined last. Adding it keeps GNU as from taking a value before all addresses are final.
_ZERO = _PROBE + "zero"
_ABSOLUTE = 0xFFF1
_DATA_SECTIONS = (".data", ".bss", ".scratch")
_MAX_PASSES = 8


def _placeholder(item: Instruction) -> str:
    """Something of the instruction's size. GNU as lengthens a branch whose target is far."""
    target = item.linked.get("offset", "")
    if item.insn.mnemonic != "jal" and not item.insn.straight_line and target:
        return f"beq x0, x0, {'.' if objdump_target(target) is not None else target}"
    if item.insn.mnemonic == "li":
        return f".skip {4 * len(li_parts(item.values.get('imm', 0)))}"
    return ".skip 8" if item.insn.mnemonic == "la" else ".skip 4"


def _trial_text(items: Sequence[Item]) -> gas.Text:
    text = gas.Text()
    for i, item in enumerate(items):
        if isinstance(item, Line):
            text.add(item.statement, item.text)
            continue
        text.add(item.statement, f"{_PROBE}{i}:")
        if isinstance(item, Instruction):
            for name, expression in item.expressions.items():
                text.add(item.statement, f".set {_PROBE}{i}.{name}, ({expression}) + {_ZERO}")
            text.add(item.statement, _placeholder(item), f"{_PROBE}{i}$end:")
    text.add(None, f".set {_ZERO}, 0")
    return text


def _read_probes(elf: ELFFile) -> dict[str, tuple[int, int]]:
    """Each probe's section and value. pyelftools would take seconds over so many symbols."""
    table, names = (s.data() for s in elf.iter_sections() if s.name in (".symtab", ".strtab"))
    return {
        names[at + len(_PROBE) : names.index(0, at)].decode(): (section, value)
        for at, section, value in struct.iter_unpack("<I2xHq8x", table)
        if names.startswith(_PROBE.encode(), at)
    }


def _take_values(items: Sequence[Item], trial: Path, report: Report) -> None:
    with trial.open("rb") as file:
        elf = ELFFile(file)
        probes = _read_probes(elf)
        names = [section.name for section in elf.iter_sections()]
    for i, item in enumerate(items):
        if isinstance(item, Line):
            continue
        item.section, item.address = probes[str(i)]
        if isinstance(item, Instruction):
            if item.section < len(names) and names[item.section].startswith(_DATA_SECTIONS):
                problem = f"an instruction in {names[item.section]} cannot run (is .text missing?)"
                report.add(item.statement, problem, error=False)
            item.size = probes[f"{i}$end"][1] - item.address
            for name, expression in item.expressions.items():
                section, item.values[name] = probes.get(f"{i}.{name}", (0, 0))
                if section != _ABSOLUTE:
                    problem = f"expected a constant, found the address {expression}"
                    report.add(item.statement, f"{problem} (la loads an address)")


def evaluate(items: Sequence[Item], options: gas.Options, folder: Path, report: Report) -> None:
    """Fill in values, addresses and sizes. The size of an `li` can change them, so iterate."""
    trial = folder / "trial.o"
    args: list[str | Path] = [*options.shared_args(), "-o", trial]
    args += ["-march=rv64i", "-mabi=lp64"]  # So that a symbol keeps all 64 bits of its value.
    operand_lines = {item.statement for item in items if isinstance(item, Instruction)}
    text = _trial_text(items)
    for _ in range(_MAX_PASSES):
        for message in gas.messages(gas.run_gas(text, args), {gas.STDIN: text}):
            # For a missing operand or a division by zero, GNU as only warns, and guesses.
            guessed = re.search("(zero|0) assumed|division by zero|shift count", message.text)
            if message.is_error or guessed:
                in_operand = message.origin in operand_lines
                problem = f"expected an expression: {message.text}" if in_operand else message.text
                message._replace(text=problem, is_error=True).add_to(report)
        report.stop_on_errors()
        _take_values(items, trial, report)
        report.stop_on_errors()
        previous, text = text, _trial_text(items)
        if text.lines == previous.lines:
            return
    for old, new, origin in zip(previous.lines, text.lines, text.origins, strict=True):
        if old != new and origin:
            report.add(origin, "expected a value that does not depend on this li's own length")
    report.stop_on_errors()
