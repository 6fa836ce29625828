# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Each static check passes what is right and finds what is planted."""

import math
import random
from pathlib import Path

import pytest
from helpers import ROOT, build, run

from otbn_tools.checks.clobbers import check_clobbers
from otbn_tools.checks.code import Code
from otbn_tools.checks.const_time import check_const_time
from otbn_tools.checks.insn_count import count_range
from otbn_tools.checks.loops import check_loops
from otbn_tools.checks.start import parse_constant
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program


def code(text):
    build(text)
    return Code("prog.elf")


@pytest.mark.parametrize(
    ("text", "error", "warning"),
    [
        ("loopi 2, 4; beq x2, x3, 1f; jal x1, f; nop; 1: nop; ecall; f: ret", "", ""),
        ("loopi 2, 1; ecall", "", ""),
        (".word 0x107b; nop", "the count is 0", ""),
        ("loop x0, 1; nop", "the count is 0", ""),
        ("loopi 2, 1; ret", "ends in control flow", ""),
        ("loopi 2, 2; nop", "past the end", ""),
        ("loopi 2, 2; loopi 2, 2; nop; nop", "outlasts", ""),
        ("loopi 2, 2; loopi 2, 1; nop", "", "shares its end"),
        ("loopi 2, 2; jal x0, 1f; nop; 1: ecall", "", "branches out of"),
        ("bne x2, x3, 1f; loopi 2, 1; 1: nop", "", "branches into"),
    ],
)
def test_loops(text, error, warning):
    findings = check_loops(code(text))
    for part, messages in ((error, findings.errors), (warning, findings.warnings)):
        assert [part in message for message in messages] == ([True] if part else [])


@pytest.mark.parametrize(
    ("text", "routine", "expected"),
    [
        ("li x2, 70000; ecall", None, (3, 3)),
        ("beq x2, x3, 1f; nop; nop; 1: ecall", None, (2, 4)),
        (
            "loopi 10; jal x1, f; nop; endloop; ecall; f: beq x2, x3, 1f; nop; 1: ret",
            None,
            (42, 52),
        ),
        ("ecall; f: beq x2, x3, 1f; ecall; 1: nop; ret", "f", (2, 3)),
        ("loopi 3; beq x2, x3, 1f; nop; endloop; nop; 1: ecall", None, (3, 9)),
        ("beq x2, x3, 1f; unimp; 1: ecall", None, (2, 2)),
        ("loop x2; nop; endloop; ecall", None, (3, math.inf)),
        ("1: nop; bne x2, x3, 1b; ecall", None, (3, math.inf)),
        ("f: beq x2, x3, 1f; jal x1, f; 1: ret", "f", (2, math.inf)),
        ("jalr x1, x2, 0; ecall", None, (2, math.inf)),
        ("li x2, 4; loop x2, 1; nop; ecall", None, (7, 7)),
        ("li x2, 1 << 30; loop x2, 1; addi x3, x3, 1; ecall", None, (2**30 + 3,) * 2),
        ("andi x2, x2, 7; loop x2, 1; nop; ecall", None, (4, 10)),
        ("li x5, 1; bne x5, x0, 1f; nop; 1: ecall", None, (3, 3)),
        ("li x2, 9; 1: addi x2, x2, -1; bne x2, x0, 1b; ecall", None, (20, 20)),
        ("li x2, 3; sw x2, 0(x0); lw x3, 0(x0); loop x3, 1; nop; ecall", None, (8, 8)),
        ("li x2, 3; sw x2, 0(x0); wfi; lw x3, 0(x0); loop x3, 1; nop; ecall", None, (7, math.inf)),
        ("lw x3, 0(x0); loop x3, 1; nop; ecall; .data; .word 3", None, (4, math.inf)),
        (
            "li x2, 2; jal x1, f; li x2, 5; jal x1, f; ecall; f: loop x2, 1; nop; ret",
            None,
            (16, 16),
        ),
        ("la x2, f; jalr x1, x2, 0; ecall; f: ret", None, (5, 5)),
        ("jal x0, 2f; 1: ecall; 2: beq x2, x0, 1b; nop; jal x0, 1b", None, (3, 5)),
    ],
)
def test_instruction_count(text, routine, expected):
    assert count_range(code(text), routine) == expected


