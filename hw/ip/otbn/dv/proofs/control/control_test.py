# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Unbounded proofs about the core's control. Each is also shown to fail on planted faults."""

import os
import subprocess
from pathlib import Path

import decoder_proof
import pytest

from otbn_tools.isa import load_isa

SCRIPT = """
read_slang -D SYNTHESIS --top {top} {sources}
prep -flatten; memory_map; async2sync; techmap; opt_clean; dffunmap; aigmap; setundef -anyseq
write_aiger -zinit {aiger}
"""


@pytest.fixture
def holds(tmp_path):
    """Whether `bad_o` of a module is never set, after an optional edit to one file of the core."""

    def prove(text, top, edit=None):
        sources = Path(os.environ["OTBN_CORE_SOURCES"]).read_text().split()
        if edit:
            name, old, new = edit
            (index,) = [i for i, path in enumerate(sources) if path.endswith("/" + name)]
            original = Path(sources[index]).read_text()
            assert original.count(old) == 1
            (tmp_path / name).write_text(original.replace(old, new))
            sources[index] = str(tmp_path / name)
        proof, aiger = tmp_path / "proof.sv", tmp_path / "proof.aig"
        proof.write_text(text)
        script = SCRIPT.format(top=top, sources=" ".join([*sources, str(proof)]), aiger=aiger)
        subprocess.run(["yosys", "-q", "-p", script], check=True)
        engine = "scleanup; reach -F 10000 -B 1000000" if "clk_i" in text else "iprove"
        said = subprocess.check_output(
            ["yosys-abc", "-c", f"read {aiger.name}; strash; {engine}"], cwd=tmp_path, text=True
        )
        proved = "proved unreachable" in said or "UNSATISFIABLE" in said
        assert proved or "was asserted" in said or "SATISFIABLE" in said, said
        return proved

    return prove


@pytest.mark.parametrize("extension", [True, False])
def test_decoder_agrees_with_table(holds, extension):
    assert holds(decoder_proof.render(load_isa(), extension), "decoder_proof")


@pytest.mark.parametrize(
    "edit",
    [
        ("otbn_decoder_bignum.sv", "if (ops_i.grs_inc && ops_i.grd_inc) ctrl_o = '0;", ""),
        ("otbn_decoder_pqc.sv", "= {wrd, wrd, wrs};", "= {wrd, wrs, wrs};"),
    ],
)
def test_decoder_proof_finds_faults(holds, edit):
    assert not holds(decoder_proof.render(load_isa(), True), "decoder_proof", edit)


WIPE_PROOF = Path(__file__).with_name("wipe_proof.sv")


def test_wipe_completes(holds):
    assert holds(WIPE_PROOF.read_text(), "wipe_proof")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cycle < CycleWidth'(NumWdr);", "cycle < CycleWidth'(NumWdr - 1);"),
        ("if (reseed_done_i) state_d = StSecondWipe;", "state_d = StSecondWipe;"),
        ("!wiping_o && !locked_o)) state_d = StFirstWipe;", "!wiping_o)) state_d = StLocked;"),
    ],
)
def test_wipe_proof_finds_faults(holds, old, new):
    assert not holds(WIPE_PROOF.read_text(), "wipe_proof", ("otbn_start_stop.sv", old, new))
