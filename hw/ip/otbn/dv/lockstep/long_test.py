# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A long run over the three cores, with other seeds in each shard.

`--test_env=INSTRUCTIONS=N` sets its length, and `--test_env=SEED=N` draws other programs.
"""

import os
from itertools import product

import lockstep
import pytest

from otbn_tools.isa import load_isa

INSTRUCTIONS = int(os.environ.get("INSTRUCTIONS", 10**8))
PARTS = list(product(range(16), load_isa().configurations))
SEEDS_APART = 10**6
# Compiling a program takes the simulator longer than running it.
DATA_SETS = 10


@pytest.mark.parametrize("part", range(len(PARTS)))
def test_the_rtl_and_the_simulator_agree(part):
    _, core = PARTS[part]
    seed = SEEDS_APART * (1 + part + len(PARTS) * int(os.environ.get("SEED", 0)))
    coverage = lockstep.run(seed, -(-INSTRUCTIONS // len(PARTS)), core, data_sets=DATA_SETS)
    print(f"{core}: {coverage}")
    assert not coverage.missed()
