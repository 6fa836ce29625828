# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The files that hold the answers: where they go, and what is in them."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from otbn_pqc.acvp.documents import Json, VectorFile
from otbn_pqc.acvp.runner import Result
from otbn_pqc.acvp.vectors import Case, VectorSet

_ACV_VERSION = "1.0"

Results = Sequence[tuple[Case, Result]]


def _answered(vectors: VectorSet, results: Results, with_cycles: bool) -> Json:
    groups: dict[int, list[Json]] = {}
    for case, result in results:
        if result.answer:
            cycles = {"cycles": result.cycles} if with_cycles else {}
            test = {"tcId": case.number("tcId"), **result.answer, **cycles}
            groups.setdefault(case.number("tgId"), []).append(test)
    listed = [{"tgId": group, "tests": tests} for group, tests in groups.items()]
    return {**vectors.header, "testGroups": listed}


class Response(NamedTuple):
    """The response to some of a file's sets."""

    path: Path
    file: VectorFile
    sets: list[VectorSet]
    for_server: bool

    def contents(self, results: Iterable[Results]) -> bytes:
        """Return the file, given the results of each of `sets`."""
        pairs = zip(self.sets, results, strict=True)
        sets = [_answered(*pair, with_cycles=not self.for_server) for pair in pairs]
        preamble = self.file.preamble
        document: Json | list[Json]
        if self.for_server:
            document = [{"acvVersion": _ACV_VERSION, **preamble}, *sets]
        elif len(sets) == 1:
            document = sets[0]
        else:
            document = [preamble, *sets] if preamble else sets
        text = json.dumps(document, indent=2, default=lambda data: data.hex().upper())
        return f"{text}\n".encode()


def _names(paths: Sequence[Path]) -> Iterator[Path]:
    """Yield each file's own name or, where several have it, their path from where they part."""
    counts = Counter(path.name for path in paths)
    whole = [Path(os.path.abspath(path)) for path in paths]
    for path in whole:
        if counts[path.name] == 1:
            yield Path(path.name)
        else:
            folders = [other.parent for other in whole if other.name == path.name]
            yield path.relative_to(os.path.commonpath(folders))


def plan(files: Sequence[VectorFile], folder: Path, for_server: bool) -> Iterator[Response]:
    """Yield the responses, in the order of the files and their sets."""
    for file, name in zip(files, _names([file.path for file in files]), strict=True):
        # A server takes one set at a time, but libacvp sends a session's from one file.
        if for_server and len(file.sets) > 1 and "vectorSetUrls" not in file.preamble:
            for number, vectors in enumerate(file.sets, 1):
                path = folder / name.with_stem(f"{name.stem}-{number}")
                yield Response(path, file, [vectors], for_server)
        else:
            yield Response(folder / name, file, file.sets, for_server)
