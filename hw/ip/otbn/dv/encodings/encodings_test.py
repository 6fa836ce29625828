# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The extension keeps the spellings and words of encodings.s."""

import re
from pathlib import Path

from otbn_tools.build import build_elf
from otbn_tools.elf import read_program
from otbn_tools.isa import load_isa

SOURCE = Path(__file__).with_name("encodings.s")
LINES = re.findall(r"^(\S.*?) +# ([0-9a-f]{8})$", SOURCE.read_text(), re.MULTILINE)


def test_each_line_keeps_its_word(tmp_path):
    build_elf([str(SOURCE)], tmp_path / "encodings.elf")
    words = read_program(tmp_path / "encodings.elf").words()
    assert [(text, f"{word:08x}") for (text, _), word in zip(LINES, words, strict=True)] == LINES


def test_each_instruction_and_each_listed_value_has_a_line():
    isa = load_isa()
    decoded = [isa.decode(int(word, 16)) for _, word in LINES]
    for insn in isa.insns.values():
        if insn.unit:
            lines = [ops for found, ops in decoded if found is insn]
            assert lines, insn.mnemonic
            for operand in insn.operands:
                if operand.values or operand.items:
                    values = {ops[operand.name] for ops in lines}
                    assert values == set(operand.legal_values()), (insn.mnemonic, operand.name)
