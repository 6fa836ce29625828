# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Every window, with a part of the bits in each shard."""

import pytest
from sweep import PARTS, is_failure, sweep_part
from windows import WINDOWS

from otbn_campaigns.sharding import this_shard


@pytest.mark.parametrize("window", range(len(WINDOWS)), ids=[window.name for window in WINDOWS])
def test_no_flip_changes_the_decision(window):
    for part in this_shard(range(PARTS)):
        _, findings = sweep_part(window, part)
        assert not list(filter(is_failure, findings))
