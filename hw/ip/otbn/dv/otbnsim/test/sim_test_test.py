# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""otbn_sim_test.py passes on a match and fails on each kind of mismatch."""

import os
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


def test_a_failing_simulator_fails_the_test(run):
    assert run("nop")[0] == 1
