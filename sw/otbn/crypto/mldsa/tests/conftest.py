# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import pytest
from mldsa_cases import NAMES


@pytest.fixture(params=NAMES, ids=NAMES.get)
def k(request):
    return request.param
