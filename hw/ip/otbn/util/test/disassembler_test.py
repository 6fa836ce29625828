# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Disassembly assembles to the same words."""

import random
import re
from pathlib import Path

import pytest
from helpers import build, run, words

from otbn_tools.disassembler import disassemble
from otbn_tools.isa import load_isa

ISA = load_isa()


def sample_words(seed):
    """Each instruction with edge and random operands, with stray bits, and arbitrary words."""
    rng = random.Random(seed)
    result = []
    for insn in ISA.insns.values():
        for pick in [lambda values: values[0], lambda values: values[-1], *[rng.choice] * 18]:
            result.append(insn.encode({op.name: pick(op.legal_values()) for op in insn.operands}))
        result += [insn.match | rng.getrandbits(32) & ~insn.mask for _ in range(4)]
    return result + [rng.getrandbits(32) for _ in range(400)] + [0] * 4


@pytest.mark.parametrize("seed", [1, 2])
def test_round_trip(seed):
    original = sample_words(seed)
    lines = [disassemble(word, 4 * i) for i, word in enumerate(original)]
    assert words("\n".join(lines)) == original
    spelled = {
        ISA.decode(word).insn for word, line in zip(original, lines, strict=True) if line[0] != "."
    }
    assert spelled == set(ISA.insns.values())


@pytest.mark.parametrize("flags", [[], ["--strip-all"]])
def test_round_trip_through_objdump(flags):
    original = [word for word in sample_words(3) if word & 3 == 3 and word & 0x1F != 0x1F]
    source = "\n".join(map(disassemble, original))
    assert run("otbn_as.py", "-o", "prog.o", stdin=source).returncode == 0
    assert run("otbn_ld.py", *flags, "-o", "prog.elf", "prog.o").returncode == 0
    listing = run("otbn_objdump.py", "-d", "prog.elf").stdout
    assert words("\n".join(re.findall(r":\t[0-9a-f]+ +\t(.*)", listing))) == original


def test_objdump_keeps_gnu_format():
    build("f: bn.add w1, w2, w3 << 8, FG1\njal x1, f\ncsrrs x2, urnd, x0\n.word 0x31a133")
    assert run("otbn_objdump.py", "-d", "prog.elf").stdout.splitlines()[-4:] == [
        "   0:\t823100ab          \tbn.add\tw1, w2, w3 << 8, FG1",
        "   4:\tffdff0ef          \tjal\tx1,0 <_imem_start>",
        "   8:\tfc102173          \tcsrrs\tx2, urnd, x0",
        "   c:\t0031a133          \t.word\t0x0031a133",
    ]


def test_a_target_is_named_after_a_label_of_code():
    build(".equ N, 8; nop; f: nop; 1: jal x0, 2f; 2: beq x0, x0, 1b; .data; .zero 12; d:")
    assert re.findall(r",(\w+ <.*>)", run("otbn_objdump.py", "-d", "prog.elf").stdout) == [
        "c <f+0x8>",
        "8 <f+0x4>",
    ]


def test_objdump_says_what_is_wrong_with_an_elf_file():
    assert run("otbn_as.py", "-o", "prog.o", stdin="ecall").returncode == 0
    assert "\tecall" in run("otbn_objdump.py", "-d", "prog.o").stdout
    elf = Path("prog.o").read_bytes()
    for data, cause in (
        (elf[:-1], "cut short"),
        (elf[:18] + b"\x3e" + elf[19:], "another machine"),
    ):
        Path("bad.o").write_bytes(data)
        result = run("otbn_objdump.py", "-d", "bad.o")
        assert (result.returncode, result.stdout) == (1, "")
        assert re.fullmatch(f"bad.o: .*{cause}.*\n", result.stderr)


def test_a_word_with_ignored_bits_keeps_them():
    assert disassemble(0x7FF0E10B) == ".word 0x7ff0e10b # bn.mov w2, w1"
