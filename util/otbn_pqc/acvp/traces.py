# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The files of `acvp --trace`: where they go, and how one is written."""

import contextlib
import dataclasses
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from otbn_pqc.acvp.vectors import Case
from otbn_pqc.backends.interface import Backend, Request, Response
from otbn_pqc.errors import BackendError


def _name(case: Case) -> str:
    return f"{case.number('tgId')}-{case.number('tcId')}.trace"


def with_traces(sets: list[list[Case]], files: list[Path], folder: Path) -> list[list[Case]]:
    """Give the cases of each set their places in `folder`.

    If two sets use the same numbers, each gets a folder of its own, named after its file.
    """
    names = [name for cases in sets for name in set(map(_name, cases))]
    apart = len(set(names)) < len(names)
    placed = []
    for number, (file, cases) in enumerate(zip(files, sets, strict=True), 1):
        own = folder / f"{number}-{file.stem}" if apart else folder
        placed.append([dataclasses.replace(case, trace=own / _name(case)) for case in cases])
    return placed


class Tracing:
    """A backend whose runs are all traced to one file."""

    def __init__(self, backend: Backend, out: TextIO) -> None:
        self._backend = backend
        self._out = out

    def run(self, request: Request) -> Response:
        return self._backend.run(dataclasses.replace(request, trace=self._out))

    def close(self) -> None:
        self._backend.close()


@contextlib.contextmanager
def writing(path: Path, scratch: Path) -> Iterator[TextIO]:
    """Yield a private file in `scratch`, which takes its name once it is whole."""
    try:
        descriptor, staged = tempfile.mkstemp(dir=scratch)
        with open(descriptor, "w", encoding="utf-8") as out:
            yield out
        os.replace(staged, path)
    except OSError as error:
        raise BackendError(f"{path}: {error.strerror}") from None
