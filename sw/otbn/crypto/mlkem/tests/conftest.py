# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
import pytest
from app_host import Host, elf_paths
from mlkem_cases import REFERENCES


@pytest.fixture(scope="session")
def resident():
    return Host(*elf_paths("MLKEM_ELF"))


@pytest.fixture
def host(resident):
    """The application as just loaded, so that reading a word which nobody wrote is a fault."""
    resident.machine.reload()
    return resident


@pytest.fixture(params=REFERENCES, ids=lambda k: f"ML-KEM-{256 * k}")
def k(request):
    return request.param
