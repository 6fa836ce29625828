# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc acvp`."""

import argparse
import contextlib
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from otbn_pqc import backends
from otbn_pqc.acvp.runner import Outcome, Result, run_cases
from otbn_pqc.acvp.vectors import Case, VectorSet, read_vectors
from otbn_pqc.cli.common import Exit, Subcommands, add_command, progress_bar
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.files import STANDARD_STREAM, Output, check_destinations, naming, write_outputs


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def add_to(subcommands: Subcommands) -> None:
    summary = "run ACVP JSON files, and compare with the expected outputs that they hold"
    parser = add_command(subcommands, "acvp", summary, _run)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write each file's response here")
    parser.add_argument(
        "--sample", type=_positive, metavar="N", help="run only the first N tests of each group"
    )
    parser.add_argument(
        "--jobs",
        type=_positive,
        default=os.cpu_count() or 1,
        metavar="N",
        help="the most processes to use (default: one a core)",
    )


def _sample(cases: list[Case], size: int | None) -> Iterator[Case]:
    seen: Counter[int] = Counter()
    for case in cases:
        seen[case.number("tgId")] += 1
        if size is None or seen[case.number("tgId")] <= size:
            yield case


def _tally(outcomes: Counter[Outcome]) -> str:
    shown = [kind for kind in Outcome if outcomes[kind] or kind in (Outcome.PASSED, Outcome.FAILED)]
    return ", ".join(f"{outcomes[kind]} {kind.value}" for kind in shown)


def _report(vectors: VectorSet, results: list[tuple[Case, Result]]) -> Iterator[str]:
    """Yield a line for each mismatch, one for each reason that a group was not run, and a tally."""
    not_run: dict[tuple[int, str], list[Case]] = {}
    for case, result in results:
        for note in result.notes:
            if result.outcome is Outcome.NOT_RUN:
                not_run.setdefault((case.number("tgId"), note), []).append(case)
            else:
                yield f"{case}: {note}"
    for (_, note), (first, *others) in not_run.items():
        yield f"{first}{f' and {len(others)} more' if others else ''}: not run: {note}"
    left_out = len(vectors.cases) - len(results)
    tally = _tally(Counter(result.outcome for _, result in results))
    yield f"{tally}, {left_out} outside the sample" if left_out else tally


def _run(options: argparse.Namespace) -> Exit:
    if options.out and STANDARD_STREAM in options.files:
        raise InputError("-: with --out, a file needs a name for its response")
    files = [read_vectors(path) for path in options.files]
    if options.out:
        with naming(options.out):
            options.out.mkdir(parents=True, exist_ok=True)
        responses = [options.out / path.name for path in options.files]
        check_destinations(responses, options.files, options.force)
    chosen = [list(_sample(vectors.cases, options.sample)) for vectors in files]
    everything = [case for cases in chosen for case in cases]
    start_backend = backends.prepare(options.backend, options.checkout)

    outcomes: Counter[Outcome] = Counter()
    with (
        contextlib.closing(run_cases(everything, start_backend, options.jobs)) as stream,
        progress_bar(len(everything), " tests") as bar,
    ):
        for vectors, cases in zip(files, chosen, strict=True):
            results = []
            for case in cases:
                try:
                    results.append((case, next(stream)))
                except BackendError as error:
                    raise BackendError(f"{vectors.path}: {case}: {error}") from None
                bar.update()
            bar.clear()
            for line in _report(vectors, results):
                print(f"{vectors.path}: {line}", flush=True)
            outcomes.update(result.outcome for _, result in results)
            if options.out:
                answers = [(case, got.answer, got.cycles) for case, got in results if got.answer]
                # Responses to key generation hold private keys.
                response = Output(
                    options.out / vectors.path.name, vectors.response(answers), private=True
                )
                write_outputs([response], options.force)
    if len(files) > 1:
        print(f"total: {_tally(outcomes)}")
    if outcomes[Outcome.FAILED]:
        return Exit.NEGATIVE
    return Exit.ERROR if outcomes[Outcome.NOT_RUN] else Exit.OK
