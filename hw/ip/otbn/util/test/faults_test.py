# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The fault campaign skips what it should, and judges each run as its manual says."""

import pytest
from helpers import build

from otbn_campaigns import Secret
from otbn_campaigns.faults import Flag, Output, Verdict, Window, attack, secret_input, sweep
from otbn_campaigns.faults.command import main
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program

DATA = """
.data
key: .word 0
y0: .word 0
gap: .word 0
y1: .word 0
ok: .word 0x739
.bss
unwritten: .zero 4"""
Y0 = Output(("y0",), 4)
STORE = "\nsw x2, %lo(y0)(x0); ecall"


def campaign(code, mode="corruption", a=0x0F, b=0xF0, **options):
    build(code + DATA)
    program = Program.load("prog.elf")
    inputs = (secret_input(program, [Secret(("key",), "unmasked", 4, value)]) for value in (a, b))
    return attack(program, mode, *inputs, **{"ok": Flag("ok"), "output": Y0, "jobs": 1} | options)


def skips(*args, **options):
    """Each success as an instruction's number and its execution."""
    return [(skip.pc // 4, skip.execution) for skip in campaign(*args, **options).successes]


def test_the_first_two_executions_of_each_address_are_skipped():
    # The third instruction is the start of one block and the middle of another.
    code = "jal x1, second; jal x1, first; jal x1, first" + STORE
    code += "\nunimp; first: add x2, x2, 1; second: add x2, x2, 2; ret; unimp"
    found = campaign(code)
    assert [(skip.pc // 4, skip.execution) for skip in found.successes] == [
        (0, 1), (7, 1), (1, 1), (6, 1), (7, 2), (2, 1), (6, 2), (3, 1)
    ]  # fmt: skip
    assert found.verdicts == {Verdict.SUCCEEDED: 8, Verdict.CRASHED: 3}


def test_a_loop_turns_although_its_last_instruction_is_skipped():
    found = campaign("loopi 4, 1; slli x2, x2, 0; li x2, 0; loopi 4, 1; add x2, x2, 1" + STORE)
    # Without the loop the sum is 1, and without one addition 3. It should be 4.
    assert [(s.pc // 4, s.agreement) for s in found.successes] == [
        (3, 30 / 32), (4, 29 / 32), (4, 29 / 32), (5, 31 / 32)
    ]  # fmt: skip


def test_points_far_into_a_run_and_in_many_batches():
    delay = "loopi 100, 3; loopi 200, 1; nop; nop\n"
    code = delay + "wfi\n" + "add x2, x2, 1\n" * 40 + delay + "add x2, x2, 1" + STORE
    found = skips(code)
    assert found == [(number, 1) for number in [*range(5, 45), 49, 50]]
    assert skips(code, jobs=3) == found


def test_what_is_caught():
    slow = "li x3, 300; li x3, 1; loop x3, 1; nop" + STORE
    assert campaign(slow).verdicts[Verdict.TOO_LONG] == 1
    endless = "li x3, 1; 1: beq x3, x0, 1b" + STORE
    assert campaign(endless).verdicts[Verdict.TOO_LONG] == 1
    flagged = "li x3, 0x739; sw x3, %lo(ok)(x0)" + STORE
    assert campaign(flagged).verdicts[Verdict.NOT_OK] == 1
    unwritten = campaign("sw x0, %lo(unwritten)(x0); ecall", output=Output(("unwritten",), 4))
    assert unwritten.verdicts == {Verdict.CRASHED: 2}


def test_a_fixed_count_catches_a_changed_path_but_not_a_lost_result():
    code = "li x2, 5; jal x0, 1f; add x2, x2, 1; 1:" + STORE
    assert skips(code) == [(0, 1), (1, 1), (3, 1)]
    assert skips(code, fixed_count=True) == [(0, 1), (3, 1)]


def test_the_threshold_of_corruption():
    code = "li x2, 0xff; xor x2, x2, 0x100; xor x2, x2, 0x600" + STORE
    assert [skips(code, threshold=bits / 32) for bits in (32, 31, 30, 24, 21)] == [
        [(0, 1), (1, 1), (2, 1), (3, 1)],
        [(0, 1), (2, 1), (3, 1)],
        [(0, 1), (3, 1)],
        [(3, 1)],
        [],
    ]


def test_the_threshold_of_collision():
    # A and B differ in 8 bits, and in 16 once those are spread.
    code = "lw x2, 0(x0); sll x3, x2, 8; or x2, x2, x3" + STORE
    assert skips(code, "collision") == [(0, 1), (3, 1)]
    assert skips(code, "collision", threshold=0.75) == [(0, 1), (1, 1), (2, 1), (3, 1)]


def test_a_collision_needs_both_inputs_to_be_ok():
    check = "lw x4, 0(x0); li x5, 0x0f; beq x4, x5, 1f; xor x4, x4, x2; xor x4, x4, 0x739"
    code = f"lw x2, 0(x0); {check}; sw x4, %lo(ok)(x0); 1:" + STORE
    assert (0, 1) not in skips(code, "collision")
    assert (0, 1) in skips(code, "collision", ok=None)


def test_a_collision_with_an_input_that_passes_by_the_skip():
    code = "lw x3, 0(x0); li x4, 0xf0; beq x3, x4, 1f; li x2, 1; 1:" + STORE
    assert (3, 1) in skips(code, "collision")


@pytest.mark.parametrize(("symbols", "second"), [(("y0", "y1"), "y1"), (("y0",), "gap")])
@pytest.mark.parametrize(("join", "split"), [("boolean", "xor"), ("additive", "sub")])
def test_shares_are_joined_and_every_run_has_fresh_randomness(symbols, second, join, split):
    code = f"csrrs x3, urnd, x0; lw x2, 0(x0); {split} x2, x2, x3; sw x3, %lo({second})(x0)" + STORE
    found = campaign(code, output=Output(symbols, 4, join, 1 << 32))
    assert [skip.pc // 4 for skip in found.successes] == [1, 2, 3, 4]
    # A share alone is random, so even a skip that does nothing seems to change it.
    for source in ("rnd", "urnd"):
        assert (0, 1) in skips("nop;" + code.replace("urnd", source))


def test_two_unmasked_symbols_are_one_result():
    found = campaign("li x3, 1; sw x3, %lo(y1)(x0)" + STORE, output=Output(("y0", "y1"), 4))
    assert [skip.agreement for skip in found.successes] == [63 / 64] * 2


def test_a_bypass_may_take_longer_than_the_refusal():
    work = "loopi 100, 1; nop; ecall; unimp"
    code = f"lw x3, 0(x0); li x4, 0xf0; bne x3, x4, 1f; unimp; 1: {work}"
    assert skips(code, "bypass") == [(0, 1), (1, 1)]
    code = f"lw x3, 0(x0); li x4, 0x0f; bne x3, x4, 1f; {work}; 1: unimp"
    assert skips(code, "bypass") == [(2, 1)]


WINDOWED = "loopi 3, 4; a: add x2, x2, 1; jal x1, f; b: add x2, x2, 1; nop" + STORE
WINDOWED += "; f: add x2, x2, 1; ret"


def test_every_execution_in_a_window_is_skipped_and_no_other():
    found = skips(WINDOWED, window=Window(["a"], ["b"]))
    assert found == [(number, turn) for turn in (1, 2, 3) for number in (1, 2, 7)]
    with pytest.raises(ToolError, match="never reaches"):
        campaign("ecall; a: ecall", window=Window(["a"]))


def test_a_sweep_sees_each_end_and_leaves_the_undisturbed_run():
    build(WINDOWED.replace("nop", "wfi") + DATA)
    machine = Machine(Program.load("prog.elf"))

    def serve(machine):
        machine.write_word("gap", machine.read_word("gap") + 1)

    def look(machine):
        return machine["x2"], machine.read_word("gap")

    def seen(**options):
        machine.reload()
        machine.start()
        window = Window(["b"], ["a"])
        runs = sweep(machine, window, look, max_cycles=1000, serve=serve, **options)
        return [(point.pc // 4, point.execution, *end) for point, end in runs]

    assert seen(choose=lambda point: point.execution == 3) == [(3, 3, 8, 3), (4, 3, 9, 2)]
    assert look(machine) == (9, 3)
    assert seen(until="f") == [(3, 1, 3, 1), (4, 1, 4, 0)]


def test_the_attack_is_checked():
    with pytest.raises(ToolError, match="one of the attacks"):
        campaign("ecall", "glitch")


def test_the_report(capsys):
    build("f: lw x2, 0(x0)\nbeq x2, x0, 1f\nsw x0, %lo(ok)(x0)\n1: ecall" + DATA)
    flags = ["--attack=bypass", "--ok=ok", "--input-b=key=unmasked:4:1"]
    assert main(["prog.elf", *flags]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "ERROR: f (prog.s:1): lw x2, 0(x0): without execution 1, B is OK",
        "3 skips: 1 succeeded, 1 not OK, 1 crashed",
        "FAIL",
    ]
