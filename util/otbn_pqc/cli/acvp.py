# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc acvp`."""

import argparse
import contextlib
import dataclasses
import os
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path

from otbn_pqc import backends
from otbn_pqc.acvp.documents import VectorFile, read_vector_files
from otbn_pqc.acvp.responses import Response, Results, plan
from otbn_pqc.acvp.runner import Outcome, Result, Setup, run_cases
from otbn_pqc.acvp.traces import with_traces
from otbn_pqc.acvp.vectors import CHECKPOINTS, Case, VectorSet
from otbn_pqc.cli.common import Exit, Subcommands, add_command, progress_bar
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.files import (
    STANDARD_STREAM,
    Output,
    check_destinations,
    file_argument,
    naming,
    write_outputs,
)
from otbn_pqc.parameters import parameter_set

# About how many times as long the simulator takes.
_MASKED_SLOWNESS = 10
_TRACED_SLOWNESS = 200


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def add_to(subcommands: Subcommands) -> None:
    summary = "run ACVP JSON files, and compare with the expected outputs"
    parser = add_command(subcommands, "acvp", summary, _run)
    parser.add_argument(
        "files",
        nargs="+",
        type=file_argument,
        metavar="FILE",
        help="a prompt, its results, or both in one",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write each file's response here")
    parser.add_argument(
        "--for-server",
        action="store_true",
        help="write responses as a server takes them: in an array with acvVersion, without cycles",
    )
    parser.add_argument(
        "--sample",
        type=_positive,
        metavar="N",
        help="run only the first N tests of each group, and N results of a Monte Carlo test",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME",
        help="run only the tests of this parameter set; may be repeated",
    )
    parser.add_argument(
        "--jobs",
        type=_positive,
        default=os.cpu_count() or 1,
        metavar="N",
        help="the most processes to use (default: one a core)",
    )
    parser.add_argument(
        "--masked",
        action="store_true",
        help="generate keys, encapsulate, decapsulate and sign with the masked applications",
    )
    parser.add_argument(
        "--mask-seed",
        type=_whole,
        metavar="N",
        help="seed the inputs' sharings, URND and RND (default: fresh ones)",
    )
    parser.add_argument(
        "--trace",
        type=Path,
        metavar="DIR",
        help="write each test's cycles to DIR/TGID-TCID.trace, as otbn-sim -v does",
    )


def _sample(cases: list[Case], size: int | None, sets: list[str]) -> Iterator[Case]:
    seen: Counter[int] = Counter()
    for case in cases:
        if sets and case.fields.get("parameterSet") not in sets:
            continue
        seen[case.number("tgId")] += 1
        if size is None:
            yield case
        elif seen[case.number("tgId")] <= size:
            yield dataclasses.replace(case, checkpoints=min(size, CHECKPOINTS))


def _tally(outcomes: Counter[Outcome]) -> str:
    shown = [kind for kind in Outcome if outcomes[kind] or kind in (Outcome.PASSED, Outcome.FAILED)]
    return ", ".join(f"{outcomes[kind]} {kind.value}" for kind in shown)


def _report(vectors: VectorSet, results: Results) -> Iterator[str]:
    """Yield a line for each mismatch, one for each reason that a group was not run, and a tally."""
    not_run: dict[tuple[int, str], list[Case]] = {}
    for case, result in results:
        if case.is_monte_carlo and result.answer and case.checkpoints < CHECKPOINTS:
            yield f"{case}: the sample has {case.checkpoints} of its {CHECKPOINTS} results"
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


def _make_room(options: argparse.Namespace, paths: list[Path]) -> None:
    for folder in {path.parent for path in paths}:
        with naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
    check_destinations(paths, options.files, options.force)


def _plan(options: argparse.Namespace, files: list[VectorFile]) -> list[Response]:
    if options.out is None:
        return []
    responses = list(plan(files, options.out, options.for_server))
    _make_room(options, [response.path for response in responses])
    return responses


@contextlib.contextmanager
def _running(options: argparse.Namespace, cases: list[Case]) -> Iterator[Iterator[Result]]:
    start_backend = backends.prepare(options.backend, options.checkout)
    slowness = backends.SLOWNESS[options.backend] * (_MASKED_SLOWNESS if options.masked else 1)
    with contextlib.ExitStack() as stack:
        scratch = None
        if options.trace:
            _make_room(options, [case.trace for case in cases if case.trace])
            with naming(options.trace):
                folder = tempfile.TemporaryDirectory(prefix=".otbn-pqc-", dir=options.trace)
            scratch, slowness = Path(stack.enter_context(folder)), _TRACED_SLOWNESS
        setup = Setup(options.masked, options.mask_seed, scratch)
        stream = run_cases(cases, start_backend, setup, options.jobs, slowness)
        yield stack.enter_context(contextlib.closing(stream))


def _results(
    options: argparse.Namespace, files: list[VectorFile]
) -> Generator[Results, None, None]:
    """Run the sets in order. Report on each, and yield its results."""
    sets = [parameter_set(name).name for name in options.set]
    sources = [(file, vectors) for file in files for vectors in file.sets]
    chosen = [list(_sample(vectors.cases, options.sample, sets)) for _, vectors in sources]
    if options.trace:
        chosen = with_traces(chosen, [file.path for file, _ in sources], options.trace)
    everything = [case for cases in chosen for case in cases]
    if not everything:
        raise InputError(f"the files have no test of {' or '.join(sets)}")
    with _running(options, everything) as stream, progress_bar(len(everything), " tests") as bar:
        for (file, vectors), cases in zip(sources, chosen, strict=True):
            name = f"{file.path}, {vectors}" if len(file.sets) > 1 else file.path
            results = []
            for case in cases:
                try:
                    results.append((case, next(stream)))
                except BackendError as error:
                    raise BackendError(f"{name}: {case}: {error}") from None
                bar.update()
            bar.clear()
            for line in _report(vectors, results):
                print(f"{name}: {line}", flush=True)
            yield results


def _run(options: argparse.Namespace) -> Exit:
    if options.for_server and options.out is None:
        raise InputError("--for-server needs --out")
    if options.trace and options.backend != "sim":
        raise InputError("--trace needs --backend sim: only the simulator writes traces")
    if options.out and any(path is STANDARD_STREAM for path in options.files):
        raise InputError("-: with --out, a file needs a name for its response")
    files = read_vector_files(options.files)
    responses = _plan(options, files)

    outcomes: Counter[Outcome] = Counter()
    unwritten = []
    with contextlib.closing(_results(options, files)) as stream:
        for results in stream:
            outcomes.update(result.outcome for _, result in results)
            unwritten += [results] if responses else []
            if responses and len(unwritten) == len(responses[0].sets):
                response = responses.pop(0)
                # Responses to key generation hold private keys.
                output = Output(response.path, response.contents(unwritten), private=True)
                write_outputs([output], options.force)
                unwritten = []
    if sum(len(file.sets) for file in files) > 1:
        print(f"total: {_tally(outcomes)}")
    if outcomes[Outcome.FAILED]:
        return Exit.NEGATIVE
    return Exit.ERROR if outcomes[Outcome.NOT_RUN] else Exit.OK
