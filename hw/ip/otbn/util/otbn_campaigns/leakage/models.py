# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The power models, compiled into the simulator's blocks.

A weight is the number of 1 bits in a value. A distance is the number of bits in which it differs
from what was there before: in its register, or on the two operand buses, which hold zero while an
instruction does not use them.
"""

import itertools
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from otbnsim.probe import Probed

MAX_SAMPLE = 32 * 256  # No model covers more bits: `sec.clear` can write every WDR.

_Place = tuple[object, ...]  # ("w", index), ("acc",) or ("fg", group), as in `Probed.writes`


class _Value(NamedTuple):
    """Expressions that go on giving a value and its weight until the block ends."""

    bits: str
    weight: str


_ZERO = _Value("0", "0")


def _operands(insn: Probed) -> list[_Place]:
    """The WDRs on the two buses: those that the instruction names, or else that a GPR selects."""
    if insn.decoded is None:
        return []
    table, ops = insn.decoded
    named = [ops[name] for name in table.names_of("wrs") + table.names_of("wrb")]
    return [("w", index) for index in (named or insn.reads)[:2]]


def _results(insn: Probed) -> dict[str, list[_Place]]:
    """What the instruction writes, by the name of its model."""
    written = list(dict.fromkeys(insn.writes))
    kind = "acc" if ("acc",) in written else "w"
    wide = [place for place in written if place[0] == kind]
    flags = {f"FG{place[1]}": [place] for place in written if place[0] == "fg"}
    return ({"result": wide} if wide else {}) | flags


def _is_indirect(place: _Place) -> bool:
    return place[0] == "w" and not isinstance(place[1], int)


def _distance(old: _Value, new: _Value) -> str:
    if old == new:
        return "0"
    if _ZERO in (old, new):
        return (old if new == _ZERO else new).weight
    return f"({old.bits} ^ {new.bits}).bit_count()"


def _total(terms: Sequence[str]) -> str:
    return " + ".join(term for term in terms if term != "0") or "0"


class _Block:
    """The registers whose values a block holds in locals, so that each is weighed only once."""

    def __init__(self) -> None:
        self._held: dict[_Place, _Value] = {}
        self._numbers = itertools.count()

    def fetch(self, place: _Place, statements: list[str], *, weighed: bool = True) -> _Value:
        if place in self._held:
            return self._held[place]
        kind, *index = place
        source = {"w": "w[{}]", "acc": "s.acc", "fg": "s.flags({})"}[str(kind)].format(*index)
        name = f"p_{next(self._numbers)}"
        statements.append(f"{name} = {source}")
        if not weighed:
            return _Value(name, f"{name}.bit_count()")
        statements.append(f"{name}_weight = {name}.bit_count()")
        value = _Value(name, f"{name}_weight")
        if not _is_indirect(place):
            self._held[place] = value
        return value

    def forget(self, written: Sequence[_Place]) -> None:
        any_wdr = any(map(_is_indirect, written))
        self._held = {
            place: value
            for place, value in self._held.items()
            if place not in written and not (any_wdr and place[0] == "w")
        }


class Recorder:
    """A probe for a `Machine`. Each execution adds a sample of each of its address's `models`.

    A model that an instruction lacks would only repeat an earlier sample, or be 0.
    """

    def __init__(self) -> None:
        self.models: dict[int, tuple[str, ...]] = {}
        self.samples: dict[int, array[int]] = {}  # Of the type I, which takes ints fastest.
        self._buses = [0, 0]  # as the last block left them
        self.scope: dict[str, object] = {"p_buses": self._buses}

    def clear(self) -> None:
        """Prepare for another run."""
        self._buses[:] = 0, 0
        for samples in self.samples.values():
            del samples[:]

    def instrument(self, insns: Sequence[Probed]) -> list[tuple[list[str], list[str]]]:
        block = _Block()
        buses = [_Value(f"p_buses[{i}]", f"p_buses[{i}].bit_count()") for i in range(2)]
        statements = []
        for insn in insns:
            before: list[str] = []
            after: list[str] = []
            operands = [block.fetch(place, before) for place in _operands(insn)]
            earlier, buses = buses, [*operands, _ZERO, _ZERO][:2]
            changes = {"operand": (earlier, buses)} if operands else {}
            results = _results(insn)
            old = {
                name: [block.fetch(place, before, weighed=False) for place in places]
                for name, places in results.items()
            }
            block.forget(insn.writes)
            for name, places in results.items():
                changes[name] = old[name], [block.fetch(place, after) for place in places]
            after += self._record(insn.pc, changes)
            statements.append((before, after))
        after.append(f"p_buses[:] = {buses[0].bits}, {buses[1].bits}")
        return statements

    def _record(self, pc: int, changes: dict[str, tuple[list[_Value], list[_Value]]]) -> list[str]:
        samples = {}
        for name, (old, new) in changes.items():
            samples[f"{name} weight"] = _total([value.weight for value in new])
            samples[f"{name} distance"] = _total(list(map(_distance, old, new)))
        if not samples:
            return []
        self.models[pc] = tuple(samples)
        self.scope[f"p_record_{pc}"] = self.samples.setdefault(pc, array("I")).fromlist
        return [f"p_record_{pc}([{', '.join(samples.values())}])"]
