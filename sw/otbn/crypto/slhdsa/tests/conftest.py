# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import pytest
from slhdsa_cases import SETS, SMALL, case_of


@pytest.fixture(params=SMALL, ids=str)
def small(request):
    """A set with each n whose trees are small enough to sign with hundreds of times."""
    return request.param


@pytest.fixture
def case(small):
    return case_of(small)


@pytest.fixture(params=SETS.values(), ids=str)
def standard(request):
    return request.param
