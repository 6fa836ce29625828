# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Split source text into statements, and report problems with them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from otbn_tools.errors import ToolError

_MAX_MESSAGES = 20
_MAX_QUOTED = 160

STRING = r'"(?:[^"\\\n]|\\.)*"'
ASSIGNMENT = re.compile(r"((?:\.(?:set|equ|equiv|eqv) ([\w$.]+) ?,|([\w$.]+) ?==?))(.*)", re.I)
_TOKEN = re.compile(rf"""{STRING}|'[^\\\n]'|/\*(?s:.*?)\*/|/\*|#.*|[\n;]|[^"'/#\n;]+|.""")
_HEAD_END = re.compile(r'[\s,"]|(?<!\\)\(')
_LABEL = re.compile(r"\s*((?:[\w$.]|\\\(\)|\\@?)+)\s*:", re.ASCII)
_PYTHON_NUMBER = re.compile(r"(?<![\w$.\\@])(?:0[oO]|\d\w*_)\w+(?![\w$.\\])")
_COMMA = re.compile(r"[ \t]*,")


class Statement(NamedTuple):
    """A label with its colon, a directive, an instruction or a macro call."""

    file: str
    line: int
    text: str
    caller: "Statement | None" = None  # The macro call that it came from.

    @property
    def head(self) -> str:
        """The first word, in lower case."""
        return _HEAD_END.split(self.text, 1)[0].lower()


class Report:
    """The errors and warnings of one run."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def add(self, statement: Statement, message: str, *, error: bool = True) -> None:
        """Note a problem as `file:line: message`, with the statement and the calls behind it.

        A line gets one message, however often a macro repeats it.
        """
        messages = self.errors if error else self.warnings
        kind = "error" if error else "warning"
        where = f"{statement.file}:{statement.line}: "
        if len(messages) >= _MAX_MESSAGES or any(seen.startswith(where) for seen in messages):
            return
        lines = [f"{where}{kind}: {message}", f"    {statement.text[:_MAX_QUOTED]}"]
        caller = statement.caller
        while caller:
            lines.append(f"{caller.file}:{caller.line}: note: from {caller.text[:_MAX_QUOTED]}")
            caller = caller.caller
        messages.append("\n".join(lines))

    def stop_on_errors(self) -> None:
        """Raise the errors so far, if there are any."""
        if self.errors:
            raise ToolError("\n".join(self.errors))


def split_labels(text: str) -> Iterator[str]:
    """Each leading label of a line, then the rest."""
    at = 0
    while ":" in text and (label := _LABEL.match(text, at)):
        yield label[1] + ":"
        at = label.end()
    if rest := text[at:].strip():
        yield rest


def gnu_numbers(text: str) -> str:
    """Respell the integers that Python has and GNU as lacks, such as `1_000` and `0o17`."""

    def respell(number: re.Match[str]) -> str:
        try:
            return hex(int(number[0], 0))
        except ValueError:
            return number[0]

    return _PYTHON_NUMBER.sub(respell, text)


def read_statements(file: str, text: str, report: Report) -> list[Statement]:
    """The statements of one file, without comments."""
    statements: list[Statement] = []
    line = first_line = 1
    parts: list[str] = []
    for match in _TOKEN.finditer(text + "\n"):
        token = match[0]
        if token in ("/*", '"'):
            rest = text[match.start() :].partition("\n")[0]
            closer = "*/ to end this comment" if token == "/*" else '" to end this string'
            report.add(Statement(file, line, rest), f"expected {closer}")
            break
        line += token.count("\n")
        # A comment of several lines ends a statement, unless it stands among the operands.
        long_comment = token.startswith("/*") and "\n" in token
        if long_comment and (
            "".join(parts).rstrip()[-1:] == "," or _COMMA.match(text, match.end())
        ):
            parts.append(" ")
        elif long_comment or token in ("\n", ";"):
            pieces = split_labels("".join(parts))
            statements += (Statement(file, first_line, piece) for piece in pieces)
            parts.clear()
            first_line = line
        elif token.startswith(("/*", "#")):
            parts.append(" ")
        elif token[0] == "'" and len(token) == 3:
            parts.append(str(ord(token[1])))
        elif token[0] == '"':
            parts.append(token)
        else:
            parts.append(re.sub(r"\s+", " ", token))
    for statement in statements:
        code = re.sub(STRING, "", statement.text)
        if odd := re.search(r"[^ -~]", code):
            report.add(statement, f"expected ASCII outside comments, found U+{ord(odd[0]):04X}")
        elif "//" in code:
            report.add(statement, "expected # or /* */ for a comment, found //")
    return statements
