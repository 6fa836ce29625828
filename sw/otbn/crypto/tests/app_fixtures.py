# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The pytest plugin that gives an application's tests their `host`."""

import pytest
from app_host import Host, elf_paths


@pytest.fixture(scope="session")
def resident():
    return Host(*elf_paths("APPLICATION_ELF"))


@pytest.fixture
def host(resident):
    """The application as just loaded, so that reading a word which nobody wrote is a fault."""
    resident.machine.reload()
    return resident
