# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import pytest
from app_host import elf_paths
from masked_mldsa import SigningHost
from mldsa_cases import NAMES


@pytest.fixture(scope="session")
def resident():
    return SigningHost(*elf_paths("APPLICATION_ELF"))


@pytest.fixture(params=list(NAMES), ids=list(NAMES.values()))
def k(request):
    return request.param
