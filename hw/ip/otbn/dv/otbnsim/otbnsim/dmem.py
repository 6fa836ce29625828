# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The data memory, which knows which of its words were ever written."""

import re

from otbn_tools.registers import DMEM_WINDOW_BYTES, SCRATCH_BYTES
from otbnsim.errors import SimulatorError
from otbnsim.lanes import M32
from otbnsim.snapshot import Stateful

DMEM_BYTES = DMEM_WINDOW_BYTES + SCRATCH_BYTES
ROW_BYTES = 32

_ROWS = DMEM_BYTES // ROW_BYTES
_DUMP_WORD_BYTES = 5
DUMP_BYTES = DMEM_BYTES // 4 * _DUMP_WORD_BYTES
_VALID = [bytes(not unwritten >> word & 1 for word in range(8)) for unwritten in range(256)]


class Dmem(Stateful):
    """`rows` holds 256-bit rows; `unwritten` has a bit for each of a row's never-written words.

    Compiled code holds on to both lists, so they are only ever changed in place.
    """

    def __init__(self) -> None:
        self.rows = [0] * _ROWS
        self.unwritten = [0xFF] * _ROWS

    @classmethod
    def from_dump(cls, dump: bytes) -> "Dmem":
        if len(dump) != DUMP_BYTES:
            raise SimulatorError(f"a DMEM dump has {DUMP_BYTES} bytes, not {len(dump)}")
        dmem, data, valid = cls(), bytearray(dump), dump[::_DUMP_WORD_BYTES]
        del data[::_DUMP_WORD_BYTES]
        for run in re.finditer(rb"[^\0]+", valid):
            dmem.write(4 * run.start(), bytes(data[4 * run.start() : 4 * run.end()]))
        return dmem

    def dump(self) -> bytes:
        """Five bytes a word: whether it is valid, then its value."""
        data = b"".join([row.to_bytes(ROW_BYTES, "little") for row in self.rows])
        dump = bytearray(DUMP_BYTES)
        dump[::_DUMP_WORD_BYTES] = b"".join([_VALID[unwritten] for unwritten in self.unwritten])
        for byte in range(4):
            dump[1 + byte :: _DUMP_WORD_BYTES] = data[byte::4]
        return bytes(dump)

    def clear(self) -> None:
        self.rows[:] = [0] * _ROWS
        self.unwritten[:] = [0xFF] * _ROWS

    def store_word(self, address: int, value: int) -> None:
        row, shift = address >> 5, (address & 31) * 8
        old = self.rows[row]
        self.rows[row] = old ^ (old >> shift & M32 ^ value) << shift
        self.unwritten[row] &= ~(1 << (address >> 2 & 7))

    def first_unwritten(self, address: int, size: int) -> int | None:
        """The address of the first word in a range that was never written."""
        for word in range(address & ~3, address + size, 4):
            if self.unwritten[word >> 5] >> (word >> 2 & 7) & 1:
                return word
        return None

    def write(self, address: int, data: bytes) -> None:
        check_range(address, len(data))
        if (address | len(data)) & 3:
            raise SimulatorError(
                f"DMEM is written in whole words, not {len(data)} bytes at {address:#x}"
            )
        done = 0
        while done < len(data):
            row, offset = divmod(address + done, ROW_BYTES)
            size = 4 if offset or len(data) - done < ROW_BYTES else ROW_BYTES
            value = int.from_bytes(data[done : done + size], "little")
            if size == ROW_BYTES:
                self.rows[row], self.unwritten[row] = value, 0
            else:
                self.store_word(address + done, value)
            done += size

    def read(self, address: int, size: int) -> bytes:
        check_range(address, size)
        rows = slice(address // ROW_BYTES, -(-(address + size) // ROW_BYTES))
        if size and any(self.unwritten[rows]):
            word = self.first_unwritten(address, size)
            if word is not None:
                raise SimulatorError(f"the DMEM word at {word:#x} was never written")
        data = b"".join([row.to_bytes(ROW_BYTES, "little") for row in self.rows[rows]])
        return data[address % ROW_BYTES :][:size]


def check_range(address: int, size: int) -> None:
    if not 0 <= address <= address + size <= DMEM_BYTES:
        raise SimulatorError(f"{size} bytes at {address:#x} do not fit DMEM's {DMEM_BYTES:#x}")
