# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The files that the rules make."""

import os
from pathlib import Path

from elftools.elf.elffile import ELFFile

from otbn_tools.binutils import check_tool


def test_the_range_of_the_routine():
    text = Path(os.environ["COUNT"]).read_text()
    assert text == "Minimum instruction count: 4\nMaximum instruction count: 4\n"


def test_firmware_links_with_the_libraries_of_cc_info(tmp_path):
    host, elf = tmp_path / "host.o", tmp_path / "host.elf"
    source = ".data\n.word _otbn_remote_app_program_scale, _otbn_local_app_program_scale\n"
    check_tool("as", ["-march=rv32i", "-mabi=ilp32", "-o", host], source)
    check_tool("ld", ["-melf32lriscv", "-o", elf, host, *os.environ["LIBRARIES"].split(":")])
    with elf.open("rb") as file:
        data, images = map(ELFFile(file).get_section_by_name, (".data", ".rodata"))
        remote, local = (int.from_bytes(data.data()[at : at + 4], "little") for at in (0, 4))
        first_word = images.data()[local - images["sh_addr"] :][:4]
    assert (remote, first_word.hex()) == (16, "7b110000")  # loopi 2, 1
