# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Each rule about addresses that the code relies on stops the build when it is broken."""

import shutil
from pathlib import Path

import pytest

from otbn_tools.assembler.driver import Options, translate, write_object
from otbn_tools.errors import ToolError
from otbn_tools.linker import link

CRYPTO = Path(__file__).absolute().parents[1]
TABLES = '.data\ntables: .word 0\n.balign 32\n.zero {}\n.include "common/end_of_tables.inc"'


def assemble(folder, name, source):
    (folder / f"{name}.s").write_text(source)
    options = Options([str(folder), str(CRYPTO)], [])
    write_object(translate([str(folder / f"{name}.s")], options), folder / f"{name}.o", options)
    return folder / f"{name}.o"


def low_table(before="", padding=0):
    return f"""{before}
        .include "common/low_memory.inc"
        .zero {padding}
        table: .word 1
        .text
        low_address x5, table
        ecall
    """


def test_low_memory_must_come_first_in_the_program(tmp_path):
    low, other = (
        assemble(tmp_path, "low", low_table()),
        assemble(tmp_path, "other", ".data\n.word 1"),
    )
    link(["-o", tmp_path / "good.elf", low, other])
    with pytest.raises(ToolError, match="overflows"):
        link(["-o", tmp_path / "bad.elf", other, low])


def test_and_in_its_object_and_must_be_within_reach(tmp_path):
    assemble(tmp_path, "last", low_table(padding=2044))
    with pytest.raises(ToolError, match="2048"):
        assemble(tmp_path, "far", low_table(padding=2048))
    with pytest.raises(ToolError, match="backwards"):
        assemble(tmp_path, "late", low_table(".data\n.word 1"))


@pytest.mark.parametrize(
    ("template", "most", "message"),
    [
        (TABLES, 0xA00 - 32, "backwards"),
        ("host_memory\nbuffer b, {}\nend_of_memory 0x4000", 0x2C00, "overflow"),
    ],
)
def test_the_combined_image_has_no_overlap(tmp_path, template, most, message):
    head = '.include "combined/layout.inc"\n.include "common/buffers.inc"\n'
    assemble(tmp_path, "fits", head + template.format(most))
    with pytest.raises(ToolError, match=message):
        assemble(tmp_path, "overlaps", head + template.format(most + 1))


def test_masked_mldsa_has_two_halves_that_are_alike(tmp_path):
    changed = tmp_path / "masked/mldsa/memory_map.s"
    changed.parent.mkdir(parents=True)
    shutil.copyfile(CRYPTO / "masked/mldsa/memory_map.s", changed)
    changed.write_text(changed.read_text().replace("rnd_s1, 32", "rnd_s1, 64"))
    with pytest.raises(ToolError, match="backwards"):
        assemble(tmp_path, "main", '.include "masked/mldsa/mldsa_masked.s"')
