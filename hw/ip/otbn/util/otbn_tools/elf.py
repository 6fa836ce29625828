# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Read a linked OTBN program from its ELF file.

The headers are read directly, because importing pyelftools would take a third of the simulator's
start-up time. Only the line numbers, which few runs need, go through it.
"""

import io
import itertools
import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from otbn_tools.errors import ToolError
from otbn_tools.registers import DMEM_WINDOW_BYTES, IMEM_WINDOW_BYTES, SCRATCH_BYTES, Reg

_MAGIC = b"\x7fELF"
_MAX_FILE_BYTES = 64 << 20
_ET_REL, _ET_EXEC, _EM_RISCV, _PT_LOAD = 1, 2, 243, 1
_SHT_SYMTAB, _SHF_EXECINSTR, _SHN_ABS = 2, 4, 0xFFF1
_STT_FUNC, _STT_SECTION, _STT_FILE = 2, 3, 4


class Symbol(NamedTuple):
    """A label, or a constant (`is_absolute`), whose `address` is then its low 32 bits.

    `unit` numbers the object file that a local symbol, or a global label of code, comes from.
    """

    address: int
    size: int
    in_imem: bool
    is_global: bool
    is_absolute: bool
    is_function: bool
    unit: int


@dataclass(frozen=True)
class Program:
    """The images of IMEM and DMEM from address 0, and the symbols. `.bss` is in neither.

    Objects may have local symbols of the same name. `symbols` then holds the global one or else
    the first, and `all_symbols` holds each. A name with several values and no global one is
    `ambiguous`.
    """

    path: str
    imem: bytes
    dmem: bytes
    all_symbols: tuple[tuple[str, Symbol], ...]
    symbols: dict[str, Symbol]
    ambiguous: frozenset[str]
    file: bytes = field(repr=False)

    def words(self) -> list[int]:
        """The instruction words."""
        return [word for (word,) in struct.iter_unpack("<I", self.imem)]

    def source_lines(self) -> dict[int, tuple[str, int]]:
        """The file and line of each instruction, by address. Empty if the file is stripped."""
        try:
            return dict(_line_table(self.file))
        except Exception as error:  # pyelftools raises all kinds on damaged input.
            raise ToolError(f"{self.path}: its line numbers are damaged") from error


def _line_table(data: bytes) -> Iterator[tuple[int, tuple[str, int]]]:
    from elftools.elf.elffile import ELFFile

    elf = ELFFile(io.BytesIO(data))
    if not elf.has_section(".debug_info"):
        return
    dwarf = elf.get_dwarf_info()
    for table in filter(None, map(dwarf.line_program_for_CU, dwarf.iter_CUs())):
        # Before DWARF 5, files and folders count from 1, and folder 0 is the current one.
        first = 0 if table["version"] >= 5 else 1
        folders = [b""] * first + list(table["include_directory"])
        names = [
            os.path.normpath(os.fsdecode(os.path.join(folders[entry.dir_index], entry.name)))
            for entry in table["file_entry"]
        ]
        rows = [entry.state for entry in table.get_entries() if entry.state]
        for row, following in itertools.pairwise(rows):
            if not row.end_sequence:
                for pc in range(row.address, min(following.address, IMEM_WINDOW_BYTES), 4):
                    yield pc, (names[row.file - first], row.line)


def _slice(data: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(data):
        raise ValueError("the ELF file is cut short or damaged")
    return data[offset : offset + size]


def _table(data: bytes, offset: int, count: int, layout: str) -> list[tuple[int, ...]]:
    return list(struct.iter_unpack(layout, _slice(data, offset, count * struct.calcsize(layout))))


def _images(data: bytes, segments: list[tuple[int, ...]]) -> tuple[bytes, bytes]:
    imem, dmem = bytearray(), bytearray()
    for kind, offset, _, load_address, size, *_ in segments:
        if kind != _PT_LOAD or size == 0:
            continue
        image, start, limit = (
            (dmem, load_address - Reg.DMEM, DMEM_WINDOW_BYTES + SCRATCH_BYTES)
            if load_address >= Reg.DMEM
            else (imem, load_address - Reg.IMEM, IMEM_WINDOW_BYTES)
        )
        if start < 0 or start + size > limit:
            raise ValueError(
                f"not an OTBN program: {size} bytes at {load_address:#x} are outside IMEM and DMEM"
            )
        image += bytes(max(0, start + size - len(image)))
        image[start : start + size] = _slice(data, offset, size)
    return bytes(imem) + bytes(-len(imem) % 4), bytes(dmem) + bytes(-len(dmem) % 4)


def _symbols(data: bytes, sections: list[tuple[int, ...]]) -> Iterator[tuple[str, Symbol]]:
    for _, kind, _, _, offset, size, link, *_ in sections:
        if kind != _SHT_SYMTAB or link >= len(sections):
            continue
        names = _slice(data, *sections[link][4:6]) + b"\0"
        # Each object's local symbols follow its file symbol, and the global ones come last.
        unit, code_units = 0, {0: 0}
        for at, value, length, info, _, index in _table(data, offset, size // 16, "<IIIBBH"):
            name = names[at : names.find(b"\0", at)].decode("utf-8", "replace")
            sort, is_global = info & 15, info >> 4 != 0
            in_imem = index < len(sections) and bool(sections[index][2] & _SHF_EXECINSTR)
            if is_global and in_imem:
                unit = code_units[max(start for start in code_units if start <= value)]
            if sort == _STT_FILE:
                unit += 1
            elif name.startswith("$x"):  # The assembler marks where code starts, and data with $d.
                code_units[value] = unit
            elif index and sort != _STT_SECTION and not name.startswith("$d"):
                is_absolute, is_function = index == _SHN_ABS, sort == _STT_FUNC
                yield (
                    name,
                    Symbol(value, length, in_imem, is_global, is_absolute, is_function, unit),
                )


def _headers(data: bytes) -> tuple[int, list[tuple[int, ...]], list[tuple[int, ...]]]:
    """The kind of file, its segments and its sections."""
    if not data.startswith(_MAGIC):
        raise ValueError("not an ELF file")
    [header] = _table(data, 0, 1, "<4xBB10xHH8xII8xH2xH2x")
    bits, order, kind, machine, segments_at, sections_at, segment_count, section_count = header
    if (bits, order, machine) != (1, 1, _EM_RISCV):
        raise ValueError("an ELF file for another machine (expected 32-bit little-endian RISC-V)")
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {_MAX_FILE_BYTES >> 20} MiB")
    segments = _table(data, segments_at, segment_count, "<8I")
    return kind, segments, _table(data, sections_at, section_count, "<10I")


def _parse(path: str, data: bytes) -> Program:
    kind, segments, sections = _headers(data)
    if kind != _ET_EXEC:
        hint = ": link it with otbn_ld.py" if kind == _ET_REL else ""
        raise ValueError(f"not a linked program{hint}")
    imem, dmem = _images(data, segments)
    every = tuple(_symbols(data, sections))
    symbols: dict[str, Symbol] = {}
    for name, symbol in every:
        if symbol.is_global or name not in symbols:
            symbols[name] = symbol
    ambiguous = frozenset(
        name
        for name, symbol in every
        if symbol.address != symbols[name].address and not symbols[name].is_global
    )
    return Program(path, imem, dmem, every, symbols, ambiguous, data)


def refuse_unfit_elf(path: str) -> None:
    """Raise ToolError if this is an ELF file, linked or not, that is cut short or not for OTBN."""
    with open(path, "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    try:
        if data.startswith(_MAGIC):
            _headers(data)
    except ValueError as error:
        raise ToolError(f"{path}: {error}") from error


def read_program(path: str | Path) -> Program:
    """Read an ELF file. Raises ToolError, with one line, if it is no OTBN program."""
    try:
        with open(path, "rb") as file:
            return _parse(os.fspath(path), file.read(_MAX_FILE_BYTES + 1))
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise ToolError(f"{path}: {error}") from error