def random_block(rng, depth, branches):
    parts = []
    for _ in range(rng.randint(1, 3)):
        choice = rng.choice(["plain", "loop", "call", "skip" if branches else "plain"])
        inner = random_block(rng, depth - 1, branches) if depth else "nop"
        label = f"l{rng.getrandbits(40)}"
        parts.append(
            {
                "plain": "addi x2, x2, 1",
                "loop": f"loopi {rng.randint(1, 4)}; {inner}; nop; endloop",
                "call": f"jal x1, {label}; jal x0, {label}e; {label}: {inner}; ret; {label}e:",
                "skip": f"andi x3, x2, 1; beq x3, x0, {label}; {inner}; {label}:",
            }[choice]
        )
    return "; ".join(parts)


@pytest.mark.parametrize("seed", range(12))
def test_the_simulator_stays_in_the_counted_range(seed):
    branches = seed % 2
    least, most = count_range(code(random_block(random.Random(seed), 3, branches) + "; ecall"))
    machine = Machine(Program.load("prog.elf"))
    machine.start()
    machine.run()
    assert not machine.err_bits
    assert least <= machine.insn_cnt <= most < math.inf
    assert branches or least == most


BRANCH = "beq x9, x0, .+4"
CARRY_BRANCH = f"csrrs x9, fg0, x0; {BRANCH}"
W3_BRANCH = f"bn.cmp w3, w31; {CARRY_BRANCH}"
MAI = "bn.wsrw mai_in1_s0, w7; li x2, 47; csrrw x0, mai_ctrl, x2"
KMAC = "bn.wsrw kmac_data_s0, w7; li x2, 2; csrrw x0, kmac_ctrl, x2"


