# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The check on redundant logic passes the real register, and sees copies that synthesis merges."""

import json
import os
import subprocess
from pathlib import Path

from redundancy import lost_redundancy

FLOP = "hw/ip/otbn/rtl/otbn_dup_flop.sv"
SOURCE = Path(FLOP).read_text()


def losses(source, folder):
    (folder / "flop.sv").write_text(source)
    listing = " ".join(Path(os.environ["OTBN_CORE_SOURCES"]).read_text().split())
    sources = listing.replace(FLOP, str(folder / "flop.sv"))
    script = (
        f"read_slang -D SYNTHESIS --top otbn_dup_flop -G Width=4 {sources}; "
        f"synth -noabc; opt_share; opt -full; write_json {folder}/out.json"
    )
    subprocess.run(["yosys", "-q", "-p", script], check=True)
    netlist = json.loads((folder / "out.json").read_text())["modules"]["otbn_dup_flop"]
    return list(lost_redundancy(netlist))


def test_an_inverted_copy_survives(tmp_path):
    assert losses(SOURCE, tmp_path) == []


def test_a_plain_copy_is_reported(tmp_path):
    plain = SOURCE.replace("~", "")
    assert losses(plain, tmp_path) == ["err_o is constant", "value_q has lost its copy"]
