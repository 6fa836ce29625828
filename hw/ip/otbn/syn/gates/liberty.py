# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What a Liberty file says of its cells' functions and energy. Units are pJ, pF, ns and nW."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np

# A function of up to four inputs is a truth table of 16 bits. These are the inputs' own.
INPUT_TABLES = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)
# Every input is taken to rise and fall in this time.
TRANSITION_NS = 0.1

_TOKEN = re.compile(r'/\*.*?\*/|"([^"]*)"|([{}():;]|[^\s{}():;,"\\]+)', re.DOTALL)


@dataclass
class _Group:
    kind: str
    name: str
    values: dict[str, str] = field(default_factory=dict)
    groups: list["_Group"] = field(default_factory=list)

    def each(self, kind: str) -> list["_Group"]:
        return [group for group in self.groups if group.kind == kind]

    def numbers(self, kind: str) -> list[float]:
        return [float(word) for group in self.each(kind) for word in group.name.split(",")]


def _fill(group: _Group, tokens: Iterator[str]) -> _Group:
    for word in tokens:
        if word == "}":
            break
        if next(tokens) == ":":
            group.values[word] = " ".join(iter(tokens.__next__, ";"))
        else:
            inner = _Group(word, ",".join(iter(tokens.__next__, ")")))
            group.groups.append(_fill(inner, tokens) if next(tokens) == "{" else inner)
    return group


def truth_table(function: str, inputs: list[str]) -> int:
    """Of an expression in which ! binds tightest, then ^, then AND (a space), then +."""
    tokens = [")", *reversed(re.findall(r"\w+|[()!^+]", function))]

    def take(token: str) -> bool:
        return tokens[-1] == token and bool(tokens.pop())

    def operand() -> int:
        if take("!"):
            return operand() ^ 0xFFFF
        return either() if take("(") else INPUT_TABLES[inputs.index(tokens.pop())]

    def odd() -> int:
        return operand() ^ (odd() if take("^") else 0)

    def both() -> int:
        return odd() & (0xFFFF if tokens[-1] in "+)" else both())

    def either() -> int:
        return both() | (0 if take(")") or not take("+") else either())

    return either()


def _look_up(table: _Group, load: float) -> float:
    """An input's table is by transition time. An output's is by load, and then by that."""
    first, second = table.numbers("index_1"), table.numbers("index_2")
    if not second:
        return float(np.interp(TRANSITION_NS, first, table.numbers("values")))
    rows = np.reshape(table.numbers("values"), (len(first), len(second)))
    return float(np.interp(load, first, [np.interp(TRANSITION_NS, second, row) for row in rows]))


class Cell:
    def __init__(self, group: _Group) -> None:
        self._pins = {pin.name: pin for pin in group.each("pin")}
        self.inputs = sorted(
            name for name, pin in self._pins.items() if pin.values["direction"] == "input"
        )
        self.leakage = float(group.values.get("cell_leakage_power", 0))

    def table(self) -> int:
        return truth_table(self._pins["Y"].values["function"], self.inputs)

    def capacitance(self, pin: str) -> float:
        return float(self._pins[pin].values["capacitance"])

    def internal_energy(self, pin: str, load: float = 0) -> float:
        """Of one change of a pin: the mean over its causes, and over rising and falling."""
        tables = [
            table
            for power in self._pins[pin].each("internal_power")
            if pin != "Q" or power.values["related_pin"] == "CLK"
            for table in power.groups
        ]
        return fmean(_look_up(table, load) for table in tables) if tables else 0


class Cells(dict[str, Cell]):
    def __init__(self, liberty: Path) -> None:
        found = _TOKEN.finditer(liberty.read_text())
        tokens = (token[token.lastindex] for token in found if token.lastindex)
        (library,) = _fill(_Group("file", ""), tokens).groups
        super().__init__({cell.name: Cell(cell) for cell in library.each("cell")})
        self.volts = float(library.values["nom_voltage"])
