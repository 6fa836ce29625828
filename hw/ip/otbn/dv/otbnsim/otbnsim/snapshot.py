# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Saves the state of a machine's parts, and puts it back in place, where compiled code holds it."""

from typing import Any


class Stateful:
    """Each attribute is another `Stateful`, a list of values that never change, or such a value."""

    __slots__ = ()


class Snapshot:
    """All that can be reached from some parts."""

    def __init__(self, *parts: Stateful) -> None:
        self._attributes: dict[Stateful, list[tuple[str, object]]] = {}
        self._lists: list[tuple[list[Any], list[Any]]] = []
        for part in parts:
            self._save(part)

    def _save(self, part: Stateful) -> None:
        slots = [name for cls in type(part).__mro__ for name in getattr(cls, "__slots__", ())]
        self._attributes[part] = [(name, getattr(part, name)) for name in slots or vars(part)]
        for _, value in self._attributes[part]:
            if isinstance(value, list):
                self._lists.append((value, value.copy()))
            elif isinstance(value, Stateful) and value not in self._attributes:
                self._save(value)

    def holds(self, part: Stateful) -> bool:
        return part in self._attributes

    def restore(self) -> None:
        for part, attributes in self._attributes.items():
            for name, value in attributes:
                setattr(part, name, value)
        for place, contents in self._lists:
            place[:] = contents
