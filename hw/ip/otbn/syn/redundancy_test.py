# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The check on redundant logic passes the real register, and sees copies that synthesis merges."""

import json
import subprocess
from pathlib import Path

from redundancy import lost_redundancy

SOURCE = Path("hw/ip/otbn/rtl/otbn_dup_flop.sv").read_text()


def losses(source, folder):
    (folder / "flop.sv").write_text(source)
    script = (
        "read_slang flop.sv -G Width=4; synth -noabc; opt_share; opt -full; write_json out.json"
    )
    subprocess.run(["yosys", "-q", "-p", script], cwd=folder, check=True)
    netlist = json.loads((folder / "out.json").read_text())["modules"]["otbn_dup_flop"]
    return list(lost_redundancy(netlist))


def test_an_inverted_copy_survives(tmp_path):
    assert losses(SOURCE, tmp_path) == []


def test_a_plain_copy_is_reported(tmp_path):
    plain = SOURCE.replace("~", "").replace("'1", "'0")
    assert losses(plain, tmp_path) == ["err_o is constant", "value_q has lost its copy"]
