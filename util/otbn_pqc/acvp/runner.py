# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Running ACVP tests, in several processes if there are many, and judging their answers."""

import contextlib
import enum
import json
import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from otbn_pqc.acvp import traces
from otbn_pqc.acvp.answers import answer
from otbn_pqc.acvp.hashes import HASHES_A_CHECKPOINT
from otbn_pqc.acvp.vectors import CHECKPOINTS, Answer, CannotRun, Case
from otbn_pqc.backends.interface import Backend, Cost
from otbn_pqc.device import Otbn
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.layouts import NOT_MASKED
from otbn_pqc.parameters import Family
from otbn_pqc.shares import masks_from
from otbn_pqc.splitting import SplittingOtbn
from otbn_tools.processes import start_worker

# Less work than this many short hashes does not repay the start of another process.
_CASES_PER_PROCESS = 20_000
_BATCHES_PER_PROCESS = 20
_WEIGHTS = {"ML-KEM": 20, "ML-DSA": 200, "SLH-DSA": 10_000}
_HEX_DIGITS_A_UNIT = 1000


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


def _chain_mismatch(case: Case, name: str, actual: list[Answer]) -> str | None:
    """Tell only the first: each result of a Monte Carlo test comes from the one before."""
    entries = case.entries(name)
    if len(entries) != CHECKPOINTS:
        return f"{name} has {CHECKPOINTS} entries, expected {len(entries)}"
    for number, (entry, outputs) in enumerate(zip(entries, actual, strict=False)):
        for field, value in outputs.items():
            if (field == "md" or field in entry) and (note := _mismatch(entry, field, value)):
                return f"{name}[{number}]: {note}"
    return None


def _mismatch(case: Case, name: str, actual: bytes | int | list[Answer]) -> str | None:
    if isinstance(actual, list):
        return _chain_mismatch(case, name, actual)
    if isinstance(actual, int):
        value = case.flag(name) if isinstance(actual, bool) else case.number(name)
        if actual == value:
            return None
        return f"{name} is {json.dumps(actual)}, expected {json.dumps(value)}"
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
    if case.results_file and not compared:
        note = f"{case.results_file} has no result to compare with"
        return Result(Outcome.NOT_RUN, outputs, otbn.cost.otbn_cycles, (note,))
    notes = tuple(filter(None, compared))
    outcome = Outcome.FAILED if notes else Outcome.PASSED if compared else Outcome.ANSWERED
    return Result(outcome, outputs, otbn.cost.otbn_cycles, notes)


@dataclass(frozen=True)
class Setup:
    """How every test is run. Traces are written in `scratch` before they take their names."""

    masked: bool = False
    mask_seed: int | None = None
    scratch: Path | None = None

    def run(self, backend: Backend, case: Case) -> Result:
        if self.masked and case.fields.get("algorithm") == Family.SLH_DSA.value:
            return Result(Outcome.NOT_RUN, {}, notes=(NOT_MASKED,))
        if case.trace is None or self.scratch is None:
            return run_case(self._otbn(backend, case), case)
        if case.is_monte_carlo:
            note = "a trace holds one operation, and a Monte Carlo test has thousands"
            return Result(Outcome.NOT_RUN, {}, notes=(note,))
        with traces.writing(case.trace, self.scratch) as out:
            return run_case(self._otbn(traces.Tracing(backend, out), case), case)

    def _otbn(self, backend: Backend, case: Case) -> Otbn:
        """Each test has masks of its own, whichever others run, and in whichever process."""
        seed = self.mask_seed
        if seed is not None:
            seed = masks_from(seed, str(case)).getrandbits(128)
        return (SplittingOtbn if self.masked else Otbn)(backend, mask_seed=seed)


def _weight(case: Case) -> int:
    """Return about how long a case takes, in units of the quickest: a short hash."""
    fields = case.fields
    if case.is_monte_carlo:
        return case.checkpoints * HASHES_A_CHECKPOINT
    weight = _WEIGHTS.get(str(fields.get("algorithm")), 1)
    return weight + len(str(fields.get("msg"))) // _HEX_DIGITS_A_UNIT


def _batches(cases: Sequence[Case], weight: float) -> Iterator[list[Case]]:
    """Cut the cases into runs of at least this weight, apart from the last."""
    batch, total = [], 0
    for case in cases:
        batch.append(case)
        total += _weight(case)
        if total >= weight:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


_worker: Backend


def _start_worker(start_backend: Callable[[], Backend]) -> None:
    global _worker
    start_worker()
    _worker = start_backend()


def _run_in_worker(setup: Setup, batch: list[Case]) -> list[Result | BackendError]:
    """A failure comes in its case's place, so that the right case is blamed."""
    results: list[Result | BackendError] = []
    try:
        results.extend(setup.run(_worker, case) for case in batch)
    except BackendError as error:
        results.append(error)
    return results


def run_cases(
    cases: Sequence[Case],
    start_backend: Callable[[], Backend],
    setup: Setup,
    jobs: int,
    slowness: int,
) -> Generator[Result, None, None]:
    """Yield each case's result in order, using up to `jobs` processes.

    `slowness` is how many times slower than the simulator the backend is.
    """
    worth_a_process = _CASES_PER_PROCESS / slowness
    batches = list(_batches(cases, worth_a_process / _BATCHES_PER_PROCESS))
    processes = min(jobs, len(batches), int(sum(map(_weight, cases)) / worth_a_process))
    # Started here in any case, so that a backend that cannot start says why.
    with contextlib.closing(start_backend()) as backend:
        if processes <= 1:
            yield from (setup.run(backend, case) for case in cases)
            return
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, _start_worker, (start_backend,))
    try:
        futures = deque(pool.submit(_run_in_worker, setup, batch) for batch in batches)
        while futures:
            for result in futures.popleft().result():
                if isinstance(result, BackendError):
                    raise result
                yield result
    except BrokenExecutor:
        raise BackendError("a worker process died; if memory ran out, lower --jobs") from None
    finally:
        # Shutting down alone would wait for the cases in hand, which can take minutes.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()
