# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A sample of the lockstep comparison, on the core that CORE names."""

import os
import struct
from collections import Counter
from itertools import product

import lockstep
import pytest
from compare import run_both
from generator import Case, generate
from unit_scenes import read_csr, repeat, word, write_csr

from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim.units.mai import Operation

CORE = os.environ["CORE"]
ONES = 2**64 - 1


def test_models_agree():
    coverage = lockstep.run(0, 100_000, CORE)
    assert not coverage.missed()
    isa = load_isa()
    units = {None, *(unit.key for unit in isa.units_of(CORE))}
    registers = {reg.name for reg in (*isa.csrs.values(), *isa.wsrs.values()) if reg.unit in units}
    assert {name for _, name in coverage.special} == registers
    assert ErrBits.MAI_SOFTWARE_ERROR in coverage.errors
    # The generator has to set up a loop's count, which must not fix its neighbour.
    assert len({before for before, after in coverage.pairs if after == "loop"}) > 10
    assert ErrBits.BAD_INSN_ADDR | ErrBits.CALL_STACK | ErrBits.ILLEGAL_INSN in coverage.errors


# So small a sample seldom meets the cases below.


def test_the_units_agree_in_many_scenes():
    isa, commands = load_isa(), Counter()
    for seed in range(6):
        trace, _ = run_both(generate(seed, CORE, mostly_scenes=True), CORE)
        commands.update(isa.decode(step.word).ops.get("csr") for step in trace)
    for unit in ("urnd", "mai", "kmac"):
        assert commands[isa.csrs[f"{unit}_ctrl"].address] >= 10


def run_to_ecall(code, dmem):
    words = [*code, word("ecall")]
    trace, err_bits = run_both(Case(struct.pack(f"<{len(words)}I", *words), dmem), CORE)
    assert (trace[-1].word, err_bits) == (words[-1], 0)


def wsr(name):
    return load_isa().wsrs[name].address


def watch_csr(name, cycles):
    return repeat(cycles, read_csr(2, name))


@pytest.mark.parametrize("mnemonic", ["bn.mulqacc.wo", "bn.mulqacc.so"])
def test_a_products_carry_crosses_each_quarter_of_acc_or_stops_there(mnemonic):
    rows = [*product((0, ONES - 1, ONES), repeat=4)]
    body = []
    for shift in (0, 64, 128, 192):
        body += [
            word("bn.lid", grs1=2, grs1_inc=shift == 192),
            word("bn.wsrw", wsr=wsr("acc")),
            word(mnemonic, wrd=2, wrs1=1, wrs2=1, acc_shift_imm=shift),
            word("bn.wsrr", wrd=2, wsr=wsr("acc")),
        ]
    code = [word("bn.not", wrd=1), *repeat(len(rows), body)]
    run_to_ecall(code, b"".join(struct.pack("<4Q", *row) for row in rows))


@pytest.mark.parametrize("q", [1, 2, 3, 5])
def test_b2a_draws_again_if_its_mask_is_q(q):
    code = [word("bn.wsrw", wsr=wsr(f"mai_in{n}_s{i}")) for n, i in product((0, 1), repeat=2)]
    code += write_csr(2, "mod0", q) + write_csr(2, "mai_ctrl", Operation.B2A << 1 | 1)
    code += watch_csr("mai_status", 80)
    code += [word("bn.wsrr", wrd=1, wsr=wsr(f"mai_res_s{i}")) for i in (0, 1)]
    run_to_ecall(code, bytes(32))


def kmac_session(steps):
    """SHA3-256, up to that many of START, SEND, PROCESS, DONE and CLOSE, with a wait after each."""
    sha3_256 = 2 << 1
    code = [word("bn.wsrw", wsr=wsr(f"kmac_data_s{i}")) for i in (0, 1)]
    code += write_csr(2, "kmac_cfg", (sha3_256 ^ 63) << 16 | sha3_256)
    code += write_csr(2, "kmac_strb", 0xFF)
    for step in range(steps):
        code += write_csr(2, "kmac_ctrl", 1 << step) + watch_csr("kmac_status", 100)
    return code


@pytest.mark.parametrize("steps", range(5))
def test_any_set_of_kmac_commands_after_each_step_of_a_session(steps):
    session = kmac_session(steps)
    for commands in range(32):
        last = write_csr(2, "kmac_ctrl", commands) + watch_csr("kmac_status", 4)
        run_to_ecall(session + last, bytes(32))


@pytest.mark.parametrize("early", [0, 1])
def test_a_share_that_is_read_before_its_digest_comes_does_not_count(early):
    read = [word("bn.wsrr", wrd=1, wsr=wsr(f"kmac_data_s{i}")) for i in (early, 1 - early)]
    code = kmac_session(2) + write_csr(2, "kmac_ctrl", 1 << 2) + watch_csr("kmac_status", 20)
    code += [read[0], *watch_csr("kmac_status", 100), read[1], read[1], read[0], read[1]]
    run_to_ecall(code, bytes(32))
