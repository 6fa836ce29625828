# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A linked program: its images, and the names and source lines of its addresses."""

import re
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from otbn_tools import elf, places
from otbn_tools.disassembler import disassemble
from otbn_tools.isa import Decoded, load_isa
from otbn_tools.registers import DMEM_WINDOW_BYTES, IMEM_WINDOW_BYTES
from otbnsim.errors import SimulatorError, as_simulator_error

# Labels that the linker or a test adds, which say nothing of what is at their address.
_MARKER = re.compile(r"_(imem_|dmem_|loop_warp_|public_|reveal_|share_[01]_|expected_end_addr$)")
_LOOP_WARP = re.compile(r"_loop_warp_([0-9]{1,10})_([0-9]{1,10})")


def is_call(decoded: Decoded | None) -> bool:
    return bool(decoded and decoded.insn.mnemonic in ("jal", "jalr") and decoded.ops["grd"] == 1)


class _Labels:
    """Names for the addresses of one memory."""

    def __init__(self, symbols: list[tuple[str, elf.Symbol]]) -> None:
        # Of several labels on an address, a global one wins, and else the last defined.
        ranked = sorted(symbols, key=lambda item: (item[1].is_function, item[1].is_global))
        self._names = {symbol.address: name for name, symbol in ranked}
        self._addresses = sorted(self._names)

    def nearest(self, address: int, lowest: int = 0) -> str:
        """`label` or `label+offset`, or the bare address if no label from `lowest` on precedes."""
        position = bisect_right(self._addresses, address)
        if not position or self._addresses[position - 1] < lowest:
            return f"{address:#x}"
        start = self._addresses[position - 1]
        return self._names[start] + (f"+{address - start:#x}" if address > start else "")


def check_imem(imem: bytes) -> None:
    if len(imem) % 4 or len(imem) > IMEM_WINDOW_BYTES:
        raise SimulatorError(f"{len(imem)} bytes are not whole words that fit IMEM")


