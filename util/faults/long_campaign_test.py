# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The whole campaign, a part in each shard. `--test_env=SEED=N` draws other faults."""

import os

from campaign import RUNS, all_targets, report, run

from otbn_campaigns.sharding import this_shard


def test_no_fault_is_silent():
    runs = [run(index, int(os.environ.get("SEED", 0))) for index in this_shard(range(RUNS))]
    print(report(all_targets(), runs))
    assert not [str(each) for each in runs if each.is_failure]
