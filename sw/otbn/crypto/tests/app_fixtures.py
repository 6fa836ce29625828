# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The pytest plugin that gives an application's tests their `host`."""

import hashlib
from functools import partial
from types import SimpleNamespace

import pytest
from app_host import Host, elf_paths

from otbnsim import keccak


@pytest.fixture(scope="session")
def resident():
    return Host(*elf_paths("APPLICATION_ELF"))


@pytest.fixture
def host(resident):
    """The application as just loaded, so that reading a word which nobody wrote is a fault."""
    resident.machine.reload()
    return resident


@pytest.fixture
def host_with_xofs(monkeypatch):
    """Makes a host whose SHAKEs give `stream(name, input, size)`, and fails if they never did.

    Only without its compiled permutation does the simulator take them from hashlib.
    """
    used = []

    def make(stream):
        def xof(name, data):
            used.append(name)
            return SimpleNamespace(digest=partial(stream, name, data))

        xofs = {name: partial(xof, name) for name in ("shake_128", "shake_256")}
        monkeypatch.setattr(keccak, "hashlib", SimpleNamespace(**vars(hashlib) | xofs))
        monkeypatch.setattr(keccak, "permutation", lambda: keccak.permute_in_python)
        return Host(*elf_paths("APPLICATION_ELF"))

    yield make
    assert used
