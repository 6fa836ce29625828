# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reading an ACVP file, and shaping the response to it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otbn_pqc.errors import InputError
from otbn_pqc.files import as_text, from_hex, naming, read_limited

MAX_FILE_SIZE = 256 << 20
_HEADER_FIELDS = ("vsId", "algorithm", "mode", "revision", "isSample")

# A test's output fields, by ACVP's names.
Answer = dict[str, bytes | bool]


class CannotRun(Exception):
    """A test is malformed, or of a kind that OTBN's applications do not offer."""


@dataclass(frozen=True)
class Case:
    """One test, with the fields of its group and file wherever it has none of its own."""

    fields: Mapping[str, Any]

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

    def response(self, answers: Iterable[tuple[Case, Answer, int]]) -> bytes:
        """Return the response file for these cases, their answers and their cycles."""
        groups: dict[int, list[Mapping[str, object]]] = {}
        for case, answer, cycles in answers:
            outputs = {
                name: value.hex().upper() if isinstance(value, bytes) else value
                for name, value in answer.items()
            }
            test = {"tcId": case.number("tcId"), **outputs, "cycles": cycles}
            groups.setdefault(case.number("tgId"), []).append(test)
        listed = [{"tgId": group, "tests": tests} for group, tests in groups.items()]
        return (json.dumps({**self.header, "testGroups": listed}, indent=2) + "\n").encode()


def _members(parent: dict[str, Any], name: str, key: str) -> list[dict[str, Any]]:
    """Return the objects in the list `name`, each of which must have its own number `key`."""
    members = parent.get(name)
    if not isinstance(members, list) or not members:
        where = f"group {parent['tgId']}" if "tgId" in parent else "the file"
        raise InputError(f"{where} has no {name}")
    seen = set()
    for member in members:
        if not isinstance(member, dict) or type(member.get(key)) is not int:
            raise InputError(f"each entry of {name} must be an object with a whole number {key}")
        if member[key] in seen:
            raise InputError(f"{key} {member[key]} occurs twice")
        seen.add(member[key])
    return members


def _vector_set(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not JSON at {where}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("not an ACVP file: a number is too long or the nesting too deep") from None
    # An ACVP server sends [{"acvVersion": ...}, {the vector set}].
    objects = document if isinstance(document, list) else [document]
    sets = [item for item in objects if isinstance(item, dict) and "testGroups" in item]
    if len(sets) != 1:
        raise InputError(f"an ACVP file has one object with testGroups, and this has {len(sets)}")
    if not isinstance(sets[0].get("algorithm"), str):
        raise InputError("the file names no algorithm")
    return sets[0]


def read_vectors(path: Path) -> VectorSet:
    """Read a prompt, or a file that also holds the expected outputs."""
    with naming(path):
        document = _vector_set(as_text(read_limited(path, MAX_FILE_SIZE)))
        header = {name: document[name] for name in _HEADER_FIELDS if name in document}
        cases = [
            Case({**header, **group, **test, "tests": None, "tgId": group["tgId"]})
            for group in _members(document, "testGroups", "tgId")
            for test in _members(group, "tests", "tcId")
        ]
    return VectorSet(path, header, cases)
