# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Rules on an instruction's operands that the assembler warns of and the decoder ignores."""

from collections.abc import Mapping

from otbn_tools.insn import Insn


def bank(register: int) -> int:
    """The bank of a WDR: the parity of its number."""
    return register.bit_count() & 1


def broken_constraint(insn: Insn, ops: Mapping[str, int]) -> str | None:
    """What was expected, if these operands break a rule."""
    if insn.constraint == "one-increment" and all(ops[name] for name in insn.names_of("option")):
        return "expected ++ on at most one operand"
    if insn.constraint == "different-banks" and bank(ops["wr1"]) == bank(ops["wr2"]):
        return (
            f"expected registers in different banks, but the numbers of w{ops['wr1']} and "
            f"w{ops['wr2']} have the same parity of 1 bits"
        )
    if insn.constraint == "nonzero-count" and ops["iterations"] == 0:
        return "expected at least 1 iteration"
    for operand in insn.operands:
        if operand.kind == "tw":
            first, log_count = divmod(ops[operand.name], 4)
            if first % (1 << log_count):
                return f"expected the first word of TW to be a multiple of {1 << log_count}"
    return None
