# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the assembler accepts, and the words that it makes of it."""

import codecs
from pathlib import Path

import pytest
from helpers import build, data_words, run, words

from otbn_tools.elf import read_program

# Worked out from the field positions, without the table.
WORDS = {
    "add x1, x2, x3": 0x003100B3,
    "srai x5, x6, 31": 0x41F35293,
    "sw x3, -4(x2)": 0xFE312E23,
    "bne x0, x0, .+6": 0x00001363,
    "csrrs x2, FG1, x0": 0x7C102173,
    "wfi": 0x10500073,
    "unimp": 0xC0001073,
    "loopi 33, 3": 2 << 20 | 1 << 15 | 1 << 12 | 1 << 7 | 0x7B,
    "bn.add w1, w2, w3 >> 16, FG1": 3 << 30 | 2 << 25 | 3 << 20 | 2 << 15 | 1 << 7 | 0x2B,
    "bn.rshi w1, w2, w3 >> 129": 64 << 25 | 3 << 20 | 2 << 15 | 7 << 12 | 1 << 7 | 0x7B,
    "bn.sel w1, w2, w3, FG1.L": 1 << 31 | 2 << 25 | 3 << 20 | 2 << 15 | 1 << 7 | 0x0B,
    "bn.lid x2++, -32(x3)": 0x7F << 25 | 2 << 20 | 3 << 15 | 4 << 12 | 7 << 9 | 1 << 7 | 0x0B,
    "bn.mulqacc.so.z w1.U, w0.1, w0.2, 192": 3 << 29 | 2 << 27 | 1 << 25 | 7 << 12 | 1 << 7 | 0x3B,
    "bn.trn2.2q w1, w0, w0": 1 << 30 | 2 << 25 | 5 << 12 | 1 << 7 | 0x5B,
    "bn.addv.16h w1, w0, w0": 3 << 25 | 1 << 7 | 0x5B,
    "ctz x2, x3": 0x60119113,
    "bn.ld w1, -32(x2++)": 0xFFF << 20 | 2 << 15 | 1 << 7 | 0x07,
    "bn.ct.dsa.zip w0, w1, tw[4+:2], x5++": 17 << 27 | 3 << 25 | 5 << 20 | 1 << 15 | 3 << 12 | 0x43,
    "kc.absorb w2, 32": 31 << 20 | 2 << 15 | 1 << 12 | 0x4B,
}


def test_known_words():
    assert dict(zip(WORDS, words("\n".join(WORDS)), strict=True)) == WORDS


