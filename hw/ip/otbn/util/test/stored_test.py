# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What users have stored keeps opening. Never change these samples: add others beside them."""

import base64
import zlib
from pathlib import Path

import pytest
from helpers import ROOT, run

from otbn_tools.checks.marks import DmemMark, RegisterMark
from otbnsim import Machine, Program, ShareChecker, Stop, Taint

SOURCE = """\
.include "public.inc"
.equ sum, w1
.section .text.start
  lw x2, %lo(count)(x0)
  jal x1, twice
  bn.st sum, 32(x0)
  public x2, "a"
  public sum, "b"
  public_flags 1, "c"
  public_dmem 32, x0, 4, "d"
  loopi 9
_loop_warp_1_8: addi x3, x3, 1
  endloop
_expected_end_addr: ecall
.text
/** clobbered: sum */
twice: bn.broadcast sum, x2
  bn.qadd.dsa sum, sum, sum
  ret
.data
count: .word 5
.bss
result: .zero 32
"""

# SOURCE as the first release's otbn_build.py linked it, compressed with zlib.
ELF = """
eNrtWr1rFEEUf3N3OfNhzo2JGAjETUwwhSzJJWLsEvADJARBYmEz7N7uXRZyd5vdvdxFi8RKEAvBJuCfYGeZf8BKsLOztpND
CyHF+eZ2dnd2ckUKG2F+8Gbfx++9+dwJ5PbowdZDQgjEyMEviK01lK3FWNchD0twBUr4BK+gJylwkz8LKIQLaNy5AbAAkQxx
fz8e5x9HeUyKYp6CgoKCgoKCgoKCgoKCgsI/Q34O4CdskNeaDmdTAO9fTUCA/m8bBD6/06B2rNZIQUFBQUFBQUFBQUFBQeF/
B/tNfnMeG98NKgdAppnPP1gtu2Vvhb5wK4Ff9pahzv5VADewJeSsNI4t4b/0EwjMurfnGAEvmGPttTwZKQDh7ZCg51iLgiWQ
y7rLa0RkR7HZfocMBSKOdwRljPV8TCZAK+4U86WZ0mJpcojH2XcGuSgvyZnmclmokwzagEfbO/rmU71srC0D9BBy3sIF1zIP
RLKjkeiJHc2IfRMR2QWJPyTZRcm+JNnDkj0i2aOSPZYZYQG6vdFoF9uRp9srZTIIzGfsHCzxNYnjRmZdCawn6x/Vuy/FtwGE
MXR7z6W4LcX3pfhLYT1Z/G1mfN3eh8zOd3sfQfykhMAptlOCXZLm80WopuFMvgv7r2H8RyZO4LcwHo3tKEn7Z/mTJBufy9jd
XnwQmxC06rDQOf/qVZqtRghh2604QL2WtedW6Gqq0U6i30k12k70u6lGq7XEuJdqtFmtBk4oOCwzcETzMHQCoHvNpkfbpu/R
FboO1Ol4TiV0bOo0bGratg/Urjt1apuhSYPQ9LGiyxwY5xr39mlWEGTsflqfmoSzFh8lGMFhPTQtfIZ+9NyNtdDphGCwSmBg
CoYqvhlWdj3TBqN/wxlmGPqu1WITMmzHatXonttwYt1tVJuxblqW7xwklm82amkS9hirPHBxzPAzXkwPUuaOic/PHOfl44AO
mRsjfk9uoQxznj6gv9h3G4Tvs/AOKkjkuN56VMtLxqOn33iJvMeZdxXHgbz9AbxnEu8EefMDeJbEO0Xe1QE8T+J9Rd6SYMe3
4hHnLXP7D/KuS/WYvJHqaXPZdRwW+DnBv4y8J+gYR32W75vG/0blBd4xLl6ZnJ/HhMT7hIfgZMB8/wLEE/g5
"""

HJSON = """{
  entrypoint: 4
  input: { regs: { x2: "0x03" }, dmem: { count: "count" } }
  output: {
    regs: { w1: "0x6 00000006 00000006 00000006 00000006 00000006 00000006 00000006" }
    dmem: { count: "0x00000000" }
  }
}"""

MASKED_SOURCE = """\
.include "public.inc"
.section .text.start
  li x2, -1
  csrrw x0, sec_join_mask, x2
  bn.ld w0, 0(x0)
  share 1
  bn.wsrr w1, urnd
  mk.init
  mk.xor.s0 w0, 0
  mk.read.s0 w2, 0
  sec.put w2, w0
  nop
  reveal "a"
  sec.add.join w31, w31
  sec.get.s1 w3
  bn.xor w4, w0, w1
  ecall
.data
key: .fill 8, 4, 21
other: .zero 32
"""

