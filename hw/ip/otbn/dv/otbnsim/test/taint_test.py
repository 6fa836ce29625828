# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The taint mode finds planted leaks, and passes code that has none."""

import random
from pathlib import Path

import cases
import pytest

from otbnsim import Machine, SimulatorError, Stop, Taint
from otbnsim.cli.standalone import main

MARKS = Path(__file__).parents[6] / "sw/otbn/crypto/common/public.inc"

# `key` is secret and all zero. x10 holds its address, and x11 that of `out`.
FRAME = f"""
.include "{MARKS}"
la x10, key | la x11, out | {{}} | ecall
.data | plain: .zero 32 | key: .zero 32 | out: .zero 64"""

# These reveal x5, and the first word of w0.
BRANCH = "beq x5, x0, .+4"
REVEAL = f"bn.st w0, 0(x11) | lw x5, 0(x11) | {BRANCH}"


@pytest.fixture
def follow(machine):
    def run(code):
        m = machine(FRAME.format(code))
        taint = Taint(m.program)
        taint.set_dmem("key", 32)
        assert m.run(observer=taint) is Stop.DONE, m.explain()
        return taint

    return run


@pytest.mark.parametrize(
    ("code", "what"),
    [
        (f"lw x5, 28(x10) | {BRANCH}", "control flow"),
        ("lw x5, 0(x10) | la x6, 1f | add x6, x6, x5 | jalr x0, x6, 0 | 1:", "control flow"),
        ("lw x5, 0(x10) | addi x5, x5, 1 | loop x5, 1 | nop", "loop count"),
        ("lw x5, 0(x10) | lw x6, 0(x5)", "DMEM address"),
        ("lw x5, 0(x10) | bn.stp.8s w0, 1, x5++", "DMEM address"),
        ("lw x5, 0(x10) | bn.qmult.kem w0, w0, tw, x5++", "DMEM address"),
        ("lw x5, 0(x10) | bn.movr x0, x5", "register index"),
        ("lw x5, 0(x10) | kc.absorbn w0, x5", "sponge position"),
        ("bn.ld w0, 0(x10) | kc.restore w0, 6", "sponge position"),
        (f"bn.ld w0, 0(x10) | bn.cmp w0, w1 | csrrs x5, fg0, x0 | {BRANCH}", "control flow"),
        (
            f"bn.ld w1, 0(x10) | kc.absorb w1, 1 | kc.pad 6 | kc.cbd w0, 2 | {REVEAL}",
            "control flow",
        ),
        (f"bn.ldt 0(x10) | bn.ct.dsa w0, w1, tw | {REVEAL}", "control flow"),
        (f"li x6, 7 | bn.lid x6, 0(x10) | bn.mov w0, w7 | {REVEAL}", "control flow"),
        (f"li x6, 60 | bn.ld w1, 0(x10) | bn.ldp.8s w0, 4, x6++ | {REVEAL}", "control flow"),
        (
            "lw x6, 0(x10) | sw x6, 4(x11) | bn.ld w0, 0(x11)"
            f" | bn.rshi w0, w0, w0 >> 32 | {REVEAL}",
            "control flow",
        ),
        (f"lw x1, 0(x10) | li x1, 0 | addi x6, x1, 0 | addi x5, x1, 0 | {BRANCH}", "control flow"),
        (f"bn.ld w0, 0(x10) | bn.mulqacc.so w0.U, w1.0, w1.0, 0 | {REVEAL}", "control flow"),
        (f"bn.ld w1, 0(x10) | bn.mulqacc.so w0.L, w1.0, w1.0, 0 | {REVEAL}", "control flow"),
        (f"bn.wsrr w0, rnd | {REVEAL}", "control flow"),
        (f"bn.wsrr w0, key_s0_h | {REVEAL}", "control flow"),
    ],
)
def test_leaks(follow, code, what):
    assert [leak.what for leak in follow(code).leaks] == [what]


