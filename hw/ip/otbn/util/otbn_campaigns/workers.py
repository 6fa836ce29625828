# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Spread numbered tasks over the processor's cores, and show how far they are."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent import futures
from typing import Any, TypeVar

from tqdm import tqdm

from otbn_tools.errors import ToolError
from otbn_tools.processes import signals_deferred, start_worker

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.2
_LOG_SECONDS = 10  # between lines of progress, where they cannot overwrite each other

# What a worker has inherited from its parent: a forked process needs nothing pickled.
_inherited: list[Callable[[], Any]] = []


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # Its thread would outlive it, and a process with threads cannot fork.


def _inherit(job: Callable[[], Any]) -> None:
    start_worker()
    _inherited.append(job)


def _do_job() -> Any:
    return _inherited[-1]()


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread(
    work: Callable[[Iterator[int]], _Result], count: int, jobs: int | None, progress: str | None
) -> list[_Result]:
    """Call `work` once in each process. Between them, their iterators give `range(count)`.

    `progress` names the tasks in a bar on standard error.
    """
    context = multiprocessing.get_context("fork")
    taken, done = context.Value("q", 0), context.Value("q", 0)

    def take(counter: Any) -> int:
        with counter.get_lock():
            counter.value += 1
            return int(counter.value) - 1

    def tasks() -> Iterator[int]:
        while (task := take(taken)) < count:
            yield task
            take(done)

    jobs = max(1, min(jobs or cores(), count))
    with futures.ProcessPoolExecutor(jobs, context, _inherit, (lambda: work(tasks()),)) as pool:
        running: list[futures.Future[_Result]] = []
        try:
            with signals_deferred():  # Half-way through this, a job could be left running.
                running += [pool.submit(_do_job) for _ in range(jobs)]
            pause = _POLL_SECONDS if sys.stderr.isatty() else _LOG_SECONDS
            with _Bar(total=count, desc=progress, disable=not progress, delay=pause) as bar:
                while True:
                    ended, rest = futures.wait(running, pause, futures.FIRST_EXCEPTION)
                    bar.update(done.get_obj().value - bar.n)
                    if not rest or any(future.exception() for future in ended):
                        return [future.result() for future in ended]
        except futures.BrokenExecutor:
            raise ToolError("a worker was killed; if memory ran out, use fewer jobs") from None
        finally:
            # Leave no task to take. This does without the lock, which a dead worker may hold.
            while not all(future.done() for future in running):
                taken.get_obj().value = count
                futures.wait(running, _POLL_SECONDS)