# MASKED_SOURCE as the second release's otbn_build.py linked it. It breaks two rules on purpose.
MASKED_ELF = """
eNrtms1u00AQx2ftpE2/IocUcSgCF0oLErLaNIeeUHoAJIQIEgLBydiJ21htEmO7VUsPyYET3HgFHogrT8CZiiOHMLZ3nbVx
QUhckOYnze7Mzn8/svZaarWj+48fMMZAoMB3EFETrbImfB1UuA1VWMIavJaedoENXpfQGDfQeGMrGSeyMm+P86L/OJbENiP3
IwiCIAiCIAiCIAjin1Fn3yaBxkaz6H/wdGg/BWi/RnuDhn+p17G9PZ7UP9dAO7M1CGjLCIIgCIIgCIIgCOK/4/If7E/srmPh
u0HnGNhVdMv+8XbDbXhb5lu3E/gNbxMqbH7hDFMqXMeSsR/VJSwZvynAoG8FB07X4P9ZKCtRuayyuRIwXiqSf1F5gQYNJ7sR
Tx9RSq86NHk9h7YQrWXMaqDN1NglplZXqreq9ei+QvSblKQn5HtGpIs34OGT5/ruM71hNDd/v2cqsFyczNBK42StokGV5k7i
ci6eycWzubiSi+dy8XxmRSU4n8xnFAyuYbkoxXewXJPiZkavwA5Mr3hE8T0pq2HclvZRw/6vMnkGjrQfGq7wKBMr8C6X/5iJ
zyfiwQxh7eTXV9IMepbvmFvmNpi+c+xYh+bWJhw4pzAMe44PZrfv9M2uFVpmEFp+CKYbNTiDLvd4ayyzgyATx91iaZrORsO9
vcAJAYzgtB9aNtahn9Q94YXOSQhGNBIY2AVTHd8KOz3P6oIRHzfDCkPftY9CB7Ndxz7aNw/dgSN8d7A3FL5l2/gj08i3BvvT
Tjjj33wvVpJTO33jtOx5EG/qKtepIqFPnw/wXER0d6jCda2C+cQ7dBeku0UolO8fyePtJGN5oj3SbRToHkl+xD7qRgW6Fznd
V9StF+jsnG4RN2C5QOfldPqqfE4gPakjrhOfkhbqruTGE6ZI7S9RN2bJWa3x56Hxr5wq6b7gJ/FTwfpqOd3ZTYD3BbqfJm+q
Ug==
"""

# Some lines of its trace, in the form of `otbn-sim -v` and of `otbn-pqc acvp --trace`.
TRACE = f"""\
00000000 | addi x2, x0, -1                               | [x02 = 0xffffffff]
00000004 | csrrw x0, sec_join_mask, x2                   | [sec.join_mask = 0xffffffff]
00000008 | bn.ld w0, 0(x0)                               | [w00 = 0x{"00000015" * 8}]
00000028 | (stall)                                       | []
00000030 | ecall                                         | []
"""


@pytest.fixture(autouse=True)
def sample(in_scratch_folder):
    Path("sample.s").write_text(SOURCE)
    Path("sample.elf").write_bytes(zlib.decompress(base64.b64decode(ELF)))
    Path("masked.s").write_text(MASKED_SOURCE)
    Path("masked.elf").write_bytes(zlib.decompress(base64.b64decode(MASKED_ELF)))


def test_the_image_runs_with_its_warp_and_its_marks():
    program = Program.load("sample.elf")
    machine, taint = Machine(program), Taint(program)
    assert machine.run(observer=taint) is Stop.DONE
    assert (machine.read_word(32), machine["x3"]) == (10, 2)
    assert machine.pc == program.symbols["_expected_end_addr"]
    assert taint.unused_marks() == {
        *(RegisterMark(12, register) for register in ("x2", "w1", "fg1")),
        DmemMark(12, base=0, offset=32, size=4),
    }


def test_the_masked_image_runs_with_its_marks():
    machine = Machine(Program.load("masked.elf"), masked=True)
    checker = ShareChecker(machine.program, shares=[("key", "other", 32)])
    assert machine.run(observer=checker) is Stop.DONE
    assert machine["w3"] == int("0000002a" * 8, 16)
    assert checker.reveals == {0x24: 1}
    # Only the mark makes the random bits a share.
    assert [(breach.pc, breach.rule) for breach in checker.breaches] == [(0xC, 2), (0x2C, 1)]


def test_a_trace_keeps_its_form():
    trace = run("hw/ip/otbn/dv/otbnsim/standalone.py", "--masked", "-v", "masked.elf").stdout
    assert set(TRACE.splitlines()) <= set(trace.splitlines())


def test_a_line_table_and_register_names_are_read():
    assert Program.load("sample.elf").source_lines[24] == ("sample.s", 17)
    assert run("check_clobbers.py", "-v", "sample.elf").stdout == "check_clobbers: PASS\n"


@pytest.mark.parametrize(
    ("flag", "text", "wrong"),
    [
        ("--expected_regs", "# A note\nx2 = 5\nSTOP_PC = 0x14\n", ("5", "6")),
        ("--expected_dmem", "# A note\ncount: 00000005\n", ("5", "6")),
        ("--testcase", HJSON, ("0x03", "0x04")),
    ],
    ids=["exp", "dexp", "hjson"],
)
def test_expectations(flag, text, wrong):
    simulator = ROOT / "hw/ip/otbn/dv/otbnsim/standalone.py"
    for content, verdict in ((text, "PASS"), (text.replace(*wrong), "ERROR: Mismatch")):
        Path("case").write_text(content)
        result = run("otbn_sim_test.py", "-v", flag, "case", simulator, "sample.elf")
        assert result.stdout.startswith(verdict), result.stderr
