# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What users have stored keeps opening. Never change these samples: add others beside them."""

import base64
import zlib
from pathlib import Path

import pytest
from helpers import ROOT, run

from otbn_tools.checks.marks import DmemMark, RegisterMark
from otbnsim import Machine, Program, Stop, Taint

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


@pytest.fixture(autouse=True)
def sample(in_scratch_folder):
    Path("sample.s").write_text(SOURCE)
    Path("sample.elf").write_bytes(zlib.decompress(base64.b64decode(ELF)))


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


def test_its_line_table_and_register_names_are_read():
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
