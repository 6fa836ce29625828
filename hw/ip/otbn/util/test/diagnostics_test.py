# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the assembler refuses, and what it says."""

import os
import random
import re
from pathlib import Path

import pytest
from helpers import build, run

from otbn_tools.assembler.parse import ParseError, parse
from otbn_tools.assembler.source import Report, read_statements
from otbn_tools.disassembler import disassemble
from otbn_tools.errors import ToolError
from otbn_tools.isa import load_isa

# The source, the line at fault, and part of the message.
ERRORS = [
    ("nop\nbn.ad w1, w2, w3", 2, "found bn.ad (did you mean bn.and or bn.add?)"),
    ("bn.qadd w1, w2, w3", 1, "bn.qadd.kem or bn.qadd.dsa"),
    ("mv x2, x3", 1, "addi rd, rs, 0"),
    ("slt x2, x3, x4", 1, "expected an instruction"),
    ("bn.add w1, w2", 1, "expected bn.add wrd, wrs1, wrs2[ {<<|>>} shift_bits][, FG{0|1}]"),
    ("bn.add w1, w2, x3", 1, "expected a WDR (w0 to w31) for wrs2, found x3"),
    ("bn.add w1, w2, 3", 1, "expected a WDR (w0 to w31) for wrs2, found 3"),
    ("bn.mov w1, w32", 1, "expected a WDR (w0 to w31), found w32"),
    ("bn.mov w1, w30+2", 1, "found w32"),
    ("bn.mov w1, w0-1", 1, "found w0-1"),
    ("bn.mov w1, w2+w3", 1, "expected a WDR"),
    ("add x2, x3, w4", 1, "expected a GPR (x0 to x31) for grs2, found w4"),
    ("bn.add w1, w2, w3 << 4", 1, "expected a multiple of 8 from 0 to 248"),
    ("bn.addi w1, w2, w3", 1, "expected a number from 0 to 1023 for imm, found w3"),
    ("bn.addi w1, w2, 1 << 32", 1, "found 4294967296"),
    ("addi x2, x2, 2048", 1, "from -2048 to 2047"),
    ("addi x2, x2, 1 +", 1, "expected an expression"),
    ("addi x2, x2, 1 2", 1, "expected an expression"),
    ("addi x2, x2, 1 / 0", 1, "division by zero"),
    ("li x2, 0x100000000", 1, "from -2^31 to 2^32 - 1"),
    ("li x2, 1 + 0x10000000000000000", 1, "bignum"),
    ("li x2, here\nhere:", 1, "expected a constant, found the address here"),
    ("li x2, N", 1, "found N, which is not defined"),
    ("a: li x2, 4095 + (b - a - 4) / 4\nb:", 1, "own length"),
    ("bn.compress w1, w2, 6", 1, "expected 1, 4, 5, 10 or 11 for bits, found 6"),
    ("bn.sel w1, w2, w3, FG0.X", 1, "expected one of C, M, L, Z, found X"),
    ("bn.cmp w1, w2, FG2", 1, "from 0 to 1 for flag_group"),
    ("csrrs x2, fg2, x0", 1, "expected a CSR's name or number, found fg2"),
    ("add x2, x3, 2048", 1, "from -2048 to 2047 for imm"),
    ("sll x2, x3, 32", 1, "from 0 to 31 for shamt"),
    ("add x2, x3, x31+1", 1, "expected a GPR (x0 to x31) for grs2, found x32"),
    ("sub x2, x3, 1", 1, "expected a GPR (x0 to x31) for grs2, found 1"),
    ("li x2, 1__0", 1, "expected an expression"),
    ("li x2, 0o8", 1, "expected an expression"),
    ("bn.ct.kem w0, w1, tw[0+:3]", 1, "a count of 1, 2, 4 or 8"),
    ("bn.ldp.8s w0, 4, x2", 1, "expected bn.ldp.8s wrd, width, grs++"),
    (".equ p, x4\nla x2, p", 2, "expected a label, found the register p"),
    (".equ w1, w8", 1, "expected a new name for a register, found w1"),
    (".macro m a\nbn.mov w0, \\typo\n.endm\nm w1", 2, "enclosing macro, found \\typo"),
    ("nop\njal x0, 1f", 2, "expected a label 1: for 1f"),
    (".option rvc", 1, "cannot be changed"),
    ("loopi 2, 0\nnop", 1, "from 1 to 4096"),
    ("loopi 2\nnop", 1, "expected a body size, or an endloop"),
    ("nop\nendloop", 2, "expected a loop or loopi before"),
    ("loopi 2\nendloop", 1, "at least one instruction"),
    ("loopi 2, 2\nli x2, 70000\nnop\nendloop", 1, "a body size of 3, to the endloop on line 4"),
    ("loopi 2, 3\nnop\nendloop", 1, "expected a body size of 1"),
    ("nop // no", 1, "expected # or /* */ for a comment"),
    ("nop\n/* open\nnop", 2, "expected */"),
    ('.ascii "open', 1, 'expected "'),
    ("addi x2, x2, \N{MINUS SIGN}1", 1, "found U+2212"),
    ("nop\n.macro m\nnop", 2, "expected .endm"),
    (".rept 2\n.if 1\n.endr", 3, "expected .endif"),
    (".if N\n.endif", 1, "non-constant expression"),
    (".macro m a\n.endm\nm 1, 2", 3, "too many positional arguments"),
    (".macro m\nm\n.endm\nm", 2, "nested too deeply"),
    ('nop\n.include "none.inc"', 2, "cannot find none.inc in ."),
    ('.include "prog.s"', 1, "includes itself"),
    ("nop\n.bogus 1", 2, "unknown pseudo-op"),
    ("a: nop\na: nop", 2, "already defined"),
    ('.error "too small"', 1, "too small"),
]


