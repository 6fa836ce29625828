# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The static checks of loops and of the call stack."""

import pytest
from app_host import elf_paths

from otbn_tools.checks.call_stack import check_call_stack
from otbn_tools.checks.code import Code
from otbn_tools.checks.findings import Findings
from otbn_tools.checks.loops import check_loops


@pytest.mark.parametrize("check", [check_loops, check_call_stack])
def test_nothing_is_found(check):
    assert check(Code(*elf_paths("APPLICATION_ELF"))) == Findings()
