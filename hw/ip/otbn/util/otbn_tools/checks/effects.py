# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What one instruction does to what is known statically."""

import functools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from otbn_tools.checks import dataflow, intervals
from otbn_tools.checks.dataflow import CHOSEN
from otbn_tools.checks.intervals import ANY, Interval, exactly, meet, plus
from otbn_tools.checks.marks import DmemMark, Mark
from otbn_tools.checks.state import DMEM_BYTES, KMAC_CFG, SLOT, Draft
from otbn_tools.isa import Decoded, load_isa

_ROW_BYTES = 32
_DMEM, _CHOSEN, _SB, _W0 = SLOT["dmem"], SLOT[CHOSEN], SLOT["sb"], SLOT["w0"]
_RESULTS = {"ctz": (0, 32), "kc.squeezex": (0, 255)}

Formula = Callable[[list[Interval]], Interval]


def _result(pc: int, decoded: Decoded) -> Formula:
    """The value of a destination GPR, from the GPRs' values. `lw` is dealt with as a load."""
    insn, ops = decoded
    if (operation := insn.mnemonic.removesuffix("i")) in intervals.OPERATIONS:
        left, right, number = ops["grs1"], ops.get("grs2"), ops.get("imm", ops.get("shamt", 0))
        if right is not None:
            return lambda values: intervals.compute(operation, values[left], values[right])
        if operation == "add":
            return lambda values: plus(values[left], number)
        return lambda values: intervals.compute(operation, values[left], exactly(number))
    if insn.mnemonic == "lui":
        return lambda _: exactly(ops["imm"] << 12)
    return lambda _: _RESULTS.get(insn.mnemonic, ANY) if insn.straight_line else exactly(pc + 4)


def _formulas(pc: int, decoded: Decoded) -> Iterator[tuple[int, Formula]]:
    """Each entry of `State.values` that an instruction changes, and how."""
    insn, ops = decoded

    def advanced(gpr: int, step: int) -> Formula:
        return lambda values: plus(values[gpr], step)

    def configured(values: list[Interval]) -> Interval:
        kept = values[KMAC_CFG] if insn.mnemonic == "csrrs" else exactly(0)
        return intervals.compute("or", kept, values[ops["grs1"]])

    for name in {name for flow in dataflow.active_flows(decoded) for name in flow.targets}:
        if name in insn.names_of("grd") and ops[name] > 1:
            yield ops[name], _result(pc, decoded)
        elif name == dataflow.pointer(decoded) and ops[name] > 1:
            yield ops[name], advanced(ops[name], dataflow.packed_bytes(decoded) or _ROW_BYTES)
        elif name in insn.names_of("grs") and ops[name] > 1:
            is_index = insn.constraint == "one-increment"
            yield ops[name], advanced(ops[name], 1) if is_index else lambda _: ANY
        elif name == "csr" and ops[name] == load_isa().csrs["kmac_cfg"].address:
            yield KMAC_CFG, configured


def _union(secrets: Sequence[int]) -> int:
    return functools.reduce(operator.or_, secrets, 0)


def _wdrs(index: Interval) -> slice:
    return slice(_W0 + min(index[0], 32), _W0 + min(index[1] + 1, 32))


def declassify(mark: Mark, draft: Draft) -> None:
    """Make public what a mark names, if that is known."""
    if not isinstance(mark, DmemMark):
        for node in dataflow.register_nodes(mark.register):
            draft.secrets[SLOT[node]] = 0
        return
    low, high = plus(draft.values[mark.base], mark.offset)
    draft.dmem_secrets = draft.dmem_secrets.set(high, low + mark.size, 0)


