# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every experiment on the block's RTL, with TRACES traces, under each of OTBN_SEEDS seeds."""

import os

import on_rtl
import pytest
from experiments import experiments

EXPERIMENTS = dict(experiments())


@pytest.mark.parametrize("name", EXPERIMENTS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("OTBN_SEEDS", "1"))))
def test_no_leak(seed, name):
    traces = int(os.environ.get("TRACES", "1000"))
    assert on_rtl.passes(name, EXPERIMENTS[name](), traces, seed=seed, jobs=1)
