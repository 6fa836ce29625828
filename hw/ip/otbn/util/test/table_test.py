# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The table is consistent, the extension keeps its distance, and the manual is current."""

import itertools
import shutil
from pathlib import Path

import pytest
from helpers import ROOT

from otbn_tools.checks.dataflow import NODES
from otbn_tools.isa import DATA_DIR, Isa, load_isa
from otbn_tools.manual import render_manual
from otbn_tools.registers import ErrBits

ISA = load_isa()


def overlaps(isa):
    patterns = [(name, *p) for name, insn in isa.insns.items() for p in insn.patterns]
    return {
        (a, b)
        for (a, mask_a, match_a), (b, mask_b, match_b) in itertools.combinations(patterns, 2)
        if not (match_a ^ match_b) & mask_a & mask_b
    }


def edited_table(file, old, new):
    path = shutil.copytree(DATA_DIR, "data", copy_function=shutil.copyfile) / Path(file)
    path.write_text(path.read_text().replace(old, new, 1))
    return Isa(path.parent)


def test_no_word_is_two_instructions():
    assert not overlaps(ISA)


def test_an_overlap_is_seen():
    isa = edited_table("base-insns.yml", "funct7: b0100000", "funct7: b0000000")
    assert overlaps(isa) == {("add", "sub")}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("funct3: b000,", "funct3: b00,", "width of the field funct3"),
        ("rs2: grs2}", "rs2: grs3}", "must place each operand"),
        ("[grd, grs1, grs2]", "[grd, grs1, other]", "unknown type"),
    ],
)
def test_an_inconsistent_entry_is_named(old, new, message):
    with pytest.raises(ValueError, match=f"base-insns.yml: add: .*{message}"):
        edited_table("base-insns.yml", old, new)


def test_the_extension_leaves_half_of_the_free_opcodes():
    stock = {insn.match & 0x7F for insn in ISA.insns.values() if not insn.unit}
    new = {insn.match & 0x7F for insn in ISA.insns.values()} - stock
    assert 2 * len(new) <= 32 - len(stock)


def test_the_extension_is_illegal_on_a_stock_core():
    for insn in ISA.insns.values():
        for _, word in insn.patterns:
            assert ISA.decode(word).insn is insn
            assert (ISA.decode(word, pqc=False) is None) == bool(insn.unit)


def test_errors_and_data_flow_name_things_that_exist():
    flags = {f"flags-{flag}" for flag in ("all", *"cmlz")}
    for insn in ISA.insns.values():
        assert set(insn.errors) <= set(ErrBits.__members__)
        named = {name.removeprefix("wref-") for f in insn.flows for name in f.sources + f.targets}
        assert named <= {*NODES, *flags, *(operand.name for operand in insn.operands)}
        assert {*insn.wdr_reads, *insn.wdr_writes, *insn.names_of("grd")} <= named, insn.mnemonic


def test_units_and_their_registers_name_things_that_exist():
    regs = [*ISA.csrs.values(), *ISA.wsrs.values()]
    assert {part.unit for part in (*regs, *ISA.insns.values())} == {None, *ISA.units}
    owners = {node: unit.key for unit in ISA.units.values() for node in unit.data + unit.control}
    for reg in regs:
        named = {*reg.state, *(name for f in reg.on_write for name in f.sources + f.targets)}
        assert named <= {*NODES, *owners, "fg0-all", "fg1-all", "value"}, reg.name
        assert {owners[name] for name in named & owners.keys()} <= {reg.unit}, reg.name


def test_each_configuration_adds_to_the_one_before():
    assert [unit.key for unit in ISA.units_of("stock")] == ["urnd", "mai", "kmac"]
    assert ISA.units_of("extended") == [*ISA.units_of("stock"), ISA.units["pqc"]]
    assert ISA.units_of("masked") == list(ISA.units.values())
    added = ISA.insns.keys() - ISA.insns_of("extended")
    assert {name.split(".")[0] for name in added} == {"sec", "mk"}


def test_the_manual_is_current():
    message = "run hw/ip/otbn/util/gen_manual.py > docs/instructions.md"
    assert (ROOT / "docs/instructions.md").read_text() == render_manual(ISA), message