class Effect:
    """An instruction, prepared for being applied many times. What it writes gains `stain`.

    `reveals` gives the slots of the nodes that each observable thing depends on.
    """

    def __init__(self, pc: int, decoded: Decoded, stain: int = 0) -> None:
        insn, ops = decoded
        rule = dataflow.rule(decoded)
        self.reveals = [(what, [SLOT[n] for n in nodes]) for what, nodes in rule.reveals.items()]
        groups = defaultdict(list)
        for target, sources in rule.writes.items():
            groups[frozenset(SLOT[node] for node in sources)].append(SLOT[target])
        self._groups = [(tuple(sources), targets) for sources, targets in groups.items()]
        self._stain = stain
        self._index_in, self._index_out = rule.index_in, rule.index_out
        self._formulas = list(_formulas(pc, decoded))
        self._commands_kmac = "kmac-hash" in rule.writes

        self._loads = any("dmem" in flow.sources for flow in dataflow.active_flows(decoded))
        self._stores = "dmem" in rule.writes
        self._base = ops[pointer] if (pointer := dataflow.pointer(decoded)) else 0
        self._offset = ops.get("offset", 0)
        self._size = insn.access.size if insn.access else 0
        self._packed = dataflow.packed_bytes(decoded)
        self._word = {"lw": ops.get("grd"), "sw": ops.get("grs2")}.get(insn.mnemonic)

    def apply(self, draft: Draft) -> None:
        secrets, values = draft.secrets, draft.values
        span = self._span(draft) if self._loads or self._stores else None
        if self._loads:
            secrets[_DMEM] = _union(draft.dmem_secrets.within(*span[:2])) if span else 0
        if self._index_in is not None:
            secrets[_CHOSEN] = _union(secrets[_wdrs(values[self._index_in])])

        results = []
        for sources, targets in self._groups:
            result = self._stain
            for source in sources:
                result |= secrets[source]
            results.append((result, targets))
        for result, targets in results:
            for target in targets:
                secrets[target] = result

        if self._index_out is not None:
            low, high = index = values[self._index_out]
            old = secrets[_wdrs(index)]
            secrets[_wdrs(index)] = [secrets[_CHOSEN] | (low != high and each) for each in old]
        if self._commands_kmac:
            low, high = values[KMAC_CFG]
            if low != high or dataflow.uses_kmac_key(low):
                secrets[SLOT["kmac-hash"]] |= secrets[SLOT["key"]]
        if self._stores and span:
            self._store(draft, *span)
        if self._formulas:
            for slot, value in [(slot, formula(values)) for slot, formula in self._formulas]:
                values[slot] = value
            if self._loads and self._word and self._word > 1 and span and span[2]:
                values[self._word] = draft.dmem_values.at(span[0])

    def _span(self, draft: Draft) -> tuple[int, int, bool] | None:
        """The start and end of the bytes that it may touch, and whether it touches them all."""
        base, offset = draft.values[self._base], self._offset
        if self._packed:
            start = base[0] % _ROW_BYTES if base[0] == base[1] else None
            if self._loads:
                offset = self._packed - 1  # it loads the row of its last byte
                if start is not None and start + self._packed <= _ROW_BYTES:
                    draft.secrets[_SB] = 0  # it takes nothing from SB, and replaces that
            elif start is not None and start + self._packed < _ROW_BYTES:
                return None  # the row is not complete, and stays in SB
        address = meet(plus(base, offset), (0, DMEM_BYTES - 1))
        if address is None:
            return None
        if self._base > 1 and base[0] != base[1]:  # a run that goes on had a legal address
            draft.values[self._base] = meet(base, plus(address, -offset)) or base
        first, last = address[0] & -self._size, address[1] & -self._size
        return first, last + self._size, first == last

    def _store(self, draft: Draft, start: int, end: int, whole: bool) -> None:
        stored = draft.secrets[_DMEM]
        draft.dmem_secrets = draft.dmem_secrets.change(
            start, end, lambda old: stored if whole else stored | old
        )
        value = draft.values[self._word] if whole and self._word is not None else ANY
        draft.dmem_values = draft.dmem_values.set(start, end, value)
