# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The memory layout, otbn_build.py's results, and reading ELF files."""

import importlib
import io
import random
import struct
import sys
from pathlib import Path

import lz4.block
import pytest
from elftools.elf.elffile import ELFFile
from helpers import UTIL, build, run

from otbn_tools.elf import read_program
from otbn_tools.embed import compress_image, load_checksum
from otbn_tools.errors import ToolError

MAIN = """
.text
.globl helper
helper: ret
.section .text.unused
unused: unimp
.section .text.start
jal x1, helper
jal x1, other
ecall
.data
.globl table
table: .word 1, 2
.byte 3
.bss
.weak buffer
buffer: .zero 40
.section .scratchpad
.globl secret
secret: .zero 32
"""


def test_layout():
    program = build(MAIN + ".text\nother: ret")
    addresses = {name: symbol.address for name, symbol in program.symbols.items()}
    assert addresses == {
        "_imem_start": 0,
        "helper": 12,
        "other": 16,
        "unused": 20,
        "_imem_end": 24,
        "_dmem_data_start": 0,
        "table": 0,
        "_dmem_data_end": 12,
        "secret": 0x4000,
        "_dmem_bss_start": 32,
        "_dmem_bss_offset": 32,
        "buffer": 32,
        "_dmem_bss_end": 72,
    }
    with open("prog.elf", "rb") as file:
        elf = ELFFile(file)
        assert (elf["e_entry"], elf["e_flags"]) == (0, 0)
        loads = [(s["p_paddr"], s["p_vaddr"], s["p_filesz"]) for s in elf.iter_segments("PT_LOAD")]
    assert loads == [(0x4000, 0, 24), (0x8000, 0, 12)]


@pytest.mark.parametrize(
    ("section", "name"),
    [
        (".text", ".text"),
        (".data", ".data with .bss"),
        (".bss", ".data with .bss"),
        (".scratchpad", ".scratchpad"),
    ],
)
def test_a_section_may_be_full_but_no_more(section, name):
    full = build(f".section {section}\n.zero 16384\nend:")
    assert full.symbols["end"].address % 16384 == 0
    with pytest.raises(ToolError) as caught:
        build(f".section {section}\n.zero 16416")
    assert str(caught.value) == f"error: {name} takes 16416 bytes, which overflows its 16384 by 32"


@pytest.mark.parametrize("section", [".section .rodata", '.section ".dmem"', ".pushsection .dmem"])
def test_a_section_with_no_place_is_refused(section):
    with pytest.raises(ToolError, match=r"\.text\*, \.data\*"):
        build(f"la x2, lost\n{section}\nlost: .word 1")


def test_an_undefined_symbol_is_named_with_its_line():
    with pytest.raises(ToolError, match=r"^prog\.s:2: undefined reference to `nowhere'$"):
        build("nop\njal x1, nowhere")


def test_a_build_with_nothing_to_say_needs_no_streams(monkeypatch):
    with io.TextIOWrapper(io.FileIO("/dev/full", "w"), write_through=True) as full:
        monkeypatch.setattr(sys, "stdout", full)
        monkeypatch.setattr(sys, "stderr", full)
        assert build("ecall").words() == [0x73]


def test_a_script_replaces_the_layout():
    Path("own.ld").write_text("SECTIONS { .text 0x40 : AT(0x4040) { *(.text) } }")
    run("otbn_as.py", "-o", "a.o", stdin="ecall")
    assert run("otbn_ld.py", "-T", "own.ld", "-n", "-o", "a.elf", "a.o").returncode == 0
    assert read_program("a.elf").words() == [0] * 16 + [0x73]


def decompress(data):
    image = b""
    while data:
        packed, original = struct.unpack("<HH", data[:4])
        assert original == 1024 or len(data) == 4 + packed
        image += lz4.block.decompress(data[4 : 4 + packed], original)
        data = data[4 + packed :]
    return image


def test_compressed_images():
    assert compress_image(b"") == bytes(4)
    for image in (bytes(4), bytes(2048), random.Random(1).randbytes(2052)):
        assert decompress(compress_image(image)) == image


def test_load_checksum():
    assert load_checksum(struct.pack("<I", 0x00500113), b"") == 0x2F5574A4
    assert load_checksum(struct.pack("<II", 0x00500113, 0x73), b"") == 0x89CA8717


def test_otbn_build():
    Path("main.s").write_text(MAIN)
    Path("lib.s").write_text(".globl other, buffer\nother: ret\n.data\nbuffer: .word 9")
    result = run("util/otbn_build.py", "-a", "-o", "out", "-n", "app", "main.s", "lib.s")
    assert (result.returncode, result.stderr) == (0, "")
    names = {"main.o", "lib.o", "app.elf", "app.rv32embed.o", "libapp.rv32embed.a"}
    assert {path.name for path in Path("out").iterdir()} == names
    program = read_program("out/app.elf")
    assert "unused" not in program.symbols
    assert program.source_lines() == {
        0: ("main.s", 8),
        4: ("main.s", 9),
        8: ("main.s", 10),
        12: ("main.s", 4),
        16: ("lib.s", 2),
    }

    with open("out/app.rv32embed.o", "rb") as file:
        elf = ELFFile(file)
        symbols = {s.name: s for s in elf.get_section_by_name(".symtab").iter_symbols()}

        def between(start, end):
            start, end = (symbols[f"_otbn_local_app_app_{name}"] for name in (start, end))
            section = elf.get_section(start["st_shndx"])
            assert section.name.startswith(".rodata.otbn")
            return section.data()[start["st_value"] : end["st_value"]]

        assert between("_imem_start", "_imem_end") == program.imem
        assert between("_dmem_data_start", "_dmem_data_end") == program.dmem
        assert decompress(between("imem_compressed_start", "imem_compressed_end")) == program.imem
        assert decompress(between("dmem_compressed_start", "dmem_compressed_end")) == program.dmem
    remote = {
        name.removeprefix("_otbn_remote_app_app_"): s["st_value"] for name, s in symbols.items()
    }
    assert (remote["helper"], remote["table"], remote["buffer"]) == (12, 0, 9)
    assert (remote["imem_uncompressed_bytes"], remote["dmem_uncompressed_words"]) == (20, 4)
    assert remote["_checksum"] == load_checksum(program.imem, program.dmem)
    assert "secret" not in remote


