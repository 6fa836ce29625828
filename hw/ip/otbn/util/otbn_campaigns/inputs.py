# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The values that a campaign writes to DMEM before a run, and how it splits them into shares."""

import contextlib
import random
from collections.abc import Sequence
from dataclasses import dataclass

from otbn_tools.errors import ToolError
from otbn_tools.registers import DMEM_WINDOW_BYTES, SCRATCH_BYTES
from otbnsim import Machine, Program, SimulatorError

_PLAIN = ("const", "unmasked")
MODES = (*_PLAIN, "boolean", "additive", "subtractive", "scalar_blind")
_DMEM_BYTES = DMEM_WINDOW_BYTES + SCRATCH_BYTES


def parse_number(text: str, base: int = 0) -> int:
    """A number of any length. Without a `base`, it is decimal or has a prefix such as 0x."""
    with contextlib.suppress(ValueError):
        if (number := int(text, base)) >= 0:
            return number
    raise ToolError(f"expected a number such as 0x739, found {text[:80]!r}")


def split_symbols(text: str) -> tuple[str, ...]:
    """The names in `sym` or `sym0,sym1`."""
    return tuple(name.strip() for name in text.split(","))


def share_addresses(program: Program, symbols: Sequence[str], size: int, masked: bool) -> list[int]:
    """Where each share of a value is. Given one symbol, the second share follows the first."""
    if len(symbols) not in (1, 2) or not all(symbols):
        raise ToolError(f"expected one symbol or two, found {','.join(symbols)!r}")
    addresses = [program.address(symbol) for symbol in symbols]
    if masked and len(addresses) == 1:
        addresses.append(addresses[0] + size)
    if size < 1 or max(addresses) + size > _DMEM_BYTES:
        raise ToolError(f"{','.join(symbols)}: a size of {size} bytes does not fit DMEM there")
    return addresses


def _write_bytes(machine: Machine, address: int, data: bytes) -> None:
    """DMEM takes whole words, so keep the rest of the first and the last. Unwritten ones are 0."""

    def kept(start: int, size: int) -> bytes:
        try:
            return machine.read(start, size)
        except SimulatorError:
            return bytes(size)

    lead, end = address % 4, address + len(data)
    machine.write(address - lead, kept(address - lead, lead) + data + kept(end, -end % 4))


@dataclass(frozen=True)
class Secret:
    """An input of `size` bytes a share. `mode` is one of MODES."""

    symbols: tuple[str, ...]
    mode: str
    size: int
    value: int
    modulus: int | None = None

    def __post_init__(self) -> None:
        problem = None
        if self.mode not in MODES:
            problem = f"expected one of the modes {', '.join(MODES)}, found {self.mode!r}"
        elif not 0 < self.size <= _DMEM_BYTES:
            problem = f"expected a size from 1 to {_DMEM_BYTES} bytes, found {self.size}"
        elif self.value >> 8 * self.size:
            problem = f"the value does not fit {self.size} bytes"
        elif self.modulus is not None and not 1 < self.modulus <= 1 << 8 * self.size:
            problem = f"expected a modulus from 2 to 2^{8 * self.size}"
        elif self.mode == "scalar_blind" and self.modulus is None:
            problem = "scalar_blind needs a modulus"
        if problem:
            raise ToolError(f"{','.join(self.symbols)}: {problem}")

    @classmethod
    def parse(cls, text: str) -> "Secret":
        """Read `SYMBOL[,SYMBOL]=MODE:BYTES:HEX[:MODULUS]`."""
        symbols, _, description = text.partition("=")
        fields = [field.strip() for field in description.split(":")]
        if len(fields) not in (3, 4):
            raise ToolError(f"expected SYMBOLS=MODE:BYTES:HEX[:MODULUS], found {text[:80]!r}")
        try:
            size, value = parse_number(fields[1]), parse_number(fields[2], 16)
            modulus = parse_number(fields[3]) if fields[3:] else None
        except ToolError as error:
            raise ToolError(f"{symbols}: {error}") from None
        return cls(split_symbols(symbols), fields[0], size, value, modulus)

    @property
    def is_masked(self) -> bool:
        return self.mode not in _PLAIN

    @property
    def _bound(self) -> int:
        return self.modulus or 1 << 8 * self.size

    def addresses(self, program: Program) -> list[int]:
        """Where its shares go."""
        return share_addresses(program, self.symbols, self.size, self.is_masked)

    def shares(self, rng: random.Random, *, randomised: bool = False) -> tuple[int, int]:
        """A fresh sharing of the value, or of a random one below the modulus."""
        bound, bits = self._bound, 8 * self.size
        value = rng.randrange(bound) if randomised else self.value
        if not self.is_masked:
            return value, 0
        if self.mode == "boolean":
            mask = rng.getrandbits(bits)
            return value ^ mask, mask
        if self.mode == "scalar_blind":
            spare = max(0, bits - bound.bit_length())
            return value % bound + rng.getrandbits(spare) * bound, rng.getrandbits(spare) * bound
        mask = rng.randrange(bound)
        return (value - mask if self.mode == "additive" else value + mask) % bound, mask

    def write(self, machine: Machine, rng: random.Random, *, randomised: bool = False) -> None:
        """Put a fresh sharing in DMEM."""
        shares = self.shares(rng, randomised=randomised)
        for address, share in zip(self.addresses(machine.program), shares, strict=False):
            _write_bytes(machine, address, share.to_bytes(self.size, "little"))


def check_apart(program: Program, secrets: Sequence[Secret]) -> None:
    """Refuse inputs that overlap: one would be lost, and the campaign would not test it."""
    end, earlier = 0, ""
    places = (
        (address, secret.size, ",".join(secret.symbols))
        for secret in secrets
        for address in secret.addresses(program)
    )
    for address, size, name in sorted(places):
        if address < end:
            raise ToolError(f"the bytes of {earlier} and of {name} overlap at {address:#x}")
        end, earlier = address + size, name
