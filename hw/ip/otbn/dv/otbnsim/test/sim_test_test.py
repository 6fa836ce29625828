# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""otbn_sim_test.py passes on a match and fails on each kind of mismatch."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from otbnsim.cli.sim_test import main

SIMULATOR = os.environ.get("STANDALONE", str(Path(__file__).parents[1] / "standalone.py"))

PROGRAM = """li x3, 20 | jal x1, save | ecall
save: sw x3, 0(x0) | ret
.bss | res: .zero 4 | untouched: .zero 4"""


@pytest.fixture
def run(build, capsys):
    def run_command(source=PROGRAM, flags=(), **files):
        elf = build(source)
        for name, text in files.items():
            Path(name).write_text(text)
        status = main([*flags, *(f"--{name}={name}" for name in files), "--", SIMULATOR, elf])
        return status, capsys.readouterr().out

    return run_command


def test_match(run):
    status, out = run(
        flags=["-v", "--dump-regs"], expected_regs="x3 = 20 # c", expected_dmem="res: 00000014"
    )
    assert status == 0 and " x3  = 0x00000014\n" in out and out.endswith("\nPASS\n")


def test_mismatches(run):
    status, out = run(expected_regs="x3 = 0x15", expected_dmem="res: 0114\nuntouched: 00")
    assert status == 1
    assert out.splitlines() == [
        "ERROR: Mismatch for register x3:",
        "  Expected: 0x00000015",
        "  Actual:   0x00000014",
        "ERROR: Mismatch for dmem res:",
        "  Expected: 0114",
        "  Actual:   0014",
        "ERROR: Mismatch for dmem untouched:",
        "  Expected: 00",
        "  Actual:   the DMEM word at 0x4 was never written",
    ]


def test_the_unwritten_end_of_a_result_counts_as_zeros(build, capsys):
    arguments = ["--expected_dmem=a.dexp", SIMULATOR, build(PROGRAM)]
    for value, status in (("0000000000000014", 0), ("0000000100000014", 1), ("0" * 16, 1)):
        Path("a.dexp").write_text(f"res: {value}")
        assert main(arguments) == status
        warning = "WARNING: dmem res matches, but the DMEM word at 0x4 was never written\n"
        assert capsys.readouterr().err == ("" if status else warning)


def test_err_bits_must_be_zero_unless_listed(run):
    status, out = run("unimp")
    assert status == 1 and "register ERR_BITS" in out
    assert run("unimp", expected_regs="ERR_BITS = 8") == (0, "")


def test_testcase(run):
    case = '{entrypoint: "save", input: {regs: {x3: "untouched"}}, output: {dmem: {res: "0x%s"}}}'
    assert run(testcase=case % "04") == (0, "")
    assert run(testcase=case % "05")[0] == 1


def test_an_empty_file_is_pointed_out(build, capsys):
    Path("empty.exp").touch()
    assert main(["--expected_regs=empty.exp", SIMULATOR, build("ecall")]) == 0
    assert "no expected value is listed in empty.exp" in capsys.readouterr().err


def test_a_long_buffer_is_shown_round_its_first_wrong_byte(run):
    data = bytearray(index % 251 for index in range(2000))
    source = f"ecall | .data | res: .byte {', '.join(map(str, data[:1508]))}"
    data[1500] = 0
    assert run(source, expected_dmem=f"res: {data[::-1].hex()}")[1].splitlines() == [
        "ERROR: Mismatch for dmem res:",
        "  Expected: ed ee ef f0 f1 f2 f3 f4 00 f6 f7 f8 f9 fa 00 01 02",
        "  Actual:   ed ee ef f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 fa 00 01 --",
        "                                    ^^ offset 1500 (0x5dc)",
        "  Wrong bytes: 493 of 2000, up to offset 1999. Addresses rise to the right; -- was never"
        " written.",
    ]


@pytest.fixture
def piped():
    """Gives the name of a pipe that holds some bytes, as a shell's <(...) does."""
    ends = []

    def make(data):
        read, write = os.pipe()
        os.write(write, data)
        os.close(write)
        ends.append(read)
        return f"/dev/fd/{read}"

    yield make
    for end in ends:
        os.close(end)


@pytest.mark.parametrize(("expected", "status"), [(b"0x7", 0), (b"0x0", 1)])
def test_inputs_may_be_pipes(build, piped, expected, status):
    elf = piped(Path(build("ecall")).read_bytes())
    case = piped(b'{input: {regs: {x3: "0x7"}}, output: {regs: {x3: "%s"}}}' % expected)
    assert main([f"--testcase={case}", SIMULATOR, elf]) == status


def test_a_pipe_that_gives_nothing_is_an_error(build, piped, capsys):
    both = piped(b"x3 = 0")
    for flags in (
        [f"--testcase={piped(b'')}"],
        [f"--expected_regs={both}", f"--expected_dmem={both}"],
    ):
        assert main([*flags, SIMULATOR, build("ecall")]) == 1
        assert "nothing came through this pipe" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--expected_regs", "--expected_dmem", "--testcase"])
@pytest.mark.parametrize("values", [[""], ["wrong", "right"]])
def test_expectations_cannot_get_lost(flag, values):
    with pytest.raises(SystemExit, match="2"):
        main([*(f"{flag}={value}" for value in values), SIMULATOR, "test.elf"])


def test_an_empty_flag_beside_a_file_is_ignored(run):
    assert run("li x2, 1 | ecall", flags=["--expected_dmem="], expected_regs="x2 = 1")[0] == 0
    assert run("li x2, 1 | ecall", flags=["--expected_dmem="], expected_regs="x2 = 2")[0] == 1


def test_an_endless_program_meets_the_limit(run):
    assert run("1: jal x0, 1b", flags=["--max-cycles=1000"])[0] == 1
    assert run(flags=["--max-cycles=1000"])[0] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_simulator_ends_with_the_runner(build, tmp_path, number):
    (simulator := tmp_path / "simulator").write_text("#!/bin/sh\necho started\nexec sleep 600\n")
    simulator.chmod(0o755)
    runner = subprocess.Popen(
        [
            sys.executable,
            "-c",
            f"import {main.__module__} as m; m.main()",
            simulator,
            build("ecall"),
        ],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
    )
    runner.stdout.readline()
    runner.send_signal(number)
    runner.communicate(timeout=120)  # the pipe stays open for as long as the simulator lives


def test_a_failing_simulator_fails_the_test(run):
    assert run("nop")[0] == 1
