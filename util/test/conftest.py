# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import functools
from pathlib import Path
from typing import NamedTuple

import pytest

from otbn_pqc import Otbn, backends
from otbn_pqc.cli.main import main

VECTORS = Path(__file__).parents[2] / "test_vectors"


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    def refusal(self):
        """The one line of an error."""
        assert (self.status, self.err.count("\n")) == (2, 1), self
        return self.err.removeprefix("otbn-pqc: ").strip()


@functools.cache
def _backend(name):
    return backends.prepare(name)()


class _Borrowed:
    """A backend that outlives its users, so that each test does not start one afresh."""

    def __init__(self, name):
        self.run = _backend(name).run

    def close(self):
        pass


def _borrowing(name, checkout, progress):
    return Otbn(_Borrowed(name), progress=progress)


@pytest.fixture
def otbn():
    return Otbn(_Borrowed("sim"))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `otbn-pqc` in an empty folder, on the words of a string and any further arguments."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("otbn_pqc.cli.key_options.Otbn", _borrowing)

    def run(words, *more):
        status = main([*words.split(), *map(str, more)])
        return Finished(status, *capsys.readouterr())

    return run
