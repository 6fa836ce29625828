# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The check on redundant logic passes the real register, and sees copies that synthesis merges."""

import json
import subprocess

from prover import Fault, sources
from redundancy import lost_redundancy


def losses(folder, fault=None):
    script = (
        f"read_slang -D SYNTHESIS --top otbn_dup_flop -G Width=4 {' '.join(sources(folder, fault))}"
        f"; synth -noabc; opt_share; opt -full; write_json {folder}/out.json"
    )
    subprocess.run(["yosys", "-q", "-p", script], check=True)
    netlist = json.loads((folder / "out.json").read_text())["modules"]["otbn_dup_flop"]
    return list(lost_redundancy(netlist))


def test_an_inverted_copy_survives(tmp_path):
    assert losses(tmp_path) == []


def test_a_plain_copy_is_reported(tmp_path):
    inverted = "(~ResetValue)\n  ) u_inverse (\n    .clk_i, .rst_ni, .d_i(~d_i), .q_o(inverse_q)"
    plain = Fault("otbn_dup_flop.sv", inverted, inverted.replace("~", ""))
    assert "value_q has lost its copy" in losses(tmp_path, plain)


def test_a_check_that_cannot_fire_is_reported(tmp_path):
    blind = Fault("otbn_dup_flop.sv", "!= ~inverse_q", "!= value_q")
    assert "err_o is constant" in losses(tmp_path, blind)