@pytest.mark.parametrize(("source", "line", "message"), ERRORS)
def test_error(source, line, message):
    with pytest.raises(ToolError) as caught:
        build(source)
    first, text, *_ = str(caught.value).splitlines()
    assert first.startswith(f"prog.s:{line}: error: ")
    assert message in first
    assert text.strip() in source.splitlines()[line - 1]


def test_an_error_in_a_macro_names_the_calls():
    with pytest.raises(ToolError) as caught:
        build(".macro inner n\nbn.mov w0, w30+\\n\n.endm\n.macro outer\nnop\ninner 2\n.endm\nouter")
    assert str(caught.value).splitlines() == [
        "prog.s:2: error: expected a WDR (w0 to w31) for wrs, found w32",
        "    bn.mov w0, w30+2",
        "prog.s:6: note: from inner 2",
        "prog.s:8: note: from outer",
    ]


# Each has an encoding: the source, the line at fault, part of the message, and the first word.
WARNINGS = [
    ("bn.lid x5++, 0(x6++)", 1, "expected ++ on at most one operand", 0x0053418B),
    ("bn.sid x5++, 0(x6++)", 1, "expected ++ on at most one operand", 0x0053518B),
    ("bn.movr x5++, x6++", 1, "expected ++ on at most one operand", 0x8053628B),
    ("bn.ct.kem w0, w3, tw", 1, "different banks", None),
    ("bn.ct.kem w0, w1, tw[1+:2]", 1, "a multiple of 2", None),
    (".byte 1\nnop", 2, "multiple of 4", 0x1301),
    ("loopi 0, 1\nnop", 1, "at least 1 iteration", 0x107B),
    ("loopi 2, 1\nret", 1, "not to end in a branch, jump or loop", 0x117B),
    ("loopi 2\njal x1, f\nendloop\nf: ret", 1, "found jal x1, f on line 2", 0x117B),
    ("loopi 2, 1\nloopi 2, 2\nnop\nnop", 1, "found loopi 2, 2 on line 2", 0x117B),
    ("loopi 2, 2\nloopi 2, 2\nnop\nnop", 2, "outlasts that of the loop on line 1", 0x10117B),
    ("loopi 2\nloopi 2\nnop\nendloop\nendloop", 2, "shares its end with", 0x10117B),
    ("loopi 2, 2\nnop\nli x2, 70000", 1, "ends inside li x2, 70000 on line 3", 0x10117B),
    ("loopi 2, 1\na: la x2, a", 1, "ends inside la x2, a on line 2", 0x117B),
    ("nop\n.data\nnop", 3, "an instruction in .data cannot run", 0x13),
]


@pytest.mark.parametrize(("source", "line", "message", "word"), WARNINGS)
def test_what_would_go_wrong_only_at_run_time_is_a_warning(source, line, message, word, capsys):
    first_word = build(source).words()[0]
    assert word in (None, first_word)
    first = capsys.readouterr().err.splitlines()[0]
    assert first.startswith(f"prog.s:{line}: warning: ")
    assert message in first


