# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Write the instruction manual, docs/instructions.md, from the table."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from otbn_tools.insn import Insn
from otbn_tools.isa import Isa, SpecialReg
from otbn_tools.operand import Operand
from otbn_tools.syntax import describe_values, usage

_INTRODUCTION = """\
<!-- Generated from hw/ip/otbn/data by hw/ip/otbn/util/gen_manual.py. Do not edit. -->

# Instructions

This is the reference for every instruction and special register. If they are new to you, begin with
the [tutorial](tutorial.md). An entry gives the syntax, the effect, the errors and the encoding. For
example, the syntax `bn.cmpltv{.8s|.16h} wrd, wrs1, wrs2` allows this line, which compares the 16
lanes of w2 with those of w3:

```
bn.cmpltv.16h w1, w2, w3
```

Operands that begin with `gr` are GPRs (x0 to x31), and those with `wr` are WDRs (w0 to w31). In a
syntax, `[ ]` is optional and `{ | }` is a choice. An encoding lists the word's bits from 31 down to
0; an operand's field holds its value divided by its step, and the decoder ignores a `-`.
[tools.md](tools.md) describes the assembler, and [accelerators.md](accelerators.md) the units that
are driven through CSRs and WSRs.

An instruction that raises an error takes one cycle, changes nothing and stops the program. Besides
the errors listed with it, any instruction can raise CALL_STACK through x1, and BAD_INSN_ADDR by
falling off the end of IMEM. Loading a DMEM word that was never written is fatal.
"""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def _wrap(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def _anchor(title: str) -> str:
    return "#" + title.lower().replace(".", "").replace(" ", "-")


def _field_name(operand: Operand, bits: Sequence[int]) -> str:
    """The name of the part of an operand that lies in some adjacent bits of the word."""
    name = f"{operand.name}-{operand.bias}" if operand.bias else operand.name
    if len(operand.runs) == 1:
        return name
    top = operand.shift + len(operand.bits) - 1
    return f"{name}[{_span([top - operand.bits.index(bit) for bit in bits])}]"


def _span(bits: Sequence[int]) -> str:
    return f"{bits[0]}:{bits[-1]}" if len(bits) > 1 else str(bits[0])


def _encoding(insn: Insn) -> str:
    owners = {
        bit: (operand, low)
        for operand in insn.operands
        for _, low, length in operand.runs
        for bit in range(low, low + length)
    }
    columns = []
    for (owner, _), group in itertools.groupby(range(31, -1, -1), lambda b: (owners.get(b), b < 7)):
        bits = list(group)
        fixed = "".join(str(insn.match >> b & 1) if insn.mask >> b & 1 else "-" for b in bits)
        columns.append((_span(bits), _field_name(owner[0], bits) if owner else fixed))
    rows = (
        "  ".join(column[row].ljust(max(map(len, column))) for column in columns) for row in (0, 1)
    )
    return "\n".join(row.rstrip() for row in rows)


def _cycles(insn: Insn) -> str:
    if not insn.mask:
        return ""
    return ("1 a step" if insn.sponge else str(insn.cycles)) + (", late" if insn.late else "")


def _entry(insn: Insn) -> Iterator[str]:
    yield f"### {insn.mnemonic}"
    code = [usage(insn), _encoding(insn)] if insn.mask else [usage(insn)]
    yield "```\n" + "\n\n".join(code) + "\n```"
    yield _wrap(insn.doc)
    facts = [
        f"`{operand.name}` is {describe_values(operand)}{' from the PC' if operand.pc_rel else ''}."
        for operand in insn.operands
        if operand.kind == "imm" and operand.bits and operand.name != "flag_group"
    ]
    if insn.expansion:
        expansion = "; ".join(insn.expansion)
        for operand in insn.operands:
            expansion = expansion.replace(f"<{operand.name}>", operand.name)
        facts.append(f"Stands for `{expansion}`.")
    if insn.errors:
        facts.append(f"Errors: {', '.join(insn.errors)}.")
    if facts:
        yield _wrap(" ".join(facts))


def _registers(isa: Isa, title: str, registers: Iterable[SpecialReg]) -> Iterator[str]:
    yield f"## {title}"
    rows = (
        (
            f"{reg.address:#x}",
            f"`{reg.name}`",
            isa.units[reg.unit].title if reg.unit else "",
            "read-only" if reg.read_only else "read, write",
            reg.doc,
        )
        for reg in registers
    )
    yield _table(("Number", "Name", "Unit", "Access", "Content"), rows)


def render_manual(isa: Isa) -> str:
    """The manual's Markdown."""
    titles = [*(group.title for group in isa.groups), "CSRs", "WSRs"]
    blocks = [_INTRODUCTION.strip(), "\n".join(f"- [{t}]({_anchor(t)})" for t in titles)]
    for group in isa.groups:
        blocks += [f"## {group.title}", group.doc.strip()]
        if any(insn.sponge for insn in group.insns):
            blocks[-1] += f"\nA permutation takes {24 // isa.keccak_rounds_per_cycle} cycles."
        rows = (
            (f"[`{insn.mnemonic}`]({_anchor(insn.mnemonic)})", insn.synopsis, _cycles(insn))
            for insn in group.insns
        )
        blocks.append(_table(("Instruction", "Purpose", "Cycles"), rows))
        blocks += [block for insn in group.insns for block in _entry(insn)]
    blocks += _registers(isa, "CSRs", isa.csrs.values())
    blocks += _registers(isa, "WSRs", isa.wsrs.values())
    return "\n\n".join(blocks) + "\n"
