# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The tests of an ACVP vector set."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otbn_pqc.errors import InputError
from otbn_pqc.text import from_hex

# How many results a Monte Carlo test has.
CHECKPOINTS = 100

# A test's output fields, by ACVP's names.
Answer = dict[str, "bytes | bool | int | list[Answer]"]


class CannotRun(Exception):
    """A test is malformed, or of a kind that OTBN's applications do not offer."""


@dataclass(frozen=True)
class Case:
    """One test, with the fields of its group and file wherever it has none of its own.

    `results_file` is the other file, if there is one, that should hold its expected outputs.
    A sample stops a Monte Carlo test after fewer `checkpoints`. `trace` is the file for its trace.
    """

    fields: Mapping[str, Any]
    results_file: Path | None = None
    checkpoints: int = CHECKPOINTS
    trace: Path | None = None

    @property
    def is_monte_carlo(self) -> bool:
        return self.fields.get("testType") == "MCT"

    def __str__(self) -> str:
        return f"tgId {self.fields['tgId']} tcId {self.fields['tcId']}"

    def __contains__(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def _typed(self, name: str, kind: type, description: str, default: object) -> Any:
        value = self.fields[name] if name in self else default
        if value is None:
            raise CannotRun(f"{name} is missing")
        if type(value) is not kind:
            raise CannotRun(f"{name} must be {description}")
        return value

    def text(self, name: str, default: str | None = None) -> str:
        return str(self._typed(name, str, "a string", default))

    def number(self, name: str, default: int | None = None) -> int:
        return int(self._typed(name, int, "a whole number", default))

    def flag(self, name: str, default: bool | None = None) -> bool:
        return bool(self._typed(name, bool, "true or false", default))

    def entries(self, name: str) -> list["Case"]:
        listed = self._typed(name, list, "a list", None)
        if not all(isinstance(entry, dict) for entry in listed):
            raise CannotRun(f"each entry of {name} must be an object")
        return [Case(entry) for entry in listed]

    def hex(self, name: str, default: str | None = None) -> bytes:
        try:
            return from_hex(self.text(name, default))
        except InputError as error:
            raise CannotRun(f"{name} is {error}") from None


@dataclass(frozen=True)
class VectorSet:
    path: Path
    header: dict[str, Any]
    cases: list[Case]

    def __str__(self) -> str:
        names = (self.header.get(name) for name in ("algorithm", "mode"))
        return " ".join([f"vsId {self.header.get('vsId')}", *map(str, filter(None, names))])