@pytest.mark.parametrize(
    "code",
    [
        f"lw x5, -4(x10) | {BRANCH}",
        f"sw x0, 0(x10) | lw x5, 0(x10) | {BRANCH}",
        f"lw x1, 0(x10) | jal x1, 1f | addi x6, x1, 0 | li x1, 0 | addi x5, x1, 0 | {BRANCH}"
        " | ecall | 1: ret",
        f"bn.ld w0, 0(x10) | bn.mulqacc.so w0.L, w1.0, w1.0, 0 | {REVEAL}",
        f"bn.ld w1, 0(x10) | bn.mulqacc.so w0.U, w1.0, w1.0, 0 | {REVEAL}",
        f"lw x6, 0(x10) | sw x6, 4(x11) | bn.ld w0, 0(x11) | {REVEAL}",
        f"bn.ld w0, 0(x10) | bn.xor w0, w0, w0 | {REVEAL}",
        f"bn.ld w0, 0(x10) | bn.wsrr w0, urnd | {REVEAL}",
        f"bn.ld w1, 0(x10) | kc.absorb w1, 8 | kc.init shake128 | kc.squeeze w0, 4 | {REVEAL}",
        "bn.ld w0, 0(x10) | kc.absorb w0, 8 | kc.save w1, 6 | kc.restore w1, 6 | kc.bounded w0, 2",
        f"bn.ldp.8s w0, 4, x10++ | li x6, 0 | bn.ldp.8s w0, 4, x6++ | {REVEAL}",
    ],
)
def test_no_leaks(follow, code):
    assert not follow(code).leaks


@pytest.mark.parametrize(
    "code",
    [
        f'lw x5, 0(x10) | public x5, "a test" | {BRANCH}',
        f'.equ w_key, w0 | bn.ld w0, 0(x10) | public w_key, "it\'s a test, too" | {REVEAL}',
        f'bn.ld w0, 0(x10) | bn.cmp w0, w1 | public_flags 0, "a" | csrrs x5, fg0, x0 | {BRANCH}',
        f'public_dmem key+4, x0, 4, "a test" | lw x5, 4(x10) | {BRANCH}',
        f'public_dmem -28, x11, 4, "a test" | lw x5, 4(x10) | {BRANCH}',
    ],
)
def test_marks(follow, code):
    taint = follow(code)
    assert not taint.leaks and not taint.unused_marks()
    assert follow(" | ".join(part for part in code.split(" | ") if "public" not in part)).leaks


def test_a_mark_covers_only_what_it_names(follow):
    taint = follow(
        f'public x6, "idle" | public_dmem key, x0, 5, "a test" | lw x5, 4(x10) | {BRANCH}'
    )
    assert taint.leaks and [mark.register for mark in taint.unused_marks()] == ["x6"]
    with pytest.raises(SimulatorError, match="names no register"):
        follow("_public_99:")


def test_marks_in_several_objects_and_in_dropped_code(link):
    elf = link(
        f'.include "{MARKS}" | public x5, "a test" | {BRANCH} | jal x0, f',
        f'.include "{MARKS}" | .globl f | f: public x6, "a test" | loop x6, 1 | nop | ecall'
        ' | .section .text.unused | public x7, "dropped" | ret',
    )
    Path("case").write_text('{input: {regs: {x6: "0x1"}}}')
    assert main([elf, "--testcase=case", "--secret=x5", "--secret=x6"]) == 0


def test_secrets_left_in_dmem(follow):
    taint = follow(
        "bn.ld w0, 0(x10) | bn.st w1, 0(x10) | addi x11, x11, 20"
        " | bn.stp.16h w0, 10, x11++ | bn.stp.16h w1, 12, x11++"
    )
    assert taint.secret_ranges() == [range(84, 104)]
    assert list(taint.findings({"out": 32})) == ["8 secret bytes are left at out+0x20"]
    assert not list(taint.findings({"out": 40}))


@pytest.mark.parametrize("seed", range(6))
def test_whatever_changes_with_a_secret_is_tainted(seed):
    """Run random programs on two secrets. Only tainted bytes may differ."""
    steering = ("kc.uniform", "kc.bounded", "kc.restore", "kc.squeezex")
    program = cases.mixed(seed, [m for m in cases.EXTENSION if m not in steering]).program()
    dumps = []
    for secret in range(2):
        m, taint, rng = Machine(program), Taint(program), random.Random(secret)
        for address in range(0, len(program.dmem), 300):
            m.write(address, rng.randbytes(4))
            taint.set_dmem(address, 4)
        assert m.run(observer=taint) is Stop.DONE and not taint.leaks
        dumps.append(b"".join(row.to_bytes(32, "little") for row in m.dmem.rows))
    differing = {address for address, (a, b) in enumerate(zip(*dumps, strict=True)) if a != b}
    assert max(differing) >= cases.RESULTS
    assert differing <= {address for span in taint.secret_ranges() for address in span}


