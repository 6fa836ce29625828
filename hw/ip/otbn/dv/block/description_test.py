# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""otbn.hjson, the instruction table and the FuseSoC cores say what the RTL does."""

import re
from itertools import combinations
from pathlib import Path

import pytest

import gen_core_files
import gen_insn_pkg
from otbn_reggen import block, outputs
from otbn_tools.isa import load_isa
from otbn_tools.registers import Cmd, ErrBits, FatalAlertCause, Reg, Status

ROOT = Path(__file__).absolute().parents[5]
BLOCK = ROOT / "hw/ip/otbn"
RTL = sorted((BLOCK / "rtl").rglob("*.sv*"))


def label_mismatches(declared, sources):
    labels = {label for text in sources for label in re.findall(r"// SEC_CM: (\S+)", text)}
    return labels ^ set(declared)


def test_generated_files_are_current():
    stale = [path for path, text in outputs.generate(ROOT).items() if path.read_text() != text]
    assert not stale, "run hw/ip/otbn/util/gen_registers.py"


def test_the_decode_package_is_current():
    current = gen_insn_pkg.PACKAGE.read_text() == gen_insn_pkg.render(load_isa())
    assert current, "run hw/ip/otbn/util/gen_insn_pkg.py"


def test_the_layout_is_opentitans():
    assert list(Reg) == [*range(0, 0x2C, 4), 0x4000, 0x8000]
    assert (Reg.CMD, Reg.STATUS, Reg.ERR_BITS, Reg.INSN_CNT) == (0x10, 0x18, 0x1C, 0x24)
    assert list(Cmd) == [0xD8, 0xC3, 0x1E, 0xA6]
    assert list(Status) == [0, 1, 2, 3, 4, 5, 0xFF]
    assert list(ErrBits) == [1 << bit for bit in (*range(9), *range(16, 24))]
    assert all(ErrBits[cause.name] == cause.value << 16 for cause in FatalAlertCause)


def test_overlapping_registers_are_refused(tmp_path):
    path = tmp_path / "otbn.hjson"
    path.write_text((ROOT / outputs.DESCRIPTION).read_text().replace('"0x8000"', '"0x7000"'))
    with pytest.raises(ValueError, match="skipto 0x7000 lies before offset 0x8000"):
        block.load(path)


def test_each_countermeasure_has_a_label_and_each_label_is_declared():
    declared = block.load(ROOT / outputs.DESCRIPTION).countermeasures
    assert not label_mismatches(declared, (path.read_text() for path in RTL))


def test_each_countermeasure_has_a_label_where_opentitan_looks():
    declared = block.load(ROOT / outputs.DESCRIPTION).countermeasures
    assert not label_mismatches(declared, (p.read_text() for p in (BLOCK / "rtl").glob("*.sv")))


def test_each_countermeasure_is_named_by_a_test():
    tests = " ".join(path.read_text() for path in Path(__file__).parent.glob("*_test.py"))
    declared = block.load(ROOT / outputs.DESCRIPTION).countermeasures
    assert not set(declared) - set(re.findall(r"[A-Z_.]+", tests))


def test_the_label_check_sees_both_kinds_of_mismatch():
    assert label_mismatches(["A.B", "C"], ["// SEC_CM: A.B\n// SEC_CM: D\n"]) == {"C", "D"}


def test_sparse_states_differ_in_at_least_three_bits():
    machines = {
        path.name: [int(code, 2) for code in re.findall(r"= \d+'b([01]+)", body)]
        for path in RTL
        for body in re.findall(r"FSM\.SPARSE\n(.*?)} state_e;", path.read_text(), re.DOTALL)
    }
    declared = block.load(ROOT / outputs.DESCRIPTION).countermeasures
    assert len(machines) == sum(name.endswith("FSM.SPARSE") for name in declared)
    for name, codes in machines.items():
        assert min((a ^ b).bit_count() for a, b in combinations(codes, 2)) >= 3, name


def test_the_fusesoc_cores_list_the_rtl():
    stale = [path for path, text in gen_core_files.generate().items() if path.read_text() != text]
    assert not stale, "run hw/ip/otbn/util/gen_core_files.py"
