# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The instruction set as the table in hw/ip/otbn/data defines it, and its decoder."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from otbn_tools.insn import Flow, Insn
from otbn_tools.table import Schemes, Yaml, read_flows, read_insn

# A wheel carries a copy of hw/ip/otbn/data inside the package.
_PACKAGE = Path(__file__).parent
DATA_DIR = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent / "data"

_OPCODE = 0x7F


class Decoded(NamedTuple):
    """An instruction with its operands' values, by name."""

    insn: Insn
    ops: dict[str, int]


class Unit(NamedTuple):
    """A part that is attached to the core in `configuration` and in all later ones."""

    key: str
    title: str
    configuration: str
    data: tuple[str, ...]  # its state, as `iflow` nodes
    control: tuple[str, ...]  # more of them, which every run starts with the same values in


class SpecialReg(NamedTuple):
    """A CSR or WSR."""

    name: str
    address: int
    doc: str
    read_only: bool
    unit: str | None  # None for the core's own
    state: tuple[str, ...]  # the `iflow` nodes that a read shows
    on_write: tuple[Flow, ...]  # what a write does to the nodes; the source `value` is its data


class Group(NamedTuple):
    """A chapter of the instruction set, its pseudo-instructions included."""

    title: str
    doc: str
    insns: tuple[Insn, ...]


def _read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)


def _special_reg(entry: Yaml) -> SpecialReg:
    read_only, state = entry.get("read-only", False), tuple(entry.get("iflow", ()))
    plain = [] if read_only or not state else [{"to": state, "from": ["value"]}]
    return SpecialReg(
        entry["name"],
        entry["address"],
        entry["doc"],
        read_only,
        entry.get("unit"),
        state,
        read_flows(entry.get("on-write", plain)),
    )


def _read_special_regs(path: Path) -> dict[str, SpecialReg]:
    return {entry["name"]: _special_reg(entry) for entry in _read_yaml(path)}


def _unit(entry: Yaml) -> Unit:
    data, control = (tuple(entry.get(kind, ())) for kind in ("data", "control"))
    return Unit(entry["key"], entry["title"], entry["configuration"], data, control)


class Isa:
    """The whole table. `insns` holds what has an encoding, and `pseudo_insns` the rest."""

    def __init__(self, directory: Path) -> None:
        top = _read_yaml(directory / "insns.yml")
        schemes = Schemes(_read_yaml(directory / top["encoding-schemes"]))
        self.keccak_rounds_per_cycle: int = top["keccak-rounds-per-cycle"]
        self.configurations: list[str] = top["configurations"]
        self.units = {entry["key"]: _unit(entry) for entry in top["units"]}
        self.csrs = _read_special_regs(directory / "csr.yml")
        self.wsrs = _read_special_regs(directory / "wsr.yml")
        self.groups: list[Group] = []
        for group in top["insn-groups"]:
            insns = []
            for entry in _read_yaml(directory / group["insns"]):
                try:
                    insns.append(read_insn(entry, schemes, group.get("unit")))
                except (KeyError, ValueError) as error:
                    raise ValueError(f"{group['insns']}: {entry['mnemonic']}: {error!r}") from error
            self.groups.append(Group(group["title"], group["doc"], tuple(insns)))

        every = [insn for group in self.groups for insn in group.insns]
        self.insns = {insn.mnemonic: insn for insn in every if insn.mask}
        self.pseudo_insns = {insn.mnemonic: insn for insn in every if not insn.mask}
        self._by_opcode: dict[int, list[Insn]] = defaultdict(list)
        for insn in self.insns.values():
            self._by_opcode[insn.match & _OPCODE].append(insn)

    def units_of(self, configuration: str) -> list[Unit]:
        """The units that a configuration has."""
        rank = self.configurations.index
        return [u for u in self.units.values() if rank(u.configuration) <= rank(configuration)]

    def insns_of(self, configuration: str) -> dict[str, Insn]:
        """The instructions that a configuration has."""
        units = {None, *(unit.key for unit in self.units_of(configuration))}
        return {name: insn for name, insn in self.insns.items() if insn.unit in units}

    def special_register(self, kind: str, address: int) -> SpecialReg | None:
        """The `csr` or `wsr` with that number."""
        known = self.csrs if kind == "csr" else self.wsrs
        return next((reg for reg in known.values() if reg.address == address), None)

    def decode(self, word: int, pqc: bool = True) -> Decoded | None:
        """Decode a word. None if it is illegal on every core, or without `pqc` on a stock one.

        An unknown CSR or WSR, and a breach of an instruction's `constraint`, still decode.
        """
        for insn in self._by_opcode.get(word & _OPCODE, ()):
            if (pqc or not insn.unit) and (ops := insn.decode(word)) is not None:
                return Decoded(insn, ops)
        return None


@cache
def load_isa() -> Isa:
    """The project's instruction set."""
    return Isa(DATA_DIR)