@pytest.mark.parametrize(
    ("text", "secret", "leak"),
    [
        (f"add x9, x2, x3; {BRANCH}", "x2", "control flow"),
        (f"add x9, x2, x3; {BRANCH}", "x4", None),
        (f"li x9, 1; {BRANCH}", "x9", None),
        ("loop x2, 1; nop", "x2", "loop count"),
        ("lw x3, 0(x2)", "x2", "DMEM address"),
        ("bn.qmult.kem w1, w1, tw, x2++", "x2", "DMEM address"),
        ("bn.lid x2, 0(x0)", "x2", "register index"),
        ("kc.absorbn w0, x2", "x2", "sponge position"),
        ("kc.restore w0, 6", "w0", "sponge position"),
        ("kc.restore w0, 5", "w0", None),
        (f"sw x2, 0(x0); sw x0, 4(x0); lw x9, 0(x0); {BRANCH}", "x2", "control flow"),
        (f"bn.add w1, w1, w2; {CARRY_BRANCH}", "w2", "control flow"),
        (f"bn.add w1, w1, w2, FG1; {CARRY_BRANCH}", "w2", None),
        (f"bn.sel w3, w0, w1, FG1.Z; {W3_BRANCH}", "fg1", "control flow"),
        (f"bn.sel w3, w0, w1, FG1.Z; {W3_BRANCH}", "fg1-c", None),
        (f"bn.xor w3, w3, w3; {W3_BRANCH}", "w3", None),
        (f"bn.xor w3, w3, w3 << 8; {W3_BRANCH}", "w3", "control flow"),
        (f"bn.mulqacc.wo w3, w0.0, w0.0, 0; {W3_BRANCH}", "acc", "control flow"),
        (f"bn.mulqacc.wo.z w3, w0.0, w0.0, 0; {W3_BRANCH}", "acc", None),
        (f"csrrw x0, mod0, x0; bn.addm w3, w0, w0; {W3_BRANCH}", "mod", "control flow"),
        (f"bn.wsrw key_s0_l, w0; bn.wsrr w3, key_s0_l; {W3_BRANCH}", "key", "control flow"),
        (f"li x2, 0; loopi 3, 1; bn.lid x2++, 0(x0); {W3_BRANCH}", "dmem", None),
        (f"li x2, 0; loopi 4, 1; bn.lid x2++, 0(x0); {W3_BRANCH}", "dmem", "control flow"),
        (f"bn.lid x2, 0(x0); {W3_BRANCH}", "dmem", "control flow"),
        (
            f"loopi 99, 3; addi x9, x8, 0; addi x8, x7, 0; addi x7, x6, 0; {BRANCH}",
            "x6",
            "control flow",
        ),
        (
            f"1: addi x9, x8, 0; addi x8, x7, 0; lw x3, 0(x3); bne x3, x0, 1b; {BRANCH}",
            "x7",
            "control flow",
        ),
        (f"jal x1, f; {BRANCH}; ecall; f: addi x9, x2, 0; ret", "x2", "control flow"),
        (f"li x3, 1; bne x3, x0, 1f; {BRANCH}; 1:", "x9", None),
        (f"bn.movt w7; bn.ct.dsa w2, w3, tw; {W3_BRANCH}", "w7", "control flow"),
        (f"bn.stp.8s w7, 4, x2++; bn.ldp.8s w3, 4, x2++; {W3_BRANCH}", "w7", "control flow"),
        (f"kc.absorb w7, 8; kc.squeezex x9; {BRANCH}", "w7", "control flow"),
        (f"bn.wsrw urnd_state, w7; bn.wsrr w3, urnd; {W3_BRANCH}", "w7", "control flow"),
        (f"csrrw x0, urnd_ctrl, x2; csrrs x9, urnd_status, x0; {BRANCH}", "x2", "control flow"),
        (f"{MAI}; bn.wsrr w3, mai_res_s1; {W3_BRANCH}", "w7", "control flow"),
        (f"{MAI}; bn.wsrr w3, mai_res_s0; {W3_BRANCH}", "mod", "control flow"),
        (f"{MAI}; csrrs x9, mai_status, x0; {BRANCH}", "w7", None),
        (f"{KMAC}; bn.wsrr w3, kmac_data_s1; {W3_BRANCH}", "w7", "control flow"),
        (f"{KMAC}; csrrs x9, kmac_status, x0; {BRANCH}", "w7", None),
        (
            f"csrrw x0, kmac_strb, x5; {KMAC}; csrrs x9, kmac_status, x0; {BRANCH}",
            "x5",
            "control flow",
        ),
        (f"{KMAC}; bn.wsrr w3, kmac_data_s1; {W3_BRANCH}", "key", None),
        (
            f"li x2, 0x30; csrrs x0, kmac_cfg, x2; {KMAC}; bn.wsrr w3, kmac_data_s1; {W3_BRANCH}",
            "key",
            "control flow",
        ),
        (f"bn.wsrr w3, mai_in0_s1; {W3_BRANCH}", "MAI_IN0_S1", "control flow"),
        (f"bn.wsrw urnd, w7; bn.wsrr w3, urnd; {W3_BRANCH}", "w7", None),
        (f"bn.mulv.8s w0, w0, w0; bn.wsrr w3, acc; {W3_BRANCH}", "urnd", "control flow"),
        (f"kc.absorb w7, 8; kc.init shake256; kc.squeezex x9; {BRANCH}", "w7", None),
    ],
)
def test_constant_time(text, secret, leak):
    errors = check_const_time(code(text + "; ecall"), secrets=[secret]).errors
    assert [error.partition(" of ")[0].partition(" can steer the ")[2] for error in errors] == (
        [leak] if leak else []
    )


def test_constant_time_options():
    program = code(
        "ecall; f: loop x3, 1; nop; jal x1, g; ret; g: lw x2, 0(x4); ret; h: jalr x0, x5, 0"
    )
    assert len(check_const_time(program, "f").errors) == 2
    assert len(check_const_time(program, "f", constants=[parse_constant("x3:5")]).errors) == 1
    assert not check_const_time(
        program, "f", constants=[parse_constant("x3:5")], ignore=["g"]
    ).errors
    assert "cannot tell where" in check_const_time(program, "h", ["w0"]).errors[0]
    with pytest.raises(ToolError, match="unknown secret w32"):
        check_const_time(program, secrets=["w32"])