SAME = {
    "spacing": ("bn.add\tw1 ,w2,w3<<8 , FG1", "bn.add w1, w2, w3 << 8, FG1"),
    "case": ("BN.MULQACC.SO.Z w3.u, w1.0, w1.0, 0", "bn.mulqacc.so.z w3.U, w1.0, w1.0, 0"),
    "comments": ("/* a\nnop */ a: b: nop # c /* d\n/* e */ ecall /* f\n*/", "nop\necall"),
    "comments among operands": ("add x2, /* a\nb */ x3 /* c\n*/ , x4", "add x2, x3, x4"),
    "a number for a register": (
        "add x2, x3, 4\nand x2, x3, 0xf0\nor x2, x3, -1\nXOR x2, x3, 0xffffffff\n"
        "sll x2, x3, 31\nsrl x2, x3, 0\nsra x2, x3, 1<<2\nadd x2, x3, (1 << 2) + 1",
        "addi x2, x3, 4\nandi x2, x3, 0xf0\nori x2, x3, -1\nxori x2, x3, -1\n"
        "slli x2, x3, 31\nsrli x2, x3, 0\nsrai x2, x3, 4\naddi x2, x3, 5",
    ),
    "a symbol for a register": (
        ".equ p, x4\nadd x2, x3, N\nadd x2, x3, p\nadd x2, x3, p-x0\nadd x2, x3, %lo(d+4)\n"
        "add x2, x3, p+(1<<1)\n.irp v, x5, 5\nor x2, x3, \\v\n.endr\n.equ N, 12\n.data\nd:",
        "addi x2, x3, 12\nadd x2, x3, x4\naddi x2, x3, 4\naddi x2, x3, 4\n"
        "add x2, x3, x6\nor x2, x3, x5\nori x2, x3, 5",
    ),
    "Python's literals": (
        "li x2, 1_000\nli x2, -0O17\nli x2, 0xdead_beef\nli x2, +0B1_0\nloopi 1_0, 0o1\n"
        "bn.addi w1, w1, 0x_1_0\nbn.add w1, w1, w1 << 0o1_0\nbn.lid x2, -3_2(x3)\nli x2, 0_0",
        "li x2, 1000\nli x2, -15\nli x2, 0xdeadbeef\nli x2, 2\nloopi 10, 1\n"
        "bn.addi w1, w1, 16\nbn.add w1, w1, w1 << 8\nbn.lid x2, -32(x3)\nli x2, 0",
    ),
    "Python's literals in constants and arguments": (
        ".equ N, 70_000\n.irp n, 1_0\nat_\\n: li x2, N + \\n\n.endr\njal x0, at_1_0",
        "li x2, 70010\njal x0, .-8",
    ),
    "names in any case": (
        "csrrs x2, Mod0, x0\nBN.WSRR w1, KEY_S0_L\nbn.addv.8S w1, w2, w3\nbn.sel w1, w2, w3, c",
        "csrrs x2, 0x7d0, x0\nbn.wsrr w1, 4\nbn.addv.8s w1, w2, w3\nbn.sel w1, w2, w3, FG0.C",
    ),
    "labels": (
        "8: loop: ret: a.b$_0: beq x0, x0, 8f\n8: bne x0, x0, 8b\njal x0, loop\njal x0, ret\n"
        "jal x0, a.b$_0\nla x2, s0+4\nla x2, mod\n.data\ns0: .word 0\nmod:",
        "beq x0, x0, .+4\nbne x0, x0, .\njal x0, .-8\njal x0, .-12\njal x0, .-16\n"
        "la x2, 4\nla x2, 4",
    ),
    "directives on symbols": (
        ".global f\n.type f, @function\nf: nop\n.size f, .-f\n.equiv N, 4*8\n.ifdef N\n"
        "li x2, N\n.endif\n.balign 16\nret\n.org 28\necall",
        "nop\nli x2, 32\nnop\nnop\njalr x0, x1, 0\n.word 0, 0\necall",
    ),
    "semicolons": ("nop; ecall", "nop\necall"),
    "ABI names": ("add zero, sp, t6\nzero: lw fp, (a0)", "add x0, x2, x31\nlw x8, 0(x10)"),
    "unsigned pattern": ("xori x2, x2, 0xffffffff", "xori x2, x2, -1"),
    "character": ("li x2, '#'", "addi x2, x0, 35"),
    "li": (
        "li x2, -2048\nli x2, 2048\nli x2, 0x7ffff800\nli x2, 0xfffff000\nli x2, 4294967295",
        "addi x2, x0, -2048\nlui x2, 1\naddi x2, x2, -2048\nlui x2, 0x80000\n"
        "addi x2, x2, -2048\nlui x2, 0xfffff\naddi x2, x0, -1",
    ),
    "la": (
        "la x2, d+4\nlw x3, %lo(d)(x0)\n.data\n.zero 8\nd:",
        "lui x2, 0\naddi x2, x2, 12\nlw x3, 8(x0)",
    ),
    "far branch": (
        "beq x2, x3, far\n.zero 5000\nfar: nop",
        "bne x2, x3, .+8\njal x0, far\n.zero 5000\nfar: nop",
    ),
    "constants": (
        ".equ N, 4\nM = N * 2\nbn.addi w1, w1, (N + 1) * M\nbn.rshi w1, w2, w3 >> 1 << N\n"
        "bn.lid x2, (N+1)*32(x3)\nbn.cmp w1, w2, FG(N/4)\ncsrrs x2, 0x7d0+N, x0",
        "bn.addi w1, w1, 40\nbn.rshi w1, w2, w3 >> 16\nbn.lid x2, 160(x3)\n"
        "bn.cmp w1, w2, FG1\ncsrrs x2, mod4, x0",
    ),
    "later constant": (
        "li x2, N\nbn.addi w1, w1, N/100\n.equ N, 70000",
        "li x2, 70000\nbn.addi w1, w1, 700",
    ),
    "redefinition": (".set N, 1\nli x2, N\n.set N, N + 1\nli x2, N", "li x2, 1\nli x2, 2"),
    "distance": (
        ".data\na: .zero 5\n.balign 32\n.equ D, . - a\n.equ E, D + 1\n.text\nli x2, D\nli x2, E",
        "li x2, 32\nli x2, 33",
    ),
    "code length": ("a: li x2, N\nb: li x3, b - a\n.equ N, 70000", "li x2, 70000\nli x3, 8"),
    "aliases": (
        ".equ acc, w8\n.set ptr, x10\n.equ t0, ptr + 1\nbn.mulqacc acc.1, (acc+1).2, 0\n"
        "bn.ld acc+2, 0(t0++)\nbn.wsrr acc, acc\nli ptr, acc - w0",
        "bn.mulqacc w8.1, w9.2, 0\nbn.ld w10, 0(x11++)\nbn.wsrr w8, 3\nli x10, 8",
    ),
    "label named like a register": ("la x2, w1\nbn.mov w1, w1\nw1:", "la x2, 12\nbn.mov w1, w1"),
    "irp": (
        ".equ acc, w8\n.irp n, 1, 2\nbn.add acc+\\n, w\\n, w0+2*\\n+1\n.endr",
        "bn.add w9, w1, w3\nbn.add w10, w2, w5",
    ),
    "quarter of an argument": (
        ".macro m a\n.irp b, w2\nbn.mulqacc.so \\a.U, \\a.1, \\b.2, 0\n.endr\n.endm\nm w1",
        "bn.mulqacc.so w1.U, w1.1, w2.2, 0",
    ),
    "end": ("li x2, 1 + 1\n.end\nnop", "li x2, 2"),
    "mnemonic as argument": (
        ".macro apply op, ring, rest:vararg\n\\op\\().\\ring \\rest\n.endm\n"
        "apply bn.qmult, kem.odd, w1, w2, tw[1+1+:2], x5++",
        "bn.qmult.kem.odd w1, w2, tw[2+:2], x5++",
    ),
    "instruction as argument": (
        ".macro twice it\n\\it\n\\it\n.endm\n.macro m\nnop\n.endm\n"
        'twice "bn.not w1, w2 >> 8"\ntwice m',
        "bn.not w1, w2 >> 8\nbn.not w1, w2 >> 8\nnop\nnop",
    ),
    "recursion": (
        ".macro down n\n.if \\n == w0\n.exitm\n.endif\nbn.mov \\n, w0\ndown (\\n-1)\n.endm\n"
        "down w2",
        "bn.mov w2, w0\nbn.mov w1, w0",
    ),
    "labels in macros": (
        ".macro skip\njal x0, .Lover\\@\nnop\n.Lover\\@:\n.endm\nskip\nskip",
        "jal x0, .+8\nnop\njal x0, .+8\nnop",
    ),
    "macro named like an instruction": (".macro nop\necall\n.endm\nnop", "ecall"),
    "conditions": (
        ".ifnotdef N\nnop\n.else\nnot an instruction\n.endif\n"
        "a: li x2, 70000\n.if . - a == 8\necall\n.endif",
        "nop\nli x2, 70000\necall",
    ),
    "endloop": (
        ".macro two\nli x2, 70000\n.endm\nloopi 8\ntwo\nloop x3\n.word 0x13\nendloop\nnop\nendloop",
        "loopi 8, 5\nli x2, 70000\nloop x3, 1\nnop\nnop",
    ),
    "endloop after a counted loop": (
        "loopi 2\nloopi 3, 1\nnop\nnop\nendloop\nloopi 2, 1\nnop\nendloop",
        "loopi 2, 3\nloopi 3, 1\nnop\nnop\nloopi 2, 1\nnop",
    ),
    "published names": (
        "bn.addvec w1, w2, w3\nbn.arshiftvec w1, w2, 8*2\nbn.lshi w1, w2, w3 >> 5",
        "bn.addv.16h w1, w2, w3\nbn.shva.8s w1, w2 >> 16\nbn.lshi w1, w2, w3 << 5",
    ),
    "twiddles": (
        "bn.qaddt.kem w1, w2, tw\nbn.qaddt.kem w1, w2, tw[3], x0++",
        "bn.qaddt.kem w1, w2, tw[0+:8]\nbn.qaddt.kem w1, w2, tw[3+:1]",
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_spellings_agree(case):
    fancy, plain = SAME[case]
    assert words(fancy) == words(plain)


def test_strings_survive_expansion():
    text = r'''.data
    .macro named n
    .ascii "\n\0\\\"#;/*\t"
    .endm
    named Z
    .ascii "?\x00\n\101"'''
    assert build(text.replace("?", "\xe9")).dmem == b'Z\0\\"#;/*\t\xc3\xa9\0\nA\0\0'


def test_data_directives():
    text = ".data\n.word 1, e\n.dword 2\n.quad 3 << 32\n.org 28\n.rept 2\n.word 4\n.endr\ne:"
    assert data_words(text) == [1, 36, 2, 0, 0, 3, 0, 4, 4]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    ],
)
def test_files_as_editors_save_them(save):
    text = "li x2, 5 # caf\xe9\necall"
    assert words(save(text)) == [0x00500113, 0x73]


