# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A sample of the lockstep comparison, and faults that it must find."""

import struct
from functools import partial

import lockstep
import pytest
from compare import Mismatch, run_both
from generator import Case, generate

from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim import hazards
from otbnsim.compiler import Compiler


@pytest.mark.parametrize("core", load_isa().configurations)
def test_models_agree(core):
    coverage = lockstep.run(0, 100_000, core)
    assert not coverage.missed()
    isa = load_isa()
    units = {None, *(unit.key for unit in isa.units_of(core))}
    registers = {reg.name for reg in (*isa.csrs.values(), *isa.wsrs.values()) if reg.unit in units}
    assert {name for _, name in coverage.special} == registers
    assert ErrBits.MAI_SOFTWARE_ERROR in coverage.errors
    # The generator has to set up a loop's count, which must not fix its neighbour.
    assert len({before for before, after in coverage.pairs if after == "loop"}) > 10
    assert ErrBits.BAD_INSN_ADDR | ErrBits.CALL_STACK | ErrBits.ILLEGAL_INSN in coverage.errors


def test_a_seed_gives_one_program():
    assert generate(7, "extended") == generate(7, "extended") != generate(8, "extended")


def case(*lines):
    words = []
    for mnemonic, ops in [*lines, ("ecall", {})]:
        insn = load_isa().insns[mnemonic]
        words.append(insn.encode({op.name: op.legal_values()[0] for op in insn.operands} | ops))
    return Case(struct.pack(f"<{len(words)}I", *words), bytes(64))


def test_finds_a_late_write_that_differs():
    good = case(("addi", {"imm": 0}), ("bn.ld", {"wrd": 3, "offset": 32}))
    with pytest.raises(Mismatch, match=r"(?s)instruction 1 differs.*RTL .*w3 = 0x100\]"):
        run_both(good, "extended", good._replace(dmem=bytes(33) + b"\1" + bytes(30)))


def test_finds_other_random_bits():
    good = case(("bn.wsrr", {"wsr": load_isa().wsrs["urnd"].address}))
    with pytest.raises(Mismatch, match="instruction 0 differs"):
        run_both(good, "extended", good._replace(urnd_seed=good.urnd_seed ^ 1))


def test_finds_another_path():
    good = case(("lw", {"offset": 0}), ("addi", {"imm": 0}))
    with pytest.raises(Mismatch, match=r"(?s)simulator  cycle 2.*RTL +cycle 1"):
        run_both(good, "extended", case(("addi", {"imm": 0}), ("addi", {"imm": 0})))


def test_finds_other_error_bits():
    with pytest.raises(Mismatch, match="ERR_BITS is 0x1, but 0x4"):
        run_both(case(("lw", {"offset": 1})), "extended", case(("lw", {"grs1": 1, "offset": 0})))


def test_finds_a_run_that_goes_on_where_the_other_ends():
    ends = case(("addi", {"imm": 0}))
    spins = case(("addi", {"imm": 0}), ("jal", {"offset": 0}))
    for simulator, rtl in [(ends, spins), (spins, ends)]:
        with pytest.raises(Mismatch, match="instruction 1 differs"):
            run_both(simulator, "extended", rtl)


def test_finds_a_fault_that_only_whole_blocks_have(monkeypatch):
    interlocked = case(("bn.ld", {"wrd": 3, "offset": 0}), ("bn.mov", {"wrs": 3}))
    run_both(interlocked, "extended")
    compile_block = Compiler.compile

    def without_interlocks(self, start, single_step):
        with monkeypatch.context() as patch:
            if not single_step:
                patch.setattr(hazards, "pending", lambda _: 0)
            return compile_block(self, start, single_step)

    monkeypatch.setattr(Compiler, "compile", without_interlocks)
    with pytest.raises(Mismatch, match=r"cycles is .* without single steps"):
        run_both(interlocked, "extended")


def test_a_mismatch_names_its_seed(monkeypatch):
    monkeypatch.setattr(lockstep, "run_both", partial(run_both, rtl_case=case()))
    with pytest.raises(Mismatch, match="--core stock --seed 5: instruction 0 differs"):
        lockstep.run(5, 1, core="stock")
