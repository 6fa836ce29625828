# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A pytest plugin with which Bazel's shards take the tests by turns."""

import os
from pathlib import Path

import pytest


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if status := os.environ.get("TEST_SHARD_STATUS_FILE"):
        Path(status).touch()
        items[:] = items[
            int(os.environ["TEST_SHARD_INDEX"]) :: int(os.environ["TEST_TOTAL_SHARDS"])
        ]