def test_warnings_can_be_fatal_or_silent():
    for flags, status, lines in [([], 0, 2), (["--fatal-warnings"], 1, 2), (["-W"], 0, 0)]:
        result = run("otbn_as.py", *flags, stdin="loopi 0, 1\nnop")
        assert (result.returncode, result.stderr.count("\n")) == (status, lines)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("nop\n.rept 600000\nnop\n.endr\necall", 2),
        ("nop\n.rept 1000000000\nnop\n.endr", 2),
        ("nop\n.rept 3000\n.rept 3000\nnop\n.endr\n.endr", 2),
        (".data\n.rept 600000\n.word 0\n.endr", 2),
        (".macro m\n.rept 100\nnop\n.endr\n.endm\n.rept 6000\nm\n.endr", 6),
        (".macro m n\n.if \\n\nm \\n-1\nm \\n-1\n.endif\nnop\n.endm\nm 30", 8),
        ("nop\n.zero 1 << 30\nnop", 2),
        ("nop\n.org 1 << 30\nnop", 2),
    ],
)
def test_a_runaway_program_is_refused_with_its_line(source, line):
    before = sum(os.times()[:4])
    with pytest.raises(ToolError, match=rf"^prog.s:{line}: error: the program is too large"):
        build(source)
    assert sum(os.times()[:4]) - before < 4  # Processor time. Unlimited, the first takes 35 s.


def test_the_limit_leaves_room_for_any_program_and_for_long_computations():
    table = ".set v, 0\n.rept 70000\n.set v, v + 1\n.endr\n"
    program = build(table + ".rept 4096\nnop\n.endr\n.data\n.word v\n.rept 16380\n.byte 1\n.endr")
    assert (len(program.imem), program.dmem[:5]) == (16384, (70000 + 2**32).to_bytes(5, "little"))


def test_bad_files_get_one_line():
    Path("binary.s").write_bytes(b"\x7fELF\x01\x01\x00")
    Path("good.s").write_text("nop\n")
    Path("wide.s").write_text("nop\n", "utf-16")
    for args, message in [
        (["binary.s"], "binary.s: not a text file"),
        (["wide.s"], "if it is UTF-16, save it as UTF-8"),
        (["none.s"], "none.s: No such file"),
        (["."], ".: Is a directory"),
        (["good.s", "-o", "good.s"], "would overwrite the input"),
        (["good.s", "-o", "no/folder.o"], "no/folder.o"),
        (["good.s", "--defsym", "N"], "defsym"),
        (["good.s", "--no-such-flag"], "--no-such-flag"),
    ]:
        result = run("otbn_as.py", *args)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
        assert message in result.stderr
    assert Path("good.s").read_text() == "nop\n"


def test_a_missing_tool_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("RV32_TOOL_AS", raising=False)
    with pytest.raises(ToolError, match="install the RISC-V GNU binutils"):
        build("nop")
    monkeypatch.setenv("RV32_TOOL_AS", "/no/as")
    with pytest.raises(ToolError, match="RV32_TOOL_AS is /no/as"):
        build("nop")


def damaged_lines(seed, count):
    rng = random.Random(seed)
    patterns = [pattern for insn in load_isa().insns.values() for pattern in insn.patterns]
    for _ in range(count):
        mask, match = rng.choice(patterns)
        text = disassemble(match | rng.getrandbits(32) & ~mask)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            insert = rng.choice(["", *"()[],.+-*/<>:\\\"'%@ =xw09", "++", "/*", "((((", "9" * 30])
            text = text[:at] + insert + text[at + rng.randrange(3) :]
        yield text


def test_the_parsers_survive_damaged_lines():
    refused = 0
    for text in damaged_lines(seed=1, count=5000):
        for statement in read_statements("f", text, Report()):
            try:
                parse(statement.text)
            except ParseError as error:
                refused += 1
                assert str(error).startswith("expected")
    assert refused > 1000


def test_the_assembler_locates_or_accepts_damaged_lines():
    for text in damaged_lines(seed=2, count=80):
        try:
            build("nop\n" + text)
        except ToolError as error:
            assert re.match(r"prog\.s:2: error: ", str(error)) or "undefined ref" in str(error), (
                text
            )
