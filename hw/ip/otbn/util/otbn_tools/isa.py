# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The instruction set as the table in hw/ip/otbn/data defines it, and its decoder."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from otbn_tools.insn import Insn
from otbn_tools.table import Schemes, read_insn

# A wheel carries a copy of hw/ip/otbn/data inside the package.
_PACKAGE = Path(__file__).parent
DATA_DIR = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent / "data"

_OPCODE = 0x7F


class Decoded(NamedTuple):
    """An instruction with its operands' values, by name."""

    insn: Insn
    ops: dict[str, int]


class SpecialReg(NamedTuple):
    """A CSR or WSR. A reserved one has a name and a number, and does not exist here."""

    name: str
    address: int
    doc: str
    read_only: bool
    reserved: bool
    state: tuple[str, ...]


class Group(NamedTuple):
    """A chapter of the instruction set, its pseudo-instructions included."""

    title: str
    doc: str
    insns: tuple[Insn, ...]


def _read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)


def _read_special_regs(path: Path) -> dict[str, SpecialReg]:
    return {
        entry["name"]: SpecialReg(
            entry["name"],
            entry["address"],
            entry["doc"],
            entry.get("read-only", False),
            entry.get("reserved", False),
            tuple(entry.get("iflow", ())),
        )
        for entry in _read_yaml(path)
    }


class Isa:
    """The whole table. `insns` holds what has an encoding, and `pseudo_insns` the rest."""

    def __init__(self, directory: Path) -> None:
        top = _read_yaml(directory / "insns.yml")
        schemes = Schemes(_read_yaml(directory / top["encoding-schemes"]))
        self.keccak_rounds_per_cycle: int = top["keccak-rounds-per-cycle"]
        self.csrs = _read_special_regs(directory / "csr.yml")
        self.wsrs = _read_special_regs(directory / "wsr.yml")
        self.groups: list[Group] = []
        for group in top["insn-groups"]:
            insns = []
            for entry in _read_yaml(directory / group["insns"]):
                try:
                    insns.append(read_insn(entry, schemes, group.get("extension", False)))
                except (KeyError, ValueError) as error:
                    raise ValueError(f"{group['insns']}: {entry['mnemonic']}: {error!r}") from error
            self.groups.append(Group(group["title"], group["doc"], tuple(insns)))

        every = [insn for group in self.groups for insn in group.insns]
        self.insns = {insn.mnemonic: insn for insn in every if insn.mask}
        self.pseudo_insns = {insn.mnemonic: insn for insn in every if not insn.mask}
        self._by_opcode: dict[int, list[Insn]] = defaultdict(list)
        for insn in self.insns.values():
            self._by_opcode[insn.match & _OPCODE].append(insn)

    def special_register(self, kind: str, address: int) -> SpecialReg | None:
        """The `csr` or `wsr` with that number, reserved or not."""
        known = self.csrs if kind == "csr" else self.wsrs
        return next((reg for reg in known.values() if reg.address == address), None)

    def decode(self, word: int, pqc: bool = True) -> Decoded | None:
        """Decode a word, or return None if it is illegal on a core with or without the extension.

        An unknown CSR or WSR, and a breach of an instruction's `constraint`, still decode.
        """
        for insn in self._by_opcode.get(word & _OPCODE, ()):
            if (pqc or not insn.pqc) and (ops := insn.decode(word)) is not None:
                return Decoded(insn, ops)
        return None


@cache
def load_isa() -> Isa:
    """The project's instruction set."""
    return Isa(DATA_DIR)
