# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Fixtures that build programs from source text."""

import pytest

from otbn_tools import build_command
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
def link(tmp_path, monkeypatch):
    """Links test.elf from an object for each source text, and drops what is not used."""
    monkeypatch.chdir(tmp_path)

    def make(*sources):
        files = [f"{index}.s" for index in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            (tmp_path / file).write_text(source.replace(" | ", "\n") + "\n")
        monkeypatch.setattr("sys.argv", ["otbn_build.py", "-n", "test", *files])
        assert build_command.main() == 0
        return "test.elf"

    return make


@pytest.fixture
def machine(build):
    return lambda source, **options: Machine(Program.load(build(source)), **options)