SAVE = "la x2, buffer; li x3, 1"
LOAD = f"la x2, buffer; lw x9, 64(x2); {BRANCH}"
MARKS = ROOT / "sw/otbn/crypto/common/public.inc"


@pytest.mark.parametrize(
    ("text", "flags", "leaks"),
    [
        (f"{SAVE}; bn.sid x3, 32(x2); {LOAD}", "w1", False),
        (f"{SAVE}; bn.sid x3, 64(x2); {LOAD}", "w1", True),
        (f"{SAVE}; bn.sid x3, 64(x2); sw x0, 64(x2); {LOAD}", "w1", False),
        (f"{SAVE}; bn.sid x3, 64(x2); andi x4, x4, 4; sw x0, 64(x4); {LOAD}", "w1", True),
        (f"{SAVE}; bn.sid x3, 0(x4); {LOAD}", "w1", True),
        (f"{SAVE}; loopi 2, 1; bn.st w1, 0(x2++); {LOAD}", "w1", False),
        (f"{SAVE}; loopi 3, 1; bn.st w1, 0(x2++); {LOAD}", "w1", True),
        (f"{SAVE}; loop x5, 1; bn.st w1, 0(x2++); {LOAD}", "w1", True),
        (f"{SAVE}; loop x5, 1; bn.st w1, 0(x2++); {LOAD}", "w1 = x5:1..2", False),
        (f"{SAVE}; loop x5, 1; bn.st w1, 0(x2++); {LOAD}", "w1 = x5:3 x5:1", True),
        (f"{SAVE}; loop x5, 1; bn.st w1, 96(x2++); {LOAD}", "w1", False),
        (f"{SAVE}; li x4, 64; 1: bn.st w1, 0(x2++); bne x2, x4, 1b; {LOAD}", "w1", False),
        (f"{SAVE}; loopi 7, 1; bn.stp.8s w1, 13, x2++; {LOAD}", "w1", False),
        (f"{SAVE}; loopi 8, 1; bn.stp.8s w1, 13, x2++; {LOAD}", "w1", True),
        (f"li x2, 32; beq x5, x0, 1f; li x2, 96; 1: bn.st w1, 0(x2); {LOAD}", "w1", False),
        (f"lw x2, %lo(word)(x0); bn.st w1, 0(x2); {LOAD}", "w1", True),
        (f"lw x2, %lo(word)(x0); bn.st w1, 0(x2); {LOAD}", "w1 = .data", False),
        (f"lw x2, %lo(word)(x0); bn.st w1, 0(x2); {LOAD}", "w1 = .data word:64", True),
        (f"wfi; lw x2, %lo(word)(x0); bn.st w1, 0(x2); {LOAD}", "w1 = word:0", True),
        (LOAD, "buffer:64 buffer+0x44:4", False),
        (LOAD, "buffer+67:1", True),
        (LOAD, "buffer+64:4 = .data", True),
        (LOAD, "dmem = buffer+64:0..0xffffffff", False),
        (f"sw x0, 64(x0); wfi; {LOAD}", "dmem", True),
        (f'public_dmem buffer, x0, 68, "a test"; {LOAD}', "dmem", False),
        (f'public_dmem buffer, x0, 67, "a test"; {LOAD}', "dmem", True),
        (f'public_dmem buffer, x5, 68, "a test"; {LOAD}', "dmem", True),
        (f'public x9, "a test"; {BRANCH}', "x9", False),
    ],
)
def test_dmem_is_followed_by_range(text, flags, leaks):
    secrets, _, constants = (part.split() for part in flags.partition("="))
    program = code(f'.include "{MARKS}"; f: {text}; ecall; .data; buffer: .zero 128; word: .word 0')
    findings = check_const_time(program, "f", secrets, list(map(parse_constant, constants)))
    assert len(findings.errors) == leaks


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("jal x1, guard; ret", 0),
        ("jal x0, guard", 0),
        ("beq x2, x0, guard; ret", 0),
        ("la x2, guard; jalr x0, x2, 0", 0),
        (f"jal x1, 1f; {BRANCH}; ret; 1: jal x0, guard", 1),
        (f"beq x2, x0, guard; {BRANCH}; ret", 1),
        ("beq x2, x0, guard; jal x0, shared", 1),
    ],
)
def test_ignore_lasts_from_a_call_or_a_jump_to_the_return(text, leaks):
    program = code(f"f: {text}; guard: {BRANCH}; shared: {BRANCH}; ret")
    assert len(check_const_time(program, "f", ["x9"], ignore=["guard", "absent"]).errors) == leaks


