# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Fixtures that build programs from source text."""

import pytest

from otbn_tools.build import build_elf
from otbnsim import Machine, Program


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Makes test.elf from test.s in a fresh current folder. Statements may be split by ' | '."""
    monkeypatch.chdir(tmp_path)

    def make(source):
        (tmp_path / "test.s").write_text(source.replace(" | ", "\n") + "\n")
        build_elf(["test.s"], tmp_path / "test.elf")
        return "test.elf"

    return make


@pytest.fixture
def machine(build):
    return lambda source, **options: Machine(Program.load(build(source)), **options)
