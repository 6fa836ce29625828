# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Wrap a linked program in an RV32 object, for the host's firmware to link with."""

import struct
import zlib
from pathlib import Path

import lz4.block

from otbn_tools.assembler.gas import quote
from otbn_tools.binutils import check_tool
from otbn_tools.elf import Program
from otbn_tools.registers import DMEM_WINDOW_BYTES

_CHUNK_BYTES = 1024


def load_checksum(imem: bytes, dmem: bytes) -> int:
    """What LOAD_CHECKSUM holds after the host has written both images, IMEM first."""
    records = (
        image[at : at + 4] + struct.pack("<H", is_imem << 15 | at // 4)
        for is_imem, image in ((1, imem), (0, dmem))
        for at in range(0, len(image), 4)
    )
    return zlib.crc32(b"".join(records))


def compress_image(image: bytes) -> bytes:
    """For each 1024 bytes: the compressed and the original length, then a raw LZ4 block."""
    result = b""
    for at in range(0, len(image), _CHUNK_BYTES):
        chunk = image[at : at + _CHUNK_BYTES]
        block = lz4.block.compress(chunk, mode="high_compression", compression=12, store_size=False)
        result += struct.pack("<HH", len(block), len(chunk)) + block
    return result or bytes(4)


def _define(name: str, value: str | int) -> list[str]:
    return [f".globl {quote(name)}", f".set {quote(name)}, {value}"]


def _section(name: str, data: bytes, symbols: dict[str, int]) -> list[str]:
    """A section of its own, so that the firmware's linker can drop a copy that is not used."""
    lines = [f'.section .rodata.otbn.{name}, "a"', ".balign 4"]
    for symbol, offset in symbols.items():
        lines += _define(symbol, f". + {offset}")
    return lines + [
        ".byte " + ",".join(map(str, data[at : at + 32])) for at in range(0, len(data), 32)
    ]


def write_embed_object(program: Program, app: str, output: Path) -> None:
    """Write APP.rv32embed.o. docs/tools.md lists its symbols."""
    local, remote = f"_otbn_local_app_{app}_", f"_otbn_remote_app_{app}_"
    exported = {name: symbol for name, symbol in program.symbols.items() if symbol.is_global}
    addresses = {
        name: symbol.address
        for name, symbol in exported.items()
        if symbol.in_imem
        or symbol.is_absolute
        or symbol.address < DMEM_WINDOW_BYTES
        or name.startswith("_dmem_")
    }
    addresses["_checksum"] = load_checksum(program.imem, program.dmem)
    lines = []
    for memory, image in (("imem", program.imem), ("dmem", program.dmem)):
        inside = {
            local + name: symbol.address
            for name, symbol in exported.items()
            if symbol.in_imem == (memory == "imem")
            and not symbol.is_absolute
            and symbol.address <= len(image)
        }
        lines += _section(memory, image, inside)
        packed = compress_image(image)
        name = f"{memory}_compressed"
        lines += _section(
            name, packed, {f"{local}{name}_start": 0, f"{local}{name}_end": len(packed)}
        )
        addresses[f"{memory}_uncompressed_bytes"] = len(image)
        addresses[f"{memory}_uncompressed_words"] = len(image) // 4
    for name, address in addresses.items():
        lines += _define(remote + name, address)
    check_tool("as", ["-march=rv32i", "-mabi=ilp32", "-o", output], "\n".join(lines) + "\n")