@pytest.mark.parametrize(
    ("flag", "status", "message"),
    [
        ("--secrets=kye:4", 1, "no buffer is named kye (did you mean key?)"),
        ("--secrets=key:0", 1, "expected SYMBOL:BYTES"),
        ("--secrets=key+32768:4", 1, "do not fit DMEM"),
        ("--secrets=f:4", 1, "no buffer is named f"),
        ("--constants=key+2:1", 1, "not aligned"),
        *(
            (f"--constants={text}", 2, "expected x2")
            for text in ["x1:1", "w2:1", "key:2..1", "key"]
        ),
    ],
)
def test_bad_places(flag, status, message):
    build("f: ecall; .data; key: .zero 8")
    result = run("check_const_time.py", "prog.elf", flag)
    assert result.returncode == status and message in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"la x1, 1f; ret; 1: {BRANCH}", "this use of x1"),
        (f"jal x1, f; {BRANCH}; f: jal x1, g; li x9, 0; ret; g: addi x0, x1, 0; ret", "use of x1"),
        (f"jal x1, f; ecall; {BRANCH}; f: jalr x0, x1, 4", "where this goes"),
    ],
)
def test_a_path_that_cannot_be_followed_does_not_pass(text, message):
    [error] = check_const_time(code(text + "; ecall"), secrets=["x9"]).errors
    assert message in error


@pytest.mark.parametrize(
    "access", ["lw x9, 0(x2)", "bn.movr x0, x2; bn.cmp w0, w1; csrrs x9, fg0, x0"]
)
def test_ignoring_addresses_still_follows_what_they_choose(access):
    def errors(text):
        return check_const_time(code(text), secrets=["x2"], ignore_addresses=True).errors

    assert not errors(f"{access}; ecall")
    [error] = errors(f"{access}; {BRANCH}; ecall")
    assert error.startswith("x2 can steer the control flow")


ROUTINE = """
.equ ptr, x10
jal x1, f
jal x1, g
/**
 * @param[in,out] ptr: a pointer
 *
 * clobbered: {}
 */
f:
  li x5, 2
  loopi 3, 1
    bn.lid x5++, 0(ptr)
  beq x6, x0, fail
  jal x1, helper
  bn.st w0, 0(ptr++)
  ret
g:
  bn.cmp w0, w1, FG1
  ret
/* Neither of these has a header. */
helper:
  kc.squeezex x6
  ret
fail:
  li x20, 1
  ecall
"""


@pytest.mark.parametrize(
    ("listed", "errors", "warnings"),
    [
        ("x5, x6, w2 to w4,\n * FG1, the sponge", [], []),
        ("x5", ["also changes x6, w2 to w4, FG1.C, FG1.M, FG1.L, FG1.Z, the sponge"], []),
        (
            "x5 to x7, w2 to w4, FG1, the sponge, TW",
            [],
            ["does not change x7", "does not change TW"],
        ),
        ("x5, x6, w2 to w4, FG1, sponge, prt", ["lists prt, which is no register or range"], []),
    ],
)
def test_clobbers(listed, errors, warnings):
    findings = check_clobbers(code(ROUTINE.format(listed)))
    assert findings.errors == [f"prog.s:5: f {text}" for text in errors]
    assert findings.warnings == [f"prog.s:5: f {text}" for text in warnings]


def test_a_routine_that_never_returns_does_not_excuse_its_header():
    text = "jal x1, f\njal x1, g\n/** Clobbered: x5 */\nf: li x5, 1\nli x6, 1\nret\ng: ecall"
    assert check_clobbers(code(text)).errors == ["prog.s:3: f also changes x6"]


