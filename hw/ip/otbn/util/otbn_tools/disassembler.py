# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Turn instruction words into text that assembles to the same words."""

from otbn_tools.isa import Decoded, load_isa
from otbn_tools.operand import GPR_KINDS, WDR_KINDS, Operand
from otbn_tools.syntax import spell, split_glued


def _operand_text(operand: Operand, value: int) -> str:
    if operand.kind in GPR_KINDS:
        return f"x{value}"
    if operand.kind in WDR_KINDS:
        return f"w{value}"
    if operand.kind in ("csr", "wsr"):
        register = load_isa().special_register(operand.kind, value)
        return register.name if register else hex(value)
    if operand.kind == "tw":
        first, count = value >> 2, 1 << (value & 3)
        if (first, count) == (0, 8):
            return "tw"
        return f"tw[{first}]" if count == 1 else f"tw[{first}+:{count}]"
    if operand.items:
        return operand.items[value if operand.kind == "enum" else 0]
    if operand.pc_rel:
        return f".{value:+}"
    return hex(value) if len(operand.bits) == 20 else str(value)


def format_insn(decoded: Decoded) -> str:
    """An instruction's text. A branch target is written relative to it, as in `.+8`."""
    insn, ops = decoded
    suffix, rest = (
        spell(insn, part, ops, lambda operand: _operand_text(operand, ops[operand.name]))
        for part in split_glued(insn, insn.syntaxes[0])
    )
    return f"{insn.mnemonic}{suffix} {rest}".strip()


def is_canonical(word: int, decoded: Decoded) -> bool:
    """Whether the assembler makes this very word of the instruction's text."""
    return decoded.insn.encode(decoded.ops) == word


def disassemble(word: int, pc: int | None = None) -> str:
    """A word's text; `.word` if no instruction spells it. Given `pc`, a comment names a target."""
    decoded = load_isa().decode(word)
    if decoded is None:
        return f".word {word:#010x}"
    text = format_insn(decoded)
    if not is_canonical(word, decoded):
        return f".word {word:#010x} # {text}"
    if pc is not None and any(operand.pc_rel for operand in decoded.insn.operands):
        return f"{text} # {pc + decoded.ops['offset']:#x}"
    return text
