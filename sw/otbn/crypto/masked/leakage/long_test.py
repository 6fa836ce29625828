# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every experiment, with OTBN_RUNS runs in each campaign, under each of OTBN_SEEDS seeds."""

import os

import leakage
import pytest
from experiments import experiments

EXPERIMENTS = dict(experiments())


@pytest.mark.parametrize("name", EXPERIMENTS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("OTBN_SEEDS", "1"))))
def test_no_leak(seed, name):
    runs = int(os.environ.get("OTBN_RUNS", "1000"))
    assert leakage.passes(name, EXPERIMENTS[name](), runs, seed=seed, jobs=1)
