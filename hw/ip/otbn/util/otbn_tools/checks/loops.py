# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that hardware loops run, nest, end properly, and are not entered or left by a branch."""

from otbn_tools.checks.code import Code, Kind
from otbn_tools.checks.findings import Findings, run_check


def check_loops(code: Code) -> Findings:
    """Look at every loop of the program."""
    findings = Findings()
    loops = [pc for pc in code.insns if code.kind(pc) == Kind.LOOP]
    branches = {
        pc: target
        for pc in code.insns
        if code.kind(pc) in (Kind.BRANCH, Kind.JUMP) and (target := code.target(pc)) is not None
    }
    for loop in loops:
        end = code.body_end(loop)
        body = range(loop + 4, end + 4)
        name = f"the body of {code.describe(loop)}"
        ops = code.insns[loop].ops
        if not ops.get("iterations", ops.get("grs")):
            findings.errors.append(f"the count is 0 in {code.describe(loop)}")
        if end >= len(code.program.imem):
            findings.errors.append(f"{name} runs past the end of the program")
        elif code.kind(end) not in (Kind.PLAIN, Kind.STOP, Kind.FAULT):
            findings.errors.append(f"{name} ends in control flow: {code.describe(end)}")
        for inner in loops:
            if inner in body and code.body_end(inner) > end:
                findings.errors.append(f"{code.describe(inner)} outlasts {name}")
            elif inner in body and code.body_end(inner) == end:
                findings.warnings.append(f"{code.describe(inner)} shares its end with {name}")
        for pc, target in branches.items():
            if (pc in body) != (target in body):
                way = "out of" if pc in body else "into"
                findings.warnings.append(f"{code.describe(pc)} branches {way} {name}")
    return findings


def main() -> int:
    """The command check_loop.py."""
    return run_check(__doc__, "check_loop: ", check_loops)
