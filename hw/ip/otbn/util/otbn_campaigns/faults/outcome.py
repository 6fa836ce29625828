# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the host sees of a run: whether the program says OK, and its result."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from otbn_campaigns.inputs import share_addresses
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program

JOINS = ("unmasked", "boolean", "additive")
HARDENED_TRUE = 0x739  # OpenTitan's value for OK


class Verdict(Enum):
    """What became of a skip."""

    SUCCEEDED = "succeeded"
    HARMLESS = "harmless"
    NOT_OK = "not OK"
    CRASHED = "crashed"
    TOO_LONG = "too long"
    MISCOUNTED = "with another instruction count"
    NOT_REACHED = "not reached"


class Outcome(NamedTuple):
    """A run that is OK has a result. Any other has the reason why it is caught."""

    caught: Verdict | None
    result: int = 0


@dataclass(frozen=True)
class Flag:
    """A run is OK if the `size` bytes at `symbol` hold `value`."""

    symbol: str
    size: int = 4
    value: int = HARDENED_TRUE

    def check(self, program: Program) -> None:
        share_addresses(program, [self.symbol], self.size, masked=False)
        if self.value >> 8 * self.size:
            raise ToolError(f"{self.symbol}: {self.value:#x} does not fit {self.size} bytes")

    def holds(self, machine: Machine) -> bool:
        return int.from_bytes(machine.read(self.symbol, self.size), "little") == self.value


@dataclass(frozen=True)
class Output:
    """A result of `size` bytes a share. Unmasked, the bytes at two symbols are strung together."""

    symbols: tuple[str, ...]
    size: int = 32
    join: str = "unmasked"
    modulus: int | None = None

    def _addresses(self, program: Program) -> list[int]:
        return share_addresses(program, self.symbols, self.size, self.join != "unmasked")

    def check(self, program: Program) -> None:
        self._addresses(program)
        if self.join not in JOINS:
            raise ToolError(f"expected one of the modes {', '.join(JOINS)}, found {self.join!r}")
        if self.join == "additive" and not 1 < (self.modulus or 0) <= 1 << 8 * self.size:
            raise ToolError(f"additive shares need a modulus from 2 to 2^{8 * self.size}")

    def read(self, machine: Machine) -> int:
        parts = [machine.read(address, self.size) for address in self._addresses(machine.program)]
        if self.join == "unmasked":
            return int.from_bytes(b"".join(parts), "little")
        first, second = (int.from_bytes(part, "little") for part in parts)
        return first ^ second if self.join == "boolean" else (first + second) % (self.modulus or 1)

    def agreement(self, first: int, second: int) -> float:
        """The fraction of bits in which two results are equal."""
        bits = 8 * self.size * (len(self.symbols) if self.join == "unmasked" else 1)
        return (bits - (first ^ second).bit_count()) / bits
