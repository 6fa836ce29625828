# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The costs in docs/firmware.md are today's."""

import costs
import pytest


def test_the_page_is_current():
    page = costs.PAGE.read_text()
    # The compiler is the one tool that is not pinned.
    if costs.compiler() not in page:
        pytest.skip(f"the page's figures are not those of {costs.compiler()}")
    assert page == costs.refreshed(page), "run: ./bazel.sh run //sw/device/bench:costs"


def test_the_bounds_on_passes():
    assert list(map(costs.rare_passes, costs.MEAN_PASSES.values())) == [86, 103, 76]
