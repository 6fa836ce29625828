# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The flat program with its instructions parsed and its names resolved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from otbn_tools.assembler.parse import Parsed, ParseError, parse
from otbn_tools.assembler.registers import ABI_NAMES, REGISTERS
from otbn_tools.assembler.source import ASSIGNMENT, Report, Statement, gnu_numbers
from otbn_tools.insn import Insn
from otbn_tools.operand import GPR_KINDS, WDR_KINDS

_NAME = re.compile(r"(?<![\w$.])[A-Za-z_.$][\w$.]*")
_LITERAL = re.compile(r"-?(0|[1-9]\d*|0x[\da-f]+|0b[01]+)", re.IGNORECASE)
# GNU as gives no memory to a section whose name it does not know, unless flags ask for it.
_BARE_SECTION = re.compile(
    r'\.(?:push)?section "?(?!\.(?:bss|rodata|debug|note|comment))([\w.$-]+)"?', re.I
)


@dataclass
class Line:
    """A label or a directive, as GNU as is to read it."""

    statement: Statement
    text: str


@dataclass
class Mark:
    """A point whose address is needed: an `endloop`, or the start of an instruction."""

    statement: Statement
    section: int = 0
    address: int = 0


@dataclass(kw_only=True)
class Instruction(Mark):
    """An instruction, `li` or `la`. Evaluation turns its `expressions` into `values`."""

    insn: Insn
    values: dict[str, int] = field(default_factory=dict)
    expressions: dict[str, str] = field(default_factory=dict)
    linked: dict[str, str] = field(default_factory=dict)  # Addresses, which the linker fills in.
    size: int = 4


Item = Line | Mark


def _assigned_name(text: str) -> str | None:
    assignment = ASSIGNMENT.fullmatch(text)
    return (assignment[2] or assignment[3]) if assignment else None


class _Names:
    """What the names in a unit stand for."""

    def __init__(self, statements: Sequence[Statement], defsyms: Sequence[str]) -> None:
        self.defined = {".", *(defsym.partition("=")[0] for defsym in defsyms)}
        self.aliases: set[str] = set()
        self.addresses = {".", *(s.text[:-1] for s in statements if s.text.endswith(":"))}
        self.distances: set[str] = set()
        self.defined |= self.addresses
        for text in dict.fromkeys(statement.text for statement in statements):
            if assignment := ASSIGNMENT.fullmatch(text):
                self._note(assignment[2] or assignment[3], _NAME.findall(assignment[4]))

    def _note(self, name: str, used: Sequence[str]) -> None:
        self.defined.add(name)
        if any(other in REGISTERS or other in self.aliases for other in used):
            self.aliases.add(name)
        addresses = sum(other in self.addresses for other in used)
        if addresses % 2:
            self.addresses.add(name)
        elif addresses or self.distances.intersection(used):
            self.distances.add(name)

    def assigned(self, text: str) -> str:
        """The right-hand side of an assignment, as GNU as is to read it."""
        text = gnu_numbers(text)
        used = _NAME.findall(text)
        if self.distances.intersection(used) and not self.addresses.intersection(used):
            # GNU as works out `distance + number` at once, which is wrong if padding or a branch
            # lies between the two labels. Any other operator makes it wait.
            return f" ~~({self.resolve(text)})"
        return self.resolve(text)

    def resolve(self, text: str, kind: str = "") -> str:
        """Replace register names by their values.

        Outside a register operand, a symbol of the same name wins, and an ABI name is no register.
        """

        def replace(match: re.Match[str]) -> str:
            name = match[0]
            if name in REGISTERS and (kind in GPR_KINDS + WDR_KINDS or name not in self.defined):
                return str(REGISTERS[name])
            if name in ABI_NAMES and kind in GPR_KINDS and name not in self.aliases:
                return str(ABI_NAMES[name])
            return name

        return _NAME.sub(replace, text)


_EXPECTED = (
    dict.fromkeys(GPR_KINDS, "a GPR (x0 to x31)")
    | dict.fromkeys(WDR_KINDS, "a WDR (w0 to w31)")
    | {"csr": "a CSR's name or number", "wsr": "a WSR's name or number"}
)


def _instruction(statement: Statement, parsed: Parsed, names: _Names) -> Instruction:
    insn = parsed.insn
    item = Instruction(statement, insn=insn)
    operands = {operand.name: operand for operand in insn.operands}
    for name, given in parsed.operands.items():
        kind = operands[name].kind if name in operands else "imm"
        if isinstance(given, int):
            item.values[name] = given
        elif (insn.mnemonic == "la" and name == "imm") or (
            insn.rv32i and kind == "imm" and (operands[name].pc_rel or given.startswith("%"))
        ):
            if given in names.aliases:
                raise ParseError(f"expected a label, found the register {given}")
            if re.fullmatch(r"\d+[fb]", given) and given[:-1] not in names.defined:
                raise ParseError(f"expected a label {given[:-1]}: for {given}")
            item.linked[name] = given
        elif _LITERAL.fullmatch(text := names.resolve(given, kind)):
            item.values[name] = int(text, 0)
        elif unknown := [word for word in _NAME.findall(text) if word not in names.defined]:
            expected = _EXPECTED.get(kind, "a constant")
            raise ParseError(f"expected {expected}, found {unknown[0]}, which is not defined")
        else:
            item.expressions[name] = text
    return item


def parse_program(
    statements: Sequence[Statement], defsyms: Sequence[str], report: Report
) -> list[Item]:
    """Parse the flat program."""
    names = _Names(statements, defsyms)

    @cache
    def plain(text: str) -> str | None:
        if assignment := ASSIGNMENT.fullmatch(text):
            return assignment[1] + names.assigned(assignment[4])
        if section := _BARE_SECTION.fullmatch(text):
            return text + (', "ax"' if section[1].startswith(".text") else ', "aw"')
        return text if text.startswith(".") or text.endswith(":") else None

    items: list[Item] = []
    for statement in statements:
        text = statement.text
        if text.lower().startswith((".option rvc", ".option arch")):
            report.add(statement, "OTBN's instruction set cannot be changed")
        elif (name := _assigned_name(text)) in REGISTERS and name in names.aliases:
            report.add(statement, f"expected a new name for a register, found {name}")
        elif (line := plain(text)) is not None:
            items.append(Line(statement, line))
        elif text.lower() == "endloop":
            items.append(Mark(statement))
        else:
            try:
                items += [_instruction(statement, parsed, names) for parsed in parse(text)]
            except ParseError as error:
                report.add(statement, str(error))
    report.stop_on_errors()
    return items
