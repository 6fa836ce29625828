# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The table's `syntax` strings, which the assembler, the disassembler and the manual share."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from otbn_tools.insn import Insn
from otbn_tools.operand import Operand


class Hunk(NamedTuple):
    """A run of literal text and operands. An optional one stands in brackets in the table."""

    optional: bool
    tokens: tuple[str | Operand, ...]

    @property
    def operands(self) -> list[Operand]:
        """The operands among the tokens."""
        return [token for token in self.tokens if isinstance(token, Operand)]


@cache
def hunks(insn: Insn, syntax: str) -> tuple[Hunk, ...]:
    """Split a syntax string, or part of one, into hunks."""
    result = []
    for i, text in enumerate(re.split(r"\[(.*?)\]", syntax)):
        pieces = enumerate(re.split(r"<(\w+)>", text))
        tokens = tuple(insn.operand(piece) if j % 2 else piece for j, piece in pieces if piece)
        result.append(Hunk(optional=i % 2 == 1, tokens=tokens))
    return tuple(result)


def split_glued(insn: Insn, syntax: str) -> tuple[str, str]:
    """The part of a syntax that is glued to the mnemonic, and the rest."""
    suffix, _, rest = syntax.partition(" ") if insn.glued else ("", "", syntax)
    return suffix, rest


def spell(insn: Insn, syntax: str, ops: Mapping[str, int], show: Callable[[Operand], str]) -> str:
    """Fill in a syntax. An optional hunk whose operands are all 0 is left out."""
    return "".join(
        token if isinstance(token, str) else show(token)
        for hunk in hunks(insn, syntax)
        if not hunk.optional or any(ops[operand.name] for operand in hunk.operands)
        for token in hunk.tokens
    )


def usage(insn: Insn) -> str:
    """The syntax for people, as in `bn.qadd{.kem|.dsa} wrd, wrs1, wrs2`."""

    def show(match: re.Match[str]) -> str:
        operand = insn.operand(match[1])
        if operand.kind == "tw":
            return "tw[first+:count]"
        if len(operand.items) > 1:
            return "{" + "|".join(operand.items) + "}"
        if operand.name == "flag_group":
            return "{0|1}"
        return operand.items[0] if operand.items else operand.name

    text = re.sub(r"<(\w+)>", show, insn.syntaxes[0])
    return (insn.mnemonic + ("" if insn.glued else " ") + text).strip()


def describe_values(operand: Operand) -> str:
    """An immediate's legal values in words, as in `a multiple of 8 from 0 to 248`."""
    if operand.values:
        *most, last = operand.values
        return f"{', '.join(map(str, most))} or {last}"
    values = operand.field_values()
    noun = f"a multiple of {values.step}" if values.step > 1 else "a number"
    return f"{noun} from {values[0]} to {values[-1]}"
