# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The static checks of loops and of the call stack."""

import pytest
from app_host import elf_paths

from otbn_tools.checks.call_stack import check_call_stack
from otbn_tools.checks.code import Code
from otbn_tools.checks.const_time import check_const_time
from otbn_tools.checks.findings import Findings
from otbn_tools.checks.loops import check_loops

CODE = Code(*elf_paths("APPLICATION_ELF"))
SECRETS = ["dmem", "flags", "key", "rnd", "urnd", "sb", "tw", *(f"w{i}" for i in range(32))]

# The checker cannot follow this image's pointers through a whole run in reasonable time. So it gets
# the routines that work on shares, with all of DMEM secret, and secrets_test.py the whole runs.
ON_SHARES = """
    commit compute_t derive_mask_seed dsa_avoids dsa_begin_check dsa_check_quarter dsa_end_check
    dsa_judge_candidates make_seed multiply_pair pack_candidates reshare reveal_pair reveal_r
    reveal_slot
"""


@pytest.mark.parametrize("check", [check_loops, check_call_stack])
def test_nothing_is_found(check):
    assert check(CODE) == Findings()


@pytest.mark.parametrize("routine", ON_SHARES.split())
def test_no_share_steers_time_or_an_address(routine):
    assert check_const_time(CODE, routine, SECRETS) == Findings()


def test_gathering_candidates_is_found_to_depend_on_their_verdicts():
    """Those are public, but the checker has not been told so."""
    assert check_const_time(CODE, "dsa_gather", SECRETS).errors
