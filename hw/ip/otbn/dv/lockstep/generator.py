# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Writes seeded random programs from the instruction table.

A program is a tree of loops, calls and branches over instructions whose operands are drawn from
their legal values. A few GPRs are set aside as pointers and indices, so that most programs run to
their end; there, most have a word that is drawn with no care at all.
"""

import random
import struct
from collections.abc import Callable
from typing import NamedTuple

from operand_data import random_dmem
from unit_scenes import STREAM_INSNS, Code, Scenes, constant, word

from otbn_tools.insn import Insn
from otbn_tools.isa import load_isa
from otbn_tools.operand import GPR_KINDS, WDR_KINDS, Operand
from otbn_tools.registers import IMEM_WINDOW_BYTES
from otbnsim.dmem import DMEM_BYTES
from otbnsim.generator import DEFAULT_SEED, SEED_WORDS
from otbnsim.state import CALL_STACK_DEPTH, LOOP_STACK_DEPTH

_STACK = 1
_DATA = range(2, 20)
_SCRATCH = 20
_INDICES = (21, 22)
_ROW_POINTERS = (23, 24, 25)
_BYTE_POINTERS = (26, 27)
# One for each level of loops that are made with a backward branch.
_COUNTERS = (28, 29, 30, 31)

_MAX_WORDS = 400
_MAX_PASSES = 48
_BRANCHES = ("beq", "bne", "bltu", "bgeu")
_INDEXED = {"bn.lid": ("grd",), "bn.sid": ("grs2",), "bn.movr": ("grd", "grs")}
# What the masking accelerator computes from, and must not change under it.
_MAI_OPERANDS = (
    "mod",
    "mod0",
    "mai_in0_s0",
    "mai_in0_s1",
    "mai_in1_s0",
    "mai_in1_s1",
    "sec_join_mask",
)
# Most values are an error or undefined in these, so only a scene writes them.
_PARTICULAR = ("mai_ctrl", "kmac_strb")


class Case(NamedTuple):
    imem: bytes
    dmem: bytes
    urnd_ctrl: bool = True
    urnd_seed: int = DEFAULT_SEED


class _Nesting(NamedTuple):
    loops: int = 0
    stacked: int = 0
    counters: int = 0
    passes: int = 1


class _Generator:
    def __init__(self, seed: int, core: str) -> None:
        self._seed = seed
        self._rng = rng = random.Random(seed)
        self._isa = load_isa()
        self._units = {None, *(unit.key for unit in self._isa.units_of(core))}
        self._all = [insn for insn in self._isa.insns.values() if insn.unit in self._units]
        self._branches = [insn for insn in self._all if insn.mnemonic in _BRANCHES]
        self._plain = [i for i in self._all if i.straight_line and i.mnemonic not in STREAM_INSNS]
        # Each program favours a few instructions and registers, which makes hazards common.
        self._weights = [rng.choice((1, 1, 1, 1, 6)) for _ in self._plain]
        self._wdrs = rng.sample(range(32), rng.choice((3, 6, 32)))
        self._words_left = _MAX_WORDS
        self._scenes = Scenes(rng, _SCRATCH, self._wdrs, self._filler, "sec" in self._units)

    # Single instructions

    def _any_value(self, operand: Operand) -> int:
        values = operand.legal_values()
        return self._rng.choice((values[0], values[-1]) if self._rng.random() < 0.2 else values)

    def _safe_value(self, insn: Insn, operand: Operand) -> int:
        rng, access = self._rng, insn.access
        if operand.kind in WDR_KINDS:
            return rng.choice(self._wdrs) if rng.random() < 0.9 else rng.randrange(32)
        if operand.kind in ("csr", "wsr"):
            regs = self._isa.csrs if operand.kind == "csr" else self._isa.wsrs
            return rng.choice([reg for reg in regs.values() if reg.unit in self._units]).address
        if operand.name in _INDEXED.get(insn.mnemonic, ()):
            return rng.choice(_INDICES)
        if access and operand.name in access.target:
            if operand.kind == "imm":
                return rng.randrange(-16, 16) * access.size
            if ".ldp" in insn.mnemonic or ".stp" in insn.mnemonic:
                return rng.choice(_BYTE_POINTERS)
            optional = len(access.target) == 1
            return 0 if optional and rng.random() < 0.5 else rng.choice(_ROW_POINTERS)
        if operand.kind in GPR_KINDS:
            small = _INDICES if operand.kind == "grs" else ()
            return rng.choice((0, *_DATA, *small, *small))
        return self._any_value(operand)

    def _safe_operands(self, insn: Insn) -> dict[str, int]:
        while True:
            ops = {op.name: self._safe_value(insn, op) for op in insn.operands}
            if insn.constraint == "one-increment":
                if sum(value for name, value in ops.items() if name.endswith("_inc")) > 1:
                    continue
            elif (
                insn.constraint == "different-banks"
                and not (ops["wr1"] ^ ops["wr2"]).bit_count() % 2
            ):
                continue
            if not self._upsets_a_unit(insn, ops):
                return ops

    def _upsets_a_unit(self, insn: Insn, ops: dict[str, int]) -> bool:
        if insn.mnemonic == "bn.wsrw":
            written = self._isa.special_register("wsr", ops["wsr"])
        elif insn.mnemonic == "csrrw" or (insn.mnemonic == "csrrs" and ops["grs1"]):
            written = self._isa.special_register("csr", ops["csr"])
        else:
            return False
        assert written
        busy = self._scenes.mai_is_busy
        return written.name in _PARTICULAR or (busy and written.name in _MAI_OPERANDS)

    def _instruction(self) -> Code:
        (insn,) = self._rng.choices(self._plain, self._weights)
        ops = self._safe_operands(insn)
        code = [insn.encode(ops)]
        for name in _INDEXED.get(insn.mnemonic, ()):
            if ops[name + "_inc"]:
                code.append(word("andi", grd=ops[name], grs1=ops[name], imm=31))
        return code

    def _branch(self, over: int) -> int:
        insn = self._rng.choice(self._branches)
        return insn.encode(self._safe_operands(insn) | {"offset": 4 + 4 * over})

    def _careless_word(self) -> int:
        rng = self._rng
        insn = rng.choice(list(self._isa.insns.values()))
        ops = {op.name: self._any_value(op) for op in insn.operands}
        for op in insn.operands:
            if op.kind in GPR_KINDS and rng.random() < 0.3:
                ops[op.name] = _STACK
            elif op.kind in ("csr", "wsr") and rng.random() < 0.5:
                ops[op.name] = self._safe_value(insn, op)
        return insn.encode(ops) ^ (1 << rng.randrange(32) if rng.random() < 0.3 else 0)

    def _set_pointer(self, gpr: int) -> Code:
        address = self._rng.randrange(1024, DMEM_BYTES // 2 + 1024)
        return constant(gpr, address if gpr in _BYTE_POINTERS else address & ~31)

    def _refresh(self) -> Code:
        """New values, so that registers do not all decay to zero nor pointers leave DMEM."""
        rng = self._rng
        pointer, index = rng.choice(_ROW_POINTERS), rng.choice(_INDICES)
        match rng.randrange(5):
            case 0:
                return self._set_pointer(rng.choice(_ROW_POINTERS + _BYTE_POINTERS))
            case 1:
                offset = 4 * rng.randrange(256)
                return [word("lw", grd=rng.choice(_DATA), grs1=pointer, offset=offset)]
            case _:
                return [
                    word("addi", grd=index, imm=rng.choice(self._wdrs)),
                    word("bn.lid", grd=index, grs1=pointer, grs1_inc=1),
                ]

    # Structures

    def _block(self, nesting: _Nesting, length: int) -> Code:
        structures: list[Callable[[_Nesting], Code]] = [self._skip, self._jump]
        if nesting.loops < LOOP_STACK_DEPTH:
            structures += [self._loop] * 3
        if nesting.stacked < CALL_STACK_DEPTH:
            structures += [self._call, self._push_and_pop]
        if nesting.counters < len(_COUNTERS):
            structures.append(self._backward_loop)
        code: Code = []
        for _ in range(length):
            chance = self._rng.random()
            if chance < 0.2 and self._words_left > 0:
                self._words_left -= 3
                code += self._rng.choice(structures)(nesting)
            else:
                piece = self._refresh() if chance > 0.85 else self._instruction()
                self._words_left -= len(piece)
                code += piece
        return code

    def _inner(self, nesting: _Nesting) -> Code:
        return self._block(nesting, self._rng.choice((0, 1, 2, 4, 8)))

    def _filler(self) -> Code:
        """For a scene, which may be inside two loops of its own."""
        return self._block(_Nesting(loops=2, passes=8), self._rng.choice((1, 1, 2, 4)))

    def _passes(self, nesting: _Nesting) -> int:
        return min(self._rng.choice((1, 2, 2, 3, 5, 12)), _MAX_PASSES // nesting.passes)

    def _loop(self, nesting: _Nesting) -> Code:
        passes = self._passes(nesting)
        inner = nesting._replace(loops=nesting.loops + 1, passes=nesting.passes * passes)
        nests = inner.loops < LOOP_STACK_DEPTH and self._rng.random() < 0.4
        body = (self._loop(inner) if nests else self._inner(inner)) + self._instruction()
        if self._rng.random() < 0.5:
            return [word("loopi", iterations=passes, bodysize=len(body)), *body]
        count = word("addi", grd=_SCRATCH, imm=passes)
        between = self._instruction() if self._rng.random() < 0.7 else []
        return [count, *between, word("loop", grs=_SCRATCH, bodysize=len(body)), *body]

    def _backward_loop(self, nesting: _Nesting) -> Code:
        passes, counter = self._passes(nesting), _COUNTERS[nesting.counters]
        inner = nesting._replace(counters=nesting.counters + 1, passes=nesting.passes * passes)
        body = [word("addi", grd=counter, grs1=counter, imm=-1), *self._inner(inner)]
        back = word("bne", grs1=counter, offset=-4 * len(body))
        return [word("addi", grd=counter, imm=passes), *body, back]

    def _skip(self, nesting: _Nesting) -> Code:
        body = self._inner(nesting)
        return [self._branch(over=len(body)), *body]

    def _jump(self, _: _Nesting) -> Code:
        """Over words that are fetched, and must have no effect."""
        skipped = [self._careless_word() for _ in range(self._rng.randrange(3))]
        link = self._rng.choice((0, *_DATA))
        return [
            word("jal", grd=_SCRATCH, offset=4),
            word("jalr", grd=link, grs1=_SCRATCH, offset=4 + 4 * len(skipped)),
            *skipped,
        ]

    def _call(self, nesting: _Nesting) -> Code:
        body = self._inner(nesting._replace(stacked=nesting.stacked + 1))
        return [
            word("jal", grd=_STACK, offset=8),
            word("jal", offset=8 + 4 * len(body)),
            *body,
            word("jalr", grs1=_STACK),
        ]

    def _push_and_pop(self, nesting: _Nesting) -> Code:
        """A pointer waits in x1, and an instruction that takes a pointer or data uses it."""
        push = word("addi", grd=_STACK, grs1=self._rng.choice(_ROW_POINTERS))
        body = self._inner(nesting._replace(stacked=nesting.stacked + 1))
        insn = self._rng.choice([insn for insn in self._plain if insn.names_of("grs")])
        names = [n for n in insn.names_of("grs") if n not in _INDEXED.get(insn.mnemonic, ())]
        ops = self._safe_operands(insn) | dict.fromkeys(names, _STACK)
        while self._upsets_a_unit(insn, ops):
            ops = self._safe_operands(insn) | dict.fromkeys(names, _STACK)
        if insn.mnemonic in _INDEXED:
            ops |= {name + "_inc": 0 for name in _INDEXED[insn.mnemonic]}
        # `++` pushes the pointer again.
        access = insn.access
        advances = any(value for name, value in ops.items() if name.endswith("_inc")) or (
            access is not None and access.target == ("grs",)
        )
        drop = [word("add", grs1=_STACK)] if advances or not names else []
        return [push, *body, insn.encode(ops), *drop]

    def _prologue(self) -> Code:
        code = [word for gpr in _ROW_POINTERS + _BYTE_POINTERS for word in self._set_pointer(gpr)]
        code += [word("lw", grd=gpr, grs1=_ROW_POINTERS[1], offset=20 * gpr) for gpr in _DATA]
        return [
            *code,
            word("loopi", iterations=32, bodysize=2),
            word("bn.lid", grd=_SCRATCH, grs1=_ROW_POINTERS[0], grs1_inc=1),
            word("addi", grd=_SCRATCH, grs1=_SCRATCH, imm=1),
        ]

    def _sure_error(self) -> Code:
        """Chosen by the seed, so that even a short run has each. Most seeds have none."""
        stray = self._rng.choice((1, 2, 3, 2 * IMEM_WINDOW_BYTES, 1 << 31))
        errors = [
            [*constant(_SCRATCH, stray), word("jalr", grs1=_SCRATCH)],
            [word("addi", grd=_STACK)] * (CALL_STACK_DEPTH + 1),
            [word("add", grs1=_STACK)],
        ]
        return dict(enumerate(errors)).get(self._seed % 12, [])

    def _ending(self) -> Code:
        """Some of: full stacks, the end of a loop, and a careless word or the end of IMEM."""
        rng = self._rng
        code: Code = []
        if rng.random() < 0.1:
            return self._scenes.last_scene()
        if error := self._sure_error():
            return self._instruction() + error
        if rng.random() < 0.2:
            code += [word("addi", grd=_STACK, imm=64)] * CALL_STACK_DEPTH
        if rng.random() < 0.15:
            code += [word("loopi", iterations=2, bodysize=4096)] * LOOP_STACK_DEPTH
        code += self._instruction()
        if rng.random() < 0.2:
            code.append(word("loopi", iterations=2, bodysize=1))
        if rng.random() < 0.15:
            code += [
                *constant(_SCRATCH, IMEM_WINDOW_BYTES - 4),
                word("jalr", grs1=_SCRATCH),
            ]
        return code + ([self._careless_word()] if rng.random() < 0.85 else [])

    def case(self, mostly_scenes: bool) -> Case:
        code = self._prologue()
        scene_chance = 1 if mostly_scenes else self._rng.choice((0, 0, 0.02, 0.05))
        while self._words_left > 0:
            code += self._block(_Nesting(), 1)
            if self._rng.random() < scene_chance:
                code += self._scenes.any_scene()
        code += self._ending()
        code += [word("ecall")] * (IMEM_WINDOW_BYTES // 4 - 1 - len(code))
        code.append(self._careless_word())
        return Case(
            struct.pack(f"<{len(code)}I", *code),
            random_dmem(self._rng, DMEM_BYTES),
            urnd_ctrl=self._rng.random() < 0.9,
            urnd_seed=self._rng.getrandbits(32 * SEED_WORDS),
        )


def generate(seed: int, core: str, mostly_scenes: bool = False) -> Case:
    """A program for one of the table's configurations. The same seed gives the same program."""
    return _Generator(seed, core).case(mostly_scenes)


def with_other_data(case: Case, seed: str) -> Case:
    """The same program, with another DMEM and other random bits."""
    rng = random.Random(seed)
    dmem = random_dmem(rng, DMEM_BYTES)
    return case._replace(dmem=dmem, urnd_seed=rng.getrandbits(32 * SEED_WORDS))
