# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that only jal and jalr use x1, the call stack."""

from otbn_tools.checks.code import Code
from otbn_tools.checks.findings import Findings, run_check


def check_call_stack(code: Code) -> Findings:
    """Look at every instruction of the program."""
    misuses = filter(code.uses_stack_as_data, code.insns)
    return Findings([f"x1 is an operand of {code.describe(pc)}" for pc in misuses])


def main() -> int:
    """The command check_call_stack.py."""
    return run_check(__doc__, "check_call_stack: ", check_call_stack)
