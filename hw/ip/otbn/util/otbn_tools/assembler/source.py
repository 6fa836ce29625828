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
_TOKEN = re.compile(rf"""{STRING}|'[^\\\n]'|/\*(?s:.*?)\*/|/\*|#.*|[\n;]|[^"'/#\n;]+|.""")
_HEAD_END = re.compile(r'[\s,"]|(?<!\\)\(')
_LABEL = re.compile(r"\s*((?:[\w$.]|\\\(\)|\\@?)+)\s*:", re.ASCII)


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


def read_statements(file: str, text: str, report: Report) -> list[Statement]:
    """The statements of one file, without comments."""
    statements: list[Statement] = []
    line = 1
    parts: list[str] = []
    for match in _TOKEN.finditer(text + "\n"):
        token = match[0]
        if token in ("/*", '"'):
            rest = text[match.start() :].partition("\n")[0]
            closer = "*/ to end this comment" if token == "/*" else '" to end this string'
            report.add(Statement(file, line, rest), f"expected {closer}")
            break
        if token in ("\n", ";") or (token.startswith("/*") and "\n" in token):
            statements += (Statement(file, line, piece) for piece in split_labels("".join(parts)))
            parts.clear()
            line += token.count("\n")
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
