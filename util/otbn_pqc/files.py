# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reading the command's inputs, and writing its outputs so that a failure loses nothing."""

import argparse
import contextlib
import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from otbn_pqc.errors import InputError
from otbn_tools.processes import signals_deferred

# Keys, ciphertexts and signatures are twenty times smaller.
MAX_SMALL_FILE = 1 << 20
# Compare with `is`: Path("./-") equals it, and names a file.
STANDARD_STREAM = Path("-")


def file_argument(text: str) -> Path:
    """The argparse type of a file's name."""
    if not text or text.endswith("/"):
        raise argparse.ArgumentTypeError(f"{text!r} is not the name of a file")
    return STANDARD_STREAM if text == "-" else Path(text)


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn input and system errors into an InputError that begins with the file's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_sources(paths: Iterable[Path]) -> None:
    """Raise InputError if two inputs are one stream, which the second would find empty."""
    streams: set[object] = set()
    for path in paths:
        names: set[object] = {"-"} if path is STANDARD_STREAM else set()
        with contextlib.suppress(OSError):  # Opening it will tell.
            found = os.fstat(sys.stdin.fileno()) if path is STANDARD_STREAM else path.stat()
            if stat.S_ISFIFO(found.st_mode):
                names.add((found.st_dev, found.st_ino))
        if names & streams:
            stream = "standard input" if "-" in names | streams else "this pipe"
            raise InputError(f"{path}: only one input can be {stream}")
        streams |= names


def open_input(path: Path) -> BinaryIO:
    return sys.stdin.buffer if path is STANDARD_STREAM else path.open("rb")


def read_limited(path: Path, limit: int = MAX_SMALL_FILE) -> bytes:
    """Return a file's bytes, refusing an empty one or one longer than `limit`."""
    with open_input(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit >> 20} MiB")
    if not data:
        raise InputError("the file is empty")
    return data


class Output(NamedTuple):
    path: Path
    data: bytes
    private: bool = False


def _place(path: Path, stream: int) -> str:
    """Return the real name of a file, or of the one that a standard stream is redirected to."""
    if path is not STANDARD_STREAM:
        return os.path.realpath(path)
    redirected = os.path.realpath(f"/dev/fd/{stream}")
    return redirected if os.path.isfile(redirected) else str(stream)


def check_destinations(paths: Sequence[Path], inputs: Iterable[Path], force: bool) -> None:
    """Raise InputError if writing `paths` would fail, or would lose something."""
    taken = {_place(path, 0): "an input" for path in inputs}
    for path in paths:
        with naming(path):
            place = _place(path, 1)
            if place in taken:
                raise InputError(f"this output is also {taken[place]}")
            taken[place] = "another output"
            if path is STANDARD_STREAM:
                continue
            with contextlib.suppress(FileNotFoundError):
                if not stat.S_ISREG(path.stat().st_mode):
                    raise InputError("not a regular file; - stands for standard output")
                if not force:
                    raise InputError("the file exists; --force replaces it")
            folder = Path(place).parent
            if not folder.is_dir():
                raise InputError("its folder does not exist")
            if not os.access(folder, os.W_OK):
                raise InputError("its folder cannot be written to")


def _temporary_name(place: Path, cleanup: contextlib.ExitStack) -> Path:
    """Return an unused name beside `place`, which `cleanup` removes."""
    name = place.with_name(f".otbn-pqc-{secrets.token_hex(8)}")
    cleanup.callback(name.unlink, missing_ok=True)
    return name


def _stage(output: Output, cleanup: contextlib.ExitStack) -> Path:
    staged = _temporary_name(output.path.resolve(), cleanup)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with open(os.open(staged, flags, 0o600 if output.private else 0o666), "wb") as file:
        file.write(output.data)
        file.flush()
        os.fsync(file.fileno())
    return staged


def _commit(staged: Sequence[tuple[Path, Path]]) -> None:
    """Give every staged file its name or, if one cannot have it, put the old files back."""
    with signals_deferred(), contextlib.ExitStack() as undo:
        old_files = []
        for number, (path, file) in enumerate(staged, 1):
            with naming(path):
                place = path.resolve()
                if place.exists() and number < len(staged):
                    old_files.append(place.replace(file.with_suffix(".old")))
                    undo.callback(old_files[-1].replace, place)
                file.replace(place)
                undo.callback(place.unlink)
        undo.pop_all()
        for file in old_files:
            file.unlink()


def write_outputs(outputs: Sequence[Output], force: bool) -> None:
    """Write all of the outputs or none, even if a signal comes. Private ones get mode 0600."""
    cleanup = contextlib.ExitStack()
    try:
        staged = []
        for output in outputs:
            with naming(output.path):
                if output.path is not STANDARD_STREAM:
                    staged.append((output.path, _stage(output, cleanup)))
        check_destinations([output.path for output in outputs], (), force)
        # Standard output can still fail, so it goes before any file is replaced.
        for output in outputs:
            if output.path is STANDARD_STREAM:
                with naming(output.path):
                    sys.stdout.buffer.write(output.data)
                    sys.stdout.buffer.flush()
        _commit(staged)
    finally:
        with signals_deferred():
            cleanup.close()
