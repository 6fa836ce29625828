# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Running ACVP tests, in several processes if there are many, and judging their answers."""

import enum
import json
import multiprocessing
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass

from otbn_pqc.acvp.answers import answer
from otbn_pqc.acvp.vectors import Answer, CannotRun, Case
from otbn_pqc.backends.interface import Backend, Cost
from otbn_pqc.device import Otbn
from otbn_pqc.errors import BackendError, InputError

# Fewer cases than this do not repay the start of another process.
_CASES_PER_PROCESS = 40


class Outcome(enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    ANSWERED = "answered with nothing to compare"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Result:
    """`notes` tell why a test failed or was not run."""

    outcome: Outcome
    answer: Answer
    cycles: int = 0
    notes: tuple[str, ...] = ()


def _mismatch(case: Case, name: str, actual: bytes | bool) -> str | None:
    if isinstance(actual, bool):
        if actual == case.flag(name):
            return None
        return f"{name} is {json.dumps(actual)}, expected {json.dumps(not actual)}"
    expected = case.hex(name)
    for offset, (got, wanted) in enumerate(zip(actual, expected, strict=False)):
        if got != wanted:
            return f"{name} differs at offset {offset}: {got:02X}, expected {wanted:02X}"
    if len(actual) == len(expected):
        return None
    offset = min(len(actual), len(expected))
    return f"{name} differs at offset {offset}: {len(actual)} bytes, expected {len(expected)}"


def run_case(otbn: Otbn, case: Case) -> Result:
    """Run one test, and compare each output that the file has a value for."""
    otbn.cost = Cost(0)
    try:
        outputs = answer(otbn, case)
        compared = [_mismatch(case, name, value) for name, value in outputs.items() if name in case]
    except (CannotRun, InputError) as error:
        return Result(Outcome.NOT_RUN, {}, notes=(str(error),))
    notes = tuple(filter(None, compared))
    outcome = Outcome.FAILED if notes else Outcome.PASSED if compared else Outcome.ANSWERED
    return Result(outcome, outputs, otbn.cost.otbn_cycles, notes)


_worker: Otbn


def _start_worker(start_backend: Callable[[], Backend]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker = Otbn(start_backend())


def _run_in_worker(case: Case) -> Result:
    return run_case(_worker, case)


def run_cases(
    cases: Sequence[Case], start_backend: Callable[[], Backend], jobs: int
) -> Generator[Result, None, None]:
    """Yield each case's result in order, using up to `jobs` processes."""
    processes = min(jobs, len(cases) // _CASES_PER_PROCESS)
    # Started here in any case, so that a backend that cannot start says why.
    with Otbn(start_backend()) as otbn:
        if processes <= 1:
            yield from (run_case(otbn, case) for case in cases)
            return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, _start_worker, (start_backend,))
    try:
        yield from pool.map(_run_in_worker, cases)
    except BrokenExecutor:
        raise BackendError("a worker process died; if memory ran out, lower --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)
