# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The extension gives the values and the cycles of its plain formulas, on every model.

OTBN_MODELS lists the models: the simulator's compiled `blocks`, its single `steps`, and the `rtl`.
OTBN_SEEDS is the number of programs that mix all instructions.
"""

import os

import cases
import pytest
from formulas import Formulas

from otbnsim import Machine
from otbnsim.result import run_to_end
from otbnsim.rtl import run_on_rtl

MAX_CYCLES = 1_000_000


class SingleSteps:
    single_step = True

    def retired(self, machine, block):
        assert len(block.steps) == 1


MODELS = {
    "blocks": lambda program: run_to_end(Machine(program), MAX_CYCLES),
    "steps": lambda program: run_to_end(Machine(program), MAX_CYCLES, SingleSteps()),
    "rtl": lambda program: run_on_rtl(program, max_cycles=MAX_CYCLES),
}


def check(case):
    """Compare each model with the formulas, and return the error bits that all of them gave."""
    expected = Formulas(case.data, 24 // cases.ISA.keccak_rounds_per_cycle)
    expected.run(case.code)
    registers = {
        "ERR_BITS": expected.err_bits,
        "INSN_CNT": expected.retired,
        "STOP_PC": 4 * expected.pc,
        **{f"x{i}": value for i, value in enumerate(expected.x)},
        **{f"w{i}": value for i, value in enumerate(expected.w)},
    }
    for model in os.environ.get("OTBN_MODELS", "blocks steps").split():
        result = MODELS[model](case.program())
        assert result.registers["ERR_BITS"] == expected.err_bits, model
        for row, value in enumerate(result.dmem.rows):
            actual = None if result.dmem.unwritten[row] else f"{value:064x}"
            wanted = f"{expected.rows[row]:064x}" if row in expected.rows else None
            assert actual == wanted, f"{model}: DMEM at {32 * row:#x}"
        assert result.registers == registers, model
        assert result.cycles == expected.cycle + 13, model
    return expected.err_bits


@pytest.mark.parametrize("mnemonic", cases.EXTENSION)
def test_alone(mnemonic):
    assert check(cases.alone(mnemonic)) == 0


@pytest.mark.parametrize("seed", range(int(os.environ.get("OTBN_SEEDS", 16))))
def test_mixed(seed):
    assert check(cases.mixed(seed)) == 0


@pytest.mark.parametrize("seed", range(6))
def test_sponge_mixed(seed):
    assert check(cases.mixed(seed, [*cases.SPONGE, "bn.mulvec", "bn.qadd", "wfi"])) == 0


@pytest.mark.parametrize("mode", range(6))
def test_sponge_limits(mode):
    assert check(cases.sponge_limits(mode)) == 0


@pytest.mark.parametrize(
    ("mnemonic", "operand", "value"),
    [(m, "bits", n) for m in ("bn.compress", "bn.decompress") for n in (1, 4, 5, 10, 11)]
    + [(m, "parts", n) for m in ("bn.highbits", "bn.usehint") for n in (16, 44)],
)
def test_rounding_sweep(mnemonic, operand, value):
    assert check(cases.sweep(mnemonic, operand, value)) == 0


@pytest.mark.parametrize(
    ("name", "fault"),
    [("decompose", lambda r, gamma2: (r % 16, 0)), ("LATE", ()), ("CYCLES", {"bn.highbits": 2})],
)
def test_a_wrong_value_or_cycle_count_is_noticed(monkeypatch, name, fault):
    monkeypatch.setattr(f"formulas.{name}", fault)
    with pytest.raises(AssertionError):
        check(cases.sweep("bn.highbits", "parts", 16))


ACCESSES = [m for m in cases.EXTENSION if cases.ISA.insns[m].access]


@pytest.mark.parametrize("mnemonic", ACCESSES)
def test_addresses(mnemonic):
    assert check(cases.at_address(mnemonic, 0x7FE0)) == 0
    assert check(cases.at_address(mnemonic, 0x8000)) == 1
    assert check(cases.at_address(mnemonic, 0x80000000)) == 1
    for address in (4, 16, 0x7FFF, 0xFFFFFFFF):  # whether these fit depends on the instruction
        check(cases.at_address(mnemonic, address))


@pytest.mark.parametrize("mnemonic", ["bn.ct", "bn.gs"])
def test_butterfly_within_a_bank_is_illegal(mnemonic):
    assert check(cases.same_bank(mnemonic)) == 8
