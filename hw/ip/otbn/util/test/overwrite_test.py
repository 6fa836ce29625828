# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""No tool overwrites what it reads, writes one file twice, or leaves a stale result behind."""

import os
from pathlib import Path

import pytest
from helpers import run

from otbn_tools.build import build_elf
from otbn_tools.errors import ToolError

AS, LD, BUILD = "otbn_as.py", "otbn_ld.py", "util/otbn_build.py"
MAIN = '.include "names.inc"\nli x2, N\necall\n.data\n.incbin "table.bin"\n'


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def sources(in_scratch_folder):
    Path("main.s").write_text(MAIN)
    Path("names.inc").write_text(".equ N, 5\n")
    Path("table.bin").write_bytes(b"\1\2\3\4")
    Path("own.ld").write_text("SECTIONS { .text : { *(.text) } }\n")


@pytest.mark.parametrize(
    "command",
    [
        f"{AS} main.s -o names.inc",
        f"{AS} main.s -o table.bin",
        f"{AS} main.s -o link.s",
        f"{AS} main.s -o hard.s",
        f"{AS} main.s -o x.o -al=names.inc",
        f"{AS} main.s -o x.o -al=./x.o",
        f"{AS} main.s -o x.o --MD main.s",
        f"{LD} old.o -o ./old.o",
        f"{LD} old.o --output=old.o",
        f"{LD} old.o -Town.ld -oown.ld",
        f"{LD} old.o --script=own.ld -o own.ld",
        f"{LD} old.o -o x.elf -Map x.elf",
        f"{LD} old.o -o x.elf -Map=old.o",
        f"{BUILD} old.o",
        f"{BUILD} -x old.o x.rv32embed.o -n x",
        f"{BUILD} main.s x.rv32embed.s -n x",
        f"{BUILD} main.s nest.s -n x",
        f"{BUILD} main.s -T x.rv32embed.o -n x",
    ],
)
def test_an_output_is_no_input_and_no_other_output(command):
    os.symlink("main.s", "link.s")
    os.link("main.s", "hard.s")
    for name in ("old.o", "main.o", "x.rv32embed.o"):
        Path(name).write_bytes(b"\x7fELF of earlier")
    Path("x.rv32embed.s").write_text("ret\n")
    Path("nest.s").write_text('.data\n.incbin "main.o"\n')
    before = contents()
    result = run(*command.split())
    assert (result.returncode, "would overwrite" in result.stderr) == (1, True), result.stderr
    assert contents() == before


@pytest.mark.parametrize("elf", ["main.s", "names.inc"])
def test_nor_from_python(elf):
    before = contents()
    with pytest.raises(ToolError, match="would overwrite the input"):
        build_elf(["main.s"], elf)
    assert contents() == before


@pytest.mark.parametrize(
    ("command", "mistake"),
    [
        (f"{AS} main.s -o out/main.o", "nonsense"),
        (f"{AS} main.s -o out/main.o --fatal-warnings", ".text\nloopi 0, 1\nnop"),
        (f"{BUILD} -a -o out main.s", "nonsense"),
        (f"{BUILD} -a -o out main.s", ".word nowhere"),
    ],
)
def test_a_failure_leaves_no_stale_result(command, mistake):
    Path("out").mkdir()
    assert run(*command.split()).returncode == 0
    assert os.listdir("out")
    Path("main.s").write_text(MAIN + mistake)
    assert run(*command.split()).returncode == 1
    assert not os.listdir("out")


def test_a_failed_link_leaves_no_stale_program():
    for args in (["none.o"], ["--no-such-flag"]):
        build_elf(["main.s"], "main.elf")
        assert run(LD, "-o", "main.elf", *args).returncode == 1
        assert not Path("main.elf").exists()
    build_elf(["main.s"], "main.elf")
    with pytest.raises(ToolError):
        build_elf(["none.s"], "main.elf")
    assert not Path("main.elf").exists()


def test_a_failure_spares_a_source_that_was_named_as_the_output():
    Path("main.s").write_text("/* open\n" + MAIN)
    before = contents()
    assert run(AS, "main.s", "-o", "names.inc").returncode == 1
    assert contents() == before


def test_further_outputs_of_gnu_are_written():
    assert run(AS, "main.s", "-o", "a.o", "-al=a.lst", "--MD", "a.d").returncode == 0
    assert run(LD, "a.o", "-o", "a.elf", "-Map", "a.map").returncode == 0
    assert all(Path(name).stat().st_size for name in ("a.lst", "a.d", "a.map"))
