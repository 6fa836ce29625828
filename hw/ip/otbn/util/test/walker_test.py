# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The static checks miss nothing: whatever the simulator sees in a run, the walker foresaw."""

import itertools
import os
import random
import struct
from collections import defaultdict

import pytest
from helpers import ROOT, build

from otbn_tools.checks import intervals, start
from otbn_tools.checks.code import Code
from otbn_tools.checks.effects import Effect
from otbn_tools.checks.marks import read_marks
from otbn_tools.checks.ranges import Ranges
from otbn_tools.checks.state import SLOT, Draft, State
from otbn_tools.checks.walker import Exit, Walker
from otbn_tools.constraints import broken_constraint
from otbn_tools.isa import Decoded, load_isa
from otbnsim import Machine, Program, Stop, Taint

SEEDS = range(int(os.environ.get("OTBN_SEEDS", "25")))
SECRETS = ["key:70", "area+300:6", "w1", "x7", "rnd", "key"]
DATA = "inputs: .zero 64; key: .zero 96; area: .zero 8192"


class Generator:
    """x5 to x9 hold data, x10 and x11 point to rows, and x12 to x19 count loops."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.labels = (f"l{number}" for number in itertools.count())

    def statement(self):
        rng = self.rng
        a, b, c = (f"x{rng.randint(5, 9)}" for _ in range(3))
        v, w = (f"w{rng.randrange(4)}" for _ in range(2))
        p, word, row = rng.choice(["x10", "x11"]), 4 * rng.randrange(16), 32 * rng.randrange(3)
        width, step = rng.choice([3, 4, 10, 13]), rng.choice([32, 64])
        return rng.choice(
            [
                f"{rng.choice(sorted(intervals.OPERATIONS))} {a}, {b}, {c}",
                f"{rng.choice(['addi', 'andi', 'xori'])} {a}, {b}, {rng.randint(-4, 7)}",
                f"{rng.choice(['slli', 'srli', 'srai'])} {a}, {b}, {rng.choice([1, 5, 30])}",
                f"li {a}, {rng.choice([0, 1, 2, -1])}",
                f"lw {a}, {word}(x0)",
                f"lw {a}, {word}({p})",
                f"lw {a}, {word}({p}); beq {a}, x0, .+4",
                f"sw {a}, {word}({p})",
                f"bne {a}, x0, .+4",
                f"la {p}, {rng.choice(['key', 'area', 'area+256'])}",
                f"addi {p}, {p}, {step}",
                f"andi x4, {a}, 0x60; add {p}, {p}, x4",
                f"bn.ld {v}, {row}({p})",
                f"bn.st {v}, 0({p}++)",
                f"bn.st {v}, {row}({p})",
                f"andi x4, {a}, 3; bn.lid x4++, 0({p}); bn.sid x4, {row}({p})",
                f"li x4, {rng.randrange(3)}; andi x3, {a}, 1; bn.movr x4++, x3",
                f"addi x4, {p}, {word}; bn.ldp.8s {v}, {width}, x4++; bn.ldp.8s {w}, 4, x4++",
                f"addi x4, {p}, {word}; bn.stp.8s {v}, {width}, x4++; bn.stp.16h {w}, 10, x4++",
                f"bn.xor {v}, {v}, {w}",
                f"bn.broadcast {v}, {a}",
                f"bn.cmp {v}, {w}; csrrs {a}, fg0, x0",
                f"bn.ldt 0({p}++); bn.qaddt.dsa {v}, {w}, tw, {p}++",
                f"kc.init shake128; kc.absorb {v}, 4; kc.pad 31; kc.squeezex {a}",
                f'public {a}, "a test"; nop',
                f'public_dmem {word}, {p}, {rng.choice([2, 4, 40])}, "a test"; nop',
            ]
        )

    def block(self, depth):
        rng, parts = self.rng, []
        for _ in range(rng.randint(2, 5)):
            if not depth or rng.random() < 0.55:
                parts.append(self.statement())
                continue
            inner, label, n = self.block(depth - 1), next(self.labels), f"x{12 + depth}"
            a, b = (f"x{rng.choice([0, 5, 6, 7, 8, 9])}" for _ in range(2))
            count = rng.choice(
                [f"li {n}, {rng.randint(1, 3)}", f"andi {n}, {a}, 2; ori {n}, {n}, 1"]
            )
            branch = f"{rng.choice(['beq', 'bne', 'bltu', 'bgeu'])} {a}, {b}"
            shapes = [
                f"loopi {rng.randint(1, 3)}; {inner}; nop; endloop",
                f"{count}; loop {n}; {inner}; nop; endloop",
                f"{count}; {label}: {inner}; addi {n}, {n}, -1; bne {n}, x0, {label}",
                f"{count}; {label}: beq {n}, x0, {label}e; {inner}; addi {n}, {n}, -1"
                f"; jal x0, {label}; {label}e:",
                f"{branch}, {label}; {inner}; {label}:",
                f"{branch}, {label}; {inner}; jal x0, {label}e; {label}: {self.block(0)}"
                f"; {label}e:",
                f"jal x1, {label}; {self.statement()}; jal x1, {label}; jal x0, {label}e"
                f"; {label}: {branch}, .+8; ret; {inner}; ret; {label}e:",
            ]
            parts.append(rng.choice(shapes))
        return "; ".join(parts)

    def program(self):
        marks = ROOT / "sw/otbn/crypto/common/public.inc"
        body = "; ".join(self.block(depth) for depth in (1, 2, self.rng.randint(1, 3)))
        return f'.include "{marks}"; la x10, key; la x11, area; {body}; ecall; .data; {DATA}'


WATCHED = [*(f"x{gpr}" for gpr in range(3, 12)), "w0", "w1", "w2", "w3", "fg0-c", "tw", "sb"]


class Run(Taint):
    """A run on random inputs. `seen` has each address with the GPRs and the secret nodes there."""

    def __init__(self, program, rng):
        super().__init__(program)
        self.machine, self.seen = Machine(program), set()
        words = (rng.choice([0, 1, 2, 3, rng.getrandbits(32)]) for _ in range(128))
        self.machine.write(0, struct.pack("<128I", *words))
        for gpr in range(5, 10):
            self.machine[f"x{gpr}"] = rng.choice([0, 1, 2, rng.getrandbits(32)])
        self.set_dmem("key", 70)
        self.set_dmem(program.address("area") + 300, 6)
        self.set_register("w1")
        self.set_register("x7")
        self.stop = self.machine.run(observer=self)

    def retired(self, machine, block):
        super().retired(machine, block)
        if machine.pc >= 0:
            gprs = tuple(machine[f"x{gpr}"] for gpr in range(16))
            self.seen.add((machine.pc, gprs, tuple(filter(self._nodes.get, WATCHED))))


class Witness(Walker):
    """`seen` has, for each address, the states in which the walker got there."""

    def walk(self, *args):
        self.seen = defaultdict(set)
        return super().walk(*args)

    def _execute(self, pc, draft, quiet):
        secret = frozenset(node for node in WATCHED if draft.secrets[SLOT[node]])
        self.seen[pc].add((tuple(draft.values[:16]), secret))
        return super()._execute(pc, draft, quiet)

    def foresaw(self, pc, gprs, nodes):
        return any(
            secret.issuperset(nodes) and all(map(within, gprs, values))
            for values, secret in self.seen[pc]
        )


def within(value, interval):
    return interval[0] <= value <= interval[1]


def oversights(seed):
    """What some runs of a random program do, and a quick, a thorough or a tired walk rules out."""
    build(Generator(seed).program())
    code, program, rng = Code("prog.elf"), Program.load("prog.elf"), random.Random(seed)
    runs = [run for run in (Run(program, rng) for _ in range(3)) if run.stop is Stop.DONE]
    [case] = start.cases(code, SECRETS, (), whole_run=True)
    for effort, counting in ((0, True), (10_000, False), (rng.randrange(2000), True)):
        marks = read_marks(program.all_symbols)
        walker = Witness(code, effort=effort, marks=marks, counting=counting)
        end = dict(walker.walk(0, case)).get(Exit.STOP, State())
        for run in runs:
            yield from (leak for leak in run.leaks if leak not in walker.leaks)
            yield from (moment for moment in run.seen if not walker.foresaw(*moment))
            for address in range(0, 1024, 4):
                if not within(run.machine.read_word(address), end.dmem_values.at(address)):
                    yield f"the word at {address}"
                secret = run._rows[address // 32] >> address % 32 & 15
                if secret and not any(end.dmem_secrets.within(address, address + 4)):
                    yield f"the secret at {address}"
            if counting and not within(run.machine.insn_cnt, end.executed):
                yield "the count"
    assert runs


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs(seed):
    assert not list(oversights(seed))


def always_whole(store):
    return lambda self, draft, start, end, whole: store(self, draft, start, end, True)


@pytest.mark.parametrize(
    ("owner", "name", "planted"),
    [
        (Effect, "_store", always_whole(Effect._store)),
        (intervals, "assume", lambda branch, taken, a, b: (a, b) if taken else None),
        (Ranges, "merge", lambda self, other, join: self),
        (intervals, "widen", lambda old, new: old),
    ],
)
def test_an_unsound_walker_is_noticed(monkeypatch, owner, name, planted):
    monkeypatch.setattr(owner, name, planted)
    assert any(True for seed in range(100) for _ in oversights(seed))


@pytest.mark.parametrize("insn", load_isa().insns.values(), ids=lambda insn: insn.mnemonic)
def test_each_instruction_leaves_the_gprs_in_their_intervals(insn):
    rng = random.Random(insn.mnemonic)
    for _ in range(30 if insn.names_of("grd", "grs") else 1):
        ops = {op.name: rng.choice(op.legal_values()) for op in insn.operands}
        ops |= {name: rng.choice([0, 2, 3]) for name in insn.names_of("grd", "grs")}
        ops |= {"offset": 32} if "offset" in ops else {}
        machine = Machine(Program(struct.pack("<I", insn.encode(ops)), bytes(256)))
        draft = Draft(State())
        for gpr in (2, 3):
            fitting = insn.access or not insn.straight_line or insn.constraint
            value = rng.choice([0, 32] if fitting else [0, 5, 2**32 - 1, rng.getrandbits(32)])
            machine[f"x{gpr}"] = value
            below, above = (rng.choice([0, 0, 1, 2**20]) for _ in range(2))
            draft.values[gpr] = (max(value - below, 0), min(value + above, intervals.MAX))
        if not broken_constraint(insn, ops) and machine.step() is not Stop.FAULT:
            Effect(0, Decoded(insn, ops)).apply(draft)
            for gpr in (2, 3):
                assert draft.values[gpr][0] <= machine[f"x{gpr}"] <= draft.values[gpr][1], ops


def test_ranges_agree_with_a_list():
    rng, ranges, plain = random.Random(0), Ranges((0,), (0,)), [0] * 21
    for _ in range(2000):
        first, end, fact = rng.randrange(20), rng.randrange(21), rng.randrange(4)
        function = rng.choice([fact.__or__, fact.__and__, (0 * fact).__mul__])
        ranges = ranges.change(first, end, function)
        plain[first:end] = map(function, plain[first:end])
        assert ranges == Ranges.of(enumerate(plain))
