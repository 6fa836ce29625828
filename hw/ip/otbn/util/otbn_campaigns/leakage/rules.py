# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Follow a campaign's secrets through one run, with the simulator's share checker."""

from collections.abc import Sequence

from otbn_campaigns.inputs import Secret
from otbn_campaigns.runs import Prepare, begin, run_until
from otbnsim import Machine, Program, ShareChecker


def breaches(
    program: Program, secrets: Sequence[Secret], prepare: Prepare, masked: bool, cycles: int
) -> list[str]:
    """A line for each breach of the rules for masked code. Plain inputs count as public."""
    machine = Machine(program, masked=masked)
    begin(machine, prepare, "shares")
    shares = []
    for secret in secrets:
        if secret.is_masked:
            first, second = secret.addresses(program)
            shares.append((first, second, secret.size))
    checker = ShareChecker(program, shares)
    run_until(machine, cycles, checker)
    return checker.findings()
