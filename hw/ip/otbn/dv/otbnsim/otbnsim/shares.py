# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Follows the two shares of masked code through a run, and finds where they could meet.

Each piece of state has a label: the set of shares, fresh masks and inputs that it is computed from.
Labels do not say of which secret a share is, so all of share 0 must stay apart from all of share 1.
docs/masking.md has the rules, and numbers them as `Rule` does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from otbn_tools.checks import dataflow
from otbn_tools.isa import Decoded
from otbnsim.compiler import Block
from otbnsim.dmem import ROW_BYTES, check_range
from otbnsim.lanes import M32
from otbnsim.machine import Machine
from otbnsim.program import Program

# The numbers from `_FIRST_MASK` up each stand for one draw of random bits.
Label = frozenset[int]
_STORED, _INPUT, _FIRST_MASK = 2, 3, 4
_NEUTRAL: Label = frozenset()
_BOTH: Label = frozenset((0, 1))

_FLAGS = dataflow.register_nodes("flags")
_MAY_HOLD_SHARES = re.compile(r"w\d+|fg.*|tw|acc|dmem")
_MARK = re.compile(r"_(reveal|share_[01])_\d+")

Place = str | int


class Rule(IntEnum):
    ONE_SHARE = 1
    GAP = 2
    OVERWRITE = 3
    FLAGS = 4
    RAM = 5
    PLACE = 6
    REVEAL = 7
    REFRESH = 9


class Breach(NamedTuple):
    pc: int
    rule: Rule
    text: str


class _Use(NamedTuple):
    """The shares that an instruction had on the core's buses."""

    shares: Label = _NEUTRAL
    late: bool = False
    results: Label = _NEUTRAL  # those of them that were in its wide results
    jumps: bool = False  # an empty cycle follows it