def test_includes_nest_and_keep_their_lines():
    Path("inc/sub").mkdir(parents=True)
    Path("inc/a.inc").write_text('.ifndef A\n.equ A, 1\n.include "sub/b.inc"\n.endif')
    Path("inc/sub/b.inc").write_text('.include "c.inc"\n.include "a.inc"')
    Path("inc/sub/c.inc").write_text("\n.macro load\nli x2, A + B\n.endm")
    program = build('.include "a.inc"\nload\necall', includes=["inc"], defsyms={"B": 69999})
    assert program.source_lines() == {
        0: ("inc/sub/c.inc", 3),
        4: ("inc/sub/c.inc", 3),
        8: ("prog.s", 3),
    }
    assert program.words() == words("li x2, 70000\necall")


def test_files_and_stdin_form_one_unit():
    name = 'odd "name\\.s'
    Path(name).write_text(".equ N, 5\nhere: nop")
    stdin = "li x2, N\njal x0, here"
    assert run("otbn_as.py", name, "--", "-o", "a.o", stdin=stdin).returncode == 0
    assert run("otbn_ld.py", "-o", "a.elf", "a.o").returncode == 0
    program = read_program("a.elf")
    assert program.words() == words("nop\nli x2, 5\njal x0, .-8")
    assert program.source_lines() == {0: (name, 2), 4: ("stdin", 1), 8: ("stdin", 2)}


def test_translate_prints_plain_risc_v():
    result = run("otbn_as.py", "--otbn-translate", "--defsym", "N=3", stdin="bn.addi w1, w1, N")
    assert ".insn u 0x2b, x1, 0x0030c # bn.addi w1, w1, 3\n" in result.stdout
    assert not Path("a.out").exists()