def test_no_header_is_no_pass():
    assert "nothing was checked" in check_clobbers(code("f: li x5, 1; ret")).warnings[0]


def test_objects_keep_their_local_names():
    text = """
.equ ptr, {ptr}
.globl {name}
/** clobbered: ptr, x5 */
{name}: jal x1, helper
  li ptr, 0
  ret
/** clobbered: x5 */
helper: li {changed}, 0
  ret"""
    Path("a.s").write_text(text.format(name="a", ptr="x10", changed="x5"))
    Path("b.s").write_text(text.format(name="b", ptr="x11", changed="x11"))
    assert run("util/otbn_build.py", "a.s", "b.s").returncode == 0
    assert check_clobbers(Code("a.elf")).errors == ["b.s:8: helper also changes x11"]
    with pytest.raises(ToolError, match="several objects have a local label helper"):
        check_const_time(Code("a.elf"), "helper")


def test_commands():
    build("addi x1, x0, 4\nf: loop x2, 1\nnop\nret", name="bad")
    build("loop x2, 1\nnop\necall", name="slow")
    build("lw x3, 0(x2)\necall", name="leaky")
    build("jal x1, f\necall\nf: ret", name="good")
    unchecked = "no routine has a header, so nothing was checked"
    counts = "Minimum instruction count: {}\n{}\n"
    for command, status, output in [
        ("check_loop.py -v good.elf", 0, "check_loop: PASS\n"),
        ("check_call_stack.py good.elf", 0, ""),
        (
            "check_call_stack.py bad.elf",
            1,
            "check_call_stack: ERROR: x1 is an operand of addi x1, x0, 4 at PC 0x0 (bad.s:1)\n",
        ),
        ("check_const_time.py bad.elf --verbose --subroutine f --constants x2:5", 0, "PASS\n"),
        (
            "check_const_time.py slow.elf",
            1,
            "ERROR: x2 can steer the loop count of loop x2, 1 at PC 0x0 (slow.s:1)\n",
        ),
        (
            "check_const_time.py leaky.elf --secrets x2 --secrets x3",
            1,
            "ERROR: x2 can steer the DMEM address of lw x3, 0(x2) at PC 0x0 (leaky.s:1)\n",
        ),
        (
            "check_const_time.py leaky.elf --warn-unknown-secrets --secrets d0",
            0,
            "WARN: unknown secret d0, which is not checked\n",
        ),
        (
            "check_const_time.py leaky.elf --warn-unknown-secrets --secrets x1 x2",
            1,
            "WARN: unknown secret x1, which is not checked\n"
            "ERROR: x2 can steer the DMEM address of lw x3, 0(x2) at PC 0x0 (leaky.s:1)\n",
        ),
        ("check_const_time.py leaky.elf --ignore-addresses", 0, ""),
        (
            "check_const_time.py leaky.elf --warn-addresses",
            0,
            "WARN: x2 can steer the DMEM address of lw x3, 0(x2) at PC 0x0 (leaky.s:1)\n",
        ),
        (
            "check_const_time.py slow.elf --warn-addresses",
            1,
            "ERROR: x2 can steer the loop count of loop x2, 1 at PC 0x0 (slow.s:1)\n",
        ),
        (
            "get_instruction_count_range.py bad.elf --subroutine f --constants x2:5",
            0,
            counts.format(7, "Maximum instruction count: 7"),
        ),
        ("check_const_time.py leaky.elf --secret x3", 2, ""),
        ("check_const_time.py bad.elf --constants x2:5", 2, ""),
        (
            "get_instruction_count_range.py good.elf",
            0,
            counts.format(3, "Maximum instruction count: 3"),
        ),
        (
            "get_instruction_count_range.py bad.elf --subroutine f",
            0,
            counts.format(3, "The maximum instruction count is unknown."),
        ),
        ("get_instruction_count_range.py bad.elf --subroutine g", 1, ""),
        ("check_clobbers.py good.elf", 0, f"check_clobbers: WARN: {unchecked}\n"),
        ("check_loop.py good.s", 1, ""),
    ]:
        result = run(*command.split())
        assert (result.returncode, result.stdout) == (status, output), command
