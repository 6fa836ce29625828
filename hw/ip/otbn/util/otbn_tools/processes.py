# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Signals that ask a command to end, and child processes that end with it."""

import contextlib
import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator

_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_PR_SET_PDEATHSIG = 1


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, SIGTERM or SIGHUP. `status` is the exit status that a shell would report."""

    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        self.status = 128 + number


@contextlib.contextmanager
def _handled_by(handler: Callable[[int], None]) -> Iterator[None]:
    before = {}
    try:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):  # as under nohup
                    before[number] = signal.signal(number, lambda number, _: handler(number))
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def signals_unwind() -> contextlib.AbstractContextManager[None]:
    """Within this, the signals raise Interrupted, so that `with` and `finally` clean up."""

    def interrupt(number: int) -> None:
        raise Interrupted(number)

    return _handled_by(interrupt)


@contextlib.contextmanager
def signals_deferred() -> Iterator[list[int]]:
    """Within this, the signals only join the list that it yields. The first acts at the end."""
    received: list[int] = []
    try:
        with _handled_by(received.append):
            yield received
    finally:
        if received:
            signal.raise_signal(received[0])


def ends_with_parent() -> Callable[[], None]:
    """A `preexec_fn`: Linux kills the child once the thread that started it is gone."""
    if sys.platform != "linux":
        return lambda: None
    import ctypes  # slow to import, and most commands have no child

    request = functools.partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)
    parent = os.getpid()

    def in_child() -> None:
        request()
        if os.getppid() != parent:  # it was gone already
            os._exit(1)

    return in_child


def start_worker() -> None:
    """A process pool's `initializer`: the worker leaves Ctrl-C to its parent, and ends with it."""
    import multiprocessing  # slow to import, and a worker has it already

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
