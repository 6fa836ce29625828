# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Expand macros, repeats, conditions and includes, by letting GNU as do it.

Each statement gets a `.print` of itself in front. GNU as substitutes arguments there too and skips
what a condition leaves out, so what it prints is the flat program.
"""

import os
import re
from collections.abc import Sequence, Set
from pathlib import Path

from otbn_tools.assembler import gas, limits
from otbn_tools.assembler.parse import spellings
from otbn_tools.assembler.registers import REGISTERS
from otbn_tools.assembler.source import (
    ASSIGNMENT,
    Report,
    Statement,
    gnu_numbers,
    read_statements,
    split_labels,
)
from otbn_tools.binutils import TooLarge
from otbn_tools.textfile import read_text

_CONTROL = re.compile(
    r"\.(if\w*|else|elseif|endif|rept|irpc?|endr|macro|endm|exitm|purgem|(no)?altmacro)"
)
_OPENER = {".endm": "macro", ".endr": "rept|irp", ".endif": "if"}
_DEPTH, _MAX_DEPTH = "otbn$depth", 32

# Stand-ins, in printed text, for the characters that a string would not keep.
_QUOTE, _BACKSLASH, _END = "\x01", "\x02", "\x03"
_RESTORE = {ord(_QUOTE): '"', ord(_BACKSLASH): "\\"} | {c: f"\\{c:03o}" for c in range(4, 32)}

# These mark the records round a statement that may be a macro call.
_ENTER, _LEAVE = "+", "-"
_RECORD_START = re.compile(rf"(?:\A|{_END}\n)([+-]?)(\d*)")

# Instructions only take up room here, so that a condition can measure code.
_LI_ROOM = r"4 + 4 * (((\value) + 2048 & 0xfffff000) != 0 && ((\value) & 0xfff) != 0)"
_ROOM = {"la": "8", "li": _LI_ROOM, "endloop": "0"}


def _printable(text: str, parameters: Set[str]) -> str:
    """A statement as the inside of a string, in which only macro parameters keep their meaning."""

    def protect(escape: re.Match[str]) -> str:
        if escape[1] in parameters:
            return escape[0]
        # To GNU as the dot in `\a.0` is part of the name. A space ends that, and we ignore it.
        name, dot, rest = escape[1].partition(".")
        if name in parameters and text.partition(" ")[0].lower() in spellings():
            return f"\\{name} {dot}{rest}"
        return escape[0].replace("\\", _BACKSLASH)

    return re.sub(r"\\([\w.$]+|\(\)|.?)", protect, text).replace('"', _QUOTE)


def _macro_name(statement: Statement) -> str:
    return "".join(re.findall(r"[^\s,]+", statement.text.lower())[1:2])


class _Expander:
    def __init__(self, includes: Sequence[str], folder: Path, report: Report) -> None:
        self._includes = includes
        self._folder = folder
        self._report = report
        self._statements: list[Statement] = []
        self._included: dict[str, str] = {}
        self._macro_names: set[str] = set()
        self._parameters = {"@", "()"}
        self._calls: set[Statement] = set()
        self._last: Statement | None = None
        self._repeats: dict[tuple[str, int], Statement] = {}  # The outermost one round a line.
        self._texts: dict[str, gas.Text] = {}

    def _include(self, statement: Statement) -> list[str]:
        """Directives that include the instrumented file, or fail if they are reached."""
        name = re.fullmatch(r'\S+?\s*"([^"\\]+)"', statement.text)
        if not name:
            return ['.error "expected a plain file name in double quotes"']
        folders = ["", *self._includes, os.path.dirname(statement.file)]
        paths = (os.path.normpath(os.path.join(folder, name[1])) for folder in folders)
        path = next(filter(os.path.isfile, paths), None)
        if path is None:
            searched = ", ".join(dict.fromkeys(folder or "." for folder in folders))
            return [".error " + gas.quote(f"cannot find {name[1]} in {searched}")]
        if path not in self._included:
            copy = self._included[path] = str(self._folder / f"{len(self._included)}.inc")
            text = self._texts[copy] = gas.Text()
            self._instrument(read_statements(path, read_text(path), self._report), text)
            Path(copy).write_text(str(text), "utf-8", "surrogateescape")
        return [
            f".if {_DEPTH} == {_MAX_DEPTH}",
            f'.error "{_MAX_DEPTH} includes are open: a file includes itself"',
            ".abort",
            ".endif",
            f".set {_DEPTH}, {_DEPTH} + 1",
            ".include " + gas.quote(self._included[path]),
            f".set {_DEPTH}, {_DEPTH} - 1",
        ]

    def _check_nesting(self, statements: Sequence[Statement]) -> None:
        blocks: list[tuple[Statement, str]] = []
        for statement in statements:
            head = statement.head
            if repeat := next((block for block, end in blocks if end == ".endr"), None):
                self._repeats[statement.file, statement.line] = repeat
            if head in _OPENER:
                expected = blocks.pop()[1] if blocks else None
                if head != expected:
                    problem = f"expected {expected}" if expected else "found nothing open to end"
                    self._report.add(statement, problem)
                    return
            elif _CONTROL.fullmatch(head):
                blocks += [
                    (statement, end) for end, by in _OPENER.items() if re.match(by, head[1:])
                ]
        for statement, end in blocks:
            self._report.add(statement, f"expected {end} before the end of the file")

    def _instrument(self, statements: Sequence[Statement], text: gas.Text) -> None:
        self._check_nesting(statements)
        for statement in statements:
            head, body = statement.head, statement.text
            if head in (".macro", ".irp", ".irpc"):
                names = re.findall(r"(?<=[ ,])[A-Za-z_.$][\w.$]*", body)
                self._parameters.update(names[1:] if head == ".macro" else names[:1])
            record = f"{len(self._statements)} {_printable(body, self._parameters)}{_END}"
            self._statements.append(statement)
            if head == "li" or ASSIGNMENT.fullmatch(body):
                body = gnu_numbers(body)
            if head in (".macro", ".purgem"):
                self._macro_names.add(_macro_name(statement))
                text.add(statement, f'.print "{record}"', body)
            elif head == ".include":
                text.add(statement, *self._include(statement))
            elif head == ".rept":
                text.add(statement, f'.print "{record}"', body)
            elif _CONTROL.fullmatch(head):
                text.add(statement, body)
            elif head in (".print", ".warning", ".error"):
                text.add(statement, f'.print "{record}"')
            elif body.endswith(":") or (head.startswith(".") and head not in self._macro_names):
                text.add(statement, f'.print "{record}"', *limits.guard(statement), body)
            else:
                text.add(statement, f'.print "{_ENTER}{record}"', body, f'.print "{_LEAVE}{_END}"')

    def _prologue(self) -> gas.Text:
        text = gas.Text()
        text.add(None, *(f".set {name}, {value}" for name, value in REGISTERS.items()))
        text.add(None, f".set {_DEPTH}, 0", limits.START)
        for name in sorted({*spellings(), "endloop"} - self._macro_names):
            parameters = "register, value:vararg" if name == "li" else "operands:vararg"
            room = f".skip {_ROOM.get(name, 4)}"
            text.add(None, f".macro {name} {parameters}", room, *limits.COUNT_ONE, ".endm")
        return text

    def _read_records(self, printed: str) -> list[Statement]:
        flat: list[Statement] = []
        macros: set[str] = set()
        callers: list[Statement | None] = [None]
        for record in printed.split(_END + "\n")[:-1]:
            if record == _LEAVE:
                callers.pop()
                continue
            index, _, body = record.partition(" ")
            source = self._statements[int(index.lstrip(_ENTER))]
            self._last = source
            statement = None
            for piece in split_labels(body.translate(_RESTORE)):
                statement = Statement(source.file, source.line, piece, callers[-1])
                head = statement.head
                if head == ".macro":
                    macros.add(_macro_name(statement))
                elif head == ".purgem":
                    macros.discard(_macro_name(statement))
                elif head == ".end":
                    break
                elif head in macros:
                    self._calls.add(source)
                elif head != ".rept":
                    flat.append(statement)
            if index.startswith(_ENTER):
                callers.append(statement)
        return flat

    def _is_final(self, message: gas.Message) -> bool:
        """Whether a message is about expansion. Later passes say more about the other ones."""
        if message.text.startswith("Infinite loop"):
            return False
        if message.is_fatal or not message.is_error or message.origin is None:
            return message.is_fatal and not self._report.errors
        head = message.origin.head
        expands = message.origin in self._calls or head == ".include" or _CONTROL.fullmatch(head)
        return bool(expands) or ("junk at end" in message.text and head != "li")

    def _refuse_size(self, printed: str, reason: str) -> None:
        """Blame the outermost repeat that was under way where the records end."""
        under_way: list[str] = []
        last = None
        for mark, index in _RECORD_START.findall(printed):
            if mark == _LEAVE:
                under_way.pop()
            elif index:
                last = index
                under_way += [index] * (mark == _ENTER)
        chain = [self._statements[int(index)] for index in [*under_way, last] if index]
        repeats = (self._repeats.get((statement.file, statement.line)) for statement in chain)
        for culprit in [*filter(None, repeats), *chain][:1]:
            self._report.add(culprit, reason)
        self._report.stop_on_errors()

    def included(self, flat: Sequence[Statement]) -> list[str]:
        """The files that `.include` and `.incbin` name."""
        binaries = (re.match(r'\.incbin ?"([^"]+)"', s.text, re.IGNORECASE) for s in flat)
        folders = ["", *self._includes]
        paths = (os.path.join(at, name[1]) for name in binaries if name for at in folders)
        return [*self._included, *filter(os.path.isfile, paths)]

    def run(self, statements: Sequence[Statement], args: Sequence[str]) -> list[Statement]:
        body = gas.Text()
        self._instrument(statements, body)
        self._report.stop_on_errors()
        text = self._texts[gas.STDIN] = self._prologue()
        text.lines += body.lines
        text.origins += body.origins
        records = self._folder / "printed"

        def printed() -> str:
            return records.read_bytes().decode("utf-8", "surrogateescape")

        try:
            with records.open("wb") as output:
                result = gas.run_gas(text, [*args, "-o", self._folder / "a.o"], output.fileno())
        except TooLarge as error:
            self._refuse_size(printed(), str(error))
            raise
        messages = list(gas.messages(result, self._texts))
        for message in messages:
            if message.text.startswith(limits.TOO_LARGE):
                self._refuse_size(printed(), message.text)
        flat = self._read_records(printed())
        for message in filter(self._is_final, messages):
            message._replace(origin=message.origin or self._last).add_to(self._report)
        self._report.stop_on_errors()
        return flat


def expand(
    statements: Sequence[Statement], options: gas.Options, folder: Path, report: Report
) -> tuple[list[Statement], list[str]]:
    """The flat program, of labels, instructions and plain directives, and the files it includes."""
    expander = _Expander(options.includes, folder, report)
    flat = expander.run(statements, options.shared_args())
    return flat, expander.included(flat)
