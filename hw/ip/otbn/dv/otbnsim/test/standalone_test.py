# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The command line and the formats of standalone.py."""

import hashlib
import os
import random
import re
import signal
import sys
from itertools import count, pairwise
from pathlib import Path

import pytest

from otbn_tools.build import build_elf
from otbnsim import Breakpoint, Machine, SimulatorError, Stop, progress
from otbnsim.cli.standalone import main

PROGRAM = """main: li x3, 5 | jal x1, twice | sw x3, 4(x0) | end: ecall
twice: lw x4, 0(x0) | add x3, x3, x4 | bn.broadcast w1, x3 | ret
.data | inp: .word 7"""


@pytest.fixture
def run(build, capsysbinary):
    """Builds a program and runs the command on it. Gives its status, stdout and stderr."""

    def run_command(source, *flags, decode=True):
        status = main([*flags, "--", build(source) if source else "test.elf"])
        out, err = capsysbinary.readouterr()
        return status, out.decode() if decode else out, err.decode()

    return run_command


def test_register_dump(run):
    status, out, err = run(PROGRAM, "--dump-regs", "-")
    lines = out.splitlines()
    assert (status, err, len(lines)) == (0, "", 67)
    assert lines[:4] == [
        " ERR_BITS = 0x00000000",
        " INSN_CNT = 0x00000008",
        " STOP_PC = 0x0000000c",
        " x0  = 0x00000000",
    ]
    assert (lines[6], lines[34]) == (" x3  = 0x0000000c", " x31 = 0x00000000")
    assert lines[36] == " w1  = 0x" + "0000000c" * 8


def test_dmem_dump(run):
    expected = b"\1\7\0\0\0\1\x0c\0\0\0".ljust(40960, b"\0")
    assert run(PROGRAM, "--dump-dmem", "-", decode=False)[1] == expected
    run(None, "--dump-dmem", "dmem.bin")
    assert Path("dmem.bin").read_bytes() == expected


def test_statistics(run):
    lines = run(PROGRAM, "--dump-stats", "-")[1].splitlines()
    assert lines[:6] == [
        "",
        "Execution time",
        "--------------",
        "OTBN executed 8 instructions in 24 cycles.",
        "The execution stalled for 16 cycles (200.0 percent).",
        "The execution would take 0.00 ms @ 100 MHz.",
    ]
    titles = [title for title, below in pairwise(lines) if title and below == "-" * len(title)]
    assert titles[1:] == [
        "Instruction frequencies",
        "Basic block statistics",
        "Function call statistics",
        "Loop statistics",
    ]
    assert "executed 0 instructions in 14 cycles" in run("ret", "--dump-stats", "-")[1]


def test_cycle_trace(run):
    lines = run(PROGRAM, "-v")[1].splitlines()
    assert len(lines) == 24 - 13
    assert lines[0] == f"00000000 | {'addi x3, x0, 5':45} | [x03 = 0x00000005]"
    assert lines[1] == f"00000004 | {'(stall)':45} | []"
    assert lines[-2].endswith("[dmem[0x4] = 0x0000000c]")


def test_source_trace(run):
    lines = [
        " ".join(line.split()) for line in run(PROGRAM, "--trace-routine=twice")[1].split("\n")
    ]
    assert lines == [
        "5 twice (test.s:5) lw x4, 0(x0) x04 = 0x00000007",
        "6 twice+0x4 (test.s:6) add x3, x3, x4 x03 = 0x0000000c",
        "7 twice+0x8 (test.s:7) bn.broadcast w1, x3 w01 = [12 12 12 12 12 12 12 12]",
        "9 twice+0xc (test.s:8) jalr x0, x1, 0",
        "",
    ]
    assert "w01 = [12 0 12 0 " in run(None, "--trace-lanes=16")[1]


def test_traces_show_what_is_new_in_a_unit(run):
    source = (
        "li x2, 0x2f | kc.init sha3_256 | kc.absorbx x2, 1 | kc.pad 6 | csrrw x0, mai_ctrl, x2"
        " | bn.movt w0 | ecall"
    )
    for flag in ("--trace=-", "-v"):
        lines = run(source, flag)[1].splitlines()
        assert "pqc.function = sha3_256" in lines[1] and "function" not in lines[2]
        assert f"pqc.pos = 1, pqc.sponge = 2f{'00' * 199}" in lines[2]
        digest = hashlib.sha3_256(b"\x2f").hexdigest()
        assert f"pqc.pos = 0, pqc.permuting = 1, pqc.sponge = {digest}" in lines[3]
        assert "mai.operation = SEC_ADD, mai.busy = 1" in lines[4]
        assert "pqc." not in lines[5]


