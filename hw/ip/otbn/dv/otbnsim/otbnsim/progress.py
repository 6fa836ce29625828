# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Shows on a terminal how far a long run has come."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from otbnsim.machine import Machine

QUIET_SECONDS = 2.0
_INTERVAL_SECONDS = 0.2


@contextmanager
def progress(machine: Machine, max_cycles: int | None) -> Iterator[None]:
    """A thread looks at the count of cycles, so the run itself does nothing for it."""
    over = threading.Event()

    def watch() -> None:
        if over.wait(QUIET_SECONDS):
            return
        from tqdm import tqdm  # most runs are over before this import would be

        with tqdm(
            initial=machine.cycles, total=max_cycles, unit=" cycles", unit_scale=True, leave=False
        ) as bar:
            while not over.wait(_INTERVAL_SECONDS):
                bar.update(machine.cycles - bar.n)

    watcher = threading.Thread(target=watch, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield
    finally:
        over.set()
        if watcher.is_alive():
            watcher.join()
