# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What a test gives a program and expects of it: .exp, .dexp and Hjson files."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otbn_tools.textfile import read_text
from otbnsim.dmem import check_range
from otbnsim.errors import SimulatorError, located
from otbnsim.machine import Machine
from otbnsim.program import Program
from otbnsim.result import DUMPED_REGISTERS, STATUS_REGISTERS


@dataclass
class Values:
    registers: dict[str, int] = field(default_factory=dict)
    dmem: dict[str, bytes] = field(default_factory=dict)  # by symbol


@dataclass
class Case:
    entrypoint: int = 0
    given: Values = field(default_factory=Values)
    expected: Values = field(default_factory=Values)
    text: str = field(default="", compare=False)  # the Hjson that it was read from

    def prepare(self, machine: Machine) -> None:
        """Set the inputs of a run that has just been started."""
        machine.jump(self.entrypoint)
        for register, value in self.given.registers.items():
            machine[register] = value
        for symbol, data in self.given.dmem.items():
            machine.write(symbol, data + bytes(-len(data) % 4))


def _check_register(name: str, value: int) -> int:
    if name not in DUMPED_REGISTERS:
        listed = ", ".join(STATUS_REGISTERS)
        raise SimulatorError(f"{name!r} is no register: expected x0..x31, w0..w31, {listed}")
    bits = 256 if name[0] == "w" else 32
    if value >> bits:
        raise SimulatorError(f"the value of {name} has more than {bits} bits")
    return value


def _check_buffer(program: Program, symbol: str, data: bytes) -> bytes:
    check_range(program.address(symbol), len(data))
    return data


def _read(path: str) -> str:
    text = read_text(path)
    if not text and Path(path).is_fifo():  # what feeds it has failed, or it has been read already
        raise SimulatorError(f"{path}: nothing came through this pipe")
    return text


def _read_lines(path: str, form: str, pattern: str, parse: Callable[[str, str], Any]) -> Any:
    """The file's entries by name. Each line must match `pattern`, whose groups are parsed."""
    entries = {}
    for number, line in enumerate(_read(path).split("\n"), 1):
        if text := line.partition("#")[0].strip():
            with located(f"{path}:{number}"):
                match = re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)
                if not match:
                    raise SimulatorError(f"expected {form}, not {text[:100]!r}")
                if match[1] in entries:
                    raise SimulatorError(f"{match[1]} is given twice")
                entries[match[1]] = parse(*match.groups())
    return entries


def read_registers(path: str) -> dict[str, int]:
    """An .exp file, or a register dump."""
    registers: dict[str, int] = _read_lines(
        path,
        "'register = value', in decimal or 0x hex",
        r"(\w+)\s*=\s*(0x[0-9a-f]+|[0-9]{1,100})",
        lambda name, value: _check_register(name, int(value, 16 if "x" in value.lower() else 10)),
    )
    return registers


def read_dmem(path: str, program: Program) -> dict[str, bytes]:
    """A .dexp file."""
    dmem: dict[str, bytes] = _read_lines(
        path,
        "'symbol: value', in an even number of hex digits without 0x",
        r"([\w$.]+)\s*:\s*((?:[0-9a-f]{2})+)",
        lambda symbol, value: _check_buffer(program, symbol, bytes.fromhex(value)[::-1]),
    )
    return dmem


def _without_duplicates(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    entries = {}
    for key, value in pairs:
        if key in entries:
            raise SimulatorError(f"the key {key!r} is given twice")
        entries[key] = value
    return entries


def _object(value: object, keys: Sequence[str] | None = None) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise SimulatorError("expected an object in braces")
    for key in value:
        if keys and key not in keys:
            raise SimulatorError(f"unknown key {key!r}: expected {', '.join(keys)}")
    return value


def _bytes(value: object, program: Program, may_be_empty: bool) -> bytes:
    """A test case's value, least significant byte first."""
    if not isinstance(value, str):
        raise SimulatorError("expected a string: 0x and hex digits, or a symbol")
    text = "".join(value.split())
    if text[:2].lower() != "0x":
        return program.symbol(value.strip()).to_bytes(4, "little")
    if not re.fullmatch("[0-9a-fA-F]" + ("*" if may_be_empty else "+"), text[2:]):
        raise SimulatorError(f"expected only hex digits after 0x in {value[:100]!r}")
    return bytes.fromhex(text[2:].zfill(len(text) - 2 + len(text) % 2))[::-1]


def _entries(side: Mapping[str, object], key: str, program: Program) -> Iterator[tuple[str, bytes]]:
    with located(key):
        for name, value in _object(side.get(key, {})).items():
            with located(name):
                data = _bytes(value, program, may_be_empty=key == "dmem")
            yield name, data


def _values(side: object, program: Program) -> Values:
    side = _object(side, ("regs", "dmem"))
    return Values(
        {
            name: _check_register(name, int.from_bytes(data, "little"))
            for name, data in _entries(side, "regs", program)
        },
        {
            symbol: _check_buffer(program, symbol, data)
            for symbol, data in _entries(side, "dmem", program)
        },
    )


def _entrypoint(value: object, program: Program) -> int:
    if isinstance(value, str):
        number = re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}|0|[1-9][0-9]{0,9}", value.strip())
        return program.code_address(int(number[0], 0) if number else value.strip())
    if isinstance(value, int) and not isinstance(value, bool):
        return program.code_address(value)
    raise SimulatorError("expected a symbol or a number")


def read_case(path: str, program: Program) -> Case:
    """An Hjson test case."""
    import hjson  # slow to import, and most runs have no test case

    text = _read(path)
    with located(path):
        try:
            top = hjson.loads(text, object_pairs_hook=_without_duplicates)
        except hjson.HjsonDecodeError as error:
            # The library's message is a template, which may lead up to a position.
            cause = re.sub(r" %r|( starting)? at$", "", error.msg)
            # It places a control character, such as the line end in an open string, just past it.
            line = error.lineno - (cause == "Invalid control character" and error.colno == 1)
            raise SimulatorError(f"line {line}: malformed Hjson: {cause}") from error
        except (ArithmeticError, IndexError, RecursionError, ValueError) as error:
            raise SimulatorError("malformed Hjson: cut short, or too deep or large") from error
        top = _object(top, ("entrypoint", "input", "output"))
        with located("entrypoint"):
            entrypoint = _entrypoint(top.get("entrypoint", 0), program)
        with located("input"):
            given = _values(top.get("input", {}), program)
            for name in given.registers.keys() & STATUS_REGISTERS:
                raise SimulatorError(f"{name} is only an output")
            for symbol in given.dmem:
                if program.address(symbol) % 4:
                    raise SimulatorError(f"{symbol} is not aligned to a word")
        with located("output"):
            return Case(entrypoint, given, _values(top.get("output", {}), program), text)
