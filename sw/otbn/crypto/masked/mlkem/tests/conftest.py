# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
import pytest
from app_host import elf_paths
from masked_host import MaskedHost


@pytest.fixture(scope="session")
def resident():
    return MaskedHost(*elf_paths("APPLICATION_ELF"))


@pytest.fixture(params=[2, 3, 4], ids=lambda k: f"ML-KEM-{256 * k}")
def k(request):
    return request.param
