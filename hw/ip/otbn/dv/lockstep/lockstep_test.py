# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Faults that the lockstep comparison must find."""

import struct
from functools import partial

import lockstep
import pytest
from compare import Mismatch, run_both
from generator import Case, generate, with_other_data

from otbn_tools.isa import load_isa
from otbnsim import hazards
from otbnsim.compiler import Compiler


def test_a_seed_gives_one_program():
    assert generate(7, "extended") == generate(7, "extended") != generate(8, "extended")


def test_other_data_keep_the_program():
    first, second = generate(7, "extended"), with_other_data(generate(7, "extended"), "7 1")
    assert first.imem == second.imem
    assert first.dmem != second.dmem
    assert first.urnd_seed != second.urnd_seed


def test_a_program_runs_once_on_each_set_of_data():
    coverage = lockstep.run(0, 1, "extended", data_sets=3)
    assert (coverage.programs, coverage.runs) == (1, 3)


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
