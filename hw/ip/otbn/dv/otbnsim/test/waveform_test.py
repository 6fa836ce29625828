# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`--waveform` writes a VCD file of the whole run. One model suffices, and takes long to build."""

import re
from pathlib import Path

from otbnsim.cli.standalone import main


def test_waveform(build):
    elf = build("li x2, 0x5a5a5000 | loopi 50, 1 | nop | addi x2, x2, 0x3c3 | ecall")
    assert main(["--backend=rtl", "--no-extension", "--waveform=run.vcd", elf]) == 0
    definitions, changes = Path("run.vcd").read_text().split("$enddefinitions")
    clock = re.search(r"\$var wire +1 (\S+) clk_i ", definitions)[1]
    assert changes.splitlines().count(f"1{clock}") > 50
    assert f"{0x5A5A53C3:032b} " in changes
