# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The command otbn_objdump.py: GNU objdump, with OTBN's instructions decoded."""

import os
import re
import sys

from otbn_tools.binutils import run_tool
from otbn_tools.disassembler import disassemble, is_canonical
from otbn_tools.elf import refuse_unfit_elf
from otbn_tools.errors import run_command
from otbn_tools.isa import load_isa

_LINE = re.compile(r"^( *[0-9a-f]+:\t([0-9a-f]{8}) +\t)(.*)$", re.MULTILINE)


def _keeps_gnu_text(word: int, text: str) -> bool:
    """Whether GNU's text is right for OTBN, and assembles to the same word."""
    decoded = load_isa().decode(word)
    if not (decoded and decoded.insn.rv32i and is_canonical(word, decoded)):
        return False
    insn = decoded.insn
    bare_target = any(operand.pc_rel for operand in insn.operands) and "<" not in text
    return text.startswith(insn.mnemonic) and not insn.names_of("csr") and not bare_target


def _rewrite(line: re.Match[str]) -> str:
    word = int(line[2], 16)
    if _keeps_gnu_text(word, line[3]):
        return line[0]
    return line[1] + disassemble(word).replace(" ", "\t", 1)


def _main() -> int:
    for path in filter(os.path.isfile, sys.argv[1:]):
        refuse_unfit_elf(path)
    result = run_tool(
        "objdump", ["-M", "numeric,no-aliases", "--disassemble-zeroes", *sys.argv[1:]]
    )
    sys.stdout.buffer.write(_LINE.sub(_rewrite, result.stdout).encode("utf-8", "surrogateescape"))
    print(result.stderr, end="", file=sys.stderr)
    return result.returncode


def main() -> int:
    """The command otbn_objdump.py."""
    return run_command(_main)
