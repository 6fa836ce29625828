# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Every window, with a part of the bits in each shard."""

import pytest
from decisions import WINDOWS
from sweep import PARTS, is_failure, sweep_part


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("window", range(len(WINDOWS)), ids=[window.name for window in WINDOWS])
def test_no_flip_changes_the_decision(window, part):
    counts, findings = sweep_part(window, part)
    print(WINDOWS[window].name, {outcome.name: count for outcome, count in counts.items()})
    assert counts
    assert not list(filter(is_failure, findings))
