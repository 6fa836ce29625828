# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The whole campaign, a part in each shard. `--test_env=SEED=N` draws other faults."""

import os

import pytest
from campaign import RUNS, all_targets, report, run

PARTS = 16


@pytest.mark.parametrize("part", range(PARTS))
def test_no_fault_is_silent(part):
    runs = [run(index, int(os.environ.get("SEED", 0))) for index in range(part, RUNS, PARTS)]
    print(report(all_targets(), runs))
    assert not [str(each) for each in runs if each.is_failure]
