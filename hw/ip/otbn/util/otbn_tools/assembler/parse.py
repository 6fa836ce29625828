# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Match an instruction's text against the table, leaving each operand as an expression."""

import difflib
import itertools
import re
from functools import cache
from typing import NamedTuple

from otbn_tools.assembler.source import gnu_numbers
from otbn_tools.insn import Insn
from otbn_tools.isa import load_isa
from otbn_tools.operand import GPR_KINDS, WDR_KINDS, Operand
from otbn_tools.syntax import hunks, spell, split_glued, usage

_MAX_LENGTH = 1000
_MAX_NESTING = 12

_GROUP = r"\([^(),]*\)"
for _ in range(_MAX_NESTING):
    _GROUP = rf"\((?:[^(),]|{_GROUP})*\)"
_EXPRESSION = rf"(?:[^(),]|{_GROUP})+?"
# A shift belongs to the instruction, and so does a final `++` or `.`.
_REGISTER = rf"(?:[^(),<>]|{_GROUP})+?(?<=[\w$)])"
# A relocation, or a shift outside brackets. Of other operands, the value shows what they are.
_NO_REGISTER = re.compile(rf"%|(?:[^()]|{_GROUP})*[<>]")
_TW = re.compile(r"tw\s*(?:\[(.+?)(?:\+:(.+))?\])?", re.IGNORECASE)

_INSTEAD = {"mv": "addi rd, rs, 0", "j": "jal x0, label", "call": "jal x1, label"}
_WITH_IMMEDIATE = ("add", "and", "or", "xor", "sll", "srl", "sra")


class ParseError(Exception):
    """The text is no instruction. The message says what was expected."""


class Parsed(NamedTuple):
    """An instruction. An operand is a value already, or an expression, or left out.

    A selection from TW is two entries, `first` and `count`.
    """

    insn: Insn
    operands: dict[str, int | str]


def immediate_form(insn: Insn) -> Insn | None:
    """The instruction that is meant if the last operand is a number, as `addi` is for `add`."""
    return load_isa().insns[insn.mnemonic + "i"] if insn.mnemonic in _WITH_IMMEDIATE else None


def _enumerate_suffixes(insn: Insn) -> dict[str, dict[str, int]]:
    syntax = split_glued(insn, insn.syntaxes[0])[0]
    operands = [operand for hunk in hunks(insn, syntax) for operand in hunk.operands]

    def suffix(ops: dict[str, int]) -> str:
        return spell(insn, syntax, ops, lambda op: op.items[ops[op.name] % len(op.items)])

    choices = itertools.product(*(operand.legal_values() for operand in operands))
    every = [{op.name: value for op, value in zip(operands, row, strict=True)} for row in choices]
    return {suffix(ops): ops for ops in every}


@cache
def spellings() -> dict[str, tuple[Insn, dict[str, int]]]:
    """Each mnemonic with each of its suffixes, and the operands that the suffixes set."""
    isa = load_isa()
    return {
        insn.mnemonic + suffix: (insn, ops)
        for insn in (isa.insns | isa.pseudo_insns).values()
        for suffix, ops in _enumerate_suffixes(insn).items()
    }


def _operand_pattern(operand: Operand) -> str:
    if operand.kind in GPR_KINDS + WDR_KINDS:
        return _REGISTER
    if operand.items and not operand.items[0][0].isalpha():
        return "|".join(map(re.escape, operand.items))
    return _EXPRESSION


@cache
def _pattern(insn: Insn, syntax: str) -> re.Pattern[str]:
    """The operands' regular expression, for text with no space beside punctuation."""
    syntax = split_glued(insn, syntax)[1]
    syntax = syntax.replace("<offset>(", "[<offset>](").replace(", <bodysize>", "[, <bodysize>]")
    pattern = ""
    for hunk in hunks(insn, syntax):
        parts = (
            " ?".join(map(re.escape, token.replace(" ", "")))
            if isinstance(token, str)
            else f"(?P<{token.name}>{_operand_pattern(token)})"
            for token in hunk.tokens
        )
        pattern += "(?:" + "".join(parts) + (")?" if hunk.optional else ")")
    return re.compile(pattern, re.IGNORECASE)


def _unknown(head: str) -> ParseError:
    message = f"expected an instruction, a directive or a macro, found {head}"
    if head in _INSTEAD:
        return ParseError(f"{message} (OTBN writes it as {_INSTEAD[head]})")
    close = [name for name in spellings() if name.startswith(head + ".")]
    close = close or difflib.get_close_matches(head, spellings(), n=2, cutoff=0.75)
    return ParseError(f"{message} (did you mean {' or '.join(close)}?)" if close else message)


def _read_operand(operand: Operand, text: str) -> dict[str, int | str]:
    if operand.kind == "option":
        return {operand.name: 1}
    if operand.kind == "enum":
        items = [item.lower() for item in operand.items]
        if text.lower() not in items:
            raise ParseError(f"expected one of {', '.join(operand.items)}, found {text}")
        return {operand.name: items.index(text.lower())}
    if operand.kind == "tw":
        if not (tw := _TW.fullmatch(text)):
            raise ParseError(f"expected tw, tw[word] or tw[first+:count], found {text}")
        return {"first": tw[1] or 0, "count": tw[2] or (1 if tw[1] else 8)}
    if operand.kind in ("csr", "wsr"):
        known = load_isa().csrs if operand.kind == "csr" else load_isa().wsrs
        if text.lower() in known:
            return {operand.name: known[text.lower()].address}
    return {operand.name: text}


def parse(text: str) -> list[Parsed]:
    """Parse an instruction. A pseudo-instruction with a fixed expansion gives that."""
    if len(text) > _MAX_LENGTH:
        raise ParseError(f"expected an instruction of at most {_MAX_LENGTH} characters")
    if stray := re.search(r"\\[\w.$]*", text):
        raise ParseError(f"expected a parameter of the enclosing macro, found {stray[0]}")
    head, _, rest = text.partition(" ")
    if head.lower() not in spellings():
        raise _unknown(head)
    insn, suffixes = spellings()[head.lower()]
    rest = re.sub(r" (?![\w$])|(?<![\w$]) ", "", " ".join(gnu_numbers(rest).split()))
    if (other := immediate_form(insn)) and _NO_REGISTER.match(rest.rpartition(",")[2]):
        insn = other
    matches = (_pattern(insn, syntax).fullmatch(rest) for syntax in insn.syntaxes)
    if not (match := next(filter(None, matches), None)):
        raise ParseError(f"expected {usage(insn)}")
    if insn.expansion:
        lines = (re.sub(r"<(\w+)>", lambda m: match[m[1]], line) for line in insn.expansion)
        return [parsed for line in lines for parsed in parse(line)]
    operands: dict[str, int | str] = dict(suffixes)
    for name, found in match.groupdict().items():
        if found is not None:
            operands |= _read_operand(insn.operand(name), found)
    return [Parsed(insn, operands)]
