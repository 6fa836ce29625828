# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""How the tools find GNU binutils, and that they ask nothing of it that version 2.35 lacks."""

import os
import re
import shlex
from pathlib import Path

import pytest
from helpers import run

from otbn_tools.binutils import find_tool
from otbn_tools.disassembler import disassemble
from otbn_tools.isa import load_isa

TOOLS = ("as", "ld", "objdump", "ar")

# Ubuntu 22.04 has 2.35, which cannot be installed here. So these list what that version knows,
# and whatever else the tools come to use has to be looked up in its manual first.
FLAGS = {
    "as": r"-o|-I.*|--defsym=.*|-march=rv(32i(_zicsr)?|64i)|-mabi=(ilp32|lp64)|-mno-relax"
    r"|--debug-prefix-map=.*",
    "ld": r"-o|-melf32lriscv|--no-check-sections|--no-relax|--script=.*|--gc-sections"
    r"|--gc-keep-exported|--print-memory-usage",
    "objdump": r"-M|-d|--disassemble-zeroes",
    "ar": "",
}
STATEMENTS = re.compile(
    r"\.(set|macro|endm|skip|if|endif|error|abort|print|include|rept|endr|file|loc|section|balign"
    r"|globl|byte|word|data|bss|zero)( .*)?"
    r"|\.insn u 0x[0-9a-f]{2}, x\d+, 0x[0-9a-f]{5} # .*"
    r"|(add|sub|and|or|xor|s(ll|rl|ra)|(add|and|or|xor|sll|srl|sra)i|lui|[ls]w|b(eq|ne|ltu|geu)"
    r"|jalr?|csrr[sw]|ecall|wfi)( .*)?"
    r"|[\w$.]+:"
)


def too_new(text):
    macros = set(re.findall(r"^\.macro (\S+)", text, re.MULTILINE))
    lines = [line for line in text.splitlines() if line and line.split()[0] not in macros]
    return [line for line in lines if not STATEMENTS.fullmatch(line)]


def install(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def test_nothing_is_emitted_that_version_2_35_lacks(tmp_path, monkeypatch):
    for tool in TOOLS:
        log = shlex.quote(str(tmp_path / tool))
        record = f'printf "%s\\n" "$@" >> {log}.args; tee -a {log}.stdin | '
        spy = install(tmp_path / "spies" / tool, f'{record}{shlex.quote(find_tool(tool))} "$@"')
        monkeypatch.setenv(f"RV32_TOOL_{tool.upper()}", spy)
    insns = load_isa().insns.values()
    words = [i.encode({op.name: op.legal_values()[-1] for op in i.operands}) for i in insns]
    more = ["li x2, N", "a: la x2, a", ".rept 2", "nop", ".endr", ".data", ".word 1", ".zero 4"]
    Path("all.s").write_text("\n".join([*map(disassemble, words), *more]))
    assert run("util/otbn_build.py", "-a", "--defsym=N=70000", "-I.", "all.s").returncode == 0
    assert run("otbn_objdump.py", "-d", "all.elf").returncode == 0
    Path("big.s").write_text(".zero 20000")
    assert "overflows" in run("util/otbn_build.py", "big.s").stderr

    for tool in TOOLS:
        flags = [arg for arg in Path(f"{tool}.args").read_text().splitlines() if arg[0] == "-"]
        assert [flag for flag in flags if not re.fullmatch(FLAGS[tool], flag)] == []
    emitted = Path("as.stdin").read_text()
    assert emitted.count(".insn u") == sum(not insn.rv32i for insn in insns)
    assert too_new(emitted) == []


@pytest.mark.parametrize(
    "line", [".insn 0x0030c0ab", ".insn 4, 0x13", "ctz x2, x3", ".option arch"]
)
def test_that_check_knows_what_is_newer(line):
    assert too_new(f"add x2, x2, x2\n{line}") == [line]


@pytest.mark.parametrize("tool", TOOLS)
def test_the_order_of_lookup(tool, tmp_path, monkeypatch):
    variable = f"RV32_TOOL_{tool.upper()}"
    best_first = [
        install(tmp_path / name, "")
        for name in (
            "chosen",
            f"chain/bin/riscv32-unknown-elf-{tool}",
            f"chain/bin/riscv64-unknown-elf-{tool}",
            f"path/riscv32-unknown-elf-{tool}",
            f"path/riscv64-unknown-elf-{tool}",
            f"path/riscv64-conda-linux-gnu-{tool}",
        )
    ]
    monkeypatch.setenv(variable, best_first[0])
    monkeypatch.setenv("TOOLCHAIN_PATH", str(tmp_path / "chain"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    for expected in best_first:
        assert find_tool(tool) == expected
        os.unlink(expected)
        monkeypatch.delenv(variable, raising=False)


@pytest.mark.parametrize("script", ["otbn_as.py", "otbn_ld.py", "otbn_objdump.py"])
def test_other_flags_reach_gnu(script):
    result = run(script, "--version")
    assert (result.returncode, result.stdout[:4]) == (0, "GNU ")
    assert run(script, "--no-such-flag").returncode == 1