class Program:
    """`load` reads one from an ELF file. One that is made from bare images has no symbols."""

    def __init__(self, imem: bytes, dmem: bytes = b"", linked: elf.Program | None = None) -> None:
        check_imem(imem)
        self.imem = imem
        self.dmem = dmem
        self.words: list[int] = [word for (word,) in struct.iter_unpack("<I", imem)]
        self._linked = linked
        self.all_symbols = linked.all_symbols if linked else ()
        self._symbols = linked.symbols if linked else {}
        self.symbols = {name: symbol.address for name, symbol in self._symbols.items()}
        self._disassembly: dict[int, str] = {}

    @classmethod
    def load(cls, path: str | Path) -> "Program":
        linked = elf.read_program(path)
        if not linked.imem:
            raise SimulatorError(f"{path}: the program has no instructions")
        return cls(linked.imem, linked.dmem, linked)

    # From names to addresses

    def symbol(self, name: str) -> int:
        if name not in self.symbols:
            from difflib import get_close_matches  # slow to import

            similar = "".join(f"; is it {s!r}?" for s in get_close_matches(name, self.symbols, 1))
            raise SimulatorError(f"the program has no symbol {name[:100]!r}{similar}")
        if self._linked and name in self._linked.ambiguous:
            raise SimulatorError(f"several objects have a local symbol {name!r}: make one global")
        return self.symbols[name]

    def _place(self, where: str) -> tuple[elf.Symbol, int]:
        """The symbol of `symbol` or `symbol+offset`, and the address."""
        name, offset = (where, 0) if where in self.symbols else places.split_offset(where)
        address = self.symbol(name) + offset
        return self._symbols[name], address

    def address(self, where: str | int) -> int:
        """A DMEM address, given as a number, a symbol or `symbol+offset`."""
        if isinstance(where, int):
            return where
        symbol, address = self._place(where)
        if symbol.in_imem:
            raise SimulatorError(f"{where} is a label of code, not of data")
        return address

    def instructions_at(self, where: str | int) -> list[int]:
        """All the instructions of `file:line`, or the one at any other place."""
        if isinstance(where, str) and (line := places.split_line(where)):
            with as_simulator_error():
                return places.line_addresses(self.source_lines, *line)
        return [self.code_address(where)]

    def arrivals(self, where: str | int) -> list[int]:
        """The first instruction of a place, for each time that it was assembled."""
        found = self.instructions_at(where)
        return sorted(set(found) - {pc + 4 for pc in found})

    def code_address(self, where: str | int) -> int:
        """An instruction's address: a number, a symbol, `symbol+offset` or `file:line`."""
        if isinstance(where, int):
            pc = where
        elif places.split_line(where):
            pc, *others = self.arrivals(where)
            if others:
                raise SimulatorError(f"{where} is assembled at {len(others) + 1} addresses")
        else:
            symbol, pc = self._place(where)
            if not (symbol.in_imem or symbol.is_absolute):
                raise SimulatorError(f"{where} is a label of data, not of code")
        if not self.holds(pc):
            raise SimulatorError(f"the program has no instruction at {pc:#x}")
        return pc

    def holds(self, pc: int) -> bool:
        return 0 <= pc < len(self.imem) and pc % 4 == 0

    def function_starts(self) -> Iterator[int]:
        """The addresses that are known to start a function without running the program."""
        for _, symbol in self._labels(in_imem=True):
            if symbol.is_global or symbol.is_function:
                yield symbol.address
        jal = load_isa().insns["jal"]
        for index, word in enumerate(self.words):
            if (ops := jal.decode(word)) and is_call(Decoded(jal, ops)):
                yield 4 * index + ops["offset"]

    def loop_warps(self) -> dict[int, dict[int, int]]:
        """By address, the iteration to which each iteration of the enclosing loop is moved."""
        warps: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for name, symbol in self.all_symbols:
            if match := _LOOP_WARP.fullmatch(name):
                old, new = map(int, match.groups())
                if new < old:
                    raise SimulatorError(f"{name} would move a loop backwards, for ever")
                if warps[symbol.address].setdefault(old, new) != new:
                    raise SimulatorError(f"{name} contradicts another warp at its address")
        return dict(warps)

    # From addresses to text

    def _labels(self, in_imem: bool) -> list[tuple[str, elf.Symbol]]:
        return [
            (name, symbol)
            for name, symbol in self.all_symbols
            if symbol.in_imem == in_imem and not symbol.is_absolute and not _MARKER.match(name)
        ]

    @cached_property
    def _code_labels(self) -> _Labels:
        return _Labels(self._labels(in_imem=True))

    @cached_property
    def _data_labels(self) -> _Labels:
        return _Labels(self._labels(in_imem=False))

    @cached_property
    def source_lines(self) -> dict[int, tuple[str, int]]:
        return self._linked.source_lines() if self._linked else {}

    def code_label(self, pc: int) -> str:
        label = self._code_labels.nearest(pc)
        return "(start)" if label == "0x0" else label

    def source(self, pc: int) -> str:
        """`file:line`, or the address if the line is not known."""
        return "{}:{}".format(*self.source_lines[pc]) if pc in self.source_lines else f"{pc:#x}"

    def describe(self, pc: int) -> str:
        """An instruction's label and source line, as far as they are known."""
        label, source = self._code_labels.nearest(pc), self.source(pc)
        return label if label == source else f"{label} ({source})"

    def describe_data(self, address: int) -> str:
        return self._data_labels.nearest(address, address & -DMEM_WINDOW_BYTES)

    def disassemble(self, pc: int) -> str:
        if pc not in self._disassembly:
            self._disassembly[pc] = disassemble(self.words[pc // 4], pc)
        return self._disassembly[pc]

    def is_return(self, pc: int) -> bool:
        ops = load_isa().insns["jalr"].decode(self.words[pc // 4])
        return ops == {"grd": 0, "grs1": 1, "offset": 0}
