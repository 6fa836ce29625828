# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The share checker must object when a gap, a clear or a refresh is taken away.

The protections are grouped by routine and kind, and removed one instruction at a time. A single
one can be spare, as when a macro's last gap is followed by a call; but each group must have one
that is missed. CONTROLS in the environment is the size of the seeded sample of groups.
"""

import os
import random
import re
from collections import defaultdict

import pytest
from masked_cases import scenarios

from otbnsim.shares import Rule

KINDS = {
    "gap": r"nop|addi x0, x0, 0|bn\.ldt 0\(x12\)",
    "flags": r"csrrw x0, (flags|0x7c8), x0",
    "read": r"bn\.ldt 0\(x0\)",
    "write": r"sw x0, 0\(x0\)",
    "buffer": r"bn\.ldp\.16h w\d+, 1, x0\+\+",
    "registers": r"sec\.clear \w+",
    "mask": r"sec\.rndq\.kem w\d+",
}

# These only look like protections.
NOT_PROTECTIONS = {
    # The registers are cleared for their zeros.
    ("mlkem_masked_start", "registers"),
    ("start_rejection_key", "registers"),
    ("finish_key_row", "registers"),
    # A load of constants and a loop's last instruction; the end of load_shares, before an erasure.
    ("pke_decrypt", "gap"),
    ("encaps", "gap"),
}

# Between them, these run all the code that touches shares.
RUNS = [(3, "keygen"), (2, "decaps"), (2, "encaps"), (2, "decaps sideload")]


class Without:
    """Shows the checker a run without one instruction, and stops at its first finding."""

    single_step = True

    def __init__(self, checker, pc):
        self.checker, self.pc = checker, pc

    def retired(self, machine, block):
        if block.start != self.pc:
            self.checker.retired(machine, block)
        return bool(self.checker.breaches)


class Visited(set):
    single_step = True

    def retired(self, machine, block):
        self.add(block.start)


def protections(host):
    """For each routine and kind, the pairs of an address and a run that reaches it."""
    program, groups = host.machine.program, defaultdict(list)
    for k, name in RUNS:
        visited = Visited()
        scenarios(k)[name].run(host, k, visited)
        for pc in sorted(visited):
            text = " ".join(program.disassemble(pc).split())
            routine = re.match(r"\w+", program.describe(pc))[0]
            for kind, pattern in KINDS.items():
                if re.fullmatch(pattern, text) and (routine, kind) not in NOT_PROTECTIONS:
                    groups[routine, kind].append((pc, k, name))
    return groups


def is_missed(host, pc, k, name):
    checker = scenarios(k)[name].start(host, k)
    host.machine.run(observer=Without(checker, pc))
    return bool(checker.breaches)


def test_a_protection_that_is_removed_is_missed(host):
    groups, rng = protections(host), random.Random(0)
    assert {kind for _, kind in groups} == set(KINDS)
    sample = rng.sample(sorted(groups), len(groups))[: int(os.environ.get("CONTROLS", "8"))]
    sample.append(("refresh_polynomial", "mask"))
    spare = [key for key in sample if not any(is_missed(host, *site) for site in groups[key])]
    assert not spare, str(spare)


@pytest.mark.parametrize(
    ("name", "routine"),
    [
        ("decaps", "refresh_polynomial"),
        ("decaps", "start_rejection_key"),
        ("decaps seed", "generate_key"),
    ],
)
def test_each_part_of_a_stored_key_must_be_refreshed(host, name, routine):
    machine, checker = host.machine, scenarios(2)[name].start(host, 2)
    program = machine.program
    while Rule.REFRESH not in {breach.rule for breach in checker.breaches}:
        draws = re.search("urnd|rndq", program.disassemble(machine.pc))
        if draws and program.code_label(machine.pc).startswith(routine):
            machine.skip()
        else:
            assert machine.step(checker) is None, "the run has ended with no such finding"
