# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Follows secrets through a run, and finds where one steers its time or its addresses.

Which state an instruction computes from which comes from the table's `iflow` rules, as it does for
check_const_time.py. Here the addresses and register indices are known, so DMEM is followed too.

Each register and DMEM row has a mask with a bit for each of 32 bytes. Moves, bitwise operations,
packing, writes of half a WDR and the sponge's input and output keep the bytes apart. Any other
result is secret as a whole if any of its inputs is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from otbn_tools.checks import dataflow
from otbn_tools.checks.marks import DmemMark, Mark, read_marks
from otbn_tools.isa import Decoded, load_isa
from otbnsim.compiler import Block
from otbnsim.dmem import DMEM_BYTES, ROW_BYTES, check_range
from otbnsim.errors import SimulatorError, as_simulator_error
from otbnsim.keccak import LAST_ROW, LAST_ROW_BYTES
from otbnsim.lanes import M32, mask
from otbnsim.machine import Machine
from otbnsim.program import Program
from otbnsim.state import REGISTERS
from otbnsim.units.kmac_block import BEAT_BYTES

_ALL = mask(ROW_BYTES)

_BYTEWISE = {
    *("bn.lid", "bn.sid", "bn.mov", "bn.movr", "bn.wsrr", "bn.wsrw", "bn.ld", "bn.st", "bn.ldt"),
    *("bn.movt", "bn.and", "bn.or", "bn.xor", "bn.not", "bn.sel"),
}
# Even a move into these does not keep bytes apart.
_MIXING = ("fg", "urnd", "kmac-hash")


class Leak(NamedTuple):
    pc: int
    what: str  # "control flow", "loop count", "DMEM address", "register index", "sponge position"


def _results(decoded: Decoded, rule: dataflow.Rule) -> set[str]:
    """The nodes that get an instruction's result, which a pointer that it moves on does not."""
    insn, ops = decoded
    moved_on = set() if insn.names_of("grd") else {f"x{ops[n]}" for n in insn.names_of("grs")}
    return rule.writes.keys() - moved_on - {"x1", *dataflow.CONTROL_NODES}


