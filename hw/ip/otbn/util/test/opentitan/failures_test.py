# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The targets that must fail do, and name the instruction at fault."""

import os
import re
import subprocess
from pathlib import Path

import pytest

FINDINGS = {
    "branch": r"ERROR: .*beq",
    "secret_pointer": r"ERROR: .*bn\.lid",
    "strict": r"ERROR: .*bn\.lid",
    "unknown_secret": r"ERROR: unknown secret scalar",
    "tvla": r"ERROR: .*refresh\.s:14\): bn\.xor w4, w1, w2: t = -\d+\.\d for the operand distance",
    "bypass": r"ERROR: .*double\.s:31\): bne x7, x8, .*: without execution 1, B is OK",
    "collision": r"ERROR: .*double\.s:26\): slli .* agree in 100\.0% of their bits",
    "corruption": r"ERROR: .*double\.s:25\): add .* A is OK with a result of which",
}


@pytest.mark.parametrize("name", FINDINGS)
def test_it_fails(name):
    result = subprocess.run([os.environ[name]], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (1, "")
    assert re.search(FINDINGS[name], result.stdout), result.stdout


def test_a_count_reads_the_program_of_a_test():
    text = Path(os.environ["COUNT"]).read_text()
    assert text == "Minimum instruction count: 8\nMaximum instruction count: 9\n"
