# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The campaigns' Python interface keeps its names, and the names of its parameters."""

import inspect
import re

import pytest

from otbn_campaigns import Secret, faults, leakage

# Later releases may add to this. Those before a `*` also keep their places.
SIGNATURES = """
Secret.parse(text)
leakage.assess(program, fixed, varied, *, experiments, threshold, confirm, cycles, zero_masks,
    masked, seed, jobs, max_cycles, progress)
leakage.secret_classes(program, secrets, fixed_background, random_background)
leakage.Assessment(*, leaks, points, largest_t)
leakage.Leak(*, pc, execution, model, t)
faults.attack(program, mode, input_a, input_b, *, ok, output, threshold, fixed_count, window,
    masked, seed, jobs, max_cycles, progress)
faults.sweep(machine, window, look, *, max_cycles, choose, serve, until)
faults.secret_input(program, secrets)
faults.Flag(symbol, size, value)
faults.Output(symbols, size, join, modulus)
faults.Window(begins, ends)
faults.Findings(*, successes, verdicts)
"""
OWNERS = {"Secret": Secret, "faults": faults, "leakage": leakage}


@pytest.mark.parametrize(
    ("owner", "name", "listed"), re.findall(r"(\w+)\.(\w+)\(([^)]*)\)", SIGNATURES)
)
def test_signature(owner, name, listed):
    thing = getattr(OWNERS[owner], name)
    actual = list(inspect.signature(thing).parameters)
    placed, _, named = (re.findall(r"\w+", part) for part in listed.partition("*"))
    assert actual[: len(placed)] == placed
    assert set(named) <= {*actual, *dir(thing)}
