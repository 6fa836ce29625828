# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The extension's datapath is right for all inputs. Each proof also fails on planted faults."""

from pathlib import Path

import prover
import pytest
from prover import Fault

from otbn_tools.isa import load_isa

INSNS = load_isa().insns


def holds(proof, fault=None, **parameters):
    text = Path(__file__).with_name(f"{proof}_proof.sv").read_text()
    return prover.holds(text, f"{proof}_proof", fault, parameters)


def forms(mnemonic, operand):
    return [(mnemonic, value) for value in INSNS[mnemonic].operand(operand).legal_values()]


def rounding_word(mnemonic, size):
    insn = INSNS[mnemonic]
    return insn.encode({op.name: size if op.values else 0 for op in insn.operands})


@pytest.mark.parametrize("bound", [1, 0])
@pytest.mark.parametrize(("kem", "lane"), [(1, 0), (1, 1), (0, 0)])
def test_reduction(kem, lane, bound):
    assert holds("reduce", Kem=kem, Lane=lane, Bound=bound)


def test_add_and_subtract():
    assert holds("add_sub")


@pytest.mark.parametrize(
    ("mnemonic", "size"),
    forms("bn.compress", "bits")
    + forms("bn.decompress", "bits")
    + forms("bn.highbits", "parts")
    + forms("bn.usehint", "parts"),
)
def test_rounding(mnemonic, size):
    assert holds("rounding", Insn=rounding_word(mnemonic, size))


@pytest.mark.parametrize(
    ("mnemonic", "width"), forms("bn.ldp.16h", "width") + forms("bn.ldp.8s", "width")
)
def test_pack_and_unpack(mnemonic, width):
    assert holds("packing", Lanes=16 if mnemonic.endswith("16h") else 8, Width=width)


def test_compaction():
    assert holds("compact")


@pytest.mark.parametrize("eta", INSNS["kc.cbd"].operand("eta").legal_values())
def test_binomial(eta):
    assert holds("cbd", Eta=eta)


@pytest.mark.parametrize("gadget", ["masked_adder", "chi"])
def test_gadget(gadget):
    assert holds(gadget)


def test_idle_units_see_zeros():
    assert holds("idle")


def planted(proof, module, old, new, **parameters):
    fault = Fault(f"otbn_pqc_{module}.sv", old, new)
    return pytest.param(proof, fault, parameters, id=f"{module}: {new}")


@pytest.mark.parametrize(
    ("proof", "fault", "parameters"),
    [
        planted("reduce", "reduce", "- 15'd3", "- 15'd2", Kem=1, Bound=1),
        planted("reduce", "reduce", "* 8'd7", "* 8'd8", Kem=0, Bound=1),
        planted("reduce", "reduce", " ^ excess.carry[i]", " ^ excess.carry[0]", Kem=1, Lane=1),
        planted("reduce", "reduce", "{dsa_negated[0], 10'b0}", "11'b0", Kem=0),
        planted("add_sub", "add_mod", "~modulus(kem_i), 1'b1", "~modulus(kem_i), 1'b0"),
        planted("add_sub", "sub_mod", "~y_i, 1'b1", "~y_i, !kem_i"),
        planted(
            "rounding", "decoder", "KemQ / 2", "KemQ / 2 + 1", Insn=rounding_word("bn.compress", 11)
        ),
        planted(
            "rounding", "round", "halves_i[i][0] &&", "0 &&", Insn=rounding_word("bn.decompress", 4)
        ),
        planted("rounding", "round", ">= 6'd44", "> 6'd44", Insn=rounding_word("bn.highbits", 44)),
        planted(
            "rounding", "round", "hint_i && exact_i", "1'b0", Insn=rounding_word("bn.usehint", 16)
        ),
        pytest.param(
            "rounding",
            Fault("otbn_multiples.sv", "low[Half-1] && !dual_i", "low[Half-1]"),
            {"Insn": rounding_word("bn.decompress", 4)},
        ),
        planted("packing", "pack", "i < Lanes", "i < Lanes - 1", Lanes=16, Width=11),
        planted("packing", "unpack", "= bytes_i[Width*i+:", "= bytes_i[12*i+:", Lanes=8, Width=13),
        planted("compact", "compact", "!upper.destination[k]", "upper.destination[k]"),
        planted("cbd", "cbd", "6'b111000", "6'b110000", Eta=3),
        planted("idle", "sponge", ".open_i    (step)", ".open_i    (!busy)"),
        pytest.param(
            "masked_adder", Fault("otbn_masked_adder.sv", "g[i], 1'b0}", "g[i], 1'(i)}"), {}
        ),
        pytest.param("chi", Fault("otbn_mk_chi.sv", "{Slices{i == 0}}", "'1"), {}),
        pytest.param("idle", Fault("otbn_unit_port.sv", "|| req_i.wipe", "|| req_i.wiping"), {}),
    ],
)
def test_finds_planted_fault(proof, fault, parameters):
    assert not holds(proof, fault, **parameters)