def test_dump_units(run):
    lines = run("ecall", "--dump-units=-")[1].splitlines()
    assert {"pqc.pos = 0", "kmac.phase = Idle", "mai.busy = 0", "urnd.stopped = 0"} <= {*lines}
    assert "pqc" not in run(None, "--dump-units=-", "--no-extension")[1]


@pytest.mark.parametrize(
    ("flags", "status", "ctrl", "default_urnd"),
    [
        ([], 0x80B10001, 0x16, True),
        (["--no-urnd-ctrl"], 0x80B10000, 0x16, True),
        (["--follow-rtl"], 0x80B10001, 0x2E, True),
        (["--urnd-seed=1"], 0x80B10001, 0x16, False),
    ],
)
def test_flags_of_the_units(run, flags, status, ctrl, default_urnd):
    source = "csrrs x2, urnd, x0 | csrrs x3, urnd_status, x0 | csrrs x4, mai_ctrl, x0 | ecall"
    out = run(source, "--dump-regs=-", *flags)[1]
    assert f" x3  = {status:#010x}\n x4  = {ctrl:#010x}\n" in out
    assert (" x2  = 0x7776eeef" in out) == default_urnd


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_shown_on_a_terminal_only(machine, monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    m, shown = machine("1: jal x0, 1b"), ""
    with progress.progress(m, None):
        while m.run(m.cycles + 50_000) and terminal and not shown:
            shown = capsys.readouterr().err
    assert ("cycles" in shown + capsys.readouterr().err) == terminal


def test_a_trace_escapes_a_name_in_another_encoding(run):
    source = Path(os.fsdecode(b"caf\xe9.s"))
    source.write_text("ecall\n")
    build_elf([source], Path("test.elf"))
    assert "(caf\\udce9.s:1)" in run(None, "--trace=-")[1]


def test_profile_files(run, monkeypatch):
    monkeypatch.setenv("COVERAGE_OUTPUT_FILE", "lcov")
    assert run(PROGRAM, "--profile=p", "--annotate=twice", "--flame-graph=f") == (0, "", "")
    assert "add x3, x3, x4" in Path("p").read_text()
    assert "main;twice 4\n" in Path("f").read_text()
    assert Path("lcov").read_text().startswith("SF:test.s\nDA:1,1\n")


def test_testcase(run):
    Path("case.hjson").write_text(
        '{entrypoint: "twice", input: {regs: {x3: "0x3"}, dmem: {inp: "0x1 00"}}}'
    )
    status, out, err = run(PROGRAM, "--testcase=case.hjson", "--dump-regs=-", "--fail-on-fault")
    assert (status, err) == (0, "")
    assert " ERR_BITS = 0x00000004\n" in out and " x3  = 0x00000103\n" in out


def test_exit_status(run):
    explanation = "test.elf: ILLEGAL_INSN: bn.broadcast needs the extension\n  at twice+0x8"
    for flags, expected in (([], 0), (["--fail-on-fault"], 1)):
        status, _, err = run(PROGRAM, "--no-extension", *flags)
        assert status == expected and err.startswith(explanation)
    assert run(PROGRAM, "--max-cycles=24")[0] == 0
    status, _, err = run(PROGRAM, "--max-cycles=23")
    assert status == 1 and "still running after 23 cycles, at end (test.s:4)" in err
    assert run(PROGRAM.replace("end:", "_expected_end_addr:"))[0] == 0
    assert run("_expected_end_addr: nop | ecall")[0] == 1


def assert_one_line(outcome, text):
    status, _, err = outcome
    assert status == 1 and text in err and err.count("\n") == 1, err


def test_bad_programs(run):
    assert_one_line(
        run("jal x0, .+64"), "0x40 is reached after 0x0 (test.s:1), but the program ends at 0x4"
    )
    assert_one_line(run("nop"), "IMEM address 0x4")
    assert_one_line(run(".data | .word 1"), "no instructions")
    assert_one_line(run("loopi 9, 1 | _loop_warp_5_2: nop | ecall"), "backwards")
    assert_one_line(run(PROGRAM, "--trace-routine=thrice"), "no symbol 'thrice'")
    elf = Path("test.elf").read_bytes()
    for data, text in [
        (b"", "not an ELF"),
        (PROGRAM.encode(), "not an ELF"),
        (elf[:100], "cut short"),
        (elf[:18] + b"\x3e" + elf[19:], "another machine"),
    ]:
        Path("test.elf").write_bytes(data)
        assert_one_line(run(None), text)


def test_bad_outputs_lose_nothing(run):
    assert_one_line(run(PROGRAM, "--dump-regs=no/folder"), "no/folder: No such file")
    elf = Path("test.elf").read_bytes()
    assert_one_line(run(None, "--dump-regs=./test.elf"), "would overwrite")
    Path("old").write_text("results")
    assert_one_line(run(None, "--dump-regs=old", "--testcase=missing"), "missing: No such file")
    assert (Path("test.elf").read_bytes(), Path("old").read_text()) == (elf, "results")


def test_outputs_that_name_one_file(run):
    Path("old").write_text("results")
    assert_one_line(run(PROGRAM, "--dump-regs=old", "--profile=./old"), "would overwrite")
    assert_one_line(run(None, "--dump-regs=old", "--dump-dmem=old"), "would overwrite")
    assert_one_line(run(None, "--dump-regs=old", "--profile=no/folder"), "No such file")
    assert Path("old").read_text() == "results"
    assert run(None, "--dump-regs=old", "--profile=old", "--dump-dmem=/dev/null")[0] == 0
    assert Path("old").read_text().startswith(" ERR_BITS") and "twice" in Path("old").read_text()
    assert_one_line(run(None, "--dump-regs=/dev/full"), "No space left")


@pytest.mark.parametrize("flag", ["--testcase", "--dump-regs", "--trace-routine"])
def test_an_empty_value_is_none_with_a_warning(run, flag):
    status, out, err = run(PROGRAM, f"{flag}=")
    assert (status, out) == (0, "") and f"warning: {flag} is empty" in err


def test_a_later_value_replaces_an_earlier_one_with_a_warning(run):
    status, _, err = run(PROGRAM, "--dump-regs=a", "--dump-regs=b")
    assert status == 0 and "warning: --dump-regs is given twice; only b counts" in err
    assert Path("b").exists() and not Path("a").exists()


@pytest.mark.parametrize("flags", [[], ["--profile=-", "--dump-regs=regs"]])
def test_ctrl_c_says_where_it_was(run, monkeypatch, flags):
    reads = count()

    def read_rnd(machine):
        if next(reads) == 50:
            signal.default_int_handler(signal.SIGINT, None)
        return 0

    monkeypatch.setattr(Machine, "read_rnd", read_rnd)
    source = "main: jal x1, spin | spin: nop | 1: bn.wsrr w0, rnd | jal x0, 1b"
    status, out, err = run(source, *flags)
    assert status == 130 and "interrupted at spin+0x4" in err and "called from main" in err
    assert bool(re.search(r"spin +1 +\d\d", out)) == bool(flags)


@pytest.mark.parametrize(
    ("place", "stops"),
    [
        ("f+4", [12]),
        ("f + 0x4", [12]),
        ("f-4", [4]),
        ("test.s:4", [12]),
        ("/elsewhere/test.s:4", [12]),
        ("test.s:6", [20, 28]),
    ],
)
def test_places_of_breakpoints(machine, place, stops):
    m = machine("jal x1, f | ecall | f: nop | li x2, 0x12345 | .rept 2 | nop | nop | .endr | ret")
    breakpoint, seen = Breakpoint(m.program, place), []
    while m.run(observer=breakpoint) is Stop.BREAK:
        seen.append(m.pc)
    assert seen == stops


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("main+2", "no instruction"),
        ("inp+4", "label of data"),
        ("test.s:9", "nearest is on line 8"),
    ],
)
def test_bad_places(machine, place, message):
    with pytest.raises(SimulatorError, match=message):
        Breakpoint(machine(PROGRAM).program, place)


def test_damaged_elf_files_never_crash(run):
    run(PROGRAM)
    elf, rng = Path("test.elf").read_bytes(), random.Random(0)
    used = [index for index, byte in enumerate(elf) if byte]
    for _ in range(150):
        damaged = bytearray(elf)
        for index in rng.sample(used, 3):
            damaged[index] = rng.randrange(256)
        Path("test.elf").write_bytes(damaged)
        status, _, err = run(None, "--max-cycles=100", "--profile=-", "--trace=-", "--dump-stats=-")
        assert status == 0 or err
