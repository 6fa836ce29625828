# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Divides a long campaign among the shards of a Bazel test."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

_Work = TypeVar("_Work")


def this_shard(work: Sequence[_Work]) -> Sequence[_Work]:
    """Return this shard's part of the work, or all of it if the test has no shards."""
    if status := os.environ.get("TEST_SHARD_STATUS_FILE"):
        Path(status).touch()
    index, total = os.environ.get("TEST_SHARD_INDEX", 0), os.environ.get("TEST_TOTAL_SHARDS", 1)
    return work[int(index) :: int(total)]
