# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Writes a linked program as assembly that needs none of our tools.

OpenTitan's assembler knows neither the extension nor our macros, but it takes `.word`. Its own
`otbn_binary` rule makes the same images and exported symbols from this text.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence

from otbn_tools.disassembler import disassemble
from otbn_tools.elf import Program
from otbn_tools.registers import DMEM_WINDOW_BYTES

_LINKER_SYMBOLS = ("_imem_", "_dmem_")

Labels = dict[int, list[str]]


def _label(name: str) -> str:
    return f".globl {name}\n{name}:"


def _words(image: bytes, labels: Labels, notes: Sequence[str] = ()) -> Iterator[str]:
    for index, (word,) in enumerate(struct.iter_unpack("<I", image)):
        yield from map(_label, labels.pop(4 * index, []))
        yield f"  .word {word:#010x}" + (f"  /* {notes[index]} */" if notes else "")


def _space(start: int, end: int, labels: Labels) -> Iterator[str]:
    for address in sorted(at for at in {*labels, end} if start <= at <= end):
        if address > start:
            yield f"  .zero {address - start}"
        yield from map(_label, labels.pop(address, []))
        start = address


def plain_assembly(program: Program) -> Iterator[str]:
    """Yields the lines. The scratchpad is left out, as firmware cannot name anything in it."""
    code: Labels = defaultdict(list)
    data: Labels = defaultdict(list)
    for name, symbol in sorted(program.symbols.items()):
        if not symbol.is_global or name.startswith(_LINKER_SYMBOLS):
            continue
        if symbol.is_absolute:
            yield f".globl {name}\n.set {name}, {symbol.address}"
        elif symbol.in_imem:
            code[symbol.address].append(name)
        elif symbol.address < DMEM_WINDOW_BYTES:
            data[symbol.address].append(name)
    yield "\n.section .text.start"
    yield from _words(program.imem, code, [disassemble(word) for word in program.words()])
    yield from _space(len(program.imem), len(program.imem), code)
    # A label in each section keeps the linker from dropping it.
    yield f"\n.data\n{_label('image_data')}"
    yield from _words(program.dmem, data)
    yield f"\n.bss\n{_label('image_bss')}"
    start, end = (program.symbols[f"_dmem_bss_{edge}"].address for edge in ("start", "end"))
    yield from _space(start, end, data)
    if unplaced := [name for labels in (code, data) for names in labels.values() for name in names]:
        raise ValueError(f"{program.path}: no word starts at {', '.join(unplaced)}")
