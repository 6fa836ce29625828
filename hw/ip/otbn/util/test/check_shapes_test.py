# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Programs with the shapes of OpenTitan's constant-time tests pass, and take a quick walk.

Their arithmetic means nothing. What counts is how they call, loop, index registers and use DMEM.
"""

import pytest
from helpers import build

from otbn_tools.checks import walker
from otbn_tools.checks.code import Code
from otbn_tools.checks.const_time import check_const_time
from otbn_tools.checks.insn_count import count_range
from otbn_tools.checks.start import parse_constant
from otbnsim import Machine, Program

FIELD = """
mul: bn.mulqacc.z w24.0, w25.0, 0
  .rept 8; bn.mulqacc w24.1, w25.2, 64; bn.mulqacc.so w19.L, w24.3, w25.3, 0; .endr
  bn.sub w20, w19, w29; bn.sel w19, w19, w20, C; bn.addm w19, w19, w31; ret
point_add: .irp n, 8, 9, 10, 11, 12, 13, 14, 8, 9, 10, 11, 12, 13, 14
  bn.mov w24, w\\n; jal x1, mul; bn.subm w\\n, w19, w25; .endr; ret
randomize: bn.wsrr w25, urnd; jal x1, mul; ret
fault_if_zero: csrrw x2, FG0, x0; andi x2, x2, 8; addi x2, x2, 31; bn.lid x2, 0(x0); ret
stop_if_zero: csrrs x2, FG0, x0; andi x2, x2, 8; beq x2, x0, 1f; unimp; 1: ret
invert: .irp n, 1, 2, 5, 10, 20, 50, 100; loopi \\n, 3; bn.mov w24, w19; jal x1, mul; nop
  jal x1, mul; .endr; ret
"""
# P-256, Ed25519 and X25519: a ladder on registers, with masks and checks against faults.
LADDER = f"""{FIELD}
f: li x2, 29; la x3, buffer; bn.lid x2++, 0(x3); bn.lid x2, 0(x21); bn.wsrw MOD, w29
  loopi 320; jal x1, point_add; bn.xor w20, w0, w1; bn.sel w8, w9, w10, M; jal x1, randomize
  jal x1, point_add; bn.rshi w0, w0, w31 >> 255; endloop
  jal x1, fault_if_zero; jal x1, invert; jal x0, stop_if_zero
"""
# P-384: points in DMEM, behind pointers that the routine is given or keeps in DMEM.
POINTERS = f"""{FIELD}
add: .rept 12; li x22, 10; bn.lid x22++, 0(x26); bn.lid x22++, 32(x27); jal x1, mul
  li x22, 19; bn.sid x22, 64(x26); .endr; ret
f: la x30, buffer; lw x26, 0(x30); loopi 448; addi x27, x30, 96; jal x1, add; li x2, 4
  loopi 6, 2; bn.lid x2, 0(x27++); bn.sid x2, 0(x26); jal x1, add; nop; endloop; ret
"""
# RSA: loops on a number of limbs, over DMEM and over the WDRs.
LIMBS = f"""{FIELD}
row: li x8, 4; addi x19, x17, 0; loop x30; bn.lid x13, 0(x19++); jal x1, mul; bn.movr x13, x8
  bn.addc w25, w25, w19, FG1; bn.movr x8++, x13; endloop; ret
montmul: li x13, 25; addi x20, x18, 0; loop x30; bn.lid x13, 0(x20++); jal x1, row; nop; endloop
  li x8, 4; addi x20, x18, 0; loop x30; bn.sid x8, 0(x20++); addi x8, x8, 1; endloop; ret
f: la x17, buffer; addi x18, x17, 1024; slli x24, x30, 8
  loop x24; jal x1, montmul; addi x3, x17, 0; loop x30; bn.lid x13, 0(x3); bn.sid x13, 0(x3++)
  endloop; jal x1, montmul; nop; endloop; ret
"""
# Masked SHA-2: a loop on the number of blocks, round an adder that draws on URND.
MASKED = """
secand: bn.wsrr w5, urnd; bn.and w6, w0, w3; bn.xor w6, w6, w5; bn.xor w31, w31, w31; ret
secadd: loopi 31; jal x1, secand; bn.rshi w0, w6, w31 >> 255; endloop; ret
f: la x10, buffer; li x4, 1
  loop x30; la x11, buffer+512; loopi 8; bn.lid x4, 0(x11++); loopi 8
  .rept 7; jal x1, secadd; .endr; csrrs x5, urnd, x0; sw x5, 0(x10); endloop; nop; endloop
  bn.sid x4, 0(x10++); endloop; ret
"""
# Masked ML-DSA: polling the KMAC link and the masking accelerator.
POLLING = """
wait: li x21, 1024; 1: csrrs x20, kmac_status, x0; and x20, x20, x22; bne x20, x0, 2f
  addi x21, x21, -1; bne x21, x0, 1b; unimp; 2: ret
f: li x2, 0x2e0011; csrrw x0, kmac_cfg, x2; li x22, 1; csrrs x0, kmac_ctrl, x22; jal x1, wait
  bn.wsrw kmac_data_s0, w0; bn.wsrw kmac_data_s1, w1; li x2, -1; csrrw x0, kmac_strb, x2
  li x22, 2; csrrs x0, kmac_ctrl, x22; jal x1, wait
  loopi 32; bn.wsrr w0, kmac_data_s0; bn.wsrw mai_in0_s0, w0; li x2, 23; csrrw x0, mai_ctrl, x2
  1: csrrs x2, mai_status, x0; andi x2, x2, 1; bne x2, x0, 1b; bn.wsrr w1, mai_res_s0; endloop; ret
"""
CASES = {
    "ladder": (LADDER, None, [], ["stop_if_zero", "not_linked"]),
    "pointers": (POINTERS, None, [], []),
    "limbs": (LIMBS, ["dmem"], [], []),
    "known limbs": (LIMBS, None, ["x30:0x00000010"], []),
    "masked": (MASKED, ["dmem", "urnd"], [], []),
    "known blocks": (MASKED, None, ["x30:2"], []),
    "polling": (POLLING, None, [], []),
}


def code(text):
    build(f"jal x1, f; ecall; {text}; .data; buffer: .zero 2048")
    return Code("prog.elf")


@pytest.fixture
def steps(monkeypatch):
    """Says how many steps the walks have taken."""
    taken, walk = [], walker.Walker.walk

    def counted(self, *args):
        exits = walk(self, *args)
        taken.append(self.steps)
        return exits

    monkeypatch.setattr(walker.Walker, "walk", counted)
    return lambda: sum(taken)


@pytest.mark.parametrize(("text", "secrets", "constants", "ignore"), CASES.values(), ids=CASES)
def test_it_passes_but_not_with_a_leak(steps, text, secrets, constants, ignore):
    def errors(text):
        known = list(map(parse_constant, constants))
        lenient = not secrets  # as the Bazel rule is
        return check_const_time(code(text), "f", secrets, known, ignore, False, lenient).errors

    assert not errors(text)
    assert steps() < walker.THOROUGH / 4
    assert len(errors(text.replace("\nf:", "\nf: lw x2, 0(x0); bne x2, x0, .+8; ret;"))) == 1


def test_the_count_of_nested_loops_is_exact():
    program = code(LIMBS.replace("\nf:", "\nf: li x30, 2;"))
    machine = Machine(Program.load("prog.elf"))
    machine.run()
    assert not machine.err_bits
    assert count_range(program) == (machine.insn_cnt, machine.insn_cnt)
