# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Backends for calls that overlap: those of several threads, or one inside another's message."""

from collections.abc import Callable

from otbn_pqc.backends.interface import Backend, Request, Response


class Pool:
    """Gives each run a backend to itself, and starts another when all are busy."""

    def __init__(self, start: Callable[[], Backend]) -> None:
        self._start = start
        self._all = [start()]
        self._idle = self._all.copy()

    def run(self, request: Request) -> Response:
        try:
            backend = self._idle.pop()  # atomic, as append is
        except IndexError:
            backend = self._start()
            self._all.append(backend)
        try:
            return backend.run(request)
        finally:
            self._idle.append(backend)

    def close(self) -> None:
        for backend in self._all:
            backend.close()
