# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A sample of the lockstep comparison, on the core that CORE names."""

import os

import lockstep

from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits


def test_models_agree():
    core = os.environ["CORE"]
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
