# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
import pytest
from mlkem_cases import REFERENCES


@pytest.fixture(params=REFERENCES, ids=lambda k: f"ML-KEM-{256 * k}")
def k(request):
    return request.param
