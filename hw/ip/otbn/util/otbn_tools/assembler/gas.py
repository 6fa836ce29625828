# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Run GNU as on generated text, and trace its messages back to the user's statements."""

import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from otbn_tools.assembler.source import Report, Statement
from otbn_tools.binutils import run_tool

STDIN = "{standard input}"
_TARGET = ("-march=rv32i_zicsr", "-mabi=ilp32", "-mno-relax")
_MESSAGE = re.compile(r"(?:(.*?):(?:(\d+):)? )?(Error|Warning|Fatal error): (.*)")


class Options(NamedTuple):
    """The user's options: include folders, `NAME=VALUE` symbols, and other flags for GNU as."""

    includes: Sequence[str] = ()
    defsyms: Sequence[str] = ()
    flags: Sequence[str] = ()

    def shared_args(self) -> list[str]:
        """The arguments that every pass needs."""
        folders = [f"-I{folder}" for folder in self.includes]
        return folders + [f"--defsym={defsym}" for defsym in self.defsyms]


class Text:
    """Input for GNU as, in which each line remembers the statement that it was made for."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.origins: list[Statement | None] = []

    def add(self, origin: Statement | None, *lines: str) -> None:
        """Append lines."""
        self.lines += lines
        self.origins += [origin] * len(lines)

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"


class Message(NamedTuple):
    """An error or a warning of GNU as."""

    origin: Statement | None
    text: str
    is_error: bool
    is_fatal: bool  # It stopped there.

    def add_to(self, report: Report) -> None:
        """Pass it on to the user."""
        if self.origin:
            report.add(self.origin, self.text, error=self.is_error)
        elif self.is_error:
            report.errors.append(f"error: {self.text}")
        else:
            report.warnings.append(f"warning: {self.text}")


def run_gas(
    text: Text, args: Sequence[str | Path], stdout: int = subprocess.PIPE
) -> subprocess.CompletedProcess[str]:
    """Assemble generated text."""
    return run_tool("as", [*_TARGET, *args], str(text), stdout)


def messages(
    result: subprocess.CompletedProcess[str], texts: Mapping[str, Text]
) -> Iterator[Message]:
    """The messages of a run whose inputs, by file name, were `texts`."""
    found = [match for match in map(_MESSAGE.fullmatch, result.stderr.splitlines()) if match]
    for file, line, kind, text in (match.groups() for match in found):
        origins = texts[file].origins if file in texts and line else []
        origin = origins[int(line) - 1] if origins and 0 < int(line) <= len(origins) else None
        yield Message(origin, text, kind != "Warning", kind == "Fatal error")
    if result.returncode and not found:
        yield Message(None, result.stderr.strip(), True, True)


def quote(text: str) -> str:
    """A string literal that GNU as reads as exactly this text."""
    data = text.encode("utf-8", "surrogateescape")
    plain = (chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:03o}" for c in data)
    return '"' + "".join(plain) + '"'
