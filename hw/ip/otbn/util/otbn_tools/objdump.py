# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The command otbn_objdump.py: GNU objdump, with OTBN's instructions decoded."""

import contextlib
import os
import re
import sys

from otbn_tools.binutils import run_tool
from otbn_tools.command import run_command
from otbn_tools.disassembler import disassemble, is_canonical
from otbn_tools.elf import read_program, refuse_unfit_elf
from otbn_tools.errors import ToolError
from otbn_tools.isa import load_isa

_LINE = re.compile(r"^( *[0-9a-f]+:\t([0-9a-f]{8}) +\t)(.*)$", re.MULTILINE)
_TARGET = re.compile(r"(?<=,)([0-9a-f]+) <([^<>+-]+)[^<>]*>$")


def _keeps_gnu_text(word: int, text: str) -> bool:
    """Whether GNU's text is right for OTBN, and assembles to the same word."""
    decoded = load_isa().decode(word)
    if not (decoded and decoded.insn.rv32i and is_canonical(word, decoded)):
        return False
    insn = decoded.insn
    bare_target = any(operand.pc_rel for operand in insn.operands) and "<" not in text
    return text.startswith(insn.mnemonic) and not insn.names_of("csr") and not bare_target


def _code_labels(paths: list[str]) -> dict[str, int]:
    """The labels of IMEM, if the listing is of one linked program."""
    with contextlib.suppress(ToolError):
        if len(paths) == 1:
            symbols = read_program(paths[0]).all_symbols
            return {name: symbol.address for name, symbol in symbols if symbol.in_imem}
    return {}


def _name_target(text: str, labels: dict[str, int]) -> str:
    """GNU names a target after any symbol below it, even a constant or a label of DMEM."""
    target = _TARGET.search(text)
    if not target or target[2] in labels:
        return text
    address = int(target[1], 16)
    before = [(start, name) for name, start in labels.items() if start <= address]
    if not before:
        return text
    start, name = max(before)
    offset = f"+{address - start:#x}" if address > start else ""
    return f"{text[: target.end(1)]} <{name}{offset}>"


def _rewrite(line: re.Match[str], labels: dict[str, int]) -> str:
    word = int(line[2], 16)
    if _keeps_gnu_text(word, line[3]):
        return line[1] + _name_target(line[3], labels)
    return line[1] + disassemble(word).replace(" ", "\t", 1)


def _main() -> int:
    paths = list(filter(os.path.isfile, sys.argv[1:]))
    for path in paths:
        refuse_unfit_elf(path)
    labels = _code_labels(paths)
    result = run_tool(
        "objdump", ["-M", "numeric,no-aliases", "--disassemble-zeroes", *sys.argv[1:]]
    )
    listing = _LINE.sub(lambda line: _rewrite(line, labels), result.stdout)
    sys.stdout.buffer.write(listing.encode("utf-8", "surrogateescape"))
    print(result.stderr, end="", file=sys.stderr)
    return result.returncode


def main() -> int:
    """The command otbn_objdump.py."""
    return run_command(_main)