class ShareChecker:
    """An observer for one operation.

    `shares` lists the secrets in DMEM as (share 0, share 1, bytes). `stored` names those of their
    places that the host keeps from call to call, and `inputs` the (place, bytes) that it chooses.
    `reveals` counts the runs of each marked join.
    """

    single_step = True

    def __init__(
        self,
        program: Program,
        shares: Iterable[tuple[Place, Place, int]] = (),
        stored: Iterable[Place] = (),
        inputs: Iterable[tuple[Place, int]] = (),
    ) -> None:
        self.program = program
        self.reveals: Counter[int] = Counter()
        self._breaches: dict[Breach, None] = {}
        self._nodes: defaultdict[str, Label] = defaultdict(frozenset)
        self._rows: defaultdict[int, Label] = defaultdict(frozenset)
        self._buffer = [_NEUTRAL] * ROW_BYTES  # SB
        self._uses = (_Use(), _Use())  # of the last instruction, and the one before
        self._results: list[tuple[Label, Label]] = []  # of the adder's open operations
        self._draws = count(_FIRST_MASK)
        self._unused_masks: set[int] = set()  # modulo q
        self._converted_masks: set[int] = set()  # which B2A has made share 0
        self._rules: dict[tuple[int, ...], dataflow.Rule] = {}
        self._pc = 0
        self._touched: set[int] = set()
        self._results_made: set[int] = set()
        self._overwritten: list[tuple[str, Label]] = []
        self._stale_read: Label | None = None  # the row before the one that is being loaded
        self._reloads = False  # that row is for TW, and not for the instruction's result
        self._written: Label | None = None  # to DMEM by this instruction
        self._just_written: Label | None = None  # and by the one before

        kept = {self.program.address(place) for place in stored}
        for *places, size in shares:
            for index, place in enumerate(places):
                self._add(place, size, index, *[_STORED] * (self.program.address(place) in kept))
        for place, size in inputs:
            self._add(place, size, _INPUT)
        self._marks = {
            (symbol.address, match[1])
            for name, symbol in self.program.all_symbols
            if (match := _MARK.fullmatch(name))
        }

    @property
    def breaches(self) -> list[Breach]:
        return list(self._breaches)

    def findings(self) -> list[str]:
        """A line for each breach, with its instruction and source line."""
        place, text = self.program.describe, self.program.disassemble
        return [f"{place(b.pc)}: {text(b.pc)}: {b.text} (rule {b.rule:d})" for b in self._breaches]

    def domains(self, where: Place, size: int) -> set[int]:
        """The shares that are in those rows of DMEM."""
        return set(self._union(self._rows[row] for row in self._span(where, size)) & _BOTH)

    def _span(self, where: Place, size: int) -> range:
        start = self.program.address(where)
        check_range(start, size)
        return range(start // ROW_BYTES, -(-(start + size) // ROW_BYTES))

    def _add(self, where: Place, size: int, *tokens: int) -> None:
        for row in self._span(where, size):
            self._rows[row] |= set(tokens)

    # Labels

    def _breach(self, rule: Rule, text: str) -> None:
        self._breaches[Breach(self._pc, rule, text)] = None

    def _union(self, labels: Iterable[Label]) -> Label:
        label = _NEUTRAL.union(*labels)
        if converted := label & self._converted_masks:
            return label - converted | {0}
        return label

    def _clash(self, *labels: Label) -> bool:
        """Whether they make both shares. One that has both already has been reported."""
        shares = [self._union([label]) & _BOTH for label in labels]
        return _BOTH not in shares and _NEUTRAL.union(*shares) == _BOTH

    def _combine(self, *labels: Label) -> Label:
        """The label of a value that is computed from these."""
        label = self._union(labels)
        self._touched |= label & _BOTH
        if self._clash(*labels):
            self._breach(Rule.ONE_SHARE, "it computes from both shares")
        if {_STORED, _INPUT} <= label:
            self._breach(Rule.REFRESH, "a stored share meets an input before it is refreshed")
            label -= {_STORED}
        masks = {token for token in label if token >= _FIRST_MASK}
        if masks and label & _BOTH:
            self._unused_masks -= masks
            return label - masks - {_STORED}
        return label

    def _replace(self, name: str, old: Label, new: Label) -> Label:
        if self._clash(old, new):
            self._breach(Rule.OVERWRITE, f"one share overwrites the other in {name}")
        if self._takes_the_row(name) and self._clash(old, self._stale_read or _NEUTRAL):
            self._breach(Rule.RAM, f"the RAM's last read reaches the other share in {name}")
        if name[0] == "w" or (name in ("tw", "acc", "SB") and not self._takes_the_row(name)):
            self._overwritten.append((name, old))
        return new

    def _takes_the_row(self, name: str) -> bool:
        return self._stale_read is not None and (name in ("tw", "SB") or not self._reloads)

    def _write(self, node: str, label: Label) -> None:
        self._touched |= label & _BOTH
        if node[0] == "w" or node in _FLAGS:
            self._results_made |= label & _BOTH
        if label & _BOTH and not _MAY_HOLD_SHARES.fullmatch(node):
            self._breach(Rule.PLACE, f"a share enters {node}")
            label -= _BOTH
        if node in _FLAGS and any(self._clash(self._nodes[flag], label) for flag in _FLAGS):
            self._breach(Rule.FLAGS, "the flags still hold the other share")
        elif node not in _FLAGS:
            self._replace(node, self._nodes[node], label)
        self._nodes[node] = label

    def _hold_in_ram(self, register: str, label: Label) -> None:
        if self._clash(self._nodes[register], label):
            self._breach(Rule.RAM, f"the RAM's {register} was the other share")
        self._nodes[register] = label

    def _load(self, row: int) -> Label:
        # A write reaches the cells a cycle later. A read in that cycle puts it off, in a register.
        if self._just_written is not None:
            self._hold_in_ram("last delayed write", self._just_written)
        self._stale_read = self._nodes["last read"]
        self._hold_in_ram("last read", self._rows[row])
        return self._combine(self._rows[row])

    def _store(self, row: int, label: Label, whole: bool = True) -> None:
        self._hold_in_ram("last write", label)
        self._written = new = self._combine(label)
        self._replace("DMEM", self._rows[row], new)
        self._rows[row] = new if whole else self._rows[row] | new

    # Instructions

    def retired(self, machine: Machine, block: Block) -> None:
        self._pc, self._touched = block.start, set()
        self._overwritten, self._stale_read, self._reloads = [], None, False
        self._results_made = set()
        self._just_written, self._written = self._written, None
        decoded, gprs = block.steps[0].decoded, machine.state.x_before
        assert decoded is not None  # an illegal word does not retire
        insn, ops = decoded
        read = [self._nodes[f"w{ops[name]}"] for name in insn.wdr_reads]
        late = insn.late
        if insn.unit in ("sec", "mk") and insn.mnemonic != "sec.clear":
            self._masked(machine, decoded, read)
        else:
            late |= self._plain(decoded, gprs, read)

        jumps = insn.mnemonic in ("jal", "jalr")
        use = _Use(frozenset(self._touched), late, frozenset(self._results_made), jumps)
        last, earlier = self._uses
        if self._clash(last.shares, use.shares):
            self._breach(Rule.GAP, "the instruction before it used the other share")
        elif earlier.late and not insn.late and self._clash(earlier.shares, use.shares):
            self._breach(Rule.GAP, "a late result of the other share has only just been written")
        else:
            self._check_overwrites(insn.late)
        self._uses = (use, last)

    def _check_overwrites(self, late: bool) -> None:
        """A register opens a moment before its new value arrives, and then sees the one before."""
        last, earlier = self._uses
        if late:
            results = last.results if last.late else _NEUTRAL
        else:
            results = last.results | (earlier.results if earlier.late and not last.jumps else set())
        for name, old in self._overwritten:
            if self._clash(results if name[0] == "w" else last.shares, old):
                self._breach(Rule.GAP, f"it overwrites {name} just after the other share was used")

    def _plain(self, decoded: Decoded, gprs: list[int], read: list[Label]) -> bool:
        """Returns whether it loads TW, which is written a cycle late."""
        insn, ops = decoded
        address = 0
        if insn.access and insn.access.kind.startswith("mem-"):
            terms = insn.access.target
            address = sum(ops[t] if t == "offset" else gprs[ops[t]] for t in terms) & M32
        if size := dataflow.packed_bytes(decoded):
            self._packed(decoded, address, size, read)
            return False

        key: tuple[int, ...] = (self._pc,)
        if insn.constraint == "one-increment":  # its GPRs choose the WDRs
            key += tuple(gprs[ops[name]] & 31 for name in insn.names_of("grs"))
        if key not in self._rules:
            self._rules[key] = dataflow.rule(decoded, gprs)
        writes = self._rules[key].writes
        sources = {node: self._nodes[node] for nodes in writes.values() for node in nodes}
        if "dmem" in sources:
            sources["dmem"] = self._load(address // ROW_BYTES)
        for node in sources.keys() & {"rnd", "urnd", "key"}:
            sources[node] = self._drawn(decoded, node)

        self._combine(*read)
        # With no sources, as in `bn.xor w0, w0, w0`, the operands still pass through the datapath.
        results = {
            target: self._combine(*([sources[node] for node in nodes] or read))
            for target, nodes in writes.items()
        }
        self._reloads = "tw" in writes
        for target, label in results.items():
            if target == "dmem":
                self._store(address // ROW_BYTES, label, whole=insn.mnemonic != "sw")
            else:
                self._write(target, label)
        if insn.mnemonic in ("kc.uniform", "kc.bounded"):
            self._nodes["left"] = _NEUTRAL
        return "tw" in writes and "dmem" in sources

    def _drawn(self, decoded: Decoded, node: str) -> Label:
        if node == "key":
            register = dataflow.special_register(decoded)
            return frozenset([int("_s1" in register.name), _STORED] if register else ())
        marked = [index for index in (0, 1) if (self._pc, f"share_{index}") in self._marks]
        return frozenset(marked or [next(self._draws)])

    def _packed(self, decoded: Decoded, address: int, size: int, read: list[Label]) -> None:
        buffer, start = self._buffer, address % ROW_BYTES
        if not read:
            row = self._load((address + size - 1 & M32) // ROW_BYTES)
            before = set(buffer[start:]) if start + size > ROW_BYTES else ()
            self._write(f"w{decoded.ops['wrd']}", self._combine(row, *before))
            self._buffer = [self._replace("SB", self._union(set(buffer)), row)] * ROW_BYTES
            return
        data = self._replace("SB", self._union(set(buffer)), self._combine(*read))
        if start + size >= ROW_BYTES:
            self._store(address // ROW_BYTES, self._union({data, *buffer[:start]}))
        for byte in range(start, start + size):
            buffer[byte % ROW_BYTES] = data

    def _masked(self, machine: Machine, decoded: Decoded, read: list[Label]) -> None:
        insn, ops = decoded
        result = _NEUTRAL
        match insn.mnemonic:
            case "sec.put":
                self._operand(0, read)
                self._nodes["put b"] = read[1]
            case "sec.add" | "sec.and" | "sec.subq":
                self._launch(decoded, read)
            case "sec.get":
                result = self._results[0][ops["share"]]
                del self._results[: ops["share"]]
            case "sec.rndq":
                result = frozenset([mask := next(self._draws)])
                self._unused_masks.add(mask)
            case "sec.keep":
                delivered = ops["grd"] > 1 and machine[f"x{ops['grd']}"] != 0
                result = self._keep(read[0], read[1], delivered)
            case "mk.xor":
                self._operand(ops["share"], read)
            case "mk.read":
                result = frozenset([ops["share"]])
        for name in insn.wdr_writes:
            self._write(f"w{ops[name]}", result)

    def _operand(self, share: int, read: list[Label]) -> None:
        label = self._union(read)
        shares = label & _BOTH
        self._touched |= shares
        if _STORED in label:
            self._breach(Rule.REFRESH, "a stored share enters a masked unit before it is refreshed")
        if 1 - share in shares:
            self._breach(Rule.ONE_SHARE, f"share {1 - share} is given as share {share}")

    def _launch(self, decoded: Decoded, read: list[Label]) -> None:
        self._operand(1, read)
        mask, zero, one = self._nodes["put b"], frozenset([0]), frozenset([1])
        is_mask = len(mask) == 1 and mask <= self._unused_masks and not read[1]
        if not decoded.ops["joined"]:
            self._results.append((zero, one))
        elif decoded.insn.mnemonic == "sec.subq" and is_mask:
            self._unused_masks -= mask
            self._converted_masks |= mask
            self._results.append((_NEUTRAL, one))
        else:
            if (self._pc, "reveal") in self._marks:
                self.reveals[self._pc] += 1
            else:
                self._breach(Rule.REVEAL, "it joins shares with no `reveal` mark or unused mask")
            self._results.append((_NEUTRAL, _NEUTRAL))

    def _keep(self, lanes: Label, choice: Label, delivered: bool) -> Label:
        if self._combine(choice) & _BOTH:
            self._breach(Rule.PLACE, "a share chooses the lanes")
        left = self._nodes["left"]
        self._replace("LEFT", left, self._combine(lanes))
        self._nodes["left"] = lanes if delivered else left | lanes
        return self._union([left, lanes])
