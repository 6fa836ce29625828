# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ACVP's JSON files, as NIST publishes them and as clients save them."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from otbn_pqc.acvp.vectors import Case, VectorSet
from otbn_pqc.errors import InputError
from otbn_pqc.files import check_sources, naming, read_limited
from otbn_pqc.text import as_text

MAX_FILE_SIZE = 256 << 20
_IDENTITY = ("vsId", "algorithm", "mode", "revision")
_HEADER_FIELDS = (*_IDENTITY, "isSample")
# All that a test has in a file of results.
_RESULT_FIELDS = {"tcId", "cycles", "testPassed", "resultsArray", "md", "outLen"}
_RESULT_FIELDS |= {"ek", "dk", "c", "k", "pk", "sk", "signature"}
# Each of NIST's folders has these beside the vectors, so a wildcard brings them along.
_COMPANIONS = ("registration.json", "validation.json")

Json = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class VectorFile:
    """`preamble` has what stands before the sets: a server's acvVersion, or a client's session."""

    path: Path
    preamble: Json
    sets: list[VectorSet]


def _members(parent: Json, name: str, key: str) -> list[Json]:
    """Return the objects in the list `name`, each of which must have its own number `key`."""
    members = parent.get(name)
    if not isinstance(members, list) or not members:
        where = f"group {parent['tgId']}" if "tgId" in parent else "the file"
        raise InputError(f"{where} has no {name}")
    seen = set()
    for member in members:
        if not isinstance(member, dict) or type(member.get(key)) is not int:
            raise InputError(f"each entry of {name} must be an object with a whole number {key}")
        if member[key] in seen:
            raise InputError(f"{key} {member[key]} occurs twice")
        seen.add(member[key])
    return members


def _objects(text: str) -> list[Json]:
    """Return a file's objects. A server wraps a set in an array, and a client may list those."""
    try:
        items = [json.loads(text)]
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not JSON at {where}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("not an ACVP file: a number is too long or the nesting too deep") from None
    for _ in range(2):
        items = [inner for item in items for inner in (item if isinstance(item, list) else [item])]
    return [item for item in items if isinstance(item, dict)]


def _holds_only_results(document: Json) -> bool:
    groups = document["testGroups"]
    try:
        return bool(groups) and all(
            group.keys() == {"tgId", "tests"}
            and all(test.keys() <= _RESULT_FIELDS for test in group["tests"])
            for group in groups
        )
    except (AttributeError, TypeError):  # Reading it as a prompt will say what is wrong.
        return False


def _vector_set(path: Path, document: Json) -> VectorSet:
    header = {name: document[name] for name in _HEADER_FIELDS if name in document}
    cases = [
        Case({**header, **group, **test, "tests": None, "tgId": group["tgId"]})
        for group in _members(document, "testGroups", "tgId")
        for test in _members(group, "tests", "tcId")
    ]
    return VectorSet(path, header, cases)


def _read(path: Path) -> tuple[VectorFile, list[VectorSet]]:
    """Return a file with its prompts, and its sets of results."""
    objects = _objects(as_text(read_limited(path, MAX_FILE_SIZE)))
    documents = [each for each in objects if "testGroups" in each]
    if not documents and path.name not in _COMPANIONS:
        raise InputError("an ACVP file has an object with testGroups, and this has none")
    preamble: Json = {}
    for other in (each for each in objects if "testGroups" not in each):
        if documents and "algorithm" in other:
            raise InputError("one of the vector sets has no testGroups")
        preamble = other | preamble
    prompts, results = [], []
    for document in documents:
        if _holds_only_results(document):
            results.append(_vector_set(path, document))
        elif isinstance(document.get("algorithm"), str):
            prompts.append(_vector_set(path, document))
        else:
            raise InputError("the file names no algorithm")
    return VectorFile(path, preamble, prompts), results


def _prompts_for(results: VectorSet, prompts: Sequence[VectorSet]) -> list[VectorSet]:
    """NIST gives many sets one vsId, so the folder may have to decide."""
    identity = {name: results.header[name] for name in _IDENTITY if name in results.header}
    alike = [each for each in prompts if identity.items() <= each.header.items()]
    folder = results.path.absolute().parent
    if beside := [each for each in alike if each.path.absolute().parent == folder]:
        return beside
    if len(alike) > 1:
        raise InputError(f"these results could be for {alike[0].path} or for {alike[1].path}")
    if not alike:
        name = " ".join(f"{name} {value}" for name, value in identity.items())
        raise InputError(f"this holds only results: give their prompt too ({name})")
    return alike


def _join(prompt: VectorSet, results: VectorSet) -> None:
    """Give each of the prompt's cases its expected outputs."""
    unused = {str(case): case for case in results.cases}
    for number, case in enumerate(prompt.cases):
        result = unused.pop(str(case), Case({}))
        outputs = {name: result.fields[name] for name in _RESULT_FIELDS if name in result}
        for name in outputs.keys() - {"cycles"}:
            if name in case and str(case.fields[name]).upper() != str(outputs[name]).upper():
                raise InputError(f"{case}: {name} differs from that in another of the files")
        prompt.cases[number] = Case({**case.fields, **outputs}, results_file=results.path)
    if unused:
        raise InputError(f"{next(iter(unused))} is not in {prompt.path}")


def read_vector_files(paths: Sequence[Path]) -> list[VectorFile]:
    """Return the files that have tests to run, with any files of results joined to them."""
    check_sources(paths)
    files, all_results = [], []
    for path in paths:
        with naming(path):
            file, results = _read(path)
        files += [file] if file.sets else []
        all_results += results
    prompts = [vectors for file in files for vectors in file.sets]
    for vectors in all_results:
        with naming(vectors.path):
            for prompt in _prompts_for(vectors, prompts):
                _join(prompt, vectors)
    if paths and not files:
        raise InputError(f"{paths[0]}: the file has no testGroups")
    return files
