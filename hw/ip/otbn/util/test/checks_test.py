# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Each static check passes what is right and finds what is planted."""

import math
import random
from pathlib import Path

import pytest
from helpers import build, run

from otbn_tools.checks.clobbers import check_clobbers
from otbn_tools.checks.code import Code
from otbn_tools.checks.const_time import check_const_time
from otbn_tools.checks.insn_count import count_range
from otbn_tools.checks.loops import check_loops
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
        (f"1: addi x9, x8, 0; addi x8, x7, 0; bne x3, x0, 1b; {BRANCH}", "x7", "control flow"),
        (f"jal x1, f; {BRANCH}; ecall; f: addi x9, x2, 0; ret", "x2", "control flow"),
        (f"li x3, 1; bne x3, x0, 1f; {BRANCH}; 1:", "x9", None),
        (f"bn.movt w7; bn.ct.dsa w2, w3, tw; {W3_BRANCH}", "w7", "control flow"),
        (f"bn.stp.8s w7, 4, x2++; bn.ldp.8s w3, 4, x2++; {W3_BRANCH}", "w7", "control flow"),
        (f"kc.absorb w7, 8; kc.squeezex x9; {BRANCH}", "w7", "control flow"),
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
    assert len(check_const_time(program, "f", constants={3: 5}).errors) == 1
    assert not check_const_time(program, "f", constants={3: 5}, ignore=["g"]).errors
    assert "cannot tell where" in check_const_time(program, "h", ["w0"]).errors[0]
    with pytest.raises(ToolError, match="unknown secret w32"):
        check_const_time(program, secrets=["w32"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"la x1, 1f; ret; 1: {BRANCH}", "this use of x1"),
        (f"jal x1, f; {BRANCH}; f: jal x1, g; li x9, 0; ret; g: addi x0, x1, 0; ret", "use of x1"),
        (f"jal x1, f; ecall; {BRANCH}; f: jalr x0, x1, 4", "where this goes"),
        (f"csrrw x0, kmac_cfg, x9; csrrs x9, kmac_cfg, x0; {BRANCH}", "this OTBN lacks"),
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
        ("check_const_time.py leaky.elf --ignore-addresses", 0, ""),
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