def test_otbn_build_passes_on_its_flags():
    Path("own.ld").write_text("SECTIONS { .text 8 : AT(0x4008) { *(.text) } }")
    assert run("otbn_as.py", "-o", "a.o", stdin=".globl f\nf: ecall").returncode == 0
    flags = ["--no-assembler", "--verbose", "--script", "own.ld", "--out-dir", "out"]
    result = run("util/otbn_build.py", *flags, "a.o")
    assert result.stderr == "writing out/a.elf\nwriting out/a.rv32embed.o\n"
    assert read_program("out/a.elf").symbols["f"].address == 8
    assert run("util/otbn_build.py").returncode == 2


def test_the_scripts_are_modules_as_opentitans_otbn_build_expects(monkeypatch):
    monkeypatch.syspath_prepend(UTIL)
    otbn_as, otbn_ld = map(importlib.import_module, ("otbn_as", "otbn_ld"))
    Path("main.s").write_text(MAIN + ".text\nother: ret")
    for name in ("object", "program"):  # It makes its temporary files first.
        Path(name).touch()
    assert otbn_as.main(["", "-o", "object", "main.s"]) == 0
    assert otbn_ld.main(["", "-o", "program", "-gc-sections", "-gc-keep-exported", "object"]) == 0
    assert {"helper", "unused"} & set(read_program("program").symbols) == {"helper"}
    assert otbn_as.main(["", "-o", "object", "none.s"]) == 1


def test_otbn_build_keeps_plain_sections_that_nothing_names():
    Path("main.s").write_text("lw x2, 0(x0)\necall\n.data\n.word 7\n.section .data.idle\n.word 8")
    Path("lib.s").write_text(".globl f\nf: ret")
    assert run("util/otbn_build.py", "main.s", "lib.s").returncode == 0
    program = read_program("main.elf")
    assert (program.words(), program.dmem) == ([0x2103, 0x73, 0x8067], b"\7\0\0\0")


def test_plain_and_named_sections_keep_the_order_of_the_objects():
    Path("a.s").write_text(
        ".section .text.a\n.globl a\na: ret\n.section .data.a\n.globl x\nx: .word 1"
    )
    Path("b.s").write_text("ecall\n.data\n.word 2")
    assert run("util/otbn_build.py", "a.s", "b.s").returncode == 0
    program = read_program("a.elf")
    assert (program.words(), program.dmem) == ([0x8067, 0x73], struct.pack("<II", 1, 2))


def test_a_common_symbol_is_part_of_bss():
    assert build(".comm buffer, 8").symbols["_dmem_bss_end"].address == 8


def test_another_object_may_define_a_label_named_like_a_register():
    Path("a.s").write_text(".section .text.start\nla x2, w1")
    Path("b.s").write_text(".data\n.word 0\n.globl w1\nw1: .word 0")
    assert run("util/otbn_build.py", "a.s", "b.s").returncode == 0
    assert read_program("a.elf").words() == [0x00000137, 0x00410113]


def test_otbn_build_refuses_two_files_of_one_name():
    result = run("util/otbn_build.py", "a/x.s", "b/x.s")
    assert (result.returncode, result.stderr) == (1, "a/x.s and b/x.s would both become x.o\n")


def test_files_that_are_no_program():
    build("ecall")
    run("otbn_as.py", "-o", "a.o", "prog.s")
    run("otbn_ld.py", "-T", "/dev/null", "-Ttext=0x20000000", "-o", "host.elf", "a.o")
    Path("short.elf").write_bytes(Path("prog.elf").read_bytes()[:-1])
    for path, message in [
        ("prog.s", "not an ELF file"),
        ("short.elf", "cut short"),
        ("a.o", "link it with otbn_ld.py"),
        (sys.executable, "another machine"),
        ("host.elf", "outside IMEM and DMEM"),
        ("none.elf", "No such file"),
    ]:
        with pytest.raises(ToolError, match=message):
            read_program(path)


def test_damaged_files_are_read_or_refused():
    build(MAIN + ".text\nother: ret")
    whole = Path("prog.elf").read_bytes()
    places = [at for at in range(len(whole)) if any(whole[max(0, at - 3) : at + 1])]
    rng = random.Random(1)
    refused = 0
    for _ in range(250):
        data = bytearray(whole)
        for at in rng.sample(places, 4):
            data[at] = rng.choice([0, 0xFF, rng.getrandbits(8)])
        Path("damaged.elf").write_bytes(data)
        try:
            read_program("damaged.elf").source_lines()
        except ToolError as error:
            refused += 1
            assert "\n" not in str(error)
    assert 25 < refused < 250
