# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Unbounded proofs about the core's control. Each is also shown to fail on planted faults."""

from pathlib import Path

import decoder_proof
import pytest
from prover import Fault, holds

from otbn_tools.isa import load_isa


@pytest.mark.parametrize("core", load_isa().configurations)
def test_decoder_agrees_with_table(core):
    assert holds(decoder_proof.render(load_isa(), core), "decoder_proof")


@pytest.mark.parametrize(
    "fault",
    [
        Fault("otbn_decoder_bignum.sv", "if (ops_i.grs_inc && ops_i.grd_inc) ctrl_o = '0;", ""),
        Fault("otbn_pqc_decoder.sv", "a_is_addend} = {wrd, 1'b1};", "a_is_addend} = {wrs, 1'b1};"),
        Fault("otbn_decoder.sv", "merged.units.read | merged.units.write", "merged.units.read"),
    ],
)
def test_decoder_proof_finds_faults(fault):
    assert not holds(decoder_proof.render(load_isa(), "masked"), "decoder_proof", fault)


WIPE_PROOF = Path(__file__).with_name("wipe_proof.sv")


def test_wipe_completes():
    assert holds(WIPE_PROOF.read_text(), "wipe_proof")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("count < CycleWidth'(NumWdr);", "count < CycleWidth'(NumWdr - 1);"),
        ("i < RestCycles; i++", "i < RestCycles - 1; i++"),
        ("if (reseed_done_i || rma) state_d", "state_d"),
        ("if (reseed_done_i || rma) state_d", "if (reseed_done_i) state_d"),
        ("!wiping_o && !locked_o)) state_d = StFirstWipe;", "!wiping_o)) state_d = StLocked;"),
    ],
)
def test_wipe_proof_finds_faults(old, new):
    assert not holds(WIPE_PROOF.read_text(), "wipe_proof", Fault("otbn_start_stop.sv", old, new))