def test_command(build, capsys):
    elf = build(FRAME.format(f"lw x5, 0(x10) | sw x5, 0(x11) | {BRANCH}"))
    assert main([elf, "--secret=plain:32", "--secret=w3"]) == 0
    assert main([elf, "--secret=key:4", "--secret-output=key:32"]) == 1
    assert capsys.readouterr().err.splitlines() == [
        "test.elf: a secret steers the control flow at 0x18 (test.s:7): beq x5, x0, .+4 # 0x1c",
        "test.elf: 4 secret bytes are left at out",
    ]
    assert main([elf, "--secret=kye:4"]) == 1 and "no symbol 'kye'" in capsys.readouterr().err
    for secret in ("x32", "x0", "key", "key:0"):
        assert main([elf, f"--secret={secret}"]) == 1 and secret in capsys.readouterr().err


@pytest.mark.parametrize(
    ("secret", "status", "message"),
    [
        ("key+4:4", 0, ""),
        ("plain + 0x20:0x1", 1, "control flow"),
        ("test.s:5", 1, "control flow at load+0xc (test.s:8)"),
        ("./test.s:6", 1, "control flow"),
        ("load+4", 1, "control flow"),
        ("test.s:9", 0, ""),
        ("test.s:8", 1, "writes nothing"),
        ("test.s:11", 1, "did not run"),
        ("test.s:99", 1, "the nearest is on line 12"),
        ("other.s:5", 1, "comes from a file 'other.s'"),
    ],
)
def test_places_of_secrets(build, capsys, secret, status, message):
    source = FRAME.format(
        f"load: bn.ld w0, 0(x10++) | bn.st w0, 0(x11++) | lw x5, -32(x11) | {BRANCH}"
        " | bn.ld w1, 0(x10++) | ecall | li x5, 1"
    )
    assert main([build(source), f"--secret={secret}"]) == status
    assert message in capsys.readouterr().err


def kmac_session(cfg, message):
    """Hashes a WDR, and leaves the start of the digest in w0."""
    wait = "loopi 250, 1 | nop"
    command = f"li x2, {{}} | csrrw x0, kmac_ctrl, x2 | {wait}".format
    return " | ".join(
        [
            f"li x2, {cfg | (cfg ^ 63) << 16} | csrrw x0, kmac_cfg, x2 | {command(1)}",
            f"bn.wsrw kmac_data_s0, {message} | bn.wsrw kmac_data_s1, w9",
            f"li x2, -1 | csrrw x0, kmac_strb, x2 | {command(2)} | {command(4)}",
            f"bn.wsrr w0, kmac_data_s1 | {command(8)} | {command(16)}",
        ]
    )


SHAKE256, KMAC256 = 0x14, 0x34


@pytest.mark.parametrize(
    ("code", "leaks"),
    [
        (kmac_session(SHAKE256, "w1"), True),
        (kmac_session(SHAKE256, "w2"), False),
        (kmac_session(KMAC256, "w2"), True),
        (kmac_session(SHAKE256, "w1") + " | " + kmac_session(SHAKE256, "w2"), False),
        (
            kmac_session(KMAC256, "w2") + " | li x2, 1 | csrrw x0, kmac_ctrl, x2 | bn.wsrr w0, 8",
            True,
        ),
        (
            "bn.wsrw mai_in1_s1, w1 | li x2, 47 | csrrw x0, mai_ctrl, x2 | bn.wsrr w0, mai_res_s0",
            True,
        ),
        ("bn.wsrw mai_in1_s1, w1 | bn.wsrr w0, mai_in1_s0", False),
        ("bn.wsrw urnd_state, w1 | bn.wsrr w0, urnd", True),
    ],
    ids=range(8),
)
def test_units(follow, code, leaks):
    assert bool(follow(f"bn.ld w1, 0(x10) | {code} | {REVEAL}").leaks) == leaks


def test_the_key_may_be_the_only_secret(build):
    elf = build(FRAME.format(f"bn.wsrr w0, key_s0_l | {REVEAL}"))
    assert (main([elf]), main([elf, "--taint"])) == (0, 1)


def test_a_run_that_faults_does_not_pass(build):
    elf = build(FRAME.format("lw x5, 0(x10) | lw x6, 1(x5)"))
    assert (main([elf]), main([elf, "--secret=key:4"])) == (0, 1)
