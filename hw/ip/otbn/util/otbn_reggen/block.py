# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reads a block's description and lays out its registers as OpenTitan's register tool does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hjson

WORD_BYTES = 4


@dataclass(frozen=True)
class Value:
    """A named number: a field's enumerator or a parameter."""

    name: str
    value: int
    desc: str


@dataclass(frozen=True)
class Field:
    name: str
    lsb: int
    width: int
    desc: str
    reset: int = 0
    values: tuple[Value, ...] = ()

    @property
    def msb(self) -> int:
        return self.lsb + self.width - 1


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    access: str
    desc: str
    fields: tuple[Field, ...]

    @property
    def reset(self) -> int:
        return sum(field.reset << field.lsb for field in self.fields)

    @property
    def byte_mask(self) -> int:
        """The byte lanes that hold fields, all of which a write must cover."""
        lanes = {bit // 8 for field in self.fields for bit in range(field.lsb, field.msb + 1)}
        return sum(1 << lane for lane in lanes)

    @property
    def flags(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.width == 1)


@dataclass(frozen=True)
class Window:
    name: str
    offset: int
    size: int
    desc: str


@dataclass(frozen=True)
class Block:
    name: str
    params: tuple[Value, ...]
    """The local ones: constants, which a chip cannot set."""
    alerts: tuple[Field, ...]
    registers: tuple[Register, ...]
    windows: tuple[Window, ...]
    countermeasures: dict[str, str]


def _desc(entry: dict[str, Any]) -> str:
    return " ".join(entry["desc"].split())


def _field(entry: dict[str, Any]) -> Field:
    bits = [int(bit) for bit in entry["bits"].split(":")]
    values = tuple(Value(v["name"], int(v["value"], 0), _desc(v)) for v in entry.get("enum", ()))
    reset = int(entry.get("resval", "0"), 0)
    return Field(entry["name"], bits[-1], bits[0] - bits[-1] + 1, _desc(entry), reset, values)


def _flags(entries: list[dict[str, Any]]) -> tuple[Field, ...]:
    return tuple(Field(entry["name"], bit, 1, _desc(entry)) for bit, entry in enumerate(entries))


def _implied_registers(interrupts: tuple[Field, ...], alerts: tuple[Field, ...]) -> list[Register]:
    """The four registers that a block's interrupts and alerts put first."""
    rows = (
        ("INTR_STATE", "rw1c", "Pending interrupts. Writing 1 clears one.", interrupts),
        ("INTR_ENABLE", "rw", "Which pending interrupts reach their pin.", interrupts),
        ("INTR_TEST", "wo", "Writing 1 makes an interrupt pending.", interrupts),
        ("ALERT_TEST", "wo", "Writing 1 sends an alert once, with no other effect.", alerts),
    )
    return [
        Register(name, WORD_BYTES * index, access, desc, fields)
        for index, (name, access, desc, fields) in enumerate(rows)
    ]


def load(path: Path) -> Block:
    top = hjson.loads(path.read_text(encoding="utf-8-sig"))
    alerts = _flags(top["alert_list"])
    registers = _implied_registers(_flags(top["interrupt_list"]), alerts)
    windows = []
    offset = WORD_BYTES * len(registers)
    for entry in top["registers"]:
        if "skipto" in entry:
            target = int(entry["skipto"], 0)
            if target < offset:
                raise ValueError(f"{path}: skipto {target:#x} lies before offset {offset:#x}")
            offset = target
        elif "window" in entry:
            window = entry["window"]
            size = WORD_BYTES * int(window["items"], 0)
            windows.append(Window(window["name"], offset, size, _desc(window)))
            offset += size
        else:
            fields = tuple(_field(field) for field in entry["fields"])
            registers.append(
                Register(entry["name"], offset, entry["swaccess"], _desc(entry), fields)
            )
            offset += WORD_BYTES
    constants = [entry for entry in top["param_list"] if entry.get("local") == "true"]
    return Block(
        name=top["name"],
        params=tuple(Value(p["name"], int(p["default"], 0), _desc(p)) for p in constants),
        alerts=alerts,
        registers=tuple(registers),
        windows=tuple(windows),
        countermeasures={entry["name"]: _desc(entry) for entry in top["countermeasures"]},
    )