class Taint:
    """An observer for one operation. RND and the sideloaded key are secret from the start.

    `leaks` counts the times that each instruction revealed a secret. A sampler's rejections are
    not among them: the time that discarded candidates take is taken to be public.
    """

    single_step = True

    def __init__(self, program: Program) -> None:
        self.program = program
        self.leaks: Counter[Leak] = Counter()
        self._nodes = dict.fromkeys(dataflow.NODES, 0) | {"rnd": _ALL, "key": _ALL}
        self._rows = [0] * (DMEM_BYTES // ROW_BYTES)
        self._covered: list[int] = []  # what x1 held before each push that is on the call stack
        self._rules: dict[tuple[int, ...], dataflow.Rule] = {}
        self._marks: defaultdict[int, list[Mark]] = defaultdict(list)
        self._used_marks: set[Mark] = set()
        self._makers: dict[int, str | int] = {}  # instructions with secret results, and their place
        self._reached: set[str | int] = set()
        with as_simulator_error():
            marks = read_marks(program.all_symbols)
        for mark in marks:
            self._marks[mark.pc].append(mark)

    def set_register(self, register: str, secret: bool = True) -> bool:
        """Make a register secret or public. Returns whether any of it was secret."""
        if register not in REGISTERS:
            raise SimulatorError(f"there is no register {register!r}")
        if secret and register in ("x0", "x1"):
            raise SimulatorError(f"{register} cannot be made secret")
        nodes = dataflow.register_nodes(register)
        was_secret = any(self._nodes[node] for node in nodes)
        self._nodes.update(dict.fromkeys(nodes, _ALL * secret))
        return was_secret

    def set_dmem(self, where: str | int, size: int, secret: bool = True) -> bool:
        """Make bytes of DMEM secret or public. Returns whether any of them was secret."""
        start = self.program.address(where)
        check_range(start, size)
        span, was_secret = mask(size) << start % ROW_BYTES, False
        for row in range(start // ROW_BYTES, -(-(start + size) // ROW_BYTES)):
            was_secret |= bool(self._rows[row] & span)
            self._rows[row] = (self._rows[row] | span if secret else self._rows[row] & ~span) & _ALL
            span >>= ROW_BYTES
        return was_secret

    def set_results(self, where: str | int) -> None:
        """Make secret what the instructions at a place write, each time that they run."""
        found = self.program.instructions_at(where)
        decoded = (load_isa().decode(self.program.words[pc // 4]) for pc in found)
        if not any(each and _results(each, dataflow.rule(each)) for each in decoded):
            raise SimulatorError(f"{where} writes nothing that could be secret")
        self._makers.update(dict.fromkeys(found, where))

    def secret_ranges(self, outputs: Mapping[str, int] | None = None) -> list[range]:
        """The addresses that hold secrets, but for `outputs`, which gives symbols' sizes."""
        secret = [bool(row >> byte & 1) for row in self._rows for byte in range(ROW_BYTES)]
        for symbol, size in (outputs or {}).items():
            start = self.program.address(symbol)
            check_range(start, size)
            secret[start : start + size] = [False] * size
        runs = (
            list(run)
            for is_secret, run in groupby(range(DMEM_BYTES), secret.__getitem__)
            if is_secret
        )
        return [range(run[0], run[-1] + 1) for run in runs]

    def findings(self, outputs: Mapping[str, int] | None = None) -> Iterator[str]:
        """A line for each leak and, given the outputs, for each secret left in the rest of DMEM."""
        program = self.program
        for pc, what in self.leaks:
            place = f"{program.describe(pc)}: {program.disassemble(pc)}"
            yield f"a secret steers the {what} at {place}"
        for where in dict.fromkeys(self._makers.values()):
            if where not in self._reached:
                yield f"{where} was to make a secret, but did not run"
        if outputs is not None:
            for span in self.secret_ranges(outputs):
                yield f"{len(span)} secret bytes are left at {program.describe_data(span.start)}"

    def unused_marks(self) -> set[Mark]:
        """The marks that found nothing secret to make public."""
        return {mark for marks in self._marks.values() for mark in marks} - self._used_marks

    def retired(self, machine: Machine, block: Block) -> None:
        pc, decoded, gprs = block.start, block.steps[0].decoded, machine.state.x_before
        assert decoded is not None  # an illegal word does not retire
        for mark in self._marks.get(pc, ()):
            if isinstance(mark, DmemMark):
                used = self.set_dmem(gprs[mark.base] + mark.offset & M32, mark.size, False)
            else:
                used = self.set_register(mark.register, False)
            if used:
                self._used_marks.add(mark)

        insn, ops = decoded
        key: tuple[int, ...] = (pc,)
        if insn.constraint == "one-increment":  # its GPRs choose the WDRs
            key = (pc, *(gprs[ops[name]] & 31 for name in insn.names_of("grs")))
        if key not in self._rules:
            self._rules[key] = dataflow.rule(decoded, gprs)
        top, depth = self._nodes["x1"], len(machine.state.stack)
        rule, digest = self._rules[key], self._nodes["kmac-hash"]
        made: set[str] = set()
        if pc in self._makers:
            made = _results(decoded, rule)
            self._reached.add(self._makers[pc])
        self._apply(pc, decoded, rule, gprs, made)
        if "kmac-hash" in rule.writes and "csr" in ops:
            self._command_kmac(machine, digest)
        while len(self._covered) < depth:
            self._covered.append(top)
        while len(self._covered) > depth:
            self._nodes["x1"] = self._covered.pop()

    def _command_kmac(self, machine: Machine, old_digest: int) -> None:
        """A new session forgets the old one, but for the beat that is left in each data WSR."""
        nodes, link = self._nodes, machine.inspect("kmac")
        if link["phase"] == "Starting":
            for share in ("kmac-data-s0", "kmac-data-s1"):
                nodes[share] |= old_digest & mask(BEAT_BYTES)
            keyed = dataflow.uses_kmac_key(int(link["cfg"]))
            nodes["kmac-hash"] = nodes["kmac-status"] | nodes["key"] * keyed

    def _apply(
        self, pc: int, decoded: Decoded, rule: dataflow.Rule, gprs: list[int], made: set[str]
    ) -> None:
        """The nodes in `made` are secret, whatever they are computed from."""
        insn, ops = decoded
        nodes, mnemonic = self._nodes, insn.mnemonic
        for what, sources in rule.reveals.items():
            visible = 1 << LAST_ROW_BYTES if mnemonic == "kc.restore" else _ALL
            if any(nodes[source] & visible for source in sources):
                self.leaks[Leak(pc, what)] += 1

        address = 0
        if insn.access and insn.access.kind.startswith("mem-"):
            terms = insn.access.target
            address = sum(ops[t] if t == "offset" else gprs[ops[t]] for t in terms) & M32
        if size := dataflow.packed_bytes(decoded):
            self._move_packed(decoded, address, size, bool(made))
            return
        row, place = address // ROW_BYTES, _ALL
        if mnemonic in ("lw", "sw"):
            place = 0xF << address % ROW_BYTES
        stores = insn.access is not None and insn.access.kind == "mem-store"
        nodes["dmem"] = 0 if stores else self._rows[row] & place

        bytewise = mnemonic in _BYTEWISE and not ops.get("shift_bits")
        moved = mask(self._sponge_bytes(decoded, gprs)) if insn.sponge else _ALL
        results = {}
        for target, sources in rule.writes.items():
            secret = _ALL if target in made else 0
            for source in sources:
                secret |= nodes[source] & (moved if source[0] == "w" else _ALL)
            if secret and not (bytewise and not target.startswith(_MIXING)):
                secret = moved if target[0] == "w" else _ALL
            results[target] = secret
        if mnemonic == "bn.mulqacc.so":  # half of the WDR gets what ACC was computed from
            wdr, half = f"w{ops['wrd']}", mask(16) << 16 * ops["wrd_hwsel"]
            results[wdr] = nodes[wdr] & ~half | results["acc"] & half
        nodes.update(results)
        if stores:
            self._rows[row] = self._rows[row] & ~place | nodes["dmem"] & place

    @staticmethod
    def _sponge_bytes(decoded: Decoded, gprs: list[int]) -> int:
        """How many of a WDR's bytes go to the sponge's state or come from it."""
        insn, ops = decoded
        if insn.mnemonic == "kc.absorbn":
            return min(gprs[ops["grs"]], ROW_BYTES)
        return LAST_ROW_BYTES if ops.get("row") == LAST_ROW else ops.get("size", ROW_BYTES)

    def _move_packed(self, decoded: Decoded, address: int, size: int, made: bool) -> None:
        ops, nodes, start = decoded.ops, self._nodes, address % ROW_BYTES
        place = mask(size) << start  # runs past the row's end if the bytes do
        if "wrd" in ops:
            row = self._rows[(address + size - 1 & M32) // ROW_BYTES]
            both = row if start + size <= ROW_BYTES else nodes["sb"] | row << ROW_BYTES
            nodes[f"w{ops['wrd']}"], nodes["sb"] = _ALL if both & place or made else 0, row
            return
        data = place if nodes[f"w{ops['wrs']}"] or made else 0
        row = (nodes["sb"] & ~place | data) & _ALL
        if start + size >= ROW_BYTES:
            self._rows[address // ROW_BYTES] = row
        nodes["sb"] = row & ~(place >> ROW_BYTES) | data >> ROW_BYTES
